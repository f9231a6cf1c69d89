"""Painting a digit's pixels, and the square on which a large one is shown."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.style.drawing import blit, pen
from bayes_gui.style.lettering import elided
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.controls import described
from engine.core.arrays import Floats
from engine.digits.scene import FULL, SIDE, Place

ENLARGED = 8  # times, or a viewer of an exported figure would smooth the pixels away


def paint_digit(painter: QPainter, area: QRectF, pixels: Floats, ink: str = "ink") -> None:
    """A pixel's value is the ink's opacity. Values past 0 and 16 show as those."""
    opacity = pixels.reshape(SIDE, SIDE).clip(0, FULL) / FULL
    tint = colour(ink)
    channels = opacity[..., None] * [255, tint.red(), tint.green(), tint.blue()]
    packed = channels.astype(np.uint32) @ np.array([1 << 24, 1 << 16, 1 << 8, 1], np.uint32)
    large = packed.view(np.int32).repeat(ENLARGED, axis=0).repeat(ENLARGED, axis=1)
    blit(painter, large, np.reshape(area.getCoords(), (2, 2)), opaque=False)  # type: ignore[call-overload]


class Square(QWidget):
    """The largest square that fits under a title and above a caption."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        described(self, title, tip)
        self.title, self.caption, self.hint = title, "", ""
        self.is_posed = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(8), em(12))

    @property
    def area(self) -> QRectF:
        room = self.height() - em(3.9)
        side = min(self.width() - 2, room) // SIDE * SIDE
        return QRectF((self.width() - side) // 2, em(2) + (room - side) // 2, side, side)

    def cell(self, pixel: int) -> QRectF:
        area, (row, column) = self.area, divmod(pixel, SIDE)
        side = area.width() / SIDE
        return QRectF(area.left() + column * side, area.top() + row * side, side, side)

    def place_of(self, event: QMouseEvent) -> Place:
        area = self.area
        place = (event.position() - area.topLeft()) / area.width()
        return place.x(), place.y()

    def show_caption(self, caption: str, hint: str = "") -> None:
        """The hint stands in for an empty caption."""
        self.caption, self.hint = caption, hint
        self.setAccessibleDescription(caption or hint)
        self.update()

    def paint_inside(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        area, caption = self.area, self.caption or ("" if self.is_posed else self.hint)
        with QPainter(self) as painter:
            for text, ink, face, top in (
                (self.title, "ink", font(1.08, bold=True), area.top() - em(2)),
                (caption, "muted", font(0.95), area.bottom() + em(0.2)),
            ):
                line = QRectF(area.left(), top, self.width() - area.left(), em(1.7))
                painter.setPen(colour(ink))
                painter.setFont(face)
                short = elided(painter.fontMetrics(), text, int(line.width()))
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, short)
            painter.setPen(pen("faint", 1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setClipRect(area)
            self.paint_inside(painter)
