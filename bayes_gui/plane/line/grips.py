"""What can be taken hold of on the curves, and the edit that moving it makes."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from bayes_gui.plane.line.plot import MOST_BOLD_EDGES, LinePlot
from bayes_gui.style.theme import em
from engine.line.axis import with_line, with_probe_at
from engine.line.frame import LineFrame
from engine.line.handles import with_handle_at, with_weight
from engine.line.problem import uses_plane_rule
from engine.line.shapes import CurveHandle, Pane
from engine.scene.edits import add_points, remove_points, set_threshold
from engine.scene.scene import Scene

GRAB = 0.7  # ems
WEIGHT_STEP = 0.01  # of an arrow key
MOVE_THRESHOLD, MOVE_PROBE = "Move threshold", "Move probe"
TOOLS = {
    "Move": "Drag a curve, a handle or the threshold. A diamond sets the weight of a mixture's "
    "component. A click elsewhere puts the probe there.",
    "Add points": "Click or drag to add points of the current class.",
    "Erase": "Drag to erase points. On the rug, only those of the row under the pointer go.",
    "Draw": "Draw the current class's true density from side to side.",
}


class Grip(NamedTuple):
    name: str  # of the step of undo
    move: Callable[[Scene, QPointF], Scene]  # to a pixel of the plot's area
    at: QPointF  # where it is now
    ink: str | None = None  # of its knob, if it has one
    accumulates: bool = False  # each move adds to the last, and does not start from the press
    rise: float = 0.0  # if it moves up and down: the pixels of one step by an arrow key


def marks(plot: LinePlot, drawn: LineFrame) -> list[Grip]:
    """The probe, the thresholds and the handles: all that the arrow keys can move too."""
    sketch, grips = drawn.sketch, []
    if sketch.probe is not None:
        move = _along(plot, lambda scene, to: with_probe_at(scene, drawn.axis, to))
        grips.append(Grip(MOVE_PROBE, move, QPointF(plot.x_of(sketch.probe), plot.probe_height)))
    edges = [plot.x_of(each) for each in sketch.edges.tolist() if 0 <= each <= 1]
    if drawn.ratios and len(edges) <= MOST_BOLD_EDGES:
        move, top = _along(plot, drawn.ratios.cut_at), plot.frames()[0].top()
        grips += [Grip(MOVE_THRESHOLD, move, QPointF(x, top + em(GRAB))) for x in edges]
    for pane, frame in [each for each in plot.panes() if each[0].handles][:1]:
        for handle in pane.handles:
            at = QPointF(*plot.pixels(pane, frame, handle.at))
            if 0 <= handle.at[0] <= 1:
                at.setY(max(at.y(), frame.top()))
                if handle.sets == "weight":
                    grips.append(_weight_grip(plot, pane, frame, handle, at))
                else:
                    grips.append(_truth_grip(plot, drawn, handle, at)._replace(ink=handle.ink))
    return grips


def grip_at(plot: LinePlot, drawn: LineFrame, at: QPointF) -> Grip | None:
    """What a press takes: a knob, else a line, else a true curve, else the probe from anywhere."""
    grips, reach = marks(plot, drawn), em(GRAB)
    knobs = [(math.hypot(*(g.at - at).toTuple()), g) for g in grips if g.name != MOVE_THRESHOLD]
    lines = [(abs(g.at.x() - at.x()), g) for g in reversed(grips) if not g.ink]
    curves: list[tuple[float, Grip]] = []
    elsewhere = next((g for g in grips if g.name == MOVE_PROBE), None)
    for pane, frame in plot.panes():
        if not frame.contains(at):
            continue
        if pane.curve == "labels" and drawn.sketch.window and drawn.window:
            elsewhere, ends = _window_grips(plot, drawn.sketch.window, drawn.window[0], at)
            if not ends:
                return elsewhere
            lines = [(abs(end.at.x() - at.x()), end) for end in ends] + lines
        if len(pane.levels) == 1 and uses_plane_rule(plot.document.scene):
            y = float(plot.pixels(pane, frame, (0, pane.levels[0]))[1])
            move = partial(_with_level, plot, pane, frame)
            lines.append((abs(y - at.y()), Grip(MOVE_THRESHOLD, move, QPointF(at.x(), y))))
        for label, curve in pane.truths:
            pixels = plot.pixels(pane, frame, curve)
            xs = at.x() + np.linspace(-reach, reach, 41)
            distance = np.hypot(xs - at.x(), np.interp(xs, *pixels.T) - at.y()).min()
            if at.y() < frame.bottom() - reach:  # along the axis all curves run together
                whole = CurveHandle(label, None, "mean", plot.place_at(at.x()), (0, 0), "")
                curves.append((distance, _truth_grip(plot, drawn, whole, at)))
    for near in knobs, lines, curves:
        distance, grip = min(near, key=lambda each: each[0], default=(math.inf, None))
        if distance <= reach:
            return grip
    return elsewhere and elsewhere._replace(at=at)


def rug_grip(plot: LinePlot, tool: str, at: QPointF) -> Grip:
    """The grip of a tool that adds points, or of one that erases them."""
    label, last, rug = plot.document.current_class, [at.x()], plot.rug_frame
    before = plot.document.scene
    row = int((at.y() - rug.top()) / rug.height() * len(before.classes))

    def add(scene: Scene, to: QPointF) -> Scene:
        if scene is not before and abs(to.x() - last[0]) < em(GRAB):
            return scene
        last[0] = to.x()
        return add_points(scene, np.array([[plot.place_at(to.x())]]), label)

    def erase(scene: Scene, to: QPointF) -> Scene:
        (left, right), last[0] = sorted((last[0], to.x())), to.x()
        low, high = plot.place_at(left - em(GRAB) / 2), plot.place_at(right + em(GRAB) / 2)
        places = scene.points.values[:, scene.axes[0]]
        is_meant = not rug.contains(at) or scene.points.labels == row
        return remove_points(scene, np.flatnonzero((low <= places) & (places <= high) & is_meant))

    return Grip(tool, erase if tool == "Erase" else add, at, accumulates=True)


def _along(
    plot: LinePlot, move: Callable[[Scene, float], Scene]
) -> Callable[[Scene, QPointF], Scene]:
    return lambda scene, to: move(scene, plot.place_at(to.x()))


def _truth_grip(plot: LinePlot, drawn: LineFrame, handle: CurveHandle, at: QPointF) -> Grip:
    verb = "Reshape" if handle.sets == "width" else "Move"
    name = f"{verb} {'truth' if handle.component is None else 'component'}"
    return Grip(name, _along(plot, lambda s, to: with_handle_at(s, drawn.axis, handle, to)), at)


def _weight_grip(
    plot: LinePlot, pane: Pane, frame: QRectF, handle: CurveHandle, at: QPointF
) -> Grip:
    full = frame.bottom() - float(plot.pixels(pane, frame, (0, handle.full_height))[1])
    full = max(full, 1)  # pixels; a component may be too flat to see

    def move(scene: Scene, to: QPointF) -> Scene:
        weight = handle.at[1] / handle.full_height + (at.y() - to.y()) / full
        return with_weight(scene, handle, weight)

    return Grip("Change weight", move, at, handle.ink, rise=WEIGHT_STEP * full)


def _with_level(plot: LinePlot, pane: Pane, frame: QRectF, scene: Scene, to: QPointF) -> Scene:
    value = plot.value_at(pane, frame, min(max(to.y(), frame.top()), frame.bottom() - 0.5))
    return set_threshold(scene, math.log(value) if pane.curve == "ratio" else value * math.log(10))


def _window_grips(
    plot: LinePlot, window: tuple[float, float], centre: float, at: QPointF
) -> tuple[Grip, list[Grip]]:
    """The sliding window's middle, and its two ends unless the pointer is well inside it."""
    left, right = map(plot.x_of, window)
    lead = centre - plot.place_at(at.x()) if left < at.x() < right else 0
    move = _along(plot, lambda scene, to: with_line(scene, window_centre=to + lead))
    least = (plot.span[1] - plot.span[0]) / 500
    resize = _along(plot, lambda s, to: with_line(s, window_width=max(2 * abs(to - centre), least)))
    ends = [Grip("Resize window", resize, QPointF(x, at.y())) for x in (left, right)]
    is_inside = abs(at.x() - (left + right) / 2) < (right - left) / 4
    return Grip("Move window", move, at), [] if is_inside else ends
