"""Student's t: a Gaussian averaged over a covariance that is not known."""

import math
from functools import cached_property
from typing import Self

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from engine.core.grid import Bands
from engine.densities.density import Density, Outline
from engine.densities.gaussian import RADIUS_95, UNIT_CIRCLE, Gaussian
from engine.densities.lattice import Chart, Nodes, fibonacci_lattice, polar

OUTLINES = (1, 1), (RADIUS_95, 0.55)  # a Gaussian's radius, and the line's strength
OUTLINE_NODES = 2_000
KNOT_RADIUS = 6.5  # a Gaussian's; the mass beyond is under 1e-9


class StudentT(Density, frozen=True):
    """p(x) ∝ (1 + r² / dof)^(-(dof + d) / 2), where r is the Mahalanobis distance of `core`."""

    core: Gaussian  # its mean is the centre, and its covariance the shape matrix
    dof: float  # degrees of freedom, at least 2

    @property
    def dimensions(self) -> int:
        return self.core.dimensions

    @cached_property
    def log_peak(self) -> float:
        half = self.dimensions / 2
        gammas = math.lgamma(self.dof / 2 + half) - math.lgamma(self.dof / 2)
        return float(self.core.log_peak + gammas - half * math.log(self.dof / 2))

    def log_density(self, points: Floats) -> Floats:
        return self._at(self.core.squared_distance(points))

    def _at(self, squared_distances: Floats) -> Floats:
        power = (self.dof + self.dimensions) / 2
        return self.log_peak - power * np.log1p(squared_distances / self.dof)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        band, peak = self.core.on_grid(xs, ys), float(self.core.log_peak)
        return lambda rows: self._at(2 * (peak - band(rows)))

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        z = random.standard_normal((count, self.dimensions))
        return self.core.place(z * np.sqrt(self.dof / random.chisquare(self.dof, (count, 1))))

    def marginal(self, keep: tuple[int, ...]) -> Self:
        return replace(self, core=self.core.marginal(keep))

    def along(self, direction: Floats) -> "StudentT":
        """The density of direction · x."""
        return StudentT(self.core.transformed(direction[None], np.zeros(1)), self.dof)

    def radius(self, gaussian_radius: ArrayLike) -> Floats:
        """In 2-D: the distance that holds as much of the mass as this one does of a Gaussian's."""
        return np.sqrt(self.dof * np.expm1(np.square(gaussian_radius) / self.dof))

    def knots(self) -> Floats:
        end = math.asinh(self.radius(KNOT_RADIUS))
        steps = np.linspace(-end, end, 2 * math.ceil(7 * end) + 1)
        return np.unique(self.core.place(np.sinh(steps)[:, None]))

    def nodes(self, count: int) -> list[Nodes]:
        if self.dimensions != 2:
            return super().nodes(count)
        lattice = fibonacci_lattice(count, aspect=4)
        points, weights = self._place_square(lattice.points)
        return [Nodes(points, weights / weights.sum(), Chart(lattice, self._place_square))]

    def _place_square(self, square: Floats) -> tuple[Floats, Floats]:
        """Points and weights from (v, turns) in the unit square, with the mass v² farther out."""
        v, turns = square.T
        return self.core.place(polar(self.radius(np.sqrt(-4 * np.log(v.clip(1e-17)))), turns)), v

    def parameters(self) -> dict[str, ArrayLike]:
        core = self.core
        return {"mean": core.mean, "shape": core.covariance, "degrees of freedom": self.dof}

    def outlines(self) -> list[Outline]:
        """The curves that hold 39% and 95%, as a Gaussian's do."""
        if self.dimensions == 1:
            return []
        return [Outline(self._contour(radius), strength) for radius, strength in OUTLINES]

    def _contour(self, gaussian_radius: float) -> Floats:
        return self.core.ellipse(float(self.radius(gaussian_radius)))


class IndependentT(StudentT, frozen=True):
    """A product of one t for each feature. Unlike a Gaussian's, that is no t of diagonal shape."""

    @cached_property
    def factors(self) -> list[StudentT]:
        return [StudentT(self.core.marginal((k,)), self.dof) for k in range(self.dimensions)]

    def log_density(self, points: Floats) -> Floats:
        return np.sum([f.log_density(points[:, [k]]) for k, f in enumerate(self.factors)], axis=0)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        across, up = (
            f.log_density(at[:, None]) for f, at in zip(self.factors, (xs, ys), strict=True)
        )
        return lambda rows: up[rows, None] + across

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        return self.core.place(random.standard_t(self.dof, (count, self.dimensions)))

    def _place_square(self, square: Floats) -> tuple[Floats, Floats]:
        """Quantiles of the widest t, which has 2 degrees of freedom, weighted by p(z) / p₂(z)."""
        u = square.clip(1e-12, 1 - 1e-12)
        z = (2 * u - 1) / np.sqrt(2 * u * (1 - u))
        log_ratios = 1.5 * np.log1p(z * z / 2) - (self.dof + 1) / 2 * np.log1p(z * z / self.dof)
        return self.core.place(z), np.exp(log_ratios.sum(axis=1))

    def _contour(self, gaussian_radius: float) -> Floats:
        """With s = r² / dof, the density is level where (1 + s cos²)(1 + s sin²) = 1 + excess."""
        ((points, masses, _),) = self.nodes(OUTLINE_NODES)
        first, second = ((points - self.core.mean) @ self.core.whitening.T).T ** 2 / self.dof
        excesses = first + second + first * second
        order, held = excesses.argsort(), -math.expm1(-(gaussian_radius**2) / 2)
        excess = np.interp(held, masses[order].cumsum(), excesses[order])
        s = 2 * excess / (1 + np.sqrt(1 + 4 * excess * UNIT_CIRCLE.prod(axis=1) ** 2))
        return self.core.place(np.sqrt(self.dof * s)[:, None] * UNIT_CIRCLE)
