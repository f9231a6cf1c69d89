"""What logistic regression and the network share: their inputs, their output and their loss."""

import math
from typing import Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, softmax
from engine.core.points import Sample
from engine.models.covariance import feature_variances
from engine.models.scoring import within_reach

PenaltySetting = Annotated[
    float,
    Meta(
        ge=0,
        le=1e6,
        title="Penalty",
        description="Half of this, times the squared weights, is added to the summed loss. "
        "It acts on standardised features and leaves the biases alone.",
    ),
]

LEAST_SPREAD = 1e-140  # the square of a larger gain would overflow


class Standardiser(NamedTuple):
    """z = gain (x - centre) has mean 0 and variance 1. A constant feature has gain 0."""

    centre: Floats
    gain: Floats

    @classmethod
    def of(cls, points: Floats) -> Self:
        if not len(points):
            return cls(*np.zeros((2, points.shape[1])))
        spread = np.sqrt(feature_variances(points))
        gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > LEAST_SPREAD)
        return cls(points.sum(axis=0) / len(points), gain)

    def __call__(self, points: Floats) -> Floats:
        """(z, 1) for points (n, d), as (d + 1, n)."""
        result = np.ones((len(self.gain) + 1, len(points)))
        z = np.subtract(points.T, self.centre[:, None], out=result[:-1])
        z *= self.gain[:, None]
        z[:] = within_reach(z)
        return result

    @property
    def matrix(self) -> Floats:
        """The map from (x, 1) to (z, 1)."""
        matrix = np.diag(np.append(self.gain, 1))
        matrix[:-1, -1] = -self.gain * self.centre
        return matrix


def one_hot(sample: Sample) -> Floats:
    """The targets (present classes, n): 1 where a point is of the class."""
    return (sample.labels == sample.counts.nonzero()[0][:, None]).astype(float)


def log_proportions(sample: Sample) -> Floats:
    """ln(N_i / N) for each present class. A log-posterior minus this is a log-likelihood."""
    return np.log(sample.counts[sample.counts > 0] / len(sample.labels))


def cross_entropy(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    """The sum over points of -ln q(own class), and q = softmax(scores), written over the scores."""
    scores -= scores.max(axis=0)  # so that the two sums below do not cancel each other's digits
    own = np.vecdot(targets, scores).sum()
    posterior, log_totals = softmax(scores)
    return float(log_totals.sum() - own), posterior


def guessing_loss(targets: Floats) -> float:
    """The cross-entropy of equal scores."""
    classes, count = targets.shape
    return count * math.log(classes)
