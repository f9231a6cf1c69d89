"""The tools. A press starts a drag, which only ever sends edits to the document.

Positions are pixels within the plane's area.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter

from bayes_gui.plane.document import NO_ROWS
from bayes_gui.plane.layers import is_shown
from bayes_gui.plane.painting import KNOB, LONG_ARM
from bayes_gui.state.work import same_work
from bayes_gui.style.drawing import path_of, pen
from bayes_gui.style.theme import colour, em
from engine.core.arrays import Floats, as_vector
from engine.core.limits import MAGNITUDE
from engine.plane.handles import Handle
from engine.plane.picking import inside_polygon, near_segment
from engine.scene import edits
from engine.scene.bands import axis_words, shown_places, snapped
from engine.scene.scene import Scene

if TYPE_CHECKING:
    from bayes_gui.plane.view import PlaneView

SPRAY_EVERY_MS = 60  # while the mouse rests


class Drag:
    """One press, its moves and its release."""

    name = ""  # of the step of undo, if it edits

    def __init__(self, view: "PlaneView", at: Floats) -> None:
        self.view, self.document, self.plane = view, view.document, view.plane
        self.start, self.before = at, view.document.scene

    def move(self, at: Floats) -> None:
        """Follow the mouse. The press itself counts as the first move."""

    def finish(self) -> None:
        """The button is up, or the drag was abandoned."""

    def paint(self, painter: QPainter) -> None:
        """Paint anything that the drag itself shows."""

    def edit_from_start(self, change: Callable[..., Scene], *arguments: object) -> None:
        """Edit the scene as it was at the press, but keep the fit's present warm start."""

        def edit(now: Scene) -> Scene:
            scene = change(self.before, *arguments)
            return scene if scene.start is now.start else replace(scene, start=now.start)

        self.document.edit(self.name, edit)


class Pan(Drag):
    def move(self, at: Floats) -> None:
        self.document.look(bounds=self.plane.panned(at - self.start))


class MoveProbe(Drag):
    def move(self, at: Floats) -> None:
        place = snapped(self.plane.to_plane(at), axis_words(self.before))
        self.document.look(probe=as_vector(place.clip(-MAGNITUDE, MAGNITUDE)))


class AddPoint(Drag):
    """The new point follows the mouse until the release."""

    name = "Add point"

    def move(self, at: Floats) -> None:
        place, label = self.plane.to_plane([at]), self.document.current_class
        self.edit_from_start(edits.add_points, place, label)


