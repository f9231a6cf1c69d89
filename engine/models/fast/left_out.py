"""Each training point's vote by the others, under a Mahalanobis metric learnt without it.

It stands for N refits of the metric, and costs about one search.

That metric comes from the labels. With the point in, it draws the point toward its own class.

Leaving out a point at r from the mean of its class of n takes r r' n / (n - 1) from the scatter.
Whitened, the scatter is N I, and the share h = |v|² of it goes, where v = r sqrt(n / ((n - 1) N)).
By Sherman and Morrison, an offset u then has the squared length |u|² + (v'u)² / (1 - h).
"""

import numpy as np

from engine.core.arrays import Floats
from engine.core.points import Sample
from engine.core.progress import Progress
from engine.models.covariance import feature_variances, is_singular
from engine.models.fast.neighbour_index import NeighbourIndex
from engine.models.metrics import metric_for, pooled_covariance

LEAST_LEFT = 1e-6  # of 1 - h; with less, the point alone gave the classes width in some direction
MOST_REFITS = 100
MOST_PRODUCTS = 2e9  # in all the refits


def votes_without_each(index: NeighbourIndex, progress: Progress) -> Floats | None:
    """The votes (classes, n), or None if too many points would each need a fit of their own."""
    values, labels, counts = sample = index.sample
    size, dimensions = values.shape
    places = index.whitened(values)
    means = np.array([np.bincount(labels, each)[labels] for each in places]) / counts[labels]
    v = (places - means) * np.sqrt(counts / np.maximum(counts - 1, 1) / size)[labels]
    left = 1 - np.vecdot(v.T, v.T)
    # The formula knows nothing of the floor that a flat covariance gets.
    refits = np.flatnonzero((left < LEAST_LEFT) | _is_flat(sample))
    work = len(refits) * dimensions**2 * (size + dimensions)
    if len(refits) > MOST_REFITS or work > MOST_PRODUCTS:
        return None

    left[refits] = np.inf
    votes = index.vote(values, 1, progress, stretches=(v / np.sqrt(left)).T).votes
    votes[labels, np.arange(size)] -= 1
    for done, row in enumerate(refits):
        progress(done / len(refits))
        others = sample.where(np.arange(size) != row)
        metric = metric_for("mahalanobis", others)
        refitted = NeighbourIndex(others, metric, index.k, index.by_distance)
        votes[:, row] = refitted.vote(values[[row]]).votes[:, 0]
    return votes


def _is_flat(sample: Sample) -> bool:
    """Whether the floor changes any distance. That of a constant feature does not."""
    varies = feature_variances(sample.values) > 0
    pooled = pooled_covariance(sample)[np.ix_(varies, varies)]
    return bool(varies.any() and is_singular(pooled))
