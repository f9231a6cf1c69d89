"""Error and risk under the chosen priors."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.reprs import summary
from engine.decision.intervals import Interval, score_interval


@dataclass(frozen=True, eq=False)
class Scores:
    """How a rule does. Each class weighs as its prior, however many points it has."""

    rates: Floats  # P(action | true class), as (actions, classes) like the loss
    priors: Floats
    loss: Floats
    confusion: Integers | None = None  # the same as counts, where points were counted
    held_out: bool = False  # whether the model was fitted without those points

    def __repr__(self) -> str:
        counts = {"wrong": self.wrong, "count": self.count} if self.count else {}
        return summary(self, "error", "risk", rejected=self.rejected or None, **counts)

    @property
    def risk(self) -> float:
        return float((self.loss * self.rates).sum(axis=0) @ self.priors)

    @property
    def right(self) -> float:
        return float(self.rates.diagonal() @ self.priors)

    @property
    def error(self) -> float:
        """The probability of naming a wrong class."""
        return float(_mistakes(self.rates) @ self.priors)

    @property
    def rejected(self) -> float:
        """The probability of naming no class."""
        return float(self.rates[len(self.priors) :].sum(axis=0) @ self.priors)

    @property
    def error_among_accepted(self) -> float | None:
        accepted = self.right + self.error
        return self.error / accepted if accepted else None

    @property
    def count(self) -> int:
        return 0 if self.confusion is None else int(self.confusion.sum())

    @property
    def wrong(self) -> int:
        return 0 if self.confusion is None else int(_mistakes(self.confusion.astype(float)).sum())

    @cached_property
    def plain(self) -> "Scores":
        """The same with every point counting alike, so that the error is `wrong / count`."""
        if self.confusion is None:
            return self
        proportions = self.confusion.sum(axis=0) / self.count
        is_plain = abs(proportions - self.priors).max() < 1e-12
        return self if is_plain else replace(self, priors=proportions)

    @cached_property
    def interval(self) -> Interval | None:
        """The 95% interval for the error. Only held-out points give one."""
        if self.confusion is None or not self.held_out:
            return None
        if self.plain is self:
            return score_interval([self.wrong], [self.count], [1])
        wrong, counts = _mistakes(self.confusion.astype(float)), self.confusion.sum(axis=0)
        return score_interval(wrong, counts.clip(1), self.priors)


def _mistakes(table: Floats) -> Floats:
    """For each true class, the total of the rows that name another class."""
    classes = table.shape[1]
    return (table[:classes] * (1 - np.eye(classes))).sum(axis=0)


def confusion_matrix(actions: Integers, labels: Integers, shape: tuple[int, ...]) -> Integers:
    """Counts as [action][true class]: the transpose of scikit-learn's."""
    cells = actions.astype(np.intp) * shape[1] + labels
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def score_points(
    confusion: Integers, priors: Floats | None, loss: Floats, held_out: bool = False
) -> Scores | None:
    """The scores at these priors, or without any the plain ones.

    None where there are no points, or a class that can occur has none to be scored on.
    """
    counts = confusion.sum(axis=0)
    priors = counts / max(counts.sum(), 1) if priors is None else priors
    if not counts.any() or not counts[priors > 0].all():
        return None
    return Scores(confusion / counts.clip(1), priors, loss, confusion, held_out)
