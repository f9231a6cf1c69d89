"""Precision against recall: the ROC, read at a given share of positive cases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from engine.core.reprs import summary
from engine.decision.roc import DRAWN_CELLS, Roc


def precision_at(false_alarms: ArrayLike, hits: ArrayLike, prevalence: float) -> Floats:
    """P(positive | called positive), by Bayes' rule. NaN where nothing is called positive."""
    right, wrong = np.multiply(prevalence, hits), np.multiply(1 - prevalence, false_alarms)
    with np.errstate(invalid="ignore"):
        return right / (right + wrong)


@dataclass(frozen=True, eq=False)
class PrecisionRecall:
    """A vertex for each of the ROC's, from the highest threshold down."""

    roc: Roc
    prevalence: float  # the share of positive cases, and so the precision of guessing
    rates: tuple[tuple[float, float], ...]  # the rule's (false alarms, hits)

    def __repr__(self) -> str:
        return summary(self, "average_precision", "prevalence", vertices=len(self.recall))

    @property
    def recall(self) -> Floats:
        return self.roc.hits

    @property
    def thresholds(self) -> Floats:
        return self.roc.thresholds

    @cached_property
    def precision(self) -> Floats:
        """Until something is called positive, it is that of the first cases that are."""
        precision = precision_at(self.roc.false_alarms, self.roc.hits, self.prevalence)
        first = np.isnan(precision).argmin()
        precision[:first] = precision[first]
        return precision

    @cached_property
    def average_precision(self) -> float:
        """Each gain in recall, times the precision with which it is reached."""
        return float(np.diff(self.recall) @ self.precision[1:])

    @property
    def points(self) -> tuple[tuple[float, float], ...]:
        """The rule's (recall, precision). With reject, a second counts the rejected as positive."""
        return tuple(
            (hits, float(precision_at(f, hits, self.prevalence))) for f, hits in self.rates
        )

    @cached_property
    def outline(self) -> Floats:
        """(n, 2) corners to draw, of the steps whose area is the average precision."""
        steps = np.stack([self.recall.repeat(2)[1:-1], self.precision[1:].repeat(2)], axis=1)
        steps = steps[np.append(True, np.diff(steps, axis=0).any(axis=1))]
        cells, keep = np.floor(steps * DRAWN_CELLS), np.ones(len(steps), bool)
        keep[1:-1] = (cells[2:] != cells[:-2]).any(axis=1)
        steps, keep = steps[keep], keep[keep]
        keep[1:-1] = (steps[2:] != steps[:-2]).all(axis=1)  # not on a level or upright run
        return steps[keep]
