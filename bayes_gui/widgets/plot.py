"""A plot: pyqtgraph's axes around an area that a subclass paints in pixels.

Painting in pixels keeps data of any size or offset away from Qt's transforms.
"""

import html
import math

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent, QSinglePointEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.quick_import import pg
from bayes_gui.style.short_names import cut_apart
from bayes_gui.style.theme import COLOURS, cached, colour, em, font
from bayes_gui.widgets.controls import set_opaque
from engine.core.arrays import Floats
from engine.core.wording import number

TICKS, WORDS = TextStyle(0.92), TextStyle()
LEFT, TICK_ROOM = 4.4, 2.6  # ems: an upright axis's usual width, and the part for its numbers
LEAST_WORD = 2.5  # ems of room for a band's word


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.setStyle(tickFont=font(TICKS.scale), hideOverlappingLabels=False, tickLength=0)
        self.enableAutoSIPrefix(False)
        self.label.setFont(font())
        self.label.document().setDocumentMargin(em(0.45))
        self._asked: object = None
        self.words: tuple[str, ...] = ()  # of a categorical axis, which has a band for each
        self._title, self._shown = ("", 0.0, WORDS), (0.0, 1.0)

    def show_range(self, low: float, high: float, title: str, words: tuple[str, ...] = ()) -> None:
        """Set the range and the title. Leading digits that all ticks share move into the title."""
        if self._asked == (asked := (low, high, title, words, self.size())):
            return
        self._asked, offset = asked, 0 if words else _shared_digits(low, high)
        title += f" {'−' if offset > 0 else '+'} {number(abs(offset), 15)}" if offset else ""
        width, height = self.size().toTuple()
        length = height + em(3) if self.orientation == "left" else width
        face = TextStyle(bold=bool(words))  # or the title would read as one more of the words
        if (title, length, face) != self._title:
            self._title, room = (title, length, face), max(int(length), em(8))
            self.label.setFont(font(bold=face.bold))
            self.setLabel(html.escape(face.cut(title, room)), color=COLOURS["ink"])
            self.resizeEvent()
        if ((low - offset, high - offset), words) != (self._shown, self.words):
            self._shown, self.words = (low - offset, high - offset), words
            # Not `update`: by way of the scene it makes the window repaint twice.
            self.scene().views()[0].viewport().update(self.sceneBoundingRect().toAlignedRect())

    def resizeEvent(self, event: object = None) -> None:
        """pyqtgraph centres the title. One that is longer than its axis must not pass the end."""
        super().resizeEvent(event)
        if self.label:
            box = self.label.mapRectToParent(self.label.boundingRect())
            if self.orientation == "left":
                self.label.moveBy(0, max(0, -box.top() - em(0.9)))
            else:
                self.label.moveBy(min(0, self.width() + em(1.1) - box.right()), 0)

    def paint(self, painter: QPainter, *_: object) -> None:
        """Replaces pyqtgraph's, whose measuring of labels would take a fifth of a pan's frame."""
        self.paint_line(painter)
        width = self.width()
        for value, along in self._ticks():
            if self.words:
                self._paint_word(painter, self.words[int(value)], along)
            elif self.orientation == "left":
                TICKS.write(painter, number(value, 6), "muted", width - em(0.55), along, "right")
            else:
                TICKS.write(painter, number(value, 6), "muted", along - 1, em(0.92), "centre")

    def _paint_word(self, painter: QPainter, word: str, along: int) -> None:
        """Along its band, where it has the band's whole length for room."""
        (low, high), length = self._shown, self._length
        band = length / (high - low) * _band_stride(high - low, length)
        room = min(band, 2 * along + em(1.6), 2 * (length - along) + em(1.6)) - em(0.4)
        text = cut_apart(WORDS, word, self.words, room)
        if self.orientation == "left":
            painter.save()
            painter.rotate(-90)
            WORDS.write(painter, text, "ink", -along, self.width() - em(1.1), "centre")
            painter.restore()
        else:
            WORDS.write(painter, text, "ink", along - 1, em(0.92), "centre")

    def paint_line(self, painter: QPainter) -> None:
        """Paint the axis and its tick marks, without any text."""
        (width, height), ink = self.size().toTuple(), colour("faint")
        if self.orientation == "left":
            lines = [
                (width - 1, 0, 1, height + 1),
                *((width - 5, y, 4, 1) for _, y in self._ticks()),
            ]
        else:
            lines = [(0, 0, width, 1), *((x - 1, 0, 1, 5) for _, x in self._ticks())]
        for line in lines:
            painter.fillRect(QRectF(*line), ink)

    @property
    def _length(self) -> float:
        return float(self.height() if self.orientation == "left" else self.width())

    def _ticks(self) -> list[tuple[float, int]]:
        return _ticks(*self._shown, self._length, self.orientation == "left", len(self.words))


