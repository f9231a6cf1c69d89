"""The part of the plane that holds a scene."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.limits import MAGNITUDE
from engine.scene.bands import axis_words
from engine.scene.scene import Bounds, Scene

EMPTY_BOUNDS = ((0.0, 10.0), (0.0, 10.0))
NARROWEST = 1e-12  # of the distance from the origin; any less and pixels would share coordinates


def fitted_bounds(scene: Scene) -> Bounds:
    """Bounds that hold every point and true distribution with a margin, and every band whole."""
    across, up = (
        (-0.5, len(words) - 0.5) if words else interval
        for words, interval in zip(axis_words(scene), _bounds_of_data(scene), strict=True)
    )
    return across, up


def _bounds_of_data(scene: Scene) -> Bounds:
    outlines = [line for truth in scene.truths if truth for line in truth.outlines()]
    parts = [scene.points.columns(scene.axes), *(line.vertices for line in outlines)]
    if scene.dimensions == 1:  # the points are spread between the heights 0 and 1
        parts += [np.column_stack([truth.span(), (0, 1)]) for truth in scene.truths if truth]
    xs, ys = np.concatenate([part.T for part in parts], axis=1)
    drawn = ~(np.isnan(xs) | np.isnan(ys))
    if not drawn.any():
        return EMPTY_BOUNDS if scene.dimensions == 2 else (EMPTY_BOUNDS[0], (0.0, 1.0))
    low = np.array([xs[drawn].min(), ys[drawn].min()])
    high = np.array([xs[drawn].max(), ys[drawn].max()])
    span = high - low
    margin = np.where(span > 0, 0.08 * span, span.max() / 2 or np.abs(high).max() or 1)
    return bounds_between(low - margin, high + margin)


def bounds_between(low: Floats, high: Floats) -> Bounds:
    (left, bottom), (right, top) = low.tolist(), high.tolist()
    return valid_interval(left, right), valid_interval(bottom, top)


def valid_interval(low: float, high: float) -> tuple[float, float]:
    """Within the range that a scene can hold."""
    low = float(min(max(low, -MAGNITUDE), MAGNITUDE * (1 - NARROWEST)))
    return low, float(min(max(high, low + NARROWEST * abs(low) + 1e-140), MAGNITUDE))
