"""Predicting one coordinate from the other, under a Gaussian or a mixture of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import on_plane
from engine.core.arrays import Floats, log_sum_exp, softmax
from engine.core.errors import InputError
from engine.core.points import Role
from engine.densities import Density, Gaussian, Mixture
from engine.line.conditioning import conditional
from engine.line.marginal import REACH, log_normal, weighted_components
from engine.models import DensityFit, Training
from engine.models.gaussian import GaussianModel

MODE_STARTS = 6  # the tallest components, from which the search for the mode sets out
BISECTIONS = 60


class ConditionalMixture(NamedTuple):
    """p(y | x) at n values of x: a mixture of 1-D Gaussians at each."""

    log_weights: Floats  # (components, n)
    means: Floats  # (components, n)
    deviations: Floats  # (components, 1)

    @property
    def weights(self) -> Floats:
        return np.exp(self.log_weights)

    @property
    def mean(self) -> Floats:
        """E[y | x], the estimate of least squared error."""
        return self.means[0] + (self.weights * (self.means - self.means[0])).sum(axis=0)

    @property
    def variance(self) -> Floats:
        """By the law of total variance: that within the components, plus that between them."""
        return (self.weights * (self.deviations**2 + (self.means - self.mean) ** 2)).sum(axis=0)

    def density(self, ys: Floats) -> Floats:
        """p(y | x), for ys (m, n)."""
        return np.exp(log_sum_exp(self._log_terms(ys)))

    def mode(self, steps: int = 60) -> Floats:
        """The highest peak of the whole mixture, which need not lie at any component's mean.

        Newton's method climbs ln p from several components' means. Each step is limited to twice
        the mean-shift (EM) step, within which ln p cannot fall.
        """
        if len(self.means) == 1:
            return self.means[0]
        tallest = np.argsort(np.log(self.deviations) - self.log_weights, axis=0)[:MODE_STARTS]
        ys = np.take_along_axis(self.means, tallest, axis=0)
        precisions = self.deviations[:, :, None] ** -2
        for _ in range(steps):
            shares = softmax(self._log_terms(ys))[0]
            gradients = (self.means[:, None] - ys) * precisions
            slope, precision = (shares * gradients).sum(axis=0), (shares * precisions).sum(axis=0)
            curvature = precision - (shares * (gradients - slope) ** 2).sum(axis=0)
            ys = ys + slope / np.maximum(curvature, precision / 2)
        best = log_sum_exp(self._log_terms(ys)).argmax(axis=0)
        return ys[best, np.arange(len(best))]

    def median(self) -> float:
        """The median at the first x, by bisection: the estimate of least absolute error."""
        columns = self.weights[:, 0], self.means[:, 0], self.deviations[:, 0]
        normals = np.stack(columns, 1).tolist()
        low, high = float(self.means[:, 0].min()), float(self.means[:, 0].max())
        for _ in range(BISECTIONS):
            middle = (low + high) / 2
            balance = sum(w * math.erf((middle - m) / (s * math.sqrt(2))) for w, m, s in normals)
            if not balance:  # in the empty gap between two halves of equal weight
                return middle
            low, high = (low, middle) if balance > 0 else (middle, high)
        return low

    def _log_terms(self, ys: Floats) -> Floats:
        normals = log_normal(ys, self.means[:, None], self.deviations[:, :, None])
        return self.log_weights[:, None] + normals


class Regression:
    """Gaussian mixture regression of the coordinate `predicted` on the other."""

    def __init__(self, parts: Sequence[tuple[float, Gaussian]], predicted: int) -> None:
        rows = []
        for share, gaussian in parts:
            each = conditional(gaussian, [1 - predicted])
            seen = each.seen.mean[0], each.seen.root[0, 0]
            rows.append((math.log(share), *seen, each.centre[0], each.gain[0, 0], each.root[0, 0]))
        columns = np.array(rows).T[:, :, None]
        self._log_shares, self._seen_means, self._seen_deviations, self._centres = columns[:4]
        self.slopes, self._deviations = columns[4], abs(columns[5])
        self.predicted = predicted

    def given(self, xs: Floats) -> ConditionalMixture:
        """p(y | x) at each x. Each component's weight is multiplied by its density at x."""
        log_weights = self._log_shares + log_normal(xs, self._seen_means, self._seen_deviations)
        log_weights -= log_weights.max(axis=0)  # or huge logs would swallow the normaliser
        means = self._centres + self.slopes * (xs - self._seen_means)
        return ConditionalMixture(log_weights - log_sum_exp(log_weights), means, self._deviations)

    def curves(self, xs: Floats, steps: int) -> "Curves":
        given = self.given(xs)
        mean, spread, mode = given.mean, np.sqrt(given.variance), given.mode(steps)
        steepest = 2 * abs(self.slopes).max() * np.diff(xs) + self._deviations.min() / 2
        jumps = np.flatnonzero(abs(np.diff(mode)) > steepest) + 1
        band = np.append(mean + spread, (mean - spread)[::-1])
        return Curves(
            np.insert(self._on_plane(xs, mode), jumps, np.nan, axis=0),
            self._on_plane(xs, mean),
            self._on_plane(np.append(xs, xs[::-1]), band),
        )

    def _on_plane(self, xs: Floats, ys: Floats) -> Floats:
        return np.stack([xs, ys] if self.predicted else [ys, xs], axis=1)


