"""A network's hidden units: their lines on the plane, and the space that they make."""

from functools import partial

import numpy as np
from PySide6.QtGui import QPainter

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.fitting.stepping import PicturePanel
from bayes_gui.plane.layers import MOST_MARKERS
from bayes_gui.plane.legend import Entry, Line
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.painting import PlanePainter, marker_radius
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import blit, pen, stamp, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import class_sprite, sprite
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.layout import boxed, row
from bayes_gui.widgets.xy_plot import XYPlot
from engine.core.arrays import Floats
from engine.core.wording import number
from engine.plane.shading import packed
from engine.scene.scene import Scene
from engine.steps.hidden import HiddenSpace, hidden_space

TINT = 0.2  # of an action's colour, in its region
NUMBERS = TextStyle(0.92, bold=True)
MOST_NUMBERED = 8  # with more units, only those on the axes have their numbers


class HiddenPanel(PicturePanel[HiddenSpace], Overlay):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document)
        self.plot = HiddenPlot()
        self.axes = [Choice(f"Unit {way}", f"The hidden unit {way}.") for way in ("across", "up")]
        for side, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self._choose_unit, side))
            choice.setFixedWidth(em(7.5))
        self.lay_out(self.plot, boxed(row(*self.axes)))

    def job(self, phase: Phase) -> Job | None:
        return self.watching(hidden_space) if phase is Phase.LIVE else None

    def show_found(
        self, scene: Scene, objective: tuple[float, ...], found: HiddenSpace | None, why_not: str
    ) -> tuple[str, str]:
        self.plot.show_space(scene, found, why_not)
        count = len(found.strengths) if found else 0
        units = {k: f"Unit {k + 1}" for k in range(count)}
        for side, choice in enumerate(self.axes):
            choice.offer({None: "All units", **units} if count > 2 else units)
            choice.show_value(found.pair[side] if found and found.pair else None)
        if not found:
            return "", ""
        state = f"The hidden space at step {len(objective) - 1}: loss {number(objective[-1], 5)}"
        return state, _remark(scene, found)

    def paint_over(self, paint: PlanePainter) -> None:
        """A unit that moves the scores more has a heavier line."""
        if not (space := self.plot.space) or space.lines is None:
            return
        strengths = space.strengths / (space.strengths.max() or 1)
        for unit, (line, strength) in enumerate(zip(space.lines, strengths.round(1), strict=True)):
            if (ends := _across(paint, line)) is None:
                continue
            is_chosen = unit in (space.pair or ())
            width, opacity = em(1 + 1.2 * strength) / 10, 1 if is_chosen else 0.45 + 0.5 * strength
            stroke(paint.painter, ends, pen("muted", width, opacity))
            if is_chosen or len(strengths) <= MOST_NUMBERED:
                x, y = (ends[0] + (0.08 + 0.03 * (unit % 4)) * (ends[1] - ends[0])).tolist()
                sprite("circle", "card", "muted", em(0.8), paint.ratio).put(paint.painter, x, y)
                NUMBERS.write(paint.painter, str(unit + 1), "ink", x, y, "centre")

    def legend_entries(self) -> list[Entry]:
        has_lines = self.plot.space and self.plot.space.lines is not None
        return [Entry(Line("muted", em(1.6) / 10), "A hidden unit is 0")] if has_lines else []

    def _choose_unit(self, side: int, unit: int | None) -> None:
        if unit is None or not self.plot.space:
            self.change(units=None)
            return
        before = self.plot.space.pair or (int(not unit),) * 2
        pair = list(before[::-1] if unit == before[1 - side] else before)
        pair[side] = unit
        self.change(units=tuple(pair))


def _remark(scene: Scene, space: HiddenSpace) -> str:
    remarks = [] if space.pair else [f"{len(space.strengths)} units, projected."]
    if space.regions is None:
        remarks.append("The decision depends on more than these two axes.")
    else:
        remarks.append("The output layer is linear here.")
    if space.lines is None:
        remarks.append("A unit is a line only on a plane of two numeric features.")
    elif scene.layout == "features" and scene.fitted != scene.axes:
        remarks.append("The lines take other features at the probe’s values, or their medians.")
    return " ".join(remarks)


def _across(paint: PlanePainter, line: Floats) -> Floats | None:
    """The pixels (2, 2) at which a line meets the plane's edges, if it does."""
    left, right, bottom, top = paint.viewport[:4]
    ring = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    sums = ring @ line[:2] + line[2]
    cut = np.flatnonzero((sums[:-1] > 0) != (sums[1:] > 0))
    if len(cut) != 2:
        return None
    along = (sums[cut] / (sums[cut] - sums[cut + 1]))[:, None]
    return paint.viewport.to_pixels(ring[cut] + along * (ring[cut + 1] - ring[cut]))


class HiddenPlot(XYPlot):
    def __init__(self) -> None:
        super().__init__("Hidden space", left=3.8)
        self.space: HiddenSpace | None = None
        self._scene: Scene | None = None

    def show_space(self, scene: Scene, space: HiddenSpace | None, why_not: str) -> None:
        self._scene, self.space, self.prompt = scene, space, None if space else why_not
        across, up = ("direction 1", "direction 2") if space else ("", "")
        if space and space.pair:
            across, up = (f"unit {k + 1}" for k in space.pair)
        self.show_axes(space.bounds if space else XYPlot.bounds, across, up)
        self.viewport().update()

    def paint_content(self, painter: QPainter) -> None:
        scene, space, ratio = self._scene, self.space, self.devicePixelRatioF()
        assert scene and space
        if space.regions is not None:
            inks = "card", *scene.action_colours, "muted"
            paper, *channels = (np.array(colour(ink).toTuple())[:3] for ink in inks)
            shades = packed((paper + TINT * (channels - paper)).T)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            blit(painter, shades[space.regions], np.array([(0, 0), self.plane[4:]]), opaque=True)
        every = (len(space.labels) - 1) // MOST_MARKERS + 1
        places, labels = self.pixels(space.places[::every]), space.labels[::every]
        for label, each in enumerate(scene.classes):
            stamp(
                painter, places[labels == label], class_sprite(each, marker_radius(), ratio), ratio
            )
