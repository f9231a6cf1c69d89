"""The receiver operating characteristic of one class against the rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Mask, log_sum_exp
from engine.core.limits import MAGNITUDE
from engine.core.points import Sample
from engine.core.polylines import thinned
from engine.core.reprs import summary
from engine.decision.rule import TIE

DRAWN_CELLS = 400
FEW_VERTICES = 150  # quicker to paint than to thin
STEP = 0.002  # the distance between the vertices that a thinned curve keeps


class Contrast(NamedTuple):
    """What a curve tells apart."""

    positive: int
    rest: Floats  # the weight of each class among the negatives


@dataclass(frozen=True, eq=False)
class Roc:
    """The curve's vertices, from (0, 0) to (1, 1)."""

    false_alarms: Floats
    hits: Floats
    thresholds: Floats  # each vertex says "positive" from this log-likelihood ratio up

    def __repr__(self) -> str:
        return summary(self, "auc", vertices=len(self.hits))

    @cached_property
    def auc(self) -> float:
        across = self.false_alarms
        return float((self.hits[1:] + self.hits[:-1]) @ (across[1:] - across[:-1]) / 2)

    def threshold_at(self, vertex: int) -> float:
        """A threshold that gives this vertex: midway to the next score, so that no point ties."""
        above, below = np.append(self.thresholds, -np.inf)[vertex : vertex + 2].tolist()
        if max(above, -below) < 1e299:
            return (above + below) / 2
        middle = below + 1 if abs(below) < 1e299 else above - 1 if abs(above) < 1e299 else 0
        return middle if below < middle < above else MAGNITUDE if above + below > 0 else -MAGNITUDE

    @cached_property
    def thinned(self) -> "Roc":
        """The curve with a vertex every `STEP` along it, and both ends of any longer segment."""
        travelled = self.false_alarms + self.hits
        after = np.searchsorted(travelled, np.arange(STEP, 2 - STEP / 2, STEP))
        keep = np.zeros(len(travelled), bool)
        keep[[0, -1]] = keep[after] = True
        keep[after - 1] |= travelled[after] - travelled[after - 1] > STEP
        return Roc(self.false_alarms[keep], self.hits[keep], self.thresholds[keep])

    @cached_property
    def hull(self) -> Floats:
        """(n, 2): the upper convex hull, which mixing two thresholds at random can reach."""
        hull = self.outline
        while True:
            (run, rise) = np.diff(hull, axis=0).T
            bulges = run[:-1] * rise[1:] < rise[:-1] * run[1:]
            if bulges.all():
                return hull
            hull = hull[np.concatenate([[True], bulges, [True]])]

    @cached_property
    def outline(self) -> Floats:
        """(n, 2) vertices to draw: the corners, and of a long curve only as many as show."""
        far = self.false_alarms + self.hits
        moves = np.concatenate([[True], far[1:] > far[:-1]])  # a point of no weight repeats one
        corners = np.array([self.false_alarms[moves], self.hits[moves]]).T
        cell, keep = np.floor(far[moves] * DRAWN_CELLS), np.ones(len(corners), bool)
        keep[1:-1] = cell[2:] > cell[:-2]
        corners, keep = corners[keep], keep[keep]
        keep[1:-1] = (corners[2:] > corners[:-2]).all(axis=1)  # not on a level or upright run
        corners = corners[keep]
        return thinned(corners, 1e-4) if len(corners) > FEW_VERTICES else corners


def roc_curve(scores: Floats, positive_weights: Floats, negative_weights: Floats) -> Roc:
    """The ROC, by lowering the threshold through the scores. Ties make one diagonal segment."""
    order = scores.argsort()[::-1]
    falling = scores[order].clip(-1e300, 1e300)
    last_of_each = np.concatenate([falling[:-1] - falling[1:] > TIE, [True]])
    false_alarms, hits = (
        np.concatenate([[0], weights[order].cumsum()[last_of_each]])
        for weights in (negative_weights, positive_weights)
    )
    thresholds = np.concatenate([[np.inf], falling[last_of_each]])
    return Roc(false_alarms / false_alarms[-1], hits / hits[-1], thresholds)


def operating_points(rates: Floats, contrast: Contrast) -> tuple[tuple[float, float], ...]:
    """(false alarms, hits) of a rule, from its P(action | class).

    Reject makes a band with two edges. The second point counts rejected cases as positive.
    """
    positive, rest = contrast
    named, declined = rates[positive], rates[len(rest) :].sum(axis=0)
    edges = (named, named + declined) if declined.any() else (named,)
    return tuple((float(edge @ rest), float(edge[positive])) for edge in edges)


def rest_weights(priors: Floats, present: Mask, positive: int) -> Floats:
    """The share of each class in "the rest": by their priors, or equal if those are all 0."""
    others = present & (np.arange(len(priors)) != positive)
    weights = priors * others if priors[others].any() else others.astype(float)
    return weights / (weights.sum() or 1)


def log_likelihood_ratio(log_likelihoods: Floats, positive: int, rest: Floats) -> Floats:
    """ln p(x | positive) - ln p(x | the rest). Unlike a posterior, it never rounds to a tie."""
    others = rest.nonzero()[0]
    terms = log_likelihoods[others] + np.log(rest[others])[:, None]
    log_rest = terms[0] if len(terms) == 1 else log_sum_exp(terms)
    with np.errstate(invalid="ignore"):
        ratio = log_likelihoods[positive] - log_rest
    return np.where(np.isnan(ratio), 0, ratio)  # 0/0: x tells nothing


def one_against_rest(
    log_likelihoods: Floats, sample: Sample, contrast: Contrast, mix: Floats | None = None
) -> Roc | None:
    """The curve of labelled points. None where a class that takes part has none.

    `mix` weighs the classes among the false alarms, if not as they are weighed in the ratio.
    """
    (_, labels, counts), (positive, rest) = sample, contrast
    if not rest.any() or not counts[positive] or not counts[rest > 0].all():
        return None
    scores = log_likelihood_ratio(log_likelihoods, positive, rest)
    mix = rest if mix is None else mix
    weights = np.array([np.arange(len(rest)) == positive, mix]) / np.maximum(counts, 1)
    return roc_curve(scores, *weights.take(labels, axis=1))
