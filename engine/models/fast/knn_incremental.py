"""The vote of `knn_posterior` after a small edit: only places near the edit vote again.

That makes a drag's frame 3 times quicker on 600 points, and 6 times on 10,000.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.memo import same
from engine.core.points import Sample
from engine.core.progress import Progress
from engine.models.fast.knn_grid import vote_on_grid
from engine.models.fast.neighbour_index import TIE, NeighbourIndex, Outcome
from engine.models.fast.recent import Recent, resized

MOST_CHANGES = 16  # of points, for the last vote to be worth amending


class LastVote(NamedTuple):
    """An earlier vote, with the settings and the training points that gave it."""

    settings: object
    sample: Sample
    outcome: Outcome


class IncrementalVote:
    """Votes on a grid or at points, amending the last such vote where it can."""

    def __init__(self) -> None:
        self._grid: LastVote | None = None
        self._points: list[Recent[LastVote]] = [Recent(), Recent()]  # by the neighbours skipped

    def on_grid(self, index: NeighbourIndex, xs: Floats, ys: Floats) -> Outcome:
        settings, last = (xs, ys, _settings(index)), self._grid
        stale = _stale(last, settings, index, lambda at: [xs - at[0], ys[:, None] - at[1]])
        if last and stale is not None and stale.mean() < 1 / 4:
            rows, columns = np.nonzero(stale)
            outcome = Outcome(*map(np.copy, last.outcome))
            found = index.vote(np.stack([xs[columns], ys[rows]]).T)
            outcome.votes[:, rows, columns], outcome.kth_bounds[:, rows, columns] = found
        else:
            outcomes, outcome_at = vote_on_grid(index, xs, ys)
            outcome = Outcome(*(each.take(outcome_at, axis=1) for each in outcomes))
        self._grid = LastVote(settings, index.sample, outcome)
        return outcome

    def at(
        self, index: NeighbourIndex, points: Floats, progress: Progress, skip: int = 0
    ) -> Outcome:
        settings, stale, recent = _settings(index), None, self._points[skip]
        if earlier := recent.find(points):
            outcome = Outcome(*(resized(each, len(points)) for each in earlier.found.outcome))
            last = earlier.found._replace(outcome=outcome)
            stale = _stale(last, settings, index, lambda at: list(points.T - at[:, None]))
        if earlier and stale is not None:
            rows = np.flatnonzero(stale | earlier.moved)
            found = index.vote(points[rows], skip, progress)
            outcome.votes[:, rows], outcome.kth_bounds[:, rows] = found
        else:
            outcome = index.vote(points, skip, progress)
        recent.keep(points, LastVote(settings, index.sample, outcome))
        return outcome


def _settings(index: NeighbourIndex) -> object:
    """All that the vote depends on but the points. If it differs, nothing can be reused."""
    metric, sample = index.metric, index.sample
    sizes = sample.classes, sample.values.shape[1], index.k
    return sizes, index.by_distance, metric.power, metric.whitening, metric.units


def _stale(
    last: LastVote | None,
    settings: object,
    index: NeighbourIndex,
    offsets: Callable[[Floats], list[Floats]],
) -> Mask | None:
    """The places whose vote an edit may change; None for all. `offsets` is from a point to each."""
    if not last or not same(last.settings, settings):
        return None
    old, new = last.sample, index.sample
    rows = _changed_rows(old, new)
    if len(rows) > (0 if index.metric.is_learnt else MOST_CHANGES):
        return None
    bounds = last.outcome.kth_bounds
    least, most = bounds[0] * (1 - 2 * TIE), bounds[1] * (1 + 2 * TIE)
    stale = np.zeros(most.shape, bool)
    for row in rows:
        versions = [each for each in (old, new) if row < len(each.labels)]
        distances = [index.metric.norm(offsets(each.values[row])) for each in versions]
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
