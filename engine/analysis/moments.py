"""Each class's mean and covariance on the plane, whatever the model."""

from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import on_plane
from engine.core.arrays import Floats, Integers
from engine.core.points import Role, Sample
from engine.densities import Density, Gaussian, Mixture
from engine.models.covariance import floored, mean_and_scatter

NODES = 20_000


class ClassMoments(NamedTuple):
    """The moments of each class that has points or a truth. Priors play no part in the shares."""

    labels: Integers
    shares: Floats  # (classes,)
    means: Floats  # (classes, 2)
    covariances: Floats  # (classes, 2, 2)

    @property
    def mean(self) -> Floats:
        return self.means[0] + self.shares @ (self.means - self.means[0])

    @property
    def pooled(self) -> Floats:
        return np.tensordot(self.shares, self.covariances, 1)

    @property
    def total(self) -> Floats:
        """The covariance of all classes together: that within them plus that between."""
        offsets = self.means - self.mean
        return self.pooled + offsets.T * self.shares @ offsets

    @property
    def within(self) -> Gaussian:
        """A Gaussian with the pooled covariance, widened if that is singular."""
        return Gaussian.of(self.mean, floored(self.pooled, "full", self.total.diagonal()))


def class_moments(analysis: Analysis) -> ClassMoments | None:
    """Moments of the training points, or of the truths if they are the model or alone."""
    scene, sample = analysis.scene, on_plane(analysis).sample(Role.TRAINING).complete()
    if any(scene.truths) and (scene.model.reads_truth or not len(sample.labels)):
        return analysis.memo("moments of truths", _of_truths, scene.truths)
    return analysis.memo("moments of points", _of_points, sample) if len(sample.labels) else None


def _of_points(sample: Sample) -> ClassMoments:
    labels = np.flatnonzero(sample.counts)
    parts = [mean_and_scatter(sample.of_class(label)) for label in labels.tolist()]
    means, scatters = map(np.array, zip(*parts, strict=True))
    counts = sample.counts[labels]
    return ClassMoments(labels, counts / counts.sum(), means, scatters / counts[:, None, None])


def _of_truths(truths: tuple[Density | None, ...]) -> ClassMoments:
    labels = np.flatnonzero([truth is not None for truth in truths])
    parts = [moments_of(truth) for truth in truths if truth]
    means, covariances = map(np.array, zip(*parts, strict=True))
    return ClassMoments(labels, np.full(len(labels), 1 / len(labels)), means, covariances)


def moments_of(density: Density) -> tuple[Floats, Floats]:
    """The mean and the covariance."""
    if isinstance(density, Gaussian | Mixture):
        mean, axes = density.frame()
        return mean, axes @ axes.T
    points, masses, _ = density.nodes(NODES)[0]
    mean = points[0] + masses @ (points - points[0])
    return mean, (points - mean).T * masses @ (points - mean)
