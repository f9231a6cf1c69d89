"""The product of 1-D Laplace densities, one for each axis."""

from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, as_matrix, as_vector
from engine.core.grid import Bands
from engine.densities.affine import AffineDensity, crossings
from engine.densities.density import Density, Outline

# The diamond |z1| + |z2| < r holds 1 - (1 + r) exp(-r). These match a Gaussian's two ellipses.
RADIUS_39, RADIUS_95 = 1.3576766739458987, 4.743864518390578
DIAMOND = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])


class Laplace(AffineDensity, frozen=True, tag="laplace"):
    """Each z has density exp(-|z|) / 2, so an axis of scale b has variance 2 b²."""

    title: ClassVar[str] = "Laplace (independent axes)"
    handle_length: ClassVar[float] = 2**0.5

    @classmethod
    def of(cls, location: ArrayLike, scales: ArrayLike) -> Self:
        return cls(as_vector(location), as_matrix(np.diag(as_vector(scales))))

    @cached_property
    def scales(self) -> Floats | None:
        """Each feature's scale, if the axes lie along the features."""
        diagonal = self.matrix.diagonal()
        return np.abs(diagonal) if np.array_equal(self.matrix, np.diag(diagonal)) else None

    def standard_log_density(self, z: Floats) -> Floats:
        return -np.abs(z).sum(axis=0) - len(z) * np.log(2)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        if self.scales is None:
            return super().on_grid(xs, ys)
        across, up = (self.marginal((k,)).log_density(v[:, None]) for k, v in enumerate((xs, ys)))
        return lambda rows: up[rows, None] + across

    def from_uniform(self, fractions: Floats) -> Floats:
        tails = 2 * np.minimum(fractions, 1 - fractions).clip(1e-17)
        return np.copysign(np.log(tails), fractions - 0.5)

    def marginal(self, keep: tuple[int, ...]) -> Density:
        if self.scales is None:
            return super().marginal(keep)
        return self.of(np.take(self.centre, keep), self.scales.take(keep))

    def breaks(self, start: Floats, direction: Floats) -> Floats:
        return crossings(start, direction, np.array([-30, -12, -4, 0, 4, 12, 30]))

    def exact_entropy(self) -> float:
        """1 + ln 2b for each axis."""
        return float(self.dimensions * (1 + np.log(2)) + self.log_volume)

    def parameters(self) -> dict[str, ArrayLike]:
        if self.scales is None:
            return super().parameters()
        return {"location": self.centre, "scale": self.scales}

    def standard_knots(self) -> Floats:
        return np.sinh(np.arange(-30, 31) / 7.5)  # to ±27, with one at the peak

    def standard_outlines(self) -> list[Outline]:
        return [Outline(RADIUS_39 * DIAMOND, 1), Outline(RADIUS_95 * DIAMOND, 0.55)]
