"""A standard shape that is moved, stretched and turned: x = centre + axes z."""

from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from msgspec.structs import asdict, force_setattr, replace
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import Floats, Matrix, Vector, as_matrix, as_vector, log, log_sum_exp
from engine.core.errors import InputError
from engine.densities.density import Density, Outline, inverse, principal_axes
from engine.densities.lattice import Chart, Nodes, fibonacci_lattice


class AffineDensity(Density, frozen=True):
    """A subclass describes only the standard shape, the density of z."""

    handle_length: ClassVar[float] = 1.0  # in z: about one standard deviation

    centre: Vector
    axes: Matrix = ()  # its columns are the images of z's unit vectors; () stands for the identity

    def __post_init__(self) -> None:
        self._freeze("centre", "axes")
        size = len(self.centre)
        if not self.axes:
            force_setattr(self, "axes", as_matrix(np.eye(size)))
        if not size or {size} != {len(self.axes), *map(len, self.axes)}:
            raise InputError(f"the axes must be {size} x {size}, to match the centre")
        limits.check_magnitude(self.centre, "the centre")
        limits.check_magnitude(self.matrix, "the axes")
        lengths = np.abs(self.matrix).max(axis=1, keepdims=True)  # each feature has its own unit
        if lengths.min() < 1e-150 or np.linalg.cond(self.matrix / lengths) > 1e12:
            raise InputError("the axes must have some length, and must not be parallel")

    def standard_log_density(self, z: Floats) -> Floats:
        """ln p(z) for z (d, ...)."""
        raise NotImplementedError

    def from_uniform(self, fractions: Floats) -> Floats:
        """The map under which points (n, d), uniform in the unit cube, become z (n, d)."""
        raise NotImplementedError

    def standard_knots(self) -> Floats:
        """The `knots` of z, in one dimension."""
        raise NotImplementedError

    def standard_outlines(self) -> list[Outline]:
        raise NotImplementedError

    def breaks(self, start: Floats, direction: Floats) -> Floats:
        """Values of s (m, n) that cut lines z = start + s direction into smooth, short pieces.

        The starts are (2, n), and at right angles to the unit direction (2,).
        """
        raise NotImplementedError

    @classmethod
    def framed(cls, origin: Floats, axes: Floats) -> Self:
        return cls(as_vector(origin), as_matrix(axes / cls.handle_length))

    @property
    def dimensions(self) -> int:
        return len(self.centre)

    @cached_property
    def matrix(self) -> Floats:
        return np.array(self.axes, dtype=float)

    @cached_property
    def to_standard(self) -> Floats:
        return inverse(self.matrix)

    @cached_property
    def log_volume(self) -> float:
        """ln |det axes|: the factor by which the map spreads the density out."""
        return float(np.linalg.slogdet(self.matrix)[1])

    def place(self, z: Floats) -> Floats:
        return (self.matrix @ z.T + np.array(self.centre)[:, None]).T

    def log_density(self, points: Floats) -> Floats:
        z = self.to_standard @ (points.T - np.array(self.centre)[:, None])
        return self.standard_log_density(z) - self.log_volume

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        return self.place(self.from_uniform(random.random((count, self.dimensions))))

    def knots(self) -> Floats:
        return np.unique(self.place(self.standard_knots()[:, None]))

    def nodes(self, count: int) -> list[Nodes]:
        if self.dimensions != 2:
            return super().nodes(count)
        lattice = fibonacci_lattice(count, self._aspect)
        points, weights = self._place_square(lattice.points)
        return [Nodes(points, weights / weights.sum(), Chart(lattice, self._place_square))]

    @property
    def _aspect(self) -> int:
        """How much further `from_uniform` stretches the square's second side than its first."""
        return 1

    @property
    def _tails(self) -> tuple[int, ...]:
        """The coordinates of the unit square along which the density tails off."""
        return () if self.has_sharp_edges else (0, 1)

    def _place_square(self, square: Floats) -> tuple[Floats, Floats]:
        """Points and weights from the unit square. The map 3u² - 2u³ puts more in the tails."""
        fractions, weights = square.copy(order="F"), np.ones(len(square))
        for axis in self._tails:
            u = square[:, axis]
            fractions[:, axis] = u * u * (3 - 2 * u)
            weights *= u * (1 - u)
        return self.place(self.from_uniform(fractions)), weights

    def marginal(self, keep: tuple[int, ...]) -> Density:
        if len(keep) == self.dimensions:
            return self.transformed(np.eye(len(keep))[list(keep)], np.zeros(len(keep)))
        if self.dimensions != 2:
            raise InputError("past 2 dimensions, only independent features can be integrated out")
        return NumericalMarginal(self, keep[0])

    def frame(self) -> tuple[Floats, Floats]:
        return np.array(self.centre), self.handle_length * principal_axes(self.matrix)

    def transformed(self, matrix: Floats, shift: Floats) -> Self:
        centre, axes = as_vector(matrix @ self.centre + shift), as_matrix(matrix @ self.matrix)
        return replace(self, centre=centre, axes=axes)

    def parameters(self) -> dict[str, ArrayLike]:
        return asdict(self)

    def outlines(self) -> list[Outline]:
        if self.dimensions == 1:
            return []
        return [Outline(self.place(z), strength) for z, strength in self.standard_outlines()]


class NumericalMarginal(Density, frozen=True):
    """The density of one feature of a 2-D shape, with the other integrated out numerically."""

    shape: AffineDensity
    feature: int

    @property
    def dimensions(self) -> int:
        return 1

    def log_density(self, points: Floats) -> Floats:
        row = self.shape.matrix[self.feature]
        length = np.hypot(*row)
        values, place_of = np.unique(points[:, 0], return_inverse=True)  # a grid repeats them
        offsets = (values - self.shape.centre[self.feature]) / length
        batches = np.array_split(offsets, len(offsets) // 256 + 1)
        integrals = [self._log_integrals(batch, row / length) for batch in batches]
        return np.concatenate(integrals)[place_of] - np.log(length)

    def _log_integrals(self, offsets: Floats, normal: Floats) -> Floats:
        """Gauss-Legendre quadrature on each piece of the lines normal'z = offset."""
        start, direction = np.outer(normal, offsets), np.array([-normal[1], normal[0]])
        ends = np.sort(self.shape.breaks(start, direction), axis=0)
        middles, halves = (ends[1:] + ends[:-1]) / 2, (ends[1:] - ends[:-1]) / 2
        places, weights = (each[:, None, None] for each in np.polynomial.legendre.leggauss(12))
        along = np.concatenate(middles + halves * places)
        z = start[:, None] + direction[:, None, None] * along
        log_weights = log(np.concatenate(halves * weights))
        return log_sum_exp(self.shape.standard_log_density(z) + log_weights)

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        return self.shape.sample(random, count)[:, [self.feature]]

    def marginal(self, keep: tuple[int, ...]) -> Density:
        return self

    def knots(self) -> Floats:
        places = self.shape.nodes(20_000)[0].points[:, self.feature]
        return np.linspace(places.min(), places.max(), 1001)


def crossings(start: Floats, direction: Floats, levels: Floats) -> Floats:
    """The s (m, n) at which either coordinate of z = start + s direction is at one of `levels`."""
    moving = np.flatnonzero(np.abs(direction) > 1e-12)
    return np.concatenate([(levels[:, None] - start[k]) / direction[k] for k in moving])