def _shared_digits(low: float, high: float) -> float:
    unit = 10.0 ** math.ceil(math.log10(high - low) + 1)
    return round(low / unit) * unit if abs(low) > 100 * unit else 0


def upright_axis_width(low: float, high: float, length: float) -> int:
    """The room that an upright axis needs, so that its numbers keep clear of its title."""
    offset = _shared_digits(low, high)
    ticks = _ticks(low - offset, high - offset, length, True, 0)
    widest = max((TICKS.width(number(value, 6)) for value, _ in ticks), default=0)
    return em(LEFT + math.ceil(max(0, widest - em(TICK_ROOM)) / em()))


def _band_stride(span: float, length: float) -> int:
    """1, unless the bands are so narrow that only every so many has room for its word."""
    return math.ceil(em(LEAST_WORD) * span / max(length, 1))


def tick_step(span: float, count: float) -> float:
    """A round number that cuts a span into about `count` parts, and never fewer than two."""
    least = span / max(3.4, count)
    unit = 10.0 ** math.floor(math.log10(least or 1))
    step = next(m * unit for m in (1, 2, 5, 10, 20) if m * unit >= 0.8 * least)
    return 2 * unit if 0 < span < 2 * step else step  # one tick alone gives no scale


@cached
def _ticks(
    low: float, high: float, length: float, is_upright: bool, bands: int
) -> list[tuple[float, int]]:
    """The value and the pixel of each tick."""
    step = tick_step(high - low, length / em(5 if is_upright else 7))
    if bands:
        step = _band_stride(high - low, length)
    values = (
        k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    )
    return [
        (v, round((high - v if is_upright else v - low) / (high - low) * length))
        for v in values
        if not bands or 0 <= v < bands
    ]


class Plot(QGraphicsView):
    is_opaque = False  # whether `paint_area` covers every pixel of the area

    def __init__(self, name: str, *, left: float = LEFT, square: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(self.Shape.NoFrame)
        self.setInteractive(False)
        self.setOptimizationFlag(self.OptimizationFlag.DontAdjustForAntialiasing)
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        set_opaque(self.viewport())
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self.scene().addItem(self.x_axis)
        self.scene().addItem(self.y_axis)
        self.left_margin, self._square = em(left), square
        self.area = QRect(0, 0, 1, 1)
        self.above = self.beneath = 0  # pixels kept free over the area, and under the axis's title
        self.beside = 0  # and on its right

    def sizeHint(self) -> QSize:
        return QSize(em(16), em(10))

    def minimumSizeHint(self) -> QSize:
        return QSize(em(10), em(8))

    def position(self, event: QSinglePointEvent) -> Floats:
        """The pointer's place, in pixels of the area."""
        return np.array((event.position() - QPointF(self.area.topLeft())).toTuple())

    def paint_area(self, painter: QPainter) -> None:
        """Paint the contents, with the origin at the area's top left corner."""
        raise NotImplementedError

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.lay_out()

    def lay_out(self) -> None:
        """Place the area and the axes."""
        self.setSceneRect(QRectF(self.rect()))
        left, top, below = self.left_margin, max(em(0.6), self.above), em(2.85)
        width = max(1, self.width() - left - em(0.8) - self.beside)
        foot = self.beneath and self.beneath + em(0.25)  # a subscript hangs out of the axis
        height = max(1, self.height() - top - below - foot)
        if self._square:
            widest = max(height, min(round(2.2 * height), em(20)))  # a low plot may be wide
            fitting = min(width, widest), min(width, height)
            left += max(0, width - fitting[0] - em(1)) // 2
            top += (height - fitting[1]) // 2
            width, height = fitting
        self.area = QRect(left, top, width, height)
        self.y_axis.setWidth(self.left_margin)
        self.x_axis.setHeight(below)
        self.y_axis.setGeometry(QRectF(left - self.left_margin, top, self.left_margin, height))
        self.x_axis.setGeometry(QRectF(left, top + height, width, below))

    def paintEvent(self, event: QPaintEvent) -> None:
        """The scene is slow to paint, so it is skipped unless the axes' words are touched."""
        exposed, area, clear = event.rect(), self.area, em(0.55)
        if exposed.bottom() > area.bottom() + clear or (
            exposed.left() < area.left() - clear and self.y_axis.isVisible()
        ):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            is_inside = area.contains(exposed)
            if not is_inside or not self.is_opaque:
                painter.fillRect(exposed, colour("card"))
            for axis in () if is_inside else (self.x_axis, self.y_axis):
                if axis.isVisible():
                    painter.translate(corner := axis.pos())
                    axis.paint_line(painter)
                    painter.translate(-corner)
            self.drawForeground(painter, exposed)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        if self.is_opaque:
            margins = QRegion(self.rect()) - QRegion(self.area)
            painter.setClipRegion(margins, Qt.ClipOperation.IntersectClip)
        painter.fillRect(rect, colour("card"))
        painter.restore()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        try:
            painter.translate(self.area.topLeft())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_area(painter)
        finally:
            painter.restore()
