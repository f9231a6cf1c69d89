"""What logistic regression and the network share: their inputs, their output and their loss."""

from typing import Annotated, NamedTuple, Self

import numpy as np
from msgspec import Meta

from engine.arrays import Floats
from engine.models.covariance import feature_variances
from engine.models.scoring import within_reach
from engine.points import Sample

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
        return cls(points.mean(axis=0), gain)

    def __call__(self, points: Floats) -> Floats:
        """(z, 1) for points (n, d), as (d + 1, n)."""
        result = np.ones((len(self.gain) + 1, len(points)))
        result[:-1] = within_reach((points.T - self.centre[:, None]) * self.gain[:, None])
        return result

    @property
    def matrix(self) -> Floats:
        """The map from (x, 1) to (z, 1)."""
        matrix = np.diag(np.append(self.gain, 1))
        matrix[:-1, -1] = -self.gain * self.centre
        return matrix


def one_hot(sample: Sample) -> Floats:
    """(present classes, n): 1 where a point is of the class."""
    return (sample.labels == np.flatnonzero(sample.counts)[:, None]).astype(float)


def log_proportions(sample: Sample) -> Floats:
    """ln t for the classes that are present. Taken from a score, it leaves a log-likelihood."""
    return np.log(sample.counts[sample.counts > 0] / len(sample.labels))


def cross_entropy(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    """The sum over points of -ln q(own class), and q = softmax(scores), as (classes, n)."""
    scores = scores - scores.max(axis=0)
    posterior = np.exp(np.maximum(scores, -200))  # products that underflow are slow
    total = posterior.sum(axis=0)
    posterior /= total
    return float(np.log(total).sum() - np.vdot(targets, scores)), posterior
