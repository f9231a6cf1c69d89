"""The prior, the likelihood, the posterior and the predictive, with the prior's handles."""

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from bayes_gui.plane.learning.painting import LINE, key_cells, paint_heading, paint_picture
from bayes_gui.style.theme import em
from bayes_gui.widgets.plot import tick_step
from bayes_gui.widgets.xy_plot import XYPlot
from engine.core.arrays import Floats
from engine.learning.picture import Handle, Picture

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
KEY_STEPS = 100  # about so many presses cross the plot
GRIP = 1.2  # ems from a handle within which a press takes it


class LearningPlot(XYPlot):
    dragged = Signal(object)  # to these settings of `view.learning`
    drag_began, drag_ended = Signal(), Signal()
    nudged = Signal(object)  # by a key, to these settings

    def __init__(self) -> None:
        super().__init__("Prior and posterior", left=3.8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.picture: Picture | None = None
        self._is_held = False
        self._drag: tuple[Handle, Floats] | None = None  # with the place of the press

    def show_picture(self, picture: Picture | None) -> None:
        self.picture, self.prompt = picture, None if picture else ""
        self._make_room()
        self.viewport().update()

    def hold_axes(self, is_held: bool) -> None:
        self._is_held = is_held
        self.show_picture(self.picture)

    def words_at(self, point: QPoint) -> str:
        """The name in the key under the pointer, for its definition."""
        place = point - self.area.topLeft()
        return next((name for name, cell in self._key().items() if cell.contains(place)), "")

    def paint_content(self, painter: QPainter) -> None:
        assert self.picture
        paint_heading(painter, self.picture, self._heading(), self._key())
        paint_picture(painter, self.picture, self.plane, self.devicePixelRatioF())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Away from the handles, a drag moves the prior too."""
        is_inside = self.area.adjusted(0, 0, 0, em(GRIP)).contains(event.position().toPoint())
        if self.picture and is_inside and event.button() == Qt.MouseButton.LeftButton:
            handle = self._handle_at(event) or self.picture.handles[0]
            self._drag = handle, self.plane.to_plane(self.position(event))
            self.hold_axes(True)
            self.drag_began.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            handle, pressed = self._drag
            to = handle.place + self.plane.to_plane(self.position(event)) - pressed
            self.dragged.emit(handle.settings_at(to.clip(*np.transpose(self.bounds))))
        else:
            shapes = Qt.CursorShape
            shape = shapes.SizeAllCursor if self._handle_at(event) else shapes.ArrowCursor
            self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            self.drag_ended.emit()
            self.hold_axes(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move the prior. With Shift, right and up widen it."""
        way = ARROWS.get(Qt.Key(event.key()))
        if not way or not self.picture:
            event.ignore()
            return
        centre, *widths = self.picture.handles
        step = np.multiply(way, [tick_step(high - low, KEY_STEPS) for low, high in self.bounds])
        handle, side = centre, abs(way[1])
        if side >= len(widths):
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            handle = widths[side]
            arm = handle.place[side] - centre.place[side]
            step = np.sign(arm) * np.maximum(step, -abs(arm) / 2)  # never past the centre
        self.nudged.emit(handle.settings_at(handle.place + step))

    def _handle_at(self, event: QMouseEvent) -> Handle | None:
        if not self.picture:
            return None
        handles = self.picture.handles
        distances = np.hypot(*(self.pixels([h.place for h in handles]) - self.position(event)).T)
        return handles[distances.argmin()] if distances.min() <= em(GRIP) else None

    def _heading(self) -> QRectF:
        """The room over the area, in its pixels."""
        return QRectF(-self.area.left(), -self.area.top(), self.width() - em(0.3), self.area.top())

    def _key(self) -> dict[str, QRectF]:
        return key_cells(self.picture, self._heading()) if self.picture else {}

    def _make_room(self) -> None:
        if picture := self.picture:
            rows = len({cell.top() for cell in self._key().values()})
            self.above = em(LINE) * (1 + rows) + em(0.3 if picture.is_planar else 0.3 + LINE)
            self.lay_out()
            self.show_axes(self.bounds if self._is_held else picture.bounds, *picture.axis_titles)
