"""Thresholds on the log-likelihood ratio of two classes, and how each criterion chooses one."""

from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Floats, log
from engine.core.reprs import summary
from engine.decision.roc import Roc

Tuning = Literal["training", "validation", "true"]


class Cut(NamedTuple):
    """A threshold in force."""

    log_ratio: float
    on: Tuning | None = None  # the curve on which it was chosen
    hits: float | None = None  # on that curve
    false_alarms: float | None = None
    worst_prior: float | None = None  # of the positive class, under minimax

    def __repr__(self) -> str:
        return summary(self, "log_ratio", "on", "hits", "false_alarms", "worst_prior")

    @property
    def equivalent_prior(self) -> float:
        """The prior of the positive class under which the minimum-error rule is this one."""
        return _prior_at(self.log_ratio)

    def prior_under(self, stakes: "TwoClassLoss") -> float | None:
        """The prior of the positive class under which the minimum-risk rule is this one."""
        factor = stakes.log_factor
        return None if factor is None else _prior_at(self.log_ratio - factor)


class TwoClassLoss(NamedTuple):
    """The loss of a two-class decision."""

    rejection: float  # the cost of a correct rejection
    miss: float
    false_alarm: float
    hit: float

    @classmethod
    def of(cls, loss: Floats, positive: int, negative: int) -> "TwoClassLoss":
        pair = negative, positive
        return cls(*loss[np.ix_(pair, pair)].ravel().tolist())

    @property
    def log_factor(self) -> float | None:
        """ln of the loss's part in the threshold. None unless each mistake costs something."""
        extra = self.false_alarm - self.rejection, self.miss - self.hit
        return float(np.subtract(*np.log(extra))) if min(extra) > 0 else None

    def class_risks(self, false_alarms: Floats, hits: Floats) -> tuple[Floats, Floats]:
        """The mean loss on a negative case, and on a positive one."""
        return (
            self.rejection + false_alarms * (self.false_alarm - self.rejection),
            self.miss + hits * (self.hit - self.miss),
        )


def bayes_threshold(priors: Floats, loss: Floats, positive: int, negative: int) -> float | None:
    """Where the two classes' actions risk the same: ln of the loss factor times the prior odds."""
    factor = TwoClassLoss.of(loss, positive, negative).log_factor
    return None if factor is None else factor + float(log(priors[negative]) - log(priors[positive]))


def neyman_pearson(curve: Roc, on: Tuning, most_false_alarms: float) -> Cut:
    """The threshold with the most hits among those within the limit on false alarms."""
    last = int(np.searchsorted(curve.false_alarms, most_false_alarms + 1e-12, "right")) - 1
    if on == "true" and (cut := _between(curve, last, curve.false_alarms - most_false_alarms)):
        return cut
    return _at_vertex(curve, on, int(np.searchsorted(curve.hits, curve.hits[last])))


def minimax(curve: Roc, on: Tuning, stakes: TwoClassLoss) -> Cut:
    """The threshold whose worse class-conditional risk is least: where the two cross."""
    negative, positive = stakes.class_risks(curve.false_alarms, curve.hits)
    best, gap = int(np.argmin(np.maximum(negative, positive))), negative - positive
    if on == "true" and (cut := _between(curve, best - int(gap[best] > 0), gap)):
        return cut._replace(worst_prior=cut.prior_under(stakes))
    return _at_vertex(curve, on, best)._replace(worst_prior=_worst_prior(curve, stakes))


def _worst_prior(curve: Roc, stakes: TwoClassLoss) -> float | None:
    """The least favourable prior: at it, the hull's two corners beside equal risks tie."""
    if stakes.log_factor is None:
        return None
    negative, positive = stakes.class_risks(*curve.hull.T)
    after = int(np.searchsorted(negative - positive, 0))
    if not 0 < after < len(negative):
        return float(after > 0)  # one class fares worse under every threshold
    rise, fall = negative[after] - negative[after - 1], positive[after - 1] - positive[after]
    return float(rise / (rise + fall))


def _at_vertex(curve: Roc, on: Tuning, vertex: int) -> Cut:
    rates = float(curve.hits[vertex]), float(curve.false_alarms[vertex])
    return Cut(curve.threshold_at(vertex), on, *rates)


def _between(curve: Roc, vertex: int, gap: Floats) -> Cut | None:
    """The threshold just after a vertex at which `gap` is 0, unless tied scores lie there."""
    if not 0 < vertex < len(gap) - 1 or not gap[vertex] <= 0 < gap[vertex + 1]:
        return None
    ends = slice(vertex, vertex + 2)
    if np.ptp(curve.hits[ends] + curve.false_alarms[ends]) > 0.006:
        return None
    log_ratio, hits, false_alarms = (
        float(np.interp(0, gap[ends], each[ends]))
        for each in (curve.thresholds, curve.hits, curve.false_alarms)
    )
    return Cut(log_ratio, "true", hits, false_alarms)


def _prior_at(log_ratio: float) -> float:
    return float(np.exp(-np.logaddexp(0, log_ratio)))
