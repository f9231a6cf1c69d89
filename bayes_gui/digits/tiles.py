"""A sheet of small digits, any of which can be put on the pad."""

import math
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from bayes_gui.digits.images import paint_digit
from bayes_gui.state.document import Document
from bayes_gui.style.drawing import pen
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import described, tooltip
from bayes_gui.widgets.keyboard import ARROWS
from engine.core.arrays import Floats
from engine.digits import edits
from engine.digits.data import digit_points
from engine.digits.scene import CLASSES, DigitsScene

LARGEST = 6  # ems a side
TIP = "Click a digit to classify it, or choose one with the arrow keys and Enter."


class Thumbnail(NamedTuple):
    pixels: Floats
    ink: str
    about: str
    row: int | None = None  # if it is one of the data


def real_tile(row: int) -> Thumbnail:
    points = digit_points()
    each = CLASSES[points.labels[row]]
    return Thumbnail(points.values[row], each.colour, f"Image {row + 1:,}: a real {each.name}", row)


class Tiles(QWidget):
    """Thumbnails in rows, at the largest size at which all fit."""

    def __init__(self, document: Document[DigitsScene], name: str) -> None:
        super().__init__()
        described(self, name, TIP)
        self.document = document
        self.tiles: list[Thumbnail] = []
        self.is_stale = False
        self._cursor = 0
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        document.watch(lambda scene: scene.example, lambda _: self.update())

    def minimumSizeHint(self) -> QSize:
        return QSize(em(7), em(7))

    def show_tiles(self, tiles: list[Thumbnail]) -> None:
        self.tiles, self.is_stale, self._cursor = tiles, False, 0
        self.update()

    @property
    def columns(self) -> int:
        return max(range(len(self.tiles) or 1, 0, -1), key=self._side)

    def _side(self, columns: int) -> float:
        rows = math.ceil(len(self.tiles) / columns) or 1
        return min(self.width() / columns, self.height() / rows, em(LARGEST))

    def boxes(self) -> list[QRectF]:
        step = self._side(self.columns)
        return self.laid_out(QPointF(), QPointF(step, step))

    def laid_out(self, corner: QPointF, step: QPointF) -> list[QRectF]:
        """Each tile in the middle of its place in a grid."""
        side, columns = round(0.88 * min(step.x(), step.y())), self.columns
        places = (divmod(k, columns) for k in range(len(self.tiles)))
        left, top = corner.x() + (step.x() - side) / 2, corner.y() + (step.y() - side) / 2
        return [
            QRectF(round(left + column * step.x()), round(top + row * step.y()), side, side)
            for row, column in places
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        example = self.document.scene.example
        with QPainter(self) as painter:
            for k, (tile, box) in enumerate(zip(self.tiles, self.boxes(), strict=True)):
                paint_digit(painter, box, tile.pixels, "faint" if self.is_stale else tile.ink)
                is_open = tile.row is not None and tile.row == example
                is_marked = is_open or (self.hasFocus() and k == self._cursor)
                painter.setPen(pen("accent", 2) if is_marked else pen("line", 1))
                painter.drawRect(box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (tile := self._at(event.position())):
            self._open(tile)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.tiles and (step := ARROWS.get(event.key())):
            moved = self._cursor + step[0] + step[1] * self.columns
            self._cursor = min(max(moved, 0), len(self.tiles) - 1)
            self.setAccessibleDescription(self.tiles[self._cursor].about)
            self.update()
        elif self.tiles and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.tiles[self._cursor])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tile := self._at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(f"{tile.about}. {TIP}"), self)
            return True
        return super().event(event)

    def _at(self, place: QPointF) -> Thumbnail | None:
        pairs = zip(self.tiles, self.boxes(), strict=True)
        return next((tile for tile, box in pairs if box.contains(place)), None)

    def _open(self, tile: Thumbnail) -> None:
        if tile.row is None:
            self.document.edit("Show a digit", edits.show_image, tile.pixels)
        else:
            self.document.edit("Show a digit", edits.show_example, tile.row)