class Curves(NamedTuple):
    """The regression's curves, as points on the plane."""

    mode: Floats  # a row of NaN marks a jump
    mean: Floats
    band: Floats  # the outline of one standard deviation about the mean


def regression_of(analysis: Analysis) -> tuple[Regression, bool]:
    """The model's regression, and whether Gaussians were fitted because the model has none."""
    analysis = on_plane(analysis)
    scene, settings = analysis.scene, analysis.scene.view.line.regression
    if scene.layout == "line":
        raise InputError("this table has one feature, so there is nothing to predict it from")
    densities = analysis.learnt.densities if isinstance(analysis.learnt, DensityFit) else ()
    is_gaussian = [isinstance(each, Gaussian | Mixture | None) for each in densities]
    fitted_gaussians = not (densities and all(is_gaussian))
    if (
        fitted_gaussians
        and scene.model.reads_truth
        and not len(analysis.sample(Role.TRAINING).labels)
    ):
        raise InputError("regression needs Gaussians or mixtures, or points to fit them to")
    if fitted_gaussians:
        training = Training(analysis.sample(Role.TRAINING).complete(), scene.names)
        densities = analysis.memo("regression's Gaussians", _gaussians, training)
    weights = analysis.priors
    if settings.of != "all" and settings.of < len(weights):
        weights = np.eye(len(weights))[settings.of]
    inputs = densities, weights, int(settings.predict == "y")
    return analysis.memo("regression", _regression, *inputs), fitted_gaussians


def _gaussians(training: Training) -> tuple[Density | None, ...]:
    return GaussianModel().fit(training).densities


def _regression(densities: Sequence[Density | None], weights: Floats, predicted: int) -> Regression:
    parts = [
        (weight * share, each)
        for weight, density in zip(weights.tolist(), densities, strict=True)
        if isinstance(density, Gaussian | Mixture)
        for share, each in weighted_components(density)
        if weight * share
    ]
    if not parts:
        raise InputError("there is no fitted class to predict with")
    return Regression(parts, predicted)


def places_for(given: ConditionalMixture, span: tuple[float, float], count: int) -> Floats:
    """Even places across a span, and more around any component too narrow for them to show."""
    near = given.means[:, :1] + given.deviations * np.linspace(-REACH / 2, REACH / 2, 33)
    near = near[given.deviations[:, 0] < 4 * (span[1] - span[0]) / count]
    return np.sort(np.append(np.linspace(*span, count), near.clip(*span)))
