"""The training points as voters, and the vote of those nearest to a point."""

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


class Poll(NamedTuple):
    votes: Floats  # (classes, ...): the summed weights, up to a factor at each point
    reach: Floats  # (2, ...): the k-th neighbour is at least and at most so far


class NeighbourIndex:
    """Points that share a place are merged, so that a heap of duplicates costs no more than k.

    A place keeps up to k + 1 seats, so the k-th seat is as far off as the k-th point, also with
    one point left out. Its first seat casts the votes of all its points.
    """

    def __init__(self, sample: Sample, metric: Metric, k: int, by_distance: bool) -> None:
        self.metric, self.k, self.by_distance = metric, k, by_distance
        self.sample = sample
        places, self.tallies = _seated(sample, k)  # (d, seats) and (classes, seats)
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
        votes: Mask = distances <= kth * (1 + TIE)
        if not self.by_distance:
            return votes.astype(np.float32)
        # 1 / d as a fraction of the nearest's. So if that is an exact match, no other counts.
        weights = np.divide(nearest, distances, out=np.ones(votes.shape), where=distances > 0)
        return weights * votes

    def poll(
        self,
        points: Floats,
        skip: int = 0,
        progress: Progress = unwatched,
        stretches: Floats | None = None,
    ) -> Poll:
        """The vote at points (n, d).

        With `stretches` (n, d), each point has a metric of its own, under which a whitened offset
        u has the squared length |u|² + (stretch'u)².
        """
        queries, seats = self.whitened(points).T, self.places.shape[1]
        votes, reach = np.empty((len(self.tallies), len(points))), np.empty((2, len(points)))
        # From far enough away all points tie, which needs no search.
        low, high = self.places.min(axis=1), self.places.max(axis=1)
        away = np.abs(np.subtract(queries, low, order="F")).max(axis=1)
        remote = TIE * away > 2 * (high - low).sum()
        if remote.any():
            votes.T[remote], reach.T[remote] = self.tallies.sum(axis=1), (0, np.inf)
        waiting, width = np.flatnonzero(~remote), self.k + skip + 1
        while len(waiting):  # ask for more neighbours wherever the last one still votes
            width, unsure = min(width, seats), []
            size = BATCH // (width + queries.shape[1] ** 2) + 1  # more features search longer
            for begin in range(0, len(waiting), size):
                progress(begin / len(waiting))
                batch = waiting[begin : begin + size]
                distances, voters = self._nearest(queries[batch], width)
                ordered, farthest = distances, distances[:, -1:]
                if stretches is not None:
                    offsets = self.places.T[voters] - queries[batch, None]
                    distances = np.hypot(distances, np.vecdot(offsets, stretches[batch, None]))
                    ordered = np.sort(distances)
                weights = self.weights(distances, ordered, skip)
                votes[:, batch] = np.einsum(
                    "cnm,nm->cn", self.tallies.take(voters, axis=1), weights
                )
                reach[:, batch] = ordered[:, self.k + skip - 1]
                could_vote = self.weights(farthest, ordered, skip)[:, 0] > 0  # if not stretched
                unsure.append(batch[could_vote & (width < seats)])
            waiting, width = np.concatenate(unsure), 2 * width
        return Poll(votes, reach)

    def kth_distance(self, queries: Floats) -> Floats:
        """From whitened points (..., d), as (..., 1)."""
        return np.asarray(self._tree.query(queries, [self.k], p=self.metric.power)[0])

    def _nearest(self, queries: Floats, count: int) -> tuple[Floats, Integers]:
        if queries.shape[1] == 1:
            return self._nearest_on_line(queries, count)
        distances, seats = self._tree.query(queries, count, p=self.metric.power)
        return np.reshape(distances, (-1, count)), np.reshape(seats, (-1, count))

    def _nearest_on_line(self, queries: Floats, count: int) -> tuple[Floats, Integers]:
        """They are a run of the sorted places, which slides on once its ends' middle is passed."""
        line = self.places[0]
        firsts = ((line[:-count] + line[count:]) / 2).searchsorted(queries)
        distances = np.abs(line.take(firsts + np.arange(count)) - queries)
        return np.sort(distances), firsts + distances.argsort()

    @cached_property
    def _tree(self) -> "cKDTree":
        from scipy.spatial import cKDTree

        # On a plane, shrinking each box to its points costs more than it saves.
        return cKDTree(self.places.T, balanced_tree=False, compact_nodes=len(self.places) > 2)


def _seated(sample: Sample, k: int) -> tuple[Floats, Floats]:
    """The seats' places, sorted if they lie on a line, and their votes."""
    last = np.sort(sample.values[:, -1])
    if sample.values.shape[1] > 1 and (last[1:] != last[:-1]).all():  # no two share a place
        return sample.values.T, (sample.labels == np.arange(sample.classes)[:, None]).astype(float)
    order = np.lexsort(sample.values.T)
    values = sample.values.T.take(order, axis=1)
    is_first = np.append(True, (values[:, 1:] != values[:, :-1]).any(axis=0))
    first = np.flatnonzero(is_first)[is_first.cumsum() - 1]
    seated = np.arange(len(order)) - first <= k
    seats = int(seated.sum())
    ballots = sample.labels[order].astype(int) * seats + (seated.cumsum() - 1)[first]
    tallies = np.bincount(ballots, minlength=sample.classes * seats)
    return values.compress(seated, axis=1), tallies.reshape(-1, seats).astype(float)
