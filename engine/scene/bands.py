"""A categorical feature on an axis: its value k has the band from k - 1/2 to k + 1/2."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Integers
from engine.core.categories import Categories, nearest_codes
from engine.core.points import Points
from engine.scene.scene import Bounds, Scene

JITTER = 0.64  # the share of its band's width over which points are spread
STRIDES = 0.7548776662466927, 0.5698402909980532  # of the R2 sequence, which fills a square evenly


def axis_words(scene: Scene) -> Categories:
    """For each axis the words of its bands, or () if it is numeric."""
    return tuple(scene.points.categories[axis] for axis in scene.axes)


def fitted_words(scene: Scene) -> Categories:
    """The same for each feature that the model is fitted on."""
    columns = scene.axes[:1] if scene.dimensions == 1 else scene.fitted
    return tuple(scene.points.categories[column] for column in columns)


def is_counted(scene: Scene) -> bool:
    """Whether count tables are the whole of the model."""
    return scene.model.counts_categories and all(fitted_words(scene))


def why_not_numeric(scene: Scene, what: str) -> str:
    """The reason why `what` cannot be had on these axes; empty if both are numeric."""
    for name, words in zip(scene.axis_names, axis_words(scene), strict=True):
        if words:
            return f"{what} needs numbers on the axes, but “{name}” is a category"
    return ""


def band_at(values: ArrayLike, words: tuple[str, ...]) -> Floats:
    """The value of the band that is nearest to each coordinate. Numbers stay as they are."""
    values = np.asarray(values, float)
    return nearest_codes(values, words) if words else values


def snapped(places: ArrayLike, words: Categories) -> Floats:
    """Places (..., d), each moved to the middle of its band on any categorical axis."""
    places = np.asarray(places, float)
    if not any(words):
        return places
    return np.stack([band_at(places[..., k], words[k]) for k in range(places.shape[-1])], axis=-1)


def band_edges(scene: Scene, bounds: Bounds) -> list[Floats]:
    """The two ends (2, 2) of each line between bands, within the bounds."""
    (across, up), (xs, ys) = axis_words(scene), bounds
    upright = [np.column_stack([[k - 0.5] * 2, ys]) for k in range(1, len(across))]
    return upright + [np.column_stack([xs, [k - 0.5] * 2]) for k in range(1, len(up))]


def shown_places(points: Points, axes: tuple[int, int], rows: Integers | None = None) -> Floats:
    """Where rows, by default all, are drawn (n, 2). Within a band they are jittered."""
    places = points.columns(axes) if rows is None else points.values[rows[:, None], axes]
    for k, axis in enumerate(axes):
        if points.categories[axis]:
            serials = points.serials if rows is None else points.serials[rows]
            places[:, k] += JITTER * (serials * STRIDES[k] % 1 - 0.5)
    return places
