"""The handles on true distributions' curves, and what dragging them does."""

import math

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, as_vector
from engine.densities import Mixture, Truth
from engine.line.axis import Axis
from engine.line.section import Section
from engine.line.shapes import CurveHandle, Shape, across
from engine.scene.scene import Scene
from engine.scene.truth_edits import set_truth

MOST_COMPONENTS = 6  # a mixture of more is moved and stretched as a whole
LEAST_STRETCH = 0.02  # in one drag, so that a curve cannot collapse
LEAST_WEIGHT = 0.01  # so that a drag makes no component vanish


def handles_on(
    section: Section, curves: dict[int, Shape], scales: Floats
) -> tuple[CurveHandle, ...]:
    """A handle at each mean, and another one standard deviation away, on the outer side.

    A component has a third for its weight, halfway up its own peak. `scales` holds, for each
    class, the height in the pane of a density of 1.

    A slice has none, and nor has Fisher's line, which would turn as the curve was dragged.
    """
    scene, settings = section.scene, section.settings
    if scene.layout != "line" and (settings.kind == "slice" or settings.along == "fisher"):
        return ()
    parts = [
        (label, component, *_mean_and_width(part, section.axis))
        for label in curves
        if (truth := scene.truths[label])
        for component, part in _parts(truth).items()
    ]
    middle = np.mean([mean for _, _, mean, _ in parts]) if parts else 0
    handles = []
    for label, component, mean, width in parts:
        (ink, vertices, *_), truth = curves[label], scene.truths[label]
        side = mean + (width if mean > middle else -width)
        xs = across(section, np.array([mean, side]))
        top, flank = zip(xs.tolist(), np.interp(xs, *vertices.T).tolist(), strict=True)
        handles.append(CurveHandle(label, component, "mean", mean, top, ink))
        handles.append(CurveHandle(label, component, "width", side, flank, ink))
        if isinstance(truth, Mixture) and component is not None and scales[label]:
            full = float(scales[label]) / (width * math.sqrt(math.tau)) / 2
            at = top[0], full * float(truth.shares[component])
            handles.append(CurveHandle(label, component, "weight", mean, at, ink, full))
    return tuple(handles)


def with_handle_at(scene: Scene, axis: Axis, handle: CurveHandle, place: float) -> Scene:
    """The scene with a truth, or one of its components, moved or stretched along the line."""
    truth = dict(enumerate(scene.truths)).get(handle.label)  # the curves may lag behind the scene
    if not truth or handle.component not in (None, *(parts := _parts(truth))):
        return scene
    part = truth if handle.component is None else parts[handle.component]
    (mean, width), direction = _mean_and_width(part, axis), _direction(part, axis)
    stretch, shift = 1.0, place - handle.place
    if handle.sets == "width":
        stretch = max(abs(place - mean) / width, LEAST_STRETCH)
        shift = mean * (1 - stretch)
    matrix = np.eye(len(direction)) + (stretch - 1) * np.outer(direction, direction)
    changed = part.transformed(matrix, shift * direction)
    if handle.component is not None:
        changed = replace(truth, components=tuple((parts | {handle.component: changed}).values()))
    return set_truth(scene, handle.label, changed)


def with_weight(scene: Scene, handle: CurveHandle, weight: float) -> Scene:
    """The scene with a component at this weight. The others share the rest, in proportion."""
    truth = dict(enumerate(scene.truths)).get(handle.label)
    if not isinstance(truth, Mixture) or handle.component not in _parts(truth):
        return scene
    weight = min(max(weight, LEAST_WEIGHT), 1 - LEAST_WEIGHT)
    is_other = np.arange(len(truth.weights)) != handle.component
    others = truth.shares * is_other if truth.shares[is_other].any() else is_other
    weights = np.where(is_other, (1 - weight) * others / others.sum(), weight)
    return set_truth(scene, handle.label, replace(truth, weights=as_vector(weights)))


def _parts(truth: Truth) -> dict[int | None, Truth]:
    if isinstance(truth, Mixture) and 1 < len(truth.components) <= MOST_COMPONENTS:
        return dict(enumerate(truth.components))
    return {None: truth}


def _direction(truth: Truth, axis: Axis) -> Floats:
    return np.array(axis.direction[: truth.dimensions])


def _mean_and_width(truth: Truth, axis: Axis) -> tuple[float, float]:
    (origin, axes), direction = truth.frame(), _direction(truth, axis)
    return float(direction @ origin), float(np.linalg.norm(direction @ axes))
