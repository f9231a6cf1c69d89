"""The places on the plane that can be dragged to reshape something."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, as_vector
from engine.densities import Mixture, Truth
from engine.plane.viewport import Viewport
from engine.scene.edits import set_model
from engine.scene.scene import Scene
from engine.scene.truth_edits import set_truth

MOST_COMPONENT_HANDLES = 6
TIP_LOG_ODDS = 3.0  # a line's second handle stands where the posterior is 0.95


class Handle(NamedTuple):
    name: str  # of the step of undo
    place: Floats
    anchor: Floats  # the handle is drawn on a stalk from here
    drag: Callable[[Scene, Floats], Scene]  # to a new place, from the scene at the drag's start
    label: int | None = None  # the class that it belongs to


def truth_handles(scene: Scene, current: int) -> list[Handle]:
    """Every handle of the current class's truth, and the centre of each other truth."""
    others = (label for label in range(len(scene.classes)) if label != current)
    return [*_handles_of(scene, current), *(h for k in others for h in _handles_of(scene, k)[:1])]


def _handles_of(scene: Scene, label: int) -> list[Handle]:
    truth = scene.truths[label]
    if not truth or truth.dimensions == 1:
        return []

    def handle(
        name: str, place: Floats, anchor: Floats, change: Callable[[Floats], Truth]
    ) -> Handle:
        return Handle(
            name, place, anchor, lambda scene, to: set_truth(scene, label, change(to)), label
        )

    origin, axes = truth.frame()
    handles = [handle("Move truth", origin, origin, partial(_moved, truth))]
    for k in 0, 1:
        handles.append(
            handle("Reshape truth", origin + axes[:, k], origin, partial(_pulled, truth, k))
        )
    if isinstance(truth, Mixture) and 1 < len(truth.components) <= MOST_COMPONENT_HANDLES:
        for k, mean in enumerate(np.array([each.mean for each in truth.components])):
            handles.append(
                handle("Move component", mean, mean, partial(_component_moved, truth, k))
            )
    return handles


def _moved(truth: Truth, to: Floats) -> Truth:
    return truth.transformed(np.eye(2), to - truth.frame()[0])


def _pulled(truth: Truth, axis: int, to: Floats) -> Truth:
    """The truth with one axis ending at `to`. The other turns with it, and keeps its length."""
    origin, axes = truth.frame()
    old, new, other = (complex(*v) for v in (axes[:, axis], to - origin, axes[:, 1 - axis]))
    if abs(new) < 1e-3 * abs(old):
        return truth
    other *= (new / abs(new)) / (old / abs(old))
    ends = np.array([new, other] if axis == 0 else [other, new])
    matrix = np.array([ends.real, ends.imag]) @ np.linalg.inv(axes)
    return truth.transformed(matrix, origin - matrix @ origin)


def _component_moved(truth: Mixture, index: int, to: Floats) -> Truth:
    components = list(truth.components)
    components[index] = replace(components[index], mean=as_vector(to))
    return replace(truth, components=tuple(components))


def line_handles(scene: Scene, viewport: Viewport) -> list[Handle]:
    """The two handles of a hand-set line: one slides it, the other turns and steepens it."""
    if not scene.model.line:
        return []
    bias, *weights = scene.model.line
    if scene.layout == "line":  # the height is no feature
        weights[1] = 0.0
    middle = viewport.to_plane((viewport.width / 2, viewport.height / 2))
    slope = weights * viewport.pixel  # log-odds for each pixel
    if not slope @ slope > 1e-200:
        width = viewport.right - viewport.left
        return [Handle("Move line", middle, middle, partial(line_through, width=width))]
    rise = viewport.pixel * slope / (slope @ slope)  # the shortest step on screen that adds 1
    foot = middle - (bias + weights @ middle) * rise

    def turn(scene: Scene, to: Floats) -> Scene:
        arm = (to - foot) / viewport.pixel
        return _with_line(
            scene, foot, TIP_LOG_ODDS * arm / max(float(arm @ arm), 1) / viewport.pixel
        )

    return [
        Handle("Move line", foot, foot, lambda scene, to: _with_line(scene, to, np.array(weights))),
        Handle("Turn line", foot + TIP_LOG_ODDS * rise, foot, turn),
    ]


def line_through(scene: Scene, place: Floats, width: float) -> Scene:
    """The scene with its hand-set line upright through a place, in a view of this width."""
    return _with_line(scene, place, np.array([10 * TIP_LOG_ODDS / width, 0]))


def _with_line(scene: Scene, through: Floats, weights: Floats) -> Scene:
    weights = weights * (1, scene.layout != "line")
    return set_model(scene, scene.model.with_line(as_vector([-weights @ through, *weights])))
