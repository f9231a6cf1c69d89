"""Estimating a covariance, and keeping it invertible when the points cannot."""

from collections.abc import Mapping
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, Mask
from engine.core.wording import counted
from engine.models.model import Training

Shape = Literal["spherical", "diagonal", "full"]
ShapeSetting = Annotated[
    Shape,
    Meta(
        title="Covariance",
        description="Round: one variance. Axes: one for each feature. Full: correlation too.",
        extra={"labels": {"spherical": "Round", "diagonal": "Axes", "full": "Full"}},
    ),
]

FLOOR = 0.05**2  # a floored direction gets 5% of the whole sample's spread: thin, but visible
SINGULAR = 1e-10  # a correlation matrix with a smaller eigenvalue than this counts as singular
# Of a uniform band of width 1. A narrower Gaussian on an indicator's 0 or 1 would have a density
# far above 1, where the probability that it stands for is 1 at most.
INDICATOR_VARIANCE = 1 / 12


def mean_and_scatter(points: Floats) -> tuple[Floats, Floats]:
    """The mean of points (n, d), and the sum of (x - mean)(x - mean)'."""
    mean, offsets = _centred(points)
    return mean, offsets @ offsets.T


def feature_variances(points: Floats) -> Floats:
    """The variance of each feature of points (n, d); exactly 0 for a constant one."""
    offsets = _centred(points)[1]
    return np.vecdot(offsets, offsets) / len(points)


def _centred(points: Floats) -> tuple[Floats, Floats]:
    """The mean, and the offsets from it as (d, n)."""
    offsets = points.T - points[0][:, None]  # so that a constant feature has exactly no scatter
    shift = offsets.sum(axis=1) / len(points)
    offsets -= shift[:, None]
    return points[0] + shift, offsets


def reference_variances(variances: Floats) -> Floats:
    """A positive scale for each feature: its own variance, or for a constant one the others'."""
    varying = variances > 0
    return np.where(varying, variances, variances[varying].mean() if varying.any() else 1.0)


def shaped(covariance: Floats, shape: Shape) -> Floats:
    """The maximum-likelihood covariances (..., d, d) of a shape, given the full ones."""
    if shape == "full":
        return covariance
    variances = covariance.diagonal(0, -2, -1)
    if shape == "spherical":
        variances = variances.mean(axis=-1, keepdims=True)
    return np.eye(covariance.shape[-1]) * variances[..., None]


def free_parameters(shape: Shape, dimensions: int) -> int:
    full = dimensions * (dimensions + 1) // 2
    return {"spherical": 1, "diagonal": dimensions, "full": full}[shape]


def floored(covariance: Floats, shape: Shape, variances: Floats) -> Floats:
    """The covariance itself if it is invertible, else one whose flat directions are widened.

    `variances` are the whole sample's. Measuring the floor by them keeps the result independent
    of each feature's unit, and gives a constant feature the same variance in every class.
    """
    if not is_singular(covariance):
        return covariance
    reference = reference_variances(variances)
    result = shaped(np.diag(FLOOR * reference), shape)
    varying = np.ix_(variances > 0, variances > 0)
    if shape != "spherical" and variances.any():
        block = covariance[varying]
        if is_singular(block):
            spread = np.sqrt(reference)
            scale = np.outer(spread, spread)[varying]
            lengths, axes = np.linalg.eigh(block / scale)
            block = shaped((axes * np.maximum(lengths, FLOOR)) @ axes.T * scale, shape)
        result[varying] = block
    return result


def indicator_shortfall(covariances: Floats, shape: Shape, indicators: tuple[bool, ...]) -> Floats:
    """What covariances (n, d, d) lack of INDICATOR_VARIANCE, in any direction among indicators."""
    columns, shortfall = np.flatnonzero(indicators), np.zeros_like(covariances)
    block = np.s_[:, columns[:, None], columns]
    own = covariances[block] if shape == "full" else shaped(covariances[block], "diagonal")
    lengths, axes = np.linalg.eigh(own)
    shortfall[block] = axes * np.maximum(INDICATOR_VARIANCE - lengths, 0)[:, None] @ axes.mT
    return shortfall


def floored_spreads(
    spreads: Mapping[int, Floats], training: Training, name: str
) -> tuple[dict[int, Floats], tuple[str, ...]]:
    """Each class's spreads (d,), floored as a diagonal covariance is, and notes on which were."""
    result, notes = dict(spreads), []
    variances = feature_variances(training.sample.values) if spreads else np.empty(0)
    for label, spread in spreads.items():
        estimate = np.diag(spread**2)
        covariance = floored(estimate, "diagonal", variances)
        if covariance is not estimate:
            result[label] = np.sqrt(covariance.diagonal())
            points = counted(training.sample.counts[label], "point")
            notes.append(f"{training.names[label]}: {points}, {name} floored")
    return result, tuple(notes)


def is_singular(covariance: Floats) -> Mask:
    """Whether each matrix (..., d, d) is singular, judged by its correlations: in any units."""
    spread = np.sqrt(covariance.diagonal(0, -2, -1))
    spread[spread < 1e-150] = np.inf  # a constant feature gets a row of zeros
    correlation = covariance / (spread[..., None] * spread[..., None, :])
    return np.linalg.eigvalsh(correlation)[..., 0] < SINGULAR
