"""A model's own score, for drawing its zero line and margins beside the minimum-risk boundary."""

from collections.abc import Callable
from typing import NamedTuple, Self

from engine.core.arrays import Floats, Integers

# The class on a score's positive side, and the one on its negative side or None for all the rest.
Sides = tuple[int, int | None]


class OwnScore(NamedTuple):
    """Two classes have one score. More have one for each pair, or one for each class."""

    at: Callable[[Floats], Floats]  # from points (n, d) to (scores, n)
    sides: tuple[Sides, ...]  # of each score
    support: Integers | None  # the support vectors' rows in the training sample, for an SVM

    @property
    def levels(self) -> tuple[float, ...]:
        """The values that are worth a line: 0, and an SVM's margins."""
        return (0,) if self.support is None else (-1, 0, 1)

    def after(self, convert: Callable[[Floats], Floats]) -> Self:
        """The same score, for points that must first be converted."""
        return self._replace(at=lambda points: self.at(convert(points)))
