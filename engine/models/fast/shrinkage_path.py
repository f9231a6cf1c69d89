"""A Gaussian's `log_density` at many shrinkages at once.

Shrinking by s keeps a covariance's eigenvectors, and turns its eigenvalues e into
(1 - s) e + s mean(e). So the points are rotated only once.
"""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats
from engine.models.covariance import SINGULAR
from engine.models.model import Model, Training
from engine.models.standardising import standard_units


def shrinkage_path(
    model: Model,
    standardise: bool | None,
    shrinkages: Sequence[float],
    training: Training,
    points: Floats,
) -> Floats | None:
    """Log-likelihoods (shrinkages, classes, n), or None if a covariance is nearly singular."""
    unshrunk, units = model.fit(training), standard_units(standardise, training)
    if unshrunk.covariance_floored:
        return None
    units = np.ones(points.shape[1]) if units is None else units
    shares = np.array(shrinkages)[:, None]
    result = np.full((len(shares), len(unshrunk.present), len(points)), -np.inf)
    for label in np.flatnonzero(unshrunk.present).tolist():
        fitted = unshrunk.parameters(label)
        lengths, axes = np.linalg.eigh(np.divide(fitted["covariance"], np.outer(units, units)))
        if lengths[0] < SINGULAR * lengths[-1]:
            return None
        variances = (1 - shares) * lengths + shares * lengths.mean()
        squares = ((points - np.array(fitted["mean"])) / units @ axes) ** 2
        log_volumes = np.log(2 * np.pi * variances).sum(axis=1, keepdims=True)
        result[:, label] = -((1 / variances) @ squares.T + log_volumes) / 2 - np.log(units).sum()
    return result
