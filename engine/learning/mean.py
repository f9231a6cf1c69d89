"""Learning the mean of one of a scene's classes, along one axis or both."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.moments import moments_of
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.points import Points, Role
from engine.core.reprs import summary
from engine.densities import Gaussian
from engine.learning.conjugate import mean_likelihood, mean_posterior, mean_predictive
from engine.learning.settings import arrival_order, arrived, chosen_class, entry_of, numeric_sides
from engine.models.covariance import floored, mean_and_scatter, reference_variances
from engine.scene.scene import Scene

Spread = Literal["truth", "class", "all", "typed"]  # where the known covariance comes from


@dataclass(frozen=True, eq=False)
class MeanLearning:
    label: int
    columns: tuple[int, ...]  # of the table
    points: Floats  # (total, d), in the order of their arrival
    n: int  # how many have arrived
    prior: Gaussian
    covariance: Floats  # of the class, taken as known
    spread: Spread
    true_mean: Floats | None

    def __repr__(self) -> str:
        return summary(self, "n", "total", "prior", "posterior")

    @property
    def total(self) -> int:
        return len(self.points)

    @cached_property
    def posterior(self) -> Gaussian:
        return mean_posterior(self.prior, self.covariance, self.points[: self.n])

    @cached_property
    def likelihood(self) -> Gaussian | None:
        return mean_likelihood(self.covariance, self.points[: self.n]) if self.n else None

    @cached_property
    def predictive(self) -> Gaussian:
        return mean_predictive(self.posterior, self.covariance)

    @property
    def ml(self) -> Floats | None:
        return np.array(self.likelihood.mean) if self.likelihood else None

    @property
    def map(self) -> Floats:
        return np.array(self.posterior.mean)


def learn_mean(analysis: Analysis) -> MeanLearning:
    """The prior and the posterior of a class's mean, as `view.learning` sets them up."""
    scene = analysis.scene
    view, label, sides = scene.view.learning, chosen_class(scene), list(_sides(scene))
    columns = tuple(scene.axes[side] for side in sides)
    inputs = scene.points, Role.TRAINING, columns, len(scene.classes), len(columns)
    rows, sample = analysis.memo("points to learn from", Points.select, *inputs)
    points = sample.of_class(label)[arrival_order(scene, rows[sample.labels == label])]

    centre: Floats = np.zeros(len(sides))
    covariance: Floats = np.eye(len(sides))
    spread: Spread = "typed"
    true_mean = None
    if len(rows):
        centre, scatter = mean_and_scatter(sample.values)
        variances = reference_variances(scatter.diagonal() / len(rows))
        covariance, spread = np.diag(variances), "all"
        if len(points) > len(sides):
            own = mean_and_scatter(points)[1] / len(points)
            covariance, spread = floored(own, "full", variances), "class"
    if truth := scene.truths[label]:
        mean, whole = analysis.memo("moments of a truth", moments_of, truth)
        true_mean, covariance, spread = mean[sides], whole[np.ix_(sides, sides)], "truth"
        centre = centre if len(rows) else true_mean

    usual = np.sqrt(covariance.diagonal())
    known = np.array([entry_of(view.known_sd, c, sd) for c, sd in zip(columns, usual, strict=True)])
    if (known != usual).any():
        covariance, spread = covariance * np.outer(known / usual, known / usual), "typed"
    prior = _prior(scene, columns, centre, usual)
    n = arrived(scene, len(points))
    return MeanLearning(label, columns, points, n, prior, covariance, spread, true_mean)


def _sides(scene: Scene) -> tuple[int, ...]:
    if not (numeric := numeric_sides(scene)):
        raise InputError("a mean needs a numeric feature on an axis; categories have proportions")
    wanted = {"both": (0, 1), "x": (0,), "y": (1,)}[scene.view.learning.along]
    return tuple(side for side in wanted if side in numeric) or numeric


def _prior(scene: Scene, columns: tuple[int, ...], centre: Floats, spreads: Floats) -> Gaussian:
    """By default it is amid all the points, and half as wide as the class: worth four points."""
    view, means, sds = scene.view.learning, [], []
    for column, middle, spread in zip(columns, centre.tolist(), spreads.tolist(), strict=True):
        decimals = 1 - int(np.floor(np.log10(spread / 2)))
        means.append(entry_of(view.prior_mean, column, round(middle, decimals)))
        sds.append(entry_of(view.prior_sd, column, round(spread / 2, decimals)))
    correlations = np.where(np.eye(len(columns)), 1, view.prior_correlation)
    return Gaussian.of(np.array(means), correlations * np.outer(sds, sds))
