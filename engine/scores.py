"""Error and risk under the chosen priors."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Integers

Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Scores:
    """How a rule does. Each class weighs as its prior, however many points it has."""

    rates: Floats  # P(action | true class), as (actions, classes) like the loss
    priors: Floats
    loss: Floats
    confusion: Integers | None = None  # the same as counts, where points were counted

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

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval for the error, at the sample size that the weighting leaves."""
        if self.confusion is None:
            return None
        size = 1 / (self.priors**2 / self.confusion.sum(axis=0).clip(1)).sum()
        error, pull = min(self.error, 1), Z_95**2 / size
        reach = np.sqrt(pull * error * (1 - error) + pull**2 / 4)
        low, high = (np.array([-reach, reach]) + error + pull / 2).clip(0) / (1 + pull)
        return float(low), float(high)


def _mistakes(table: Floats) -> Floats:
    """For each true class, the total of the rows that name another class."""
    classes = table.shape[1]
    return (table[:classes] * (1 - np.eye(classes))).sum(axis=0)


def confusion_matrix(actions: Integers, labels: Integers, shape: tuple[int, ...]) -> Integers:
    """Counts as [action][true class]: the transpose of scikit-learn's."""
    cells = actions.astype(np.intp) * shape[1] + labels
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def score_points(confusion: Integers, priors: Floats, loss: Floats) -> Scores | None:
    """None where a class that can occur has no points to be scored on."""
    counts = confusion.sum(axis=0)
    if not counts[priors > 0].all():
        return None
    return Scores(confusion / counts.clip(1), priors, loss, confusion)
