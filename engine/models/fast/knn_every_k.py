"""The vote of `knn_posterior` for many k at once: one search, and a running total of the votes."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats
from engine.core.progress import Progress, in_batches
from engine.models.fast.neighbour_index import BATCH, TIE, NeighbourIndex


def votes_for_each(
    index: NeighbourIndex, ks: Sequence[int], points: Floats, progress: Progress
) -> Floats:
    """The votes at points (n, d), as (ks, classes, n). The index is that of the largest k."""

    def vote(batch: Floats) -> Floats:
        queries, entries = index.whitened(batch).T, index.places.shape[1]
        distances, neighbours = index.nearest(queries, width := min(index.k + 1, entries))
        while width < entries and (distances[:, -1] <= distances[:, index.k - 1] * (1 + TIE)).any():
            distances, neighbours = index.nearest(queries, width := min(2 * width, entries))
        weights = index.weights_within(distances, distances[:, -1:], distances[:, :1])
        totals = (index.class_votes.take(neighbours, axis=1) * weights).cumsum(axis=2)
        voters = [np.count_nonzero(distances <= distances[:, [k - 1]] * (1 + TIE), 1) for k in ks]
        return totals[:, np.arange(len(batch)), np.array(voters) - 1].swapaxes(0, 1)

    return in_batches(vote, points, progress, BATCH // index.k + 1)
