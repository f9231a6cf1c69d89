"""Edits of a problem with one feature, whose true distributions are curves."""

from itertools import pairwise

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import Floats, as_vector
from engine.core.errors import InputError
from engine.core.points import Points
from engine.densities import Mixture, PiecewiseLinear, Truth
from engine.densities.piecewise_linear import MOST_PLACES
from engine.scene.scene import Scene
from engine.scene.spread import ONE_FEATURE
from engine.scene.truth_edits import set_truth

STROKE_PLACES = 120


def set_dimensions(scene: Scene, dimensions: int) -> Scene:
    """A scene that has no points and no truths, as a problem with one feature or with two."""
    if dimensions not in (1, 2):
        raise InputError("a blank scene has one feature or two")
    if dimensions == scene.dimensions:
        return scene
    if len(scene.points) or any(scene.truths):
        raise InputError("only a scene with no points and no truths can change its features")
    points = ONE_FEATURE if dimensions == 1 else Points()
    table = {"points": points, "axes": (0, 1), "layout": "features", "maps": (), "label": None}
    changed = replace(scene, **table, unobserved=(False, False), start=None, from_table=False)
    return changed.viewed(bounds=None, probe=None, equal_axes=dimensions == 2)


def mean_and_width(truth: Truth, component: int | None = None) -> tuple[float, float]:
    """The mean and the standard deviation of a truth, or of one component of a mixture."""
    if isinstance(truth, Mixture) and component is not None:
        truth = truth.components[component]
    mean, axes = truth.frame()
    return float(mean[0]), abs(float(axes[0, 0]))


def move_truth(scene: Scene, label: int, mean: float, component: int | None = None) -> Scene:
    """The scene with a truth, or one component of it, moved to this mean."""
    limits.check_magnitude([mean], "the mean")
    old, _ = mean_and_width(_truth(scene, label), component)
    return _mapped(scene, label, component, 1, mean - old)


def set_truth_width(scene: Scene, label: int, width: float, component: int | None = None) -> Scene:
    """The scene with a truth, or one component, stretched about its mean to this deviation."""
    limits.check_magnitude([width], "the width")
    if width <= 0:
        raise InputError("the width must be above 0")
    mean, old = mean_and_width(_truth(scene, label), component)
    return _mapped(scene, label, component, width / old, mean * (1 - width / old))


def draw_truth(scene: Scene, label: int, stroke: ArrayLike) -> Scene:
    """The scene with a class's density redrawn along a stroke (n, 2) of places and heights.

    Beyond the stroke's ends the curve keeps its shape. The whole is then scaled to an area of 1.
    """
    _check_one_feature(scene)
    stroke = np.asarray(stroke, dtype=float)
    if stroke.shape[1:] != (2,):
        raise InputError("each point of a stroke needs a place and a height")
    limits.check_magnitude(stroke, "a stroke's coordinates")
    if len(stroke) < 2 or not np.ptp(stroke[:, 0]):
        return scene
    places, heights = _curve_along(stroke)
    if truth := scene.truths[label]:
        old, step = PiecewiseLinear.traced(truth), places[1] - places[0]
        low, high, knots = places[0] - step, places[-1] + step, old.knots()
        ends = knots[[0, -1]] + np.ptp(knots) * np.array([-1e-9, 1e-9])  # a sharp edge stays sharp
        kept = np.union1d(knots[:: len(knots) // (MOST_PLACES - 2 * STROKE_PLACES) + 1], ends)
        kept = np.append(kept[(kept < low) | (kept > high)], [low, high])
        places, heights = np.append(places, kept), np.append(heights, old.at(kept))
    elif not heights.any():
        return scene
    places, first = np.unique(places, return_index=True)
    return set_truth(scene, label, PiecewiseLinear(as_vector(places), as_vector(heights[first])))


def _curve_along(stroke: Floats) -> tuple[Floats, Floats]:
    """Evenly spaced places and the stroke's heights there. Where it doubles back, the last wins."""
    places = np.linspace(stroke[:, 0].min(), stroke[:, 0].max(), STROKE_PLACES)
    heights = np.zeros(STROKE_PLACES)
    for ends in pairwise(stroke.tolist()):
        xs, ys = zip(*sorted(ends), strict=True)
        crossed = (xs[0] <= places) & (places <= xs[1])
        heights[crossed] = np.interp(places[crossed], xs, ys)
    return places, heights.clip(0)


def _mapped(scene: Scene, label: int, component: int | None, scale: float, shift: float) -> Scene:
    truth, change = _truth(scene, label), (np.array([[scale]]), np.array([shift]))
    if not isinstance(truth, Mixture) or component is None:
        return set_truth(scene, label, truth.transformed(*change))
    parts = list(truth.components)
    parts[component] = parts[component].transformed(*change)
    return set_truth(scene, label, replace(truth, components=tuple(parts)))


def _truth(scene: Scene, label: int) -> Truth:
    _check_one_feature(scene)
    if not (truth := scene.truths[label]):
        raise InputError(f"“{scene.names[label]}” has no true distribution")
    return truth


def _check_one_feature(scene: Scene) -> None:
    if scene.dimensions != 1:
        raise InputError("only in a problem with one feature is a true distribution a curve")
