"""The nearest-mean classifier: describe each class by its mean, and name the nearest."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Integers
from engine.core.grid import Bands, pointwise
from engine.densities import Gaussian
from engine.models.covariance import feature_variances, floored, free_parameters, mean_and_scatter
from engine.models.fast.distance_grid import minus_squared_distances
from engine.models.fast.smooth_grid import interpolated
from engine.models.metrics import Metric, MetricSetting, metric_for
from engine.models.model import PosteriorModel, Training
from engine.models.nearness import Nearness
from engine.models.scoring import ScoringFit, within_reach
from engine.models.standardising import StandardiseSetting, standard_units


def nearest_mean(x: Floats, points: Floats, labels: Integers) -> int:
    """The class i of least |x - μ_i|. The model adds other metrics, and a posterior."""
    mu = np.array([points[labels == i].mean(axis=0) for i in range(labels.max() + 1)])
    return int(np.linalg.norm(x - mu, axis=1).argmin())


class NearestMeanModel(PosteriorModel, frozen=True, tag="nearest-mean"):
    title: ClassVar[str] = "Nearest mean"
    has_means: ClassVar[bool] = True
    formula = r"g_i(x) = -\frac{d(x, \mu_i)^2}{2 s^2} + \ln P(\omega_i)"

    metric: MetricSetting = "euclidean"
    standardise: StandardiseSetting = None

    def uses(self, setting: str) -> bool:
        return setting != "standardise" or self.metric != "mahalanobis"

    def fit(self, training: Training) -> "NearestMeanFit":
        sample = training.sample
        units = standard_units(self.uses("standardise") and self.standardise, training)
        metric = metric_for(self.metric, sample, units)
        present, dimensions = sample.counts > 0, sample.values.shape[1]
        means = np.zeros((sample.classes, dimensions))
        for label in np.flatnonzero(present).tolist():
            means[label] = mean_and_scatter(sample.of_class(label))[0]

        variance, notes = 1.0, metric.notes  # whitening has already made the variance 1
        if metric.whitening is None and present.any():
            distances = metric.length(sample.values.T - means.T.take(sample.labels, axis=1))
            variance = float(distances @ distances) / sample.values.size
            if variance < 1e-300:
                flat = np.zeros((dimensions, dimensions))
                overall = feature_variances(metric.whitened(sample.values.T).T)
                variance = floored(flat, "spherical", overall)[0, 0]
                notes = ("every point lies on its class's mean: spread floored",)
        spreads = free_parameters("spherical" if metric.whitening is None else "full", dimensions)
        return NearestMeanFit(
            present=present,
            parameter_count=means[present].size + spreads if present.any() else 0,
            notes=notes,
            covariance_floored=bool(metric.notes),
            means=means[present],
            units=units,
            metric=metric,
            spread=float(np.sqrt(variance)),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class NearestMeanFit(ScoringFit):
    means: Floats  # (present classes, d)
    metric: Metric
    spread: float  # s: the root mean square distance of points from their own mean, per feature

    def distances(self, points: Floats) -> Floats:
        """The distances (classes, n) from points (n, d) to each mean; inf for an absent class."""
        return self.for_every_class(self.spread * self._scaled_distances(points), np.inf)

    def nearness(self, point: Floats) -> Nearness:
        distances, ball = self.distances(point[None])[self.present, 0], self.metric.unit_ball()
        balls = list(self.means[:, None] + distances[:, None, None] * ball)
        return Nearness.to_means(point, self.present, self.means, distances, balls)

    def scores(self, points: Floats) -> Floats:
        return -(self._scaled_distances(points) ** 2) / 2

    def _scaled_distances(self, points: Floats) -> Floats:
        offsets = (self.metric.whitened(points.T - mean[:, None]) for mean in self.means)
        lengths = [self.metric.norm(list(within_reach(each / self.spread))) for each in offsets]
        return np.reshape(lengths, (len(self.means), len(points)))

    def scores_on_grid(self, xs: Floats, ys: Floats) -> Bands:
        if self.metric.power == 2:
            return interpolated(self.scores, xs, ys, (2, 2))
        units = self.spread * np.sqrt(2) * (np.ones(2) if self.units is None else self.units)
        bands = minus_squared_distances(self.metric, self.means, units, xs, ys)
        return bands or pointwise(self.scores, xs, ys)

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        mean, whitening = self.means[self.place_of(label)], self.metric.whitening
        if whitening is None:
            return {"mean": mean, "spread": self.spread} | super().parameters(label)
        root = np.linalg.inv(whitening)
        return {"mean": mean, "covariance": root @ root.T}

    def gaussians(self) -> dict[int, Gaussian]:
        if self.metric.power != 2:
            return {}
        root = self.spread * np.linalg.inv(self.metric.whitened(np.eye(self.means.shape[1])))
        means = zip(np.flatnonzero(self.present).tolist(), self.means, strict=True)
        return {label: Gaussian.of(mean, root @ root.T) for label, mean in means}

    def quadrics(self) -> Floats | None:
        if self.metric.power != 2 or self.means.shape[1] != 2:
            return None
        whitening = self.metric.whitened(np.eye(2)) / self.spread
        to_z = np.empty((len(self.means), 2, 3))
        to_z[:, :, :2], to_z[:, :, 2] = whitening, -self.means @ whitening.T
        return self.for_every_class(-to_z.mT @ to_z / 2, 0)
