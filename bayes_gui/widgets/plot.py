"""A plot: pyqtgraph's axes around an area that a subclass paints in pixels.

Painting in pixels keeps data of any size or offset away from Qt's transforms.
"""

import html
import math

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView, QStyleOptionGraphicsItem

from bayes_gui.theme import COLOURS, colour, em, font
from bayes_gui.widgets.controls import paints_its_own_paper
from engine.wording import number

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_BELOW = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.setStyle(tickFont=font(0.92), hideOverlappingLabels=False, tickLength=0)
        self.enableAutoSIPrefix(False)
        self.label.setFont(font())
        self.label.document().setDocumentMargin(em(0.45))
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self._title, self._shown = ("", 0.0), (0.0, 1.0)

    def show_range(self, low: float, high: float, title: str) -> None:
        """Where ticks would share many digits, those move into the title."""
        unit = 10.0 ** math.ceil(math.log10(high - low) + 1)
        offset = round(low / unit) * unit if abs(low) > 100 * unit else 0
        title += f" {'−' if offset > 0 else '+'} {number(abs(offset), 15)}" if offset else ""
        length = self.height() + em(3) if self.orientation == "left" else self.width()
        if (title, length) != self._title:
            self._title, room = (title, length), max(int(length), em(8))
            title = QFontMetrics(font()).elidedText(title, Qt.TextElideMode.ElideRight, room)
            self.setLabel(html.escape(title), color=COLOURS["ink"])
        if (low - offset, high - offset) != self._shown:
            self._shown = low - offset, high - offset
            # Not `update`: by way of the scene it makes the window repaint twice.
            self.scene().views()[0].viewport().update(self.sceneBoundingRect().toAlignedRect())

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least = (high - low) / max(3.4, size / em(5 if self.orientation == "left" else 7))
        unit = 10.0 ** math.floor(math.log10(least or 1))
        return [(next(m * unit for m in (1, 2, 5, 10, 20) if m * unit >= 0.8 * least), 0)]

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, *_: object) -> None:
        """pyqtgraph's own measures every label, which would be a fifth of each frame of a pan."""
        (low, high), width, height = self._shown, self.width(), self.height()
        is_upright = self.orientation == "left"
        step = self.tickSpacing(low, high, height if is_upright else width)[0][0]
        exposed, ink = option.exposedRect, colour("faint")
        has_text = exposed.left() < width - em(0.55) if is_upright else exposed.bottom() > em(0.55)
        painter.setFont(self.style["tickFont"])
        painter.setPen(colour("muted"))
        lines = [QRectF(width - 1, 0, 1, height + 1) if is_upright else QRectF(0, 0, width, 1)]
        for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1):
            along = (count * step - low) / (high - low)
            if is_upright:
                y = round((1 - along) * height)
                lines.append(QRectF(width - 5, y, 4, 1))
                box, side = QRectF(0, y - em(), width - em(0.55), 2 * em()), _RIGHT
            else:
                x = round(along * width) - 1
                lines.append(QRectF(x, 0, 1, 5))
                box, side = QRectF(x - em(4), em(0.35), em(8), em(2)), _BELOW
            if has_text:
                painter.drawText(box, side, number(count * step, 6))
        for line in lines:
            painter.fillRect(line, ink)


class Plot(QGraphicsView):
    is_opaque = False  # whether `paint_area` covers every pixel of the area

    def __init__(self, name: str, *, left: float = 4.4, square: bool = False) -> None:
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
        paints_its_own_paper(self.viewport())
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self.scene().addItem(self.x_axis)
        self.scene().addItem(self.y_axis)
        self._left, self._square = em(left), square
        self.area = QRect(0, 0, 1, 1)

    def sizeHint(self) -> QSize:
        return QSize(em(16), em(10))

    def minimumSizeHint(self) -> QSize:
        return QSize(em(10), em(8))

    def paint_area(self, painter: QPainter) -> None:
        """The origin is the area's top left corner."""
        raise NotImplementedError

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.setSceneRect(QRectF(self.rect()))
        left, top, below = self._left, em(0.6), em(3.2)
        width, height = max(1, self.width() - left - em(0.8)), max(1, self.height() - top - below)
        if self._square:
            fitting = min(width, round(2.2 * height)), min(width, height)
            left += max(0, width - fitting[0] - em(1)) // 2
            top += (height - fitting[1]) // 2
            width, height = fitting
        self.area = QRect(left, top, width, height)
        self.y_axis.setWidth(self._left)
        self.x_axis.setHeight(below)
        self.y_axis.setGeometry(QRectF(left - self._left, top, self._left, height))
        self.x_axis.setGeometry(QRectF(left, top + height, width, below))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.area.contains(event.rect()):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:  # the axes are not touched, so skip the scene
            self.drawBackground(painter, event.rect())
            self.drawForeground(painter, event.rect())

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
