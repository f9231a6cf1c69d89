"""A weighted sum of Gaussians."""

from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from msgspec.structs import force_setattr
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import Floats, Vector, log_sum_exp
from engine.core.errors import InputError
from engine.core.grid import Bands
from engine.densities.density import Density, Outline, principal_axes
from engine.densities.fast.gaussian_batch import GaussianBatch
from engine.densities.gaussian import Gaussian
from engine.densities.lattice import Nodes

MOST_COMPONENTS = 256


class Mixture(Density, frozen=True, tag="mixture"):
    title: ClassVar[str] = "Mixture of Gaussians"

    weights: Vector  # in proportion; they need not sum to 1
    components: tuple[Gaussian, ...]

    def __post_init__(self) -> None:
        self._freeze("weights")
        force_setattr(self, "components", tuple(self.components))
        if not self.components or len(self.weights) != len(self.components):
            raise InputError("a mixture needs at least one component, and a weight for each")
        limits.refuse_past(MOST_COMPONENTS, len(self.components), "components")
        if len({each.dimensions for each in self.components}) > 1:
            raise InputError("a mixture's components must all have the same dimensions")
        limits.check_magnitude(self.weights, "a mixture's weights")
        if min(self.weights) < 0 or max(self.weights) == 0:
            raise InputError("a mixture's weights cannot be negative, or all 0")

    @classmethod
    def framed(cls, origin: Floats, axes: Floats) -> Self:
        """Two components along the first axis. Its variance is 0.8² between them + 0.6² within."""
        within = axes * [0.6, 1][: len(axes)]
        pair = (Gaussian.framed(origin + at * axes[:, 0], within) for at in (-0.8, 0.8))
        return cls((0.5, 0.5), tuple(pair))

    @property
    def dimensions(self) -> int:
        return self.components[0].dimensions

    @cached_property
    def shares(self) -> Floats:
        """The weights, summing to 1."""
        return np.array(self.weights) / sum(self.weights)

    @cached_property
    def _parts(self) -> list[tuple[float, Gaussian]]:
        parts = zip(self.shares.tolist(), self.components, strict=True)
        return [(share, each) for share, each in parts if share]

    @cached_property
    def _batch(self) -> GaussianBatch:
        batch = GaussianBatch.joined(each.as_batch for _, each in self._parts)
        return batch._replace(log_peaks=batch.log_peaks + np.log(self.shares[self.shares > 0]))

    def log_density(self, points: Floats) -> Floats:
        return log_sum_exp(self._batch.log_densities(points), overwrite=True)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        band = self._batch.on_grid(xs, ys)
        return lambda rows: log_sum_exp(band(rows), overwrite=True)

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        choosing, placing = random.spawn(2)  # apart, so that a larger count extends the same draws
        chosen = choosing.choice(len(self.components), count, p=self.shares)
        points = placing.standard_normal((count, self.dimensions))
        for index, each in enumerate(self.components):
            points[chosen == index] = each.place(points[chosen == index])
        return points

    def marginal(self, keep: tuple[int, ...]) -> "Mixture":
        return Mixture(self.weights, tuple(each.marginal(keep) for each in self.components))

    def knots(self) -> Floats:
        return np.unique(np.concatenate([each.knots() for _, each in self._parts]))

    def nodes(self, count: int) -> list[Nodes]:
        if self.dimensions != 2:
            return super().nodes(count)
        # Halfway between equal and proportional counts: a light component may lie on its own.
        # Several small lattices are less accurate than one large one, so they get more in all.
        even = 1 / len(self._parts)
        count = int(count * len(self._parts) ** (1 / 3))
        return [
            nodes._replace(masses=share * nodes.masses)
            for share, each in self._parts
            for nodes in each.nodes(int(count * (share + even) / 2))
        ]

    def frame(self) -> tuple[Floats, Floats]:
        """The frame of the Gaussian with the same mean and covariance."""
        means = np.array([each.mean for each in self.components])
        mean = self.shares @ means
        roots = [np.sqrt(s) * np.vstack([c.root.T, c.mean - mean]) for s, c in self._parts]
        root = np.linalg.qr(np.vstack(roots)).R.T  # of the spread within plus that between
        return mean, principal_axes(root * np.copysign(1, root.diagonal()))

    def transformed(self, matrix: Floats, shift: Floats) -> Self:
        moved = tuple(each.transformed(matrix, shift) for each in self.components)
        return type(self)(self.weights, moved)

    def parameters(self) -> dict[str, ArrayLike]:
        named: dict[str, ArrayLike] = {"weights": self.shares}
        for number, each in enumerate(self.components, 1):
            named |= {f"{name} {number}": value for name, value in each.parameters().items()}
        return named

    def outlines(self) -> list[Outline]:
        """One ellipse for each component, bolder for a heavier one."""
        return [] if self.dimensions == 1 else list(self._outlines)

    @cached_property
    def _outlines(self) -> list[Outline]:
        heaviest = float(self.shares.max())
        return [Outline(each.ellipse(1), 0.4 + 0.6 * s / heaviest) for s, each in self._parts]
