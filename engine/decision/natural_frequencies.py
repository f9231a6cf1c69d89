"""A rule's scores as natural frequencies: so many people out of 1,000."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.reprs import summary
from engine.decision.scores import Scores

PEOPLE = 1000


class Share(NamedTuple):
    """So many people out of so many."""

    people: int
    among: int
    exact: float | None  # before people were rounded to whole ones; None if no such case occurs

    @property
    def value(self) -> float | None:
        return self.people / self.among if self.among else None


@dataclass(frozen=True, eq=False)
class People:
    """One class is positive and the rest are negative. A rejected case is called neither."""

    counts: Integers  # [action][true class]
    joint: Floats  # P(action, true class), of which those are the rounded thousandths
    positive: int

    def __repr__(self) -> str:
        return summary(self, "counts", "positive")

    @classmethod
    def of(cls, scores: Scores, positive: int) -> "People":
        """The classes are rounded first, so that a change of rule leaves their sizes alone."""
        sizes = apportion(PEOPLE, scores.priors)
        columns = [apportion(n, rates) for n, rates in zip(sizes, scores.rates.T, strict=True)]
        return cls(np.stack(columns, axis=1), scores.rates * scores.priors, positive)

    @property
    def negatives(self) -> list[int]:
        return [k for k in range(self.counts.shape[1]) if k != self.positive]

    @property
    def sensitivity(self) -> Share:
        return self._share([self.positive], np.s_[:, self.positive])

    @property
    def specificity(self) -> Share:
        return self._share(self.negatives, np.s_[:, self.negatives])

    @property
    def positive_predictive_value(self) -> Share:
        return self._share([self.positive], np.s_[self.positive, :])

    @property
    def negative_predictive_value(self) -> Share:
        return self._share(self.negatives, np.s_[self.negatives, :])

    def _share(self, side: list[int], among: tuple[int | slice | list[int], ...]) -> Share:
        """Those who are on this side and are called so, among some rows or columns."""
        right, whole = np.ix_(side, side), self.joint[among].sum()
        exact = float(self.joint[right].sum() / whole) if whole else None
        return Share(int(self.counts[right].sum()), int(self.counts[among].sum()), exact)


def apportion(total: int, shares: Floats) -> Integers:
    """Whole numbers that sum to the total, by the method of largest remainders."""
    quotas = total * shares / (shares.sum() or 1)
    counts = np.floor(quotas).astype(np.intp)
    counts[np.argsort((counts - quotas).round(9), kind="stable")[: total - counts.sum()]] += 1
    return counts