class Spray(Drag):
    name = "Spray"

    def __init__(self, view: "PlaneView", at: Floats) -> None:
        super().__init__(view, at)
        self._at, self._random = at, np.random.default_rng()
        self._timer = QTimer(interval=SPRAY_EVERY_MS)
        self._timer.timeout.connect(lambda: self.move(self._at))

    def move(self, at: Floats) -> None:
        self._at, radius = at, self.view.brush_radius
        pixels = at + self._random.normal(0, radius / 2, (1 + radius // 30, 2))
        places = self.plane.to_plane(pixels)
        self.document.edit(self.name, edits.add_points, places, self.document.current_class)
        self._timer.start()

    def finish(self) -> None:
        self._timer.stop()
        self._timer.timeout.disconnect()


class Erase(Drag):
    name = "Erase"

    def move(self, at: Floats) -> None:
        """Erase all along the way from the last position, so that a quick sweep misses nothing."""
        swept = near_segment(point_pixels(self.view), self.start, at, self.view.brush_radius)
        self.start = at
        self.document.edit(self.name, edits.remove_points, np.flatnonzero(swept))


class MoveSelection(Drag):
    name = "Move points"

    def __init__(self, view: "PlaneView", at: Floats) -> None:
        super().__init__(view, at)
        self._rows = view.document.selection

    def move(self, at: Floats) -> None:
        shift = (at - self.start) * self.plane.pixel
        if any(words := axis_words(self.before)):  # to the band under the mouse
            start, end = snapped(self.plane.to_plane([self.start, at]), words)
            shift = end - start
        self.edit_from_start(edits.move_points, self._rows, shift)


class MoveHandle(Drag):
    def __init__(self, view: "PlaneView", at: Floats, handle: Handle) -> None:
        super().__init__(view, at)
        self.name, self._handle = handle.name, handle
        if handle.label is not None:
            self.document.choose_class(handle.label)

    def move(self, at: Floats) -> None:
        if (at != self.start).any() or not same_work(self.before, self.document.scene):
            to = self._handle.place + (at - self.start) * self.plane.pixel
            self.edit_from_start(self._handle.drag, to)


class BoxSelect(Drag):
    """Selects what its outline encloses. With Shift, the earlier selection stays."""

    def __init__(self, view: "PlaneView", at: Floats, adding: bool) -> None:
        super().__init__(view, at)
        self._kept = view.document.selection if adding else NO_ROWS
        self._pixels = point_pixels(view)
        self.outline = np.array([at])

    def move(self, at: Floats) -> None:
        (left, top), (right, bottom) = self.start, at
        self._enclose(np.array([self.start, (right, top), at, (left, bottom)]))

    def _enclose(self, outline: Floats) -> None:
        self.outline = outline
        if (scene := self.document.scene).points is not self.before.points:  # by a key, meanwhile
            self.before, self._kept, self._pixels = scene, NO_ROWS, point_pixels(self.view)
        enclosed = np.flatnonzero(inside_polygon(self._pixels, outline))
        self.document.select(np.union1d(self._kept, enclosed))

    def paint(self, painter: QPainter) -> None:
        painter.setPen(pen("accent", 1.5, dashes=(4, 3)))
        painter.setBrush(colour("accent", 0.08))
        painter.drawPath(path_of(np.vstack([self.outline, self.outline[:1]])))


class Lasso(BoxSelect):
    def move(self, at: Floats) -> None:
        if len(self.outline) == 1 or np.hypot(*(at - self.outline[-1])) >= 4:
            self._enclose(np.vstack([self.outline, at]))


def point_pixels(view: "PlaneView") -> Floats:
    """Where each row is drawn; NaN if it is not."""
    scene = view.document.scene
    pixels = view.plane.to_pixels(shown_places(scene.points, scene.axes))
    pixels[~is_shown(scene.points, scene.view.test_points)] = np.nan
    return pixels


def nearest(pixels: Floats, at: Floats) -> int | None:
    """The one of some positions that a click at `at` means, if any."""
    xs, ys = pixels.T
    close = np.flatnonzero((np.abs(xs - at[0]) < em(0.8)) & (np.abs(ys - at[1]) < em(0.8)))
    return int(close[np.hypot(*(pixels[close] - at).T).argmin()]) if len(close) else None


def _grab(enclosure: type[BoxSelect], view: "PlaneView", at: Floats, adding: bool) -> Drag:
    """Take hold of a handle, the probe or a point. On bare plane, begin to select."""
    document, handles = view.document, view.handles()
    places = np.reshape([handle.place for handle in handles], (-1, 2))
    knobs, probe = view.plane.to_pixels(places), view.plane.to_pixels([document.probe])
    index = nearest(knobs, at)
    is_on_arm = nearest(knobs, probe[0]) is not None and abs(at - probe).max() <= em(LONG_ARM)
    if is_on_arm and (index is None or np.hypot(*(at - knobs[index])) > em(KNOB + 0.15)):
        return MoveProbe(view, at)
    if index is not None:
        return MoveHandle(view, at, handles[index])
    row = nearest(np.vstack([point_pixels(view), probe]), at)
    if row is None:
        return enclosure(view, at, adding)
    if row == len(document.scene.points):
        return MoveProbe(view, at)
    if adding:
        document.select(np.setxor1d(document.selection, [row]))
    elif row not in document.selection:
        document.select(np.array([row]))
    return MoveSelection(view, at)


class Tool(NamedTuple):
    key: str
    hint: str  # {} stands for the current class
    cursor: Qt.CursorShape
    press: Callable[["PlaneView", Floats, bool], Drag]  # the flag is Shift
    has_brush: bool = False


def _plain(drag: type[Drag]) -> Callable[["PlaneView", Floats, bool], Drag]:
    return lambda view, at, _: drag(view, at)


_ARROW, _CROSS = Qt.CursorShape.ArrowCursor, Qt.CursorShape.CrossCursor
TOOLS = {
    "Move": Tool(
        "V", "drag a point, or a box around several. Shift adds.", _ARROW, partial(_grab, BoxSelect)
    ),
    "Lasso": Tool(
        "L", "draw around points to select them. Shift adds.", _ARROW, partial(_grab, Lasso)
    ),
    "Point": Tool("P", "click to add {}. Keys 1–9 choose the class.", _CROSS, _plain(AddPoint)),
    "Spray": Tool("S", "drag to add {}. Keys 1–9 choose the class.", _CROSS, _plain(Spray), True),
    "Erase": Tool("E", "drag over points to remove them.", _CROSS, _plain(Erase), True),
    "Probe": Tool("B", "drag to work Bayes’ rule at any place.", _CROSS, _plain(MoveProbe)),
    "Pan": Tool(
        "H",
        "drag the view. The right button does this with any tool.",
        Qt.CursorShape.OpenHandCursor,
        _plain(Pan),
    ),
}
