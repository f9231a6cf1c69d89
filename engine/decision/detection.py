"""Signal detection: what else can be read from an ROC curve."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, log
from engine.decision.roc import Roc
from engine.decision.rule import Rule

BINS = 36
CALIBRATION_BINS = 10
RESAMPLES = 400
PRIORS = np.linspace(0, 1, 101)


class Histograms(NamedTuple):
    edges: Floats  # of the log-likelihood ratio. The outer bins take all that lies beyond.
    negative: Floats  # each bin's share of the class
    positive: Floats


def score_histograms(curve: Roc) -> Histograms:
    scores, negative, positive = _segments(curve)
    finite = (np.abs(scores) < 1e299) & (negative + positive > 0)
    low, high = -1.0, 1.0
    if finite.any():
        weights = (negative + positive)[finite]
        low, high = np.quantile(
            scores[finite], (0.02, 0.98), weights=weights, method="inverted_cdf"
        )
    margin = 0.15 * (high - low) or 1
    edges = np.linspace(low - margin, high + margin, BINS + 1)
    bins = np.searchsorted(edges[1:-1], scores)
    return Histograms(
        edges, *(np.bincount(bins, each, BINS).astype(float) for each in (negative, positive))
    )


class Calibration(NamedTuple):
    """A reliability diagram, with an entry for each bin of the posterior that is not empty."""

    predicted: Floats  # the mean posterior of the positive class
    observed: Floats  # the share of cases that are positive, under the priors
    masses: Floats

    @property
    def error(self) -> float:
        """The mean gap between the two."""
        return float(np.abs(self.predicted - self.observed) @ self.masses)


def calibration(curve: Roc, prior: float, believed: float) -> Calibration:
    """The diagram where the positive class has this `prior`, and the model uses `believed`."""
    _, negative, positive = _segments(curve)
    posterior, bins = _binned_posterior(curve, believed)
    masses = prior * positive + (1 - prior) * negative
    total, predicted, observed = (
        np.bincount(bins, each).astype(float)
        for each in (masses, masses * posterior, prior * positive)
    )
    held = total > 0
    return Calibration(predicted[held] / total[held], observed[held] / total[held], total[held])


class Chance(NamedTuple):
    """What so few points would show 95% of the time, were every posterior exactly right."""

    low: Floats  # the observed share in each bin of a `Calibration`
    high: Floats
    error: float  # the most that the mean gap would be


def calibration_by_chance(
    curve: Roc, prior: float, believed: float, counts: tuple[float, float]
) -> Chance:
    """The range of chance, for a curve of so many negative and positive points.

    This is consistency resampling: each point keeps its posterior and gets a new label from it.
    """
    posterior, bins = _binned_posterior(curve, believed)
    _, negative, positive = _segments(curve)
    points = negative * counts[0] + positive * counts[1]
    weights = np.maximum([1 - prior, prior], 1e-12) / counts  # of one point of each class
    # A class that weighs more than its share of the points is that much rarer among them.
    odds = np.stack([1 - posterior, posterior]) / weights[:, None]
    sizes, expected = (
        np.bincount(bins, each) for each in (points, points * odds[1] / odds.sum(axis=0))
    )
    held = np.bincount(bins, prior * positive + (1 - prior) * negative) > 0
    rates, sizes = (expected[held] / sizes[held]).clip(0, 1), np.ceil(sizes[held] - 1e-6).clip(1)
    drawn = np.random.default_rng(0).binomial(sizes.astype(int), rates, (RESAMPLES, len(sizes)))
    masses = weights[1] * drawn + weights[0] * (sizes - drawn)
    observed = weights[1] * drawn / masses
    right = weights[1] * rates / (weights[1] * rates + weights[0] * (1 - rates))
    errors = (abs(observed - right) * masses).sum(axis=1) / masses.sum(axis=1)
    low, high = np.sort(observed, axis=0)[[RESAMPLES // 40, -1 - RESAMPLES // 40]]
    return Chance(low, high, float(np.sort(errors)[-1 - RESAMPLES // 20]))


def _binned_posterior(curve: Roc, believed: float) -> tuple[Floats, Integers]:
    """The positive class's posterior at each of a curve's scores, and the bin that it falls in."""
    logs = _as_logs(curve.thresholds[1:])
    posterior = _two_class_rule(believed, 1 - np.eye(2)).posterior(logs)[1]
    return posterior, np.minimum(posterior * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)


def risk_against_prior(curve: Roc, loss: Floats) -> Floats:
    """At each of `PRIORS` for the positive class, the risk of the rule that is told that prior.

    `loss` is (actions, 2), with the negative class first.
    """
    scores, negative, positive = _segments(curve if len(curve.hits) < 2000 else curve.thinned)
    priors = np.stack([1 - PRIORS, PRIORS])
    log_joint = _as_logs(scores)[:, None, :] + log(priors)[:, :, None]
    actions = _two_class_rule(0.5, loss).decide(log_joint.reshape(2, -1)).actions
    costs = loss[actions.reshape(len(PRIORS), -1)]
    return (priors * [costs[..., 0] @ negative, costs[..., 1] @ positive]).sum(axis=0)


def _segments(curve: Roc) -> tuple[Floats, Floats, Floats]:
    """Each distinct score, with the share of the negatives and of the positives that have it."""
    return curve.thresholds[1:], np.diff(curve.false_alarms), np.diff(curve.hits)


def _as_logs(scores: Floats) -> Floats:
    return np.stack([np.zeros_like(scores), scores])


def _two_class_rule(prior: float, loss: Floats) -> Rule:
    return Rule(np.array([1 - prior, prior]), loss, np.arange(len(loss)))
