"""The sum of n uniforms on each axis: a square that turns into a bell as n grows."""

from math import comb, factorial
from typing import ClassVar

import numpy as np

from engine.core.arrays import Floats, log
from engine.core.errors import InputError
from engine.densities.affine import AffineDensity, crossings
from engine.densities.density import Density, Outline
from engine.densities.gaussian import RADIUS_95, UNIT_CIRCLE
from engine.densities.lattice import quantiles

MOST_TERMS = 30  # past this, the alternating sum in `irwin_hall` loses its digits
SQUARE = np.array([[1.0, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]])


def irwin_hall(total: Floats, terms: int) -> Floats:
    """The density of a sum of n uniforms on [0, 1].

    It is the sum over k below the total of (-1)^k C(n, k) (total - k)^(n - 1) / (n - 1)!.
    """
    total = np.minimum(total, terms - total)  # by symmetry; the lower half has fewer terms
    if terms == 1:
        return (total >= 0).astype(float)
    density = np.zeros_like(total)
    for k in range((terms + 1) // 2):
        density += (-1) ** k * comb(terms, k) * np.maximum(total - k, 0) ** (terms - 1)
    return density / float(factorial(terms - 1))


class UniformSum(AffineDensity, frozen=True, tag="uniform-sum"):
    """Each z is standardised to mean 0 and variance 1, so it stays within ±sqrt(3n)."""

    title: ClassVar[str] = "Sum of uniforms"

    terms: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.terms <= MOST_TERMS:
            raise InputError(f"a sum of uniforms needs from 1 to {MOST_TERMS} terms")

    @property
    def has_sharp_edges(self) -> bool:
        return self.terms == 1

    @property
    def _reach(self) -> float:
        return (3 * self.terms) ** 0.5

    def _axis_density(self, z: Floats) -> Floats:
        deviation = (self.terms / 12) ** 0.5
        return deviation * irwin_hall(self.terms / 2 + deviation * z, self.terms)

    def standard_log_density(self, z: Floats) -> Floats:
        return log(self._axis_density(z)).sum(axis=0)

    def from_uniform(self, fractions: Floats) -> Floats:
        z = np.linspace(-1, 1, 4001) * self._reach * (1 - 1e-12)
        return quantiles(fractions, z, self._axis_density(z))

    def breaks(self, start: Floats, direction: Floats) -> Floats:
        return crossings(start, direction, np.linspace(-1, 1, self.terms + 1) * self._reach)

    def standard_knots(self) -> Floats:
        return np.linspace(-1, 1, MOST_TERMS // self.terms * self.terms + 1) * self._reach

    def marginal(self, keep: tuple[int, ...]) -> Density:
        along = self.matrix[keep[0]]
        if len(keep) > 1 or np.count_nonzero(along) > 1:
            return super().marginal(keep)
        return UniformSum((self.centre[keep[0]],), ((float(abs(along.sum())),),), self.terms)

    def standard_outlines(self) -> list[Outline]:
        """The square's edge, or two contours, at the heights of a Gaussian's two ellipses."""
        if self.has_sharp_edges:
            return [Outline(self._reach * SQUARE, 1)]
        radii = np.linspace(0, 3, 61)
        fall = -self.standard_log_density(UNIT_CIRCLE.T[:, :, None] * radii)
        fall = np.minimum(fall - fall[0, 0], 50)

        def contour(radius: float) -> Floats:
            return UNIT_CIRCLE * [[np.interp(radius**2 / 2, ray, radii)] for ray in fall]

        return [Outline(contour(1), 1), Outline(contour(RADIUS_95), 0.55)]
