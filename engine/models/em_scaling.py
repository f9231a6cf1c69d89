"""The coordinates in which EM fits one class, and the least covariance of a component."""

from typing import NamedTuple, Self

import numpy as np

from engine.core.arrays import Floats, Matrix, as_matrix, as_vector
from engine.densities import Gaussian
from engine.densities.mixture import Mixture
from engine.models.covariance import (
    FLOOR,
    INDICATOR_VARIANCE,
    Shape,
    feature_variances,
    mean_and_scatter,
    reference_variances,
    shaped,
)
from engine.models.fast.em_steps import Components, EmSteps
from engine.models.standardising import winsorised

THINNEST = 0.01**2  # of each feature's variance: the floor that remains however many the points
SCARCITY = 6  # (this × features / points)² is the floor, as a part of the class's deviation
WIDEST_FLOOR = 0.5  # and the most that it can be
FEW = 6  # points to a component, below which the floor grows rounder
OUTLIER_SHARE = 1e-6  # of an outlier's variance: the part kept, for invertible covariances
NO_SPREAD = 1e-280  # a fraction of a smaller variance could underflow


class Scaling(NamedTuple):
    """EM works on z, where x = origin + (z @ root) * units. There the floor is round."""

    origin: Floats
    units: Floats  # (d,)
    root: Floats  # (d, d), symmetric
    inverse: Floats  # of the root
    floor: float

    @classmethod
    def of(
        cls,
        points: Floats,
        units: Floats,
        shape: Shape,
        size: int,
        indicators: tuple[bool, ...] = (),
    ) -> Self:
        """For `size` components. The floor is thin² × the class's covariance + THINNEST.

        The likelihood rewards a component that shrinks onto a few points which happen to lie in a
        plane. The fewer the points for each feature, the higher the floor that prevents it.
        A handful of points may lie near a line by chance, so their floor has less of the class's
        correlation: across thin components, a posterior would swing as one point moves.
        An indicator column adds its own least variance.
        """
        count, dimensions = points.shape
        thin = min((SCARCITY * dimensions / count) ** 2, WIDEST_FLOOR) if size > 1 else 0
        origin, scatter = mean_and_scatter(winsorised(points) / units)
        floor = thin**2 + THINNEST
        covariance, roundness = scatter / count, max(1 - count / (FEW * size), 0)
        covariance += roundness * (np.diag(covariance.diagonal()) - covariance)
        least = thin**2 * shaped(covariance, shape) + THINNEST * np.eye(dimensions)
        if indicators:
            least += shaped(np.diag(np.where(indicators, INDICATOR_VARIANCE / units**2, 0)), shape)
        variances, axes = np.linalg.eigh(least / floor)
        root, inverse = ((axes * variances**power) @ axes.T for power in (0.5, -0.5))
        return cls(origin * units, units, root, inverse, floor)

    def __call__(self, points: Floats) -> Floats:
        return (points - self.origin) / self.units @ self.inverse

    @property
    def log_volume(self) -> float:
        """ln p(z) - ln p(x)."""
        return float(np.log(self.units).sum() + np.linalg.slogdet(self.root).logabsdet)

    def _moments(self, components: Components) -> tuple[Floats, Floats]:
        to_x = self.root * self.units
        return self.origin + components.means @ to_x, to_x.T @ components.covariances @ to_x

    def mixture(self, components: Components) -> Mixture:
        gaussians = tuple(map(Gaussian.of, *self._moments(components)))
        return Mixture(as_vector(components.weights), gaussians)

    def rows(self, components: Components) -> Matrix:
        """A row for each component: how many there are, its weight, mean and covariance."""
        means, covariances = self._moments(components)
        size = len(means)
        columns = np.full(size, size), components.weights, means, covariances.reshape(size, -1)
        return as_matrix(np.column_stack(columns))

    def from_rows(self, start: Matrix, size: int, em: EmSteps) -> Components | None:
        """The mixture of this size among saved `rows`, or None if it is absent or malformed."""
        d = len(self.units)
        rows = [row[1:] for row in start if row and row[0] == size]
        if len(rows) != size or any(len(row) != 1 + d + d * d for row in rows):
            return None
        table, to_z = np.array(rows, dtype=float), self.inverse / self.units[:, None]
        with np.errstate(over="ignore", invalid="ignore"):
            weights, means = table[:, 0], self(table[:, 1 : 1 + d])
            covariances = to_z.T @ table[:, 1 + d :].reshape(size, d, d) @ to_z
        sane = all(np.abs(each).max() < 1e50 for each in (weights, means, covariances))
        if not (sane and weights.min() > 1e-200):
            return None
        return em.constrained(weights, means, covariances)


def robust_variances(points: Floats) -> Floats:
    """The variance of each feature, to which an outlier adds little."""
    return np.maximum(
        feature_variances(winsorised(points)), OUTLIER_SHARE * feature_variances(points)
    )


def class_units(own: Floats, overall: Floats, shape: Shape, standard: Floats | None) -> Floats:
    """The length of 1 along each feature, from a class's variances and the whole sample's.

    It is the class's own spread, so that other classes leave its fit alone. Where it has none,
    the length makes the floor that of a single Gaussian. Round components are round in the
    `standard` units, if there are any.
    """
    scale = np.ones(len(overall)) if standard is None else standard**2
    if shape != "spherical" and own.min() > NO_SPREAD:
        return np.sqrt(own)
    own, overall = own / scale, overall / scale
    fallback = FLOOR / THINNEST * reference_variances(np.where(overall > NO_SPREAD, overall, 0))
    if shape == "spherical":
        own, fallback = np.full_like(own, own.mean()), np.full_like(own, fallback.mean())
    return np.sqrt(scale * np.where(own > NO_SPREAD, own, fallback))
