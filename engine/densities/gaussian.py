"""The multivariate normal density. Its plain formula opens `models/gaussian.py`."""

from functools import cached_property, lru_cache
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import Floats, Matrix, Vector, as_matrix, as_vector, read_only
from engine.core.errors import InputError
from engine.core.grid import Bands
from engine.densities.density import Density, Outline, inverse, principal_axes
from engine.densities.fast.gaussian_batch import GaussianBatch
from engine.densities.lattice import Chart, Lattice, Nodes, fibonacci_lattice, polar

RADIUS_95 = 2.447746830680816  # sqrt(-2 ln 0.05); the ellipse of radius 1 holds only 39%

KNOTS = np.sinh(np.linspace(-2.9, 2.9, 41))  # in deviations: to ±9, and closer near the mean

_ANGLES = np.linspace(0, 2 * np.pi, 97)
UNIT_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


class Gaussian(Density, frozen=True, tag="gaussian"):
    title: ClassVar[str] = "Gaussian"

    mean: Vector
    covariance: Matrix

    def __post_init__(self) -> None:
        self._freeze("mean", "covariance")
        size = len(self.mean)
        if not size or {size} != {len(self.covariance), *map(len, self.covariance)}:
            raise InputError(f"the covariance must be {size} x {size}, to match the mean")
        limits.check_magnitude(self.mean, "the mean")
        _ = self.root

    @classmethod
    def of(cls, mean: Floats, covariance: Floats) -> Self:
        return cls(as_vector(mean), as_matrix((covariance + covariance.T) / 2))

    @classmethod
    def framed(cls, origin: Floats, axes: Floats) -> Self:
        return cls.of(origin, axes @ axes.T)

    @property
    def dimensions(self) -> int:
        return len(self.mean)

    @cached_property
    def root(self) -> Floats:
        """The Cholesky factor: the lower triangle L with L L' = covariance."""
        covariance = np.array(self.covariance)
        if not np.isfinite(covariance).all() or (covariance != covariance.T).any():
            raise InputError("the covariance must be finite and symmetric")
        try:
            return np.linalg.cholesky(covariance)
        except np.linalg.LinAlgError:
            raise InputError(
                "the covariance must be positive definite: "
                "variances above 0, and correlations between -1 and 1"
            ) from None

    @cached_property
    def whitening(self) -> Floats:
        """The map z = W (x - mean) under which the density is a standard normal."""
        return inverse(self.root)

    @cached_property
    def log_peak(self) -> float:
        """ln p(mean) = -(d/2) ln 2 pi - (1/2) ln det covariance."""
        return -self.dimensions / 2 * np.log(2 * np.pi) - np.log(self.root.diagonal()).sum()

    @cached_property
    def as_batch(self) -> GaussianBatch:
        return GaussianBatch(np.array([self.mean]), self.whitening[None], np.array([self.log_peak]))

    def squared_distance(self, points: Floats) -> Floats:
        """The squared Mahalanobis distance of points (n, d) from the mean."""
        return self.as_batch.squared_distances(points)[0]

    def log_density(self, points: Floats) -> Floats:
        return self.as_batch.log_densities(points)[0]

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        band = self.as_batch.on_grid(xs, ys)
        return lambda rows: band(rows)[0]

    def place(self, z: Floats) -> Floats:
        """x = mean + L z, which turns standard normal points (n, d) into points of this density."""
        return (self.root @ z.T + np.array(self.mean)[:, None]).T

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        return self.place(random.standard_normal((count, self.dimensions)))

    def marginal(self, keep: tuple[int, ...]) -> "Gaussian":
        return Gaussian.of(np.take(self.mean, keep), np.array(self.covariance)[np.ix_(keep, keep)])

    def knots(self) -> Floats:
        return np.unique(self.place(KNOTS[:, None]))

    def nodes(self, count: int) -> list[Nodes]:
        if self.dimensions != 2:
            return super().nodes(count)

        def place(square: Floats) -> tuple[Floats, Floats]:
            z, weights = _box_muller(square)
            return self.place(z), weights

        lattice = fibonacci_lattice(count, aspect=4)  # about circumference / radius
        z, masses = _standard_nodes(lattice)
        return [Nodes(self.place(z), masses, Chart(lattice, place))]

    def exact_entropy(self) -> float:
        """(1/2) ln det(2 pi e covariance)."""
        return float(self.dimensions / 2 - self.log_peak)

    def frame(self) -> tuple[Floats, Floats]:
        """The mean, and as columns one standard deviation along each principal axis."""
        return np.array(self.mean), principal_axes(self.root)

    def transformed(self, matrix: Floats, shift: Floats) -> Self:
        """The density of matrix x + shift."""
        return self.of(matrix @ self.mean + shift, matrix @ self.covariance @ matrix.T)

    def parameters(self) -> dict[str, ArrayLike]:
        return {"mean": self.mean, "covariance": self.covariance}

    def ellipse(self, radius: float) -> Floats:
        """The curve at a Mahalanobis distance from the mean."""
        return self.place(radius * UNIT_CIRCLE)

    def outlines(self) -> list[Outline]:
        if self.dimensions == 1:
            return []
        return [Outline(self.ellipse(1), 1), Outline(self.ellipse(RADIUS_95), 0.55)]


def _box_muller(square: Floats) -> tuple[Floats, Floats]:
    """Standard normal points and their weights, from points (v, turns) of the unit square.

    The mass beyond radius r is exp(-r²/2). Setting that to v² rather than v, and weighting by v,
    puts more nodes in the tails, where boundaries tend to lie.
    """
    v, turns = square.T
    return polar(np.sqrt(-4 * np.log(v.clip(1e-17))), turns), v


@lru_cache(maxsize=32)
def _standard_nodes(lattice: Lattice) -> tuple[Floats, Floats]:
    z, weights = _box_muller(lattice.points)
    return read_only(z, float), read_only(weights / weights.sum(), float)
