"""Bayes' rule, conditional risk and the minimum-risk action.

The first two functions are the textbook's, and the tests hold `Rule` to them. `Rule` does the same
in logarithms, so that nothing underflows, and settles ties. Likelihoods and posteriors are
(classes, n) throughout, and risks are (actions, n).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Integers, Mask, log, log_sum_exp
from engine.core.limits import MAGNITUDE

TIE = 1e-9  # regrets within this fraction of each other count as equal


def bayes_posterior(likelihoods: Floats, priors: Floats) -> Floats:
    """P(class | x) = p(x | class) P(class) / p(x)."""
    joint = likelihoods * priors[:, None]
    return joint / joint.sum(axis=0)


def minimum_risk_action(posterior: Floats, loss: Floats) -> Integers:
    """The action of least conditional risk, R(action | x) = Σ loss[action][class] P(class | x)."""
    return (loss @ posterior).argmin(axis=0)


class Decisions(NamedTuple):
    actions: Integers
    tied: Mask


@dataclass(frozen=True, eq=False)
class Rule:
    """A decision rule: from log-likelihoods to the posterior and the action."""

    priors: Floats  # (classes,), summing to 1
    loss: Floats  # loss[action][true class]
    options: Integers  # the actions that may be taken, in the order in which they win ties
    log_prior_shift: Floats | float = 0.0
    threshold_rule: "Rule | None" = None  # takes the decisions; posteriors and risks stay

    @property
    def deciding(self) -> "Rule":
        """The rule whose priors and loss pick the action."""
        return self.threshold_rule or self

    @cached_property
    def log_priors(self) -> Floats:
        return log(self.priors) + self.log_prior_shift

    @cached_property
    def names_likeliest(self) -> bool:
        """Whether the loss is 0-1. The risk is then 1 - posterior, so the largest joint wins."""
        return np.array_equal(self.loss, 1 - np.eye(len(self.priors)))

    def under(self, priors: Floats) -> "Rule":
        """The minimum-risk rule with other priors."""
        return Rule(priors, self.loss, self.options)

    def with_threshold(self, positive: int, negative: int, log_ratio: float) -> "Rule":
        """Name `positive` where ln p(x | positive) / p(x | negative) > log_ratio, else `negative`.

        That is the minimum-error rule under prior odds of e^-log_ratio.
        """
        classes, pair = np.arange(len(self.priors)), np.array(sorted((positive, negative)))
        options = pair
        if abs(log_ratio) >= MAGNITUDE:  # this stands for infinity, which not even certainty passes
            options = np.array([negative if log_ratio > 0 else positive])
        threshold_rule = Rule(
            np.isin(classes, pair) / 2,
            1 - np.eye(*self.loss.shape),
            options,
            np.where(classes == positive, min(-log_ratio, 0), min(log_ratio, 0)),
        )
        return Rule(self.priors, self.loss, options, threshold_rule=threshold_rule)

    def log_joint(self, log_likelihoods: Floats) -> Floats:
        """ln p(x | class) P(class). Where no class could have made x, the prior decides."""
        log_priors = self.log_priors[:, None]
        log_joint = log_likelihoods + log_priors
        if log_joint.min(initial=0) == -np.inf:
            log_joint[:, log_joint.max(axis=0) == -np.inf] = log_priors
        return log_joint

    def log_posterior(self, log_likelihoods: Floats) -> Floats:
        log_joint = self.log_joint(log_likelihoods)
        log_joint -= log_joint.max(axis=0)
        return log_joint - log_sum_exp(log_joint)

    def posterior(self, log_likelihoods: Floats) -> Floats:
        """P(class | x)."""
        joint = self.log_joint(log_likelihoods)
        joint -= joint.max(axis=0)
        np.exp(joint, out=joint)
        joint /= joint.sum(axis=0)
        return joint

    def risks(self, log_likelihoods: Floats) -> Floats:
        """R(action | x) = sum over classes of loss[action][class] P(class | x)."""
        return self.loss @ self.posterior(log_likelihoods)

    @cached_property
    def regret(self) -> Floats:
        """The options' losses above the best for each true class, scaled to at most 1.

        It orders the actions as the loss does, and its sums have no terms that cancel.
        """
        regret = self.loss[self.options] - self.loss[self.options].min(axis=0)
        return regret / (regret.max() or 1)

    def decide(self, log_likelihoods: Floats) -> Decisions:
        """The action of least risk."""
        if self.threshold_rule:
            return self.threshold_rule.decide(log_likelihoods)
        if self.names_likeliest:
            log_joint = self.log_joint(log_likelihoods)[self.options]
            first, tied = first_true(log_joint >= log_joint.max(axis=0) - TIE)
            return Decisions(self.options[first], tied)
        regrets = self.regret @ self.posterior(log_likelihoods)
        first, tied = first_least(regrets, TIE, 1e-290)
        # Some tie only because the posteriors that would tell have underflowed.
        if tied.any() and (lost := tied & (regrets.min(axis=0) < 1e-280)).any():
            log_posterior = self.log_posterior(log_likelihoods[:, lost])
            logs = np.array([log_sum_exp(log_posterior + log(row)[:, None]) for row in self.regret])
            first[lost], tied[lost] = first_least(logs, 0, TIE)
        return Decisions(self.options[first], tied)

    def advantage(self, log_likelihoods: Floats, first: Integers, second: Integers) -> Floats:
        """For each point, a measure that is positive where action `first` beats `second`.

        It is ln(what first saves) - ln(what it costs): as smooth as the log-likelihoods, also
        where posteriors saturate, so that a boundary can be found by interpolation.
        """
        log_joint, loss = self.deciding.log_joint(log_likelihoods), self.deciding.loss.T
        if self.deciding.names_likeliest:
            points = np.arange(len(first))
            gain, cost = log_joint[first, points], log_joint[second, points]
        else:
            saving = loss.take(second, axis=1) - loss.take(first, axis=1)
            both = np.maximum(saving[:, None] * [[1], [-1]], 0)
            gain, cost = log_sum_exp(log_joint[:, None] + log(both))
        with np.errstate(invalid="ignore"):
            return gain - cost


def first_least(values: Floats, relative: float, absolute: float) -> tuple[NDArray[np.uint8], Mask]:
    """In each column: the first value within a margin of the least, and whether others are."""
    margin = values.min(axis=0)
    margin *= 1 + relative
    margin += absolute
    return first_true(values <= margin)


def first_true(rows: Mask) -> tuple[NDArray[np.uint8], Mask]:
    """In each column: the first row that is true, and whether others are.

    Whole-row passes are many times quicker than `argmax` along so short an axis.
    """
    found = rows[0].copy()
    first, tied = np.zeros(found.shape, np.uint8), np.zeros(found.shape, bool)
    for row in rows[1:]:
        first += (~found).view(np.uint8)
        tied |= found & row
        found |= row
    return first, tied
