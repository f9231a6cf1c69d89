"""`mixture.e_step` and `m_step` for all components, or several mixtures, in a few array calls.

The E step keeps only sufficient statistics, so its memory does not grow with points x components.
Trying the starts together halves the time of a cold fit to 600 points.
"""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, softmax
from engine.models.covariance import Shape, shaped

CHUNK = 100_000  # values in a temporary array


class Components(NamedTuple):
    """Each covariance is held as its eigenvectors and eigenvalues, on which the floor acts.

    Several mixtures can be held at once, along a further first axis.
    """

    weights: Floats  # (m,)
    means: Floats  # (m, d)
    variances: Floats  # (m, d): along each axis
    axes: Floats  # (m, d, d): one in each column

    @property
    def covariances(self) -> Floats:
        return (self.axes * self.variances[:, None]) @ self.axes.mT


class Expectation(NamedTuple):
    log_likelihoods: Floats  # (n,)
    moments: Floats  # (m, d + 1, d + 1): the sum of responsibility x hh', where h = (x, 1)

    @property
    def objective(self) -> Floats:
        """The log-likelihood per point."""
        return self.log_likelihoods.sum(axis=-1) / self.log_likelihoods.shape[-1]


class EmSteps:
    def __init__(self, points: Floats, shape: Shape, floor: float) -> None:
        """`floor` is the least variance of a component in any direction."""
        self.points, self.shape, self.floor = points, shape, floor
        self._homogeneous = np.ones((points.shape[1] + 1, len(points)))  # h = (x, 1) in each column
        self._homogeneous[:-1] = points.T

    def constrained(self, weights: Floats, means: Floats, covariances: Floats) -> Components:
        """The components, with covariances of the set shape and no variance below the floor."""
        if self.shape == "full":
            variances, axes = np.linalg.eigh(covariances)
        else:
            variances = shaped(covariances, self.shape).diagonal(0, -2, -1)
            axes = np.zeros_like(covariances) + np.eye(means.shape[-1])
        weights = weights / weights.sum(axis=-1, keepdims=True)
        return Components(weights, means, np.maximum(variances, self.floor), axes)

    def expect(self, components: Components) -> Expectation:
        """The E step: responsibility = w_k N(x; mean_k, covariance_k) / p(x)."""
        weights, means, variances, axes = components
        doubled = 2 * variances
        log_peaks = np.log(weights) - np.log(np.pi * doubled).sum(axis=-1) / 2
        whitening = axes.mT / np.sqrt(doubled)[..., None]  # so that ln N = ln peak - |z|²
        to_z = np.concatenate([whitening, whitening @ -means[..., None]], axis=-1)
        log_likelihoods = np.empty((*weights.shape[:-1], len(self.points)))
        moments = np.zeros(weights.shape + (len(self._homogeneous),) * 2)
        size = max(256, CHUNK // means.size)
        for start in range(0, len(self.points), size):
            homogeneous = self._homogeneous[:, start : start + size]
            z = to_z @ homogeneous
            log_joint = log_peaks[..., None] - np.einsum("...dn,...dn->...n", z, z)
            # A responsibility is never 0, so neither is a weight.
            responsibilities, log_likelihoods[..., start : start + size] = softmax(log_joint, -2)
            moments += (responsibilities[..., None, :] * homogeneous) @ homogeneous.T
        return Expectation(log_likelihoods, moments)

    def maximise(self, moments: Floats) -> Components:
        """The M step: each component's weight, mean and covariance, from the E step's moments."""
        averages = moments / moments[..., -1:, -1:]
        means = averages[..., -1:, :-1]
        covariances = averages[..., :-1, :-1] - means.mT * means
        return self.constrained(moments[..., -1, -1], means[..., 0, :], covariances)
