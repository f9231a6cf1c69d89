"""Measuring each feature in its own standard deviations, so that no unit drowns the others."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats
from engine.models.covariance import feature_variances
from engine.models.model import Training

StandardiseSetting = Annotated[
    bool | None,
    Meta(
        title="Standardise",
        description="Measure each feature in its own standard deviations. Until you choose, it is "
        "on for a table whose features are in plainly unlike units.",
        extra={"rare": True},
    ),
]

UNLIKE = 8  # a ratio of deviations; the iris's lengths, all in centimetres, reach 4
GREY_LEVELS = 255
FENCE = 1.5  # times the range of the middle 80%, beyond it: 5 deviations from a Gaussian's mean
NO_SPREAD = 1e-100  # dividing by less could overflow


def standard_units(
    standardise: bool | None, training: Training, *, robust: bool = False
) -> Floats | None:
    """What to divide each feature by, as (d,), or None to leave the features as they are.

    A model that goes by nearby points is `robust`: one wild value must not flatten its feature.
    A model of means is not. That value drags a mean along, and only the full deviation offsets it.
    """
    values = training.sample.values
    if not len(values) or not (training.from_table if standardise is None else standardise):
        return None
    deviations = np.sqrt(feature_variances(winsorised(values) if robust else values))
    levels = 1 if training.indicators else GREY_LEVELS  # a rare value is no faint pixel
    if standardise is None and not _are_unlike(values, deviations, levels):
        return None
    return np.where(deviations > NO_SPREAD, deviations, 1.0)


def winsorised(values: Floats) -> Floats:
    """Points (n, d), with each wild value pulled in to a fence. Ordinary data stay as they are."""
    if len(values) < 5:
        return values
    tail = max(len(values) // 10, 1)
    low, high = np.sort(values.T).T[[tail, -1 - tail]]
    margin = np.where(high > low, FENCE * (high - low), np.inf)
    return values.clip(low - margin, high + margin)


def _are_unlike(values: Floats, deviations: Floats, levels: int) -> bool:
    """Whether some feature varies far less than the widest, and not just by being mostly blank."""
    widest = values[:, deviations.argmax()]
    is_narrow = (deviations > NO_SPREAD) & (UNLIKE * deviations < deviations.max())
    narrow = (values[:, k] for k in np.flatnonzero(is_narrow))
    return not all(_is_mostly_blank(feature, widest, levels) for feature in narrow)


def _is_mostly_blank(feature: Floats, widest: Floats, levels: int) -> bool:
    """Like a pixel at an image's edge: on the widest's scale, but mostly at their common blank."""
    blank = np.sort(feature)[len(feature) // 2]
    if np.mean(feature == blank) <= 0.5 or blank not in widest:
        return False
    return bool(np.ptp(winsorised(widest[:, None])) <= (levels + 1) * np.ptp(feature))
