"""The plane from the keyboard."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from bayes_gui.plane.document import NO_ROWS
from bayes_gui.plane.tools import TOOLS, point_pixels
from bayes_gui.style.theme import em
from bayes_gui.widgets.keyboard import ARROWS, COMMAND_MODIFIERS
from engine.core.arrays import Floats, as_vector
from engine.core.limits import MAGNITUDE
from engine.plane.handles import Handle
from engine.scene import edits
from engine.scene.bands import axis_words, snapped
from engine.scene.scene import Scene

if TYPE_CHECKING:
    from bayes_gui.plane.view import PlaneView

STEP, LONG_STEP = 0.3, 2  # in ems; the long one is with Shift
HELP = "Arrows move what is ringed. Space rings the next handle, and Enter the nearest point."


class Keys:
    def __init__(self, view: "PlaneView") -> None:
        self._view, self._document = view, view.document
        self.is_in_use = False  # what the arrows move is ringed only then
        self._held: int | None = None  # an index into the view's handles; None is the probe
        self._run: object = None  # what the last arrow moved
        self._document.replaced.connect(self.let_go)

    @property
    def handle(self) -> Handle | None:
        handles = self._view.handles()
        return handles[self._held] if self._held is not None and self._held < len(handles) else None

    @property
    def place(self) -> Floats | None:
        """Of the handle or the probe that the arrows move. None while they move points."""
        if len(self._document.selection):
            return None
        return handle.place if (handle := self.handle) else np.array(self._document.probe)

    def let_go(self) -> None:
        self.is_in_use, self._held, self._run = False, None, None

    def press(self, event: QKeyEvent) -> bool:
        """Whether the key means something here."""
        has_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.modifiers() & COMMAND_MODIFIERS or self._document.gesture:
            return False
        if direction := ARROWS.get(event.key()):
            self._move(self._step(is_long=has_shift) * direction)
        elif event.key() == Qt.Key.Key_Space:
            self._hold_next(-1 if has_shift else 1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._act_at_probe(adding=has_shift)
        else:
            return False
        self.is_in_use = True
        return True

    def _step(self, is_long: bool) -> Floats:
        """To the right and down. On a categorical axis the probe and points go a whole band."""
        step = em(LONG_STEP if is_long else STEP) * self._view.plane.pixel
        if self.handle and not len(self._document.selection):
            return step
        return np.where(list(map(bool, axis_words(self._document.scene))), np.sign(step), step)

    def _move(self, shift: Floats) -> None:
        document, rows = self._document, self._document.selection
        if len(rows):
            name, subject = "Nudge points", rows.tobytes()
            change = partial(edits.move_points, rows=rows, shift=shift)
        elif handle := self.handle:
            name, subject = f"{handle.name} by keys", repr((self._held, handle.label)).encode()
            change = partial(_dragged, handle=handle, shift=shift)
        else:
            place = snapped(document.probe + shift, axis_words(document.scene))
            document.look(probe=as_vector(place.clip(-MAGNITUDE, MAGNITUDE)))
            return
        (document.amend if self._run == subject else document.edit)(name, change)
        self._run = subject

    def _hold_next(self, step: int) -> None:
        """Go round the probe and the handles. Selected points are let go first."""
        order = [None, *range(len(self._view.handles()))]
        if len(self._document.selection):
            self._document.select(NO_ROWS)
        else:
            now = order.index(self._held) if self._held in order else 0
            self._held = order[(now + step) % len(order)]

    def _act_at_probe(self, adding: bool) -> None:
        """A tool that draws adds a point. Any other selects the nearest that is not selected."""
        view, document = self._view, self._document
        if view.tool in (TOOLS["Point"], TOOLS["Spray"]):
            place = np.array([document.probe])
            document.edit("Add point", edits.add_points, place, document.current_class)
            return
        distances = np.hypot(*(point_pixels(view) - view.plane.to_pixels(document.probe)).T)
        kept = document.selection if adding else NO_ROWS
        distances[kept] = np.nan
        if not np.isnan(distances).all():
            document.select(np.union1d(kept, [np.nanargmin(distances)]))


def _dragged(scene: Scene, handle: Handle, shift: Floats) -> Scene:
    return handle.drag(scene, handle.place + shift)
