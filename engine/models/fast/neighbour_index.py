"""The vote of `knn_posterior` at many points, by a k-d tree, or on one feature by bisection.

A query then takes about log N steps, where the plain computation measures all N distances.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.points import Sample
from engine.core.progress import Progress, unwatched
from engine.models.metrics import Metric

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

TIE = 1e-10  # distances within this fraction of each other count as equal
BATCH = 100_000  # distances worked on at once


class Outcome(NamedTuple):
    """The outcome of the vote at some points."""

    votes: Floats  # (classes, ...): the summed weights, up to a factor at each point
    kth_bounds: Floats  # (2, ...): the least and the most that the k-th distance can be


class NeighbourIndex:
    """The training points, arranged for searching.

    Of points that coincide, at most k + 1 are entered: enough for the k-th distance to be right,
    even with one point left out. The first of those entries carries the votes of them all.
    """

    def __init__(self, sample: Sample, metric: Metric, k: int, by_distance: bool) -> None:
        self.sample, self.metric, self.k, self.by_distance = sample, metric, k, by_distance
        places, self.class_votes = _entries(sample, k)  # (d, entries) and (classes, entries)
        self.places = self.whitened(places.T)

    def whitened(self, points: Floats) -> Floats:
        """Points (n, d) as (d, n), where the metric is a plain p-norm."""
        if not self.metric.is_learnt:
            return points.T
        return self.metric.whitened(points.T - self.sample.values[0, :, None])

    def weights(self, distances: Floats, ordered: Floats, skip: int = 0) -> Floats:
        """The weight of a vote from each of some distances (..., m), which `ordered` has sorted.

        With `skip` = 1 the nearest point is not one of the k, and its vote has weight 1.
        """
        kth = ordered[..., self.k + skip - 1, None]
        return self.weights_within(distances, kth, ordered[..., skip, None])

    def weights_within(self, distances: Floats, kth: Floats, nearest: Floats) -> Floats:
        """The weights, given the distances of the k-th neighbour and of the nearest."""
        votes: Mask = distances <= kth * (1 + TIE)
        if not self.by_distance:
            return votes.astype(np.float32)
        # 1 / d as a fraction of the nearest's. So if that is an exact match, no other counts.
        weights = np.divide(nearest, distances, out=np.ones(votes.shape), where=distances > 0)
        return weights * votes

    def vote(
        self,
        points: Floats,
        skip: int = 0,
        progress: Progress = unwatched,
        stretches: Floats | None = None,
    ) -> Outcome:
        """The vote at points (n, d).

        With `stretches` (n, d), each point has a metric of its own, under which a whitened offset
        u has the squared length |u|² + (stretch'u)².
        """
        queries, entries = self.whitened(points).T, self.places.shape[1]
        votes, kth_bounds = (np.empty((rows, len(points))) for rows in (len(self.class_votes), 2))
        # From far enough away all points tie, which needs no search.
        low, high = self.places.min(axis=1), self.places.max(axis=1)
        away = np.abs(np.subtract(queries, low, order="F")).max(axis=1)
        remote = TIE * away > 2 * (high - low).sum()
        if remote.any():
            votes.T[remote], kth_bounds.T[remote] = self.class_votes.sum(axis=1), (0, np.inf)
        waiting, width = np.flatnonzero(~remote), self.k + skip + 1
        while len(waiting):  # ask for more neighbours wherever the last one still votes
            width, unsure = min(width, entries), []
            size = BATCH // (width + queries.shape[1] ** 2) + 1  # more features search longer
            for begin in range(0, len(waiting), size):
                progress(begin / len(waiting))
                batch = waiting[begin : begin + size]
                distances, neighbours = self.nearest(queries[batch], width)
                ordered, farthest = distances, distances[:, -1:]
                if stretches is not None:
                    offsets = self.places.T[neighbours] - queries[batch, None]
                    distances = np.hypot(distances, np.vecdot(offsets, stretches[batch, None]))
                    ordered = np.sort(distances)
                weights = self.weights(distances, ordered, skip)
                theirs = self.class_votes.take(neighbours, axis=1)
                votes[:, batch] = np.einsum("cnm,nm->cn", theirs, weights)
                kth_bounds[:, batch] = ordered[:, self.k + skip - 1]
                could_vote = self.weights(farthest, ordered, skip)[:, 0] > 0  # if not stretched
                unsure.append(batch[could_vote & (width < entries)])
            waiting, width = np.concatenate(unsure), 2 * width
        return Outcome(votes, kth_bounds)

    def kth_distance(self, queries: Floats) -> Floats:
        """The distance (..., 1) to the k-th neighbour of whitened points (..., d)."""
        return np.asarray(self._tree.query(queries, [self.k], p=self.metric.power)[0])

    def nearest(self, queries: Floats, count: int) -> tuple[Floats, Integers]:
        """The distances (n, count) from whitened points to the nearest entries, and those."""
        if queries.shape[1] == 1:
            return self._nearest_on_line(queries, count)
        distances, neighbours = self._tree.query(queries, count, p=self.metric.power)
        return np.reshape(distances, (-1, count)), np.reshape(neighbours, (-1, count))

    def _nearest_on_line(self, queries: Floats, count: int) -> tuple[Floats, Integers]:
        """The nearest points as a window of the sorted ones, found by bisecting its midpoints."""
        line = self.places[0]
        firsts = ((line[:-count] + line[count:]) / 2).searchsorted(queries)
        distances = np.abs(line.take(firsts + np.arange(count)) - queries)
        return np.sort(distances), firsts + distances.argsort()

    @cached_property
    def _tree(self) -> "cKDTree":
        from scipy.spatial import cKDTree

        # On a plane, shrinking each box to its points costs more than it saves.
        return cKDTree(self.places.T, balanced_tree=False, compact_nodes=len(self.places) > 2)


def _entries(sample: Sample, k: int) -> tuple[Floats, Floats]:
    """The entries' places, sorted if they lie on a line, and each one's votes by class."""
    last = np.sort(sample.values[:, -1])
    if sample.values.shape[1] > 1 and (last[1:] != last[:-1]).all():  # no two share a place
        return sample.values.T, (sample.labels == np.arange(sample.classes)[:, None]).astype(float)
    order = np.lexsort(sample.values.T)
    values = sample.values.T.take(order, axis=1)
    is_first = np.append(True, (values[:, 1:] != values[:, :-1]).any(axis=0))
    first = np.flatnonzero(is_first)[is_first.cumsum() - 1]
    is_entered = np.arange(len(order)) - first <= k
    entries = int(is_entered.sum())
    cells = sample.labels[order].astype(int) * entries + (is_entered.cumsum() - 1)[first]
    class_votes = np.bincount(cells, minlength=sample.classes * entries)
    return values.compress(is_entered, axis=1), class_votes.reshape(-1, entries).astype(float)
