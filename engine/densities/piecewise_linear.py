"""A density of one feature that is drawn by hand: straight lines between given heights."""

from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import Floats, Vector, as_vector, log
from engine.core.errors import InputError
from engine.densities.density import Density
from engine.densities.lattice import subdivided

MOST_PLACES = 2000
TRACED_PLACES = 400


class PiecewiseLinear(Density, frozen=True, tag="piecewise-linear"):
    """The density is 0 before the first place and after the last."""

    title: ClassVar[str] = "Drawn by hand"

    places: Vector
    heights: Vector  # in proportion; the area under them need not be 1

    def __post_init__(self) -> None:
        self._freeze("places", "heights")
        if len(self.places) < 2 or len(self.heights) != len(self.places):
            raise InputError("a drawn density needs at least two places, and a height for each")
        limits.refuse_past(MOST_PLACES, len(self.places), "places")
        limits.check_magnitude(self.places, "the places")
        limits.check_magnitude(self.heights, "the heights")
        if np.diff(self.places).min() < 1e-150:
            raise InputError("each place must be greater than the one before")
        if min(self.heights) < 0 or max(self.heights) == 0:
            raise InputError("the heights cannot be negative, or all 0")

    @classmethod
    def framed(cls, origin: Floats, axes: Floats) -> Self:
        """A triangle. One that reaches r to each side has variance r² / 6."""
        places = origin[0] + 6**0.5 * abs(axes[0, 0]) * np.array([-1, 0, 1])
        return cls(as_vector(places), (0.0, 1.0, 0.0))

    @classmethod
    def traced(cls, density: Density) -> Self:
        """The curve through points on another density of one feature."""
        if isinstance(density, cls):
            return density
        knots = density.knots()
        places = subdivided(knots[:: len(knots) // MOST_PLACES + 1], TRACED_PLACES)
        return cls(as_vector(places), as_vector(np.exp(density.log_density(places[:, None]))))

    @property
    def dimensions(self) -> int:
        return 1

    @cached_property
    def _curve(self) -> tuple[Floats, Floats]:
        """The places, and the heights scaled to an area of 1."""
        places, heights = np.array(self.places), np.array(self.heights) / max(self.heights)
        return places, heights / np.trapezoid(heights, places)

    def at(self, places: Floats) -> Floats:
        """p(x) for places (n,)."""
        return np.interp(places, *self._curve, left=0, right=0)

    def log_density(self, points: Floats) -> Floats:
        return log(self.at(points[:, 0]).clip(0))

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        """By the inverse distribution function, so that the points follow a small change."""
        places, heights = self._curve
        widths = np.diff(places)
        below = np.append(0, np.cumsum(widths * (heights[:-1] + heights[1:]) / 2))
        wanted = (1 - random.random(count)) * below[-1]
        piece = np.searchsorted(below, wanted) - 1
        # The mass in the first share t of a piece is a t + (b - a) t² / 2. Solve for t.
        a, b = heights[piece] * widths[piece], heights[piece + 1] * widths[piece]
        mass = wanted - below[piece]
        share = 2 * mass / (a + np.sqrt((a * a + 2 * (b - a) * mass).clip(0)))
        return (places[piece] + share.clip(max=1) * widths[piece])[:, None]

    def marginal(self, keep: tuple[int, ...]) -> Self:
        return self

    def knots(self) -> Floats:
        return self._curve[0]

    def frame(self) -> tuple[Floats, Floats]:
        """The mean and the standard deviation, by Simpson's rule, which is exact for cubics."""
        places = self.knots()
        nodes = np.array([places[:-1], (places[:-1] + places[1:]) / 2, places[1:]])
        masses = np.outer([1, 4, 1], np.diff(places)) / 6 * self.at(nodes)
        mean = np.average(nodes, weights=masses)
        return np.array([mean]), np.sqrt([[np.average((nodes - mean) ** 2, weights=masses)]])

    def transformed(self, matrix: Floats, shift: Floats) -> Self:
        step = 1 if matrix[0, 0] > 0 else -1
        places = as_vector(matrix[0, 0] * self.knots() + shift[0])
        return type(self)(places[::step], self.heights[::step])

    def parameters(self) -> dict[str, ArrayLike]:
        mean, deviation = self.frame()
        return {"mean": mean, "variance": deviation[0] ** 2}
