"""How near the probe is to each class, for the models that go by distance."""

from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.densities import Gaussian
from engine.models import DensityFit
from engine.models.knn import KnnFit
from engine.models.nearest_mean import NearestMeanFit

MOST_SPOKES = 200


class Nearness(NamedTuple):
    spokes: list[tuple[int, Floats]]  # a class, and the place of a neighbour or a mean of it
    balls: list[tuple[int | None, Floats]]  # curves of equal distance, round a mean or the probe
    votes: Floats | None = None
    distances: Floats | None = None  # to each class's mean, under the model's metric
    straight: Floats | None = None  # the same, Euclidean


def nearness(analysis: Analysis, place: tuple[float, float]) -> Nearness | None:
    """A Gaussian goes by Mahalanobis distance, which is worked only if the view asks for it."""
    fit, at = analysis.fit, np.array([place])
    labels = np.flatnonzero(fit.present).tolist()
    if isinstance(fit, KnnFit) and fit.index:
        near = analysis.memo("probe's neighbours", KnnFit.neighbours, fit, at[0])
        spokes = list(zip(near.labels[:MOST_SPOKES].tolist(), near.places, strict=False))
        ball = at + near.distances[-1] * fit.index.metric.unit_ball()
        return Nearness(
            spokes,
            [(None, ball)],
            np.bincount(near.labels, near.weights, len(fit.present)).astype(float),
        )
    distances = np.full(len(fit.present), np.inf)
    if isinstance(fit, NearestMeanFit):
        distances, means = fit.distances(at)[:, 0], fit.means
        balls = [
            mean + distances[k] * fit.unit_ball() for k, mean in zip(labels, means, strict=True)
        ]
    elif isinstance(fit, DensityFit) and analysis.scene.view.probe_table == "distances":
        gaussians = [each for each in fit.densities if isinstance(each, Gaussian)]
        if len(gaussians) < len(labels):
            return None
        distances[labels] = [np.sqrt(each.squared_distance(at)[0]) for each in gaussians]
        means = np.array([each.mean for each in gaussians])
        balls = [each.ellipse(distances[k]) for k, each in zip(labels, gaussians, strict=True)]
    else:
        return None
    straight = np.full(len(fit.present), np.inf)
    straight[labels] = np.hypot(*(means - at).T)
    return Nearness(
        list(zip(labels, means, strict=True)),
        list(zip(labels, balls, strict=True)),
        None,
        distances,
        straight,
    )
