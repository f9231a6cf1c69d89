"""Amending a nearest-neighbour vote: while a point is dragged, only places near it vote again."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.memo import same
from engine.core.points import Sample
from engine.core.progress import Progress
from engine.models.fast.knn_grid import poll_grid
from engine.models.fast.recent import Recent, resized
from engine.models.neighbour_index import TIE, NeighbourIndex, Poll

MOST_CHANGES = 16  # of points, for a poll to be worth amending


class Held(NamedTuple):
    """A poll, and how it was held."""

    terms: object
    sample: Sample
    poll: Poll


class Recount:
    """Polls one index after another, on a grid or at points."""

    def __init__(self) -> None:
        self._grid: Held | None = None
        self._points: list[Recent[Held]] = [Recent(), Recent()]  # by the neighbours skipped

    def on_grid(self, index: NeighbourIndex, xs: Floats, ys: Floats) -> Poll:
        terms, last = (xs, ys, _terms(index)), self._grid
        stale = _stale(last, terms, index, lambda x, y: [xs - x, ys[:, None] - y])
        if last and stale is not None and stale.mean() < 1 / 4:
            rows, columns = np.nonzero(stale)
            poll = Poll(last.poll.votes.copy(), last.poll.reach.copy())
            points = np.stack([xs[columns], ys[rows]]).T
            poll.votes[:, rows, columns], poll.reach[:, rows, columns] = index.poll(points)
        else:
            outcomes, outcome_at = poll_grid(index, xs, ys)
            poll = Poll(*(each.take(outcome_at, axis=1) for each in outcomes))
        self._grid = Held(terms, index.sample, poll)
        return poll

    def at(self, index: NeighbourIndex, points: Floats, progress: Progress, skip: int = 0) -> Poll:
        terms, stale, recent = _terms(index), None, self._points[skip]
        if earlier := recent.find(points):
            poll = Poll(*(resized(each, len(points)) for each in earlier.found.poll))
            last = earlier.found._replace(poll=poll)
            stale = _stale(last, terms, index, lambda *at: list(points.T - np.array(at)[:, None]))
        if earlier and stale is not None:
            rows = np.flatnonzero(stale | earlier.moved)
            poll.votes[:, rows], poll.reach[:, rows] = index.poll(points[rows], skip, progress)
        else:
            poll = index.poll(points, skip, progress)
        recent.keep(points, Held(terms, index.sample, poll))
        return poll


def _terms(index: NeighbourIndex) -> object:
    """Any edit changes a learnt metric, and with it every distance."""
    metric, sample = index.metric, index.sample
    sizes = sample.classes, sample.values.shape[1], index.k
    return sizes, index.by_distance, metric.power, metric.whitening, metric.units


def _stale(
    last: Held | None,
    terms: object,
    index: NeighbourIndex,
    offsets: Callable[..., list[Floats]],
) -> Mask | None:
    """Where a change is within reach, given each feature's offsets from a place. None for all."""
    if not last or not same(last.terms, terms):
        return None
    old, new = last.sample, index.sample
    rows = _changed_rows(old, new)
    if len(rows) > (0 if index.metric.is_learnt else MOST_CHANGES):
        return None
    least, most = last.poll.reach[0] * (1 - 2 * TIE), last.poll.reach[1] * (1 + 2 * TIE)
    stale = np.zeros(most.shape, bool)
    for row in rows:
        versions = [each for each in (old, new) if row < len(each.labels)]
        distances = [index.metric.norm(offsets(*each.values[row])) for each in versions]
        matters = np.minimum(distances[0], distances[-1]) <= most
        if len(versions) == 2 and old.labels[row] == new.labels[row] and not index.by_distance:
            matters &= np.maximum(*distances) >= least  # else it casts the same vote as before
        stale |= matters
    return stale


def _changed_rows(old: Sample, new: Sample) -> Integers:
    """The points that have come, gone, moved or changed their class."""
    both, either = sorted([len(old.labels), len(new.labels)])
    differs = np.ones(either, bool)
    differs[:both] = old.labels[:both] != new.labels[:both]
    differs[:both] |= (old.values[:both] != new.values[:both]).any(axis=1)
    return np.flatnonzero(differs)
