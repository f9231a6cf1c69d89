"""A cache of results at sets of points, so that a frame recomputes only the points that moved."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from engine.core.arrays import Floats, Mask

FEWEST = 256  # fewer points are quicker to work out afresh
MOST_SETS = 4
MOST_ADDED = 32  # points, for two sets to count as versions of one

Found = TypeVar("Found")


class Earlier(NamedTuple, Generic[Found]):
    found: Found
    moved: Mask  # (n,): the points that are new, or not where they were


class Recent(Generic[Found]):
    """The last few sets of points, told apart by their sizes, with what was found at each."""

    def __init__(self) -> None:
        self._sets: list[tuple[Floats, Found]] = []

    def find(self, points: Floats) -> Earlier[Found] | None:
        for old, found in self._sets:
            if _alike(old, points):
                both, moved = min(len(old), len(points)), np.ones(len(points), bool)
                moved[:both] = (old.T[:, :both] != points.T[:, :both]).any(axis=0)
                return Earlier(found, moved)
        return None

    def keep(self, points: Floats, found: Found) -> None:
        if len(points) >= FEWEST:
            others = [each for each in self._sets if not _alike(each[0], points)]
            self._sets = [(points.copy("F"), found), *others[: MOST_SETS - 1]]


def resized(values: Floats, count: int) -> Floats:
    """A copy of values (..., n), cut short or padded with zeros to (..., count)."""
    result = np.zeros((*values.shape[:-1], count))
    result[..., : values.shape[-1]] = values[..., :count]
    return result


def _alike(first: Floats, second: Floats) -> bool:
    return first.shape[1] == second.shape[1] and abs(len(first) - len(second)) <= MOST_ADDED
