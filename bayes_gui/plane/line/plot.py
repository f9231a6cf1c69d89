"""Painting a sketch of the line view: panes stacked over one axis, under lines of text."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QResizeEvent

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.line.text import TEXT_LINE, TextLine, paint_text, set_text
from bayes_gui.plane.painting import boundary_pen, other_rule_pen
from bayes_gui.style.drawing import fill, pen, stroke
from bayes_gui.style.lettering import TextStyle, paint_prompt
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.plot import Plot, tick_step
from engine.core.arrays import Floats
from engine.core.memo import same
from engine.core.wording import number
from engine.line.frame import LineDrawing
from engine.line.panes import Pane, Range, range_during_drag
from engine.scene.line_view import Curve

CURVES: dict[Curve, str] = {
    "density": "density",
    "joint": "prior × density",
    "posterior": "posterior",
    "discriminant": "log discriminant",
    "risk": "conditional risk",
    "conditional": "density, unit area",
    "labels": "labels, averaged",
}
PANE_GAP = 0.5  # in ems
RESCALE_AFTER_MS = 150
MOST_BOLD_EDGES = 8
SMALL = TextStyle(0.85)

Align = Qt.AlignmentFlag


class LinePlot(Plot):
    def __init__(self, document: PlaneDocument, name: str = "Line view") -> None:
        super().__init__(name)
        self.document = document
        self.sketch: LineDrawing | None = None
        self.prompt, self.is_stale = "", False
        self.ranges: dict[Curve, Range] = {}
        self._text: list[TextLine] = []
        self.y_axis.hide()  # each pane has a scale of its own
        self._rescaling = QTimer(self, singleShot=True, interval=RESCALE_AFTER_MS)
        self._rescaling.timeout.connect(self._rescale)

    def show_sketch(
        self, sketch: LineDrawing | None, prompt: str = "", *, stale: bool = False
    ) -> None:
        if same((sketch, prompt, stale), (self.sketch, self.prompt, self.is_stale)):
            return
        before = self._margins()
        self.sketch, self.prompt, self.is_stale = sketch, prompt, stale
        self._text = set_text(sketch, self._text_width)
        if sketch:
            self.x_axis.show_range(*sketch.span, "")
        self.x_axis.setVisible(sketch is not None)
        if self._margins() != before:
            self._arrange()
        self._rescale()

    def x_of(self, across: float) -> float:
        return across * self.area.width()

    def place_at(self, x: float) -> float:
        """The place on the line under a pixel of the area."""
        low, high = self.sketch.span if self.sketch else (0, 1)
        return low + (high - low) * x / self.area.width()

    def frames(self) -> list[QRectF]:
        count = len(self.sketch.panes) if self.sketch else 1
        pitch = (self.area.height() + em(PANE_GAP)) / count
        width, height = self.area.width(), round(pitch - em(PANE_GAP))
        return [QRectF(0, round(k * pitch), width, height) for k in range(count)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._text = set_text(self.sketch, self._text_width)
        self._arrange()

    @property
    def _text_width(self) -> int:
        return self.area.right() - em(0.55)

    def _margins(self) -> tuple[int, int]:
        """The pixels above and below the area. The axis has a title only for shared digits."""
        return len(self._text) * em(TEXT_LINE) + em(0.3), em(3.2 if self.x_axis.labelText else 1.6)

    def _arrange(self) -> None:
        (above, below), left, width = self._margins(), self.area.left(), self.area.width()
        self.area = QRect(left, above, width, max(1, self.height() - above - below))
        self.x_axis.setHeight(below)
        self.x_axis.setGeometry(QRectF(left, above + self.area.height(), width, below))
        self.viewport().update()

    def _rescale(self) -> None:
        """The scales hold still until the gesture ends."""
        wanted = {pane.curve: pane.range for pane in self.sketch.panes} if self.sketch else {}
        held = self.ranges if self.document.gesture else {}
        self.ranges = {
            c: range_during_drag(c, held.get(c, each), each) for c, each in wanted.items()
        }
        if self.ranges != wanted:
            self._rescaling.start()
        elif self.sketch and not self.document.gesture:  # in a narrow card they are cut short
            words = self.sketch.caption, self.sketch.score, *self.sketch.details
            self.setToolTip(tooltip(". ".join(filter(None, words))))
        self.viewport().update(0, 0, self.width(), self.area.bottom() + em(0.4))

    def paint_area(self, painter: QPainter) -> None:
        sketch, frames = self.sketch, self.frames()
        if not sketch:
            paint_prompt(painter, frames[0], self.prompt)
            return
        painter.setOpacity(0.4 if self.is_stale else 1)
        corner = QPointF(em(0.55) - self.area.left(), -self.area.top())
        paint_text(painter, self._text, corner, self._text_width)
        for pane, frame in zip(sketch.panes, frames, strict=True):
            self._paint_scale(painter, pane, frame)
            if pane.curve == "labels" and sketch.window:
                left, right = map(self.x_of, sketch.window)
                painter.setPen(pen("accent", 1.5))
                painter.setBrush(colour("accent", 0.12))
                painter.drawRect(QRectF(left, frame.top(), right - left, frame.height()))
            self._paint_pane(painter, pane, frame)
        self._paint_marks(painter, sketch)
        for pane, frame in zip(sketch.panes, frames, strict=True):
            self._paint_tags(painter, pane, frame)

    def _to_pixels(self, pane: Pane, frame: QRectF) -> tuple[Floats, Floats]:
        """The scale and the shift that take a pane's vertices to pixels."""
        (low, high), (bottom, top) = pane.range, self.ranges[pane.curve]
        rise = frame.height() / (top - bottom)
        factors = np.array([frame.width(), (low - high) * rise])
        return factors, np.array([0, frame.bottom() - (low - bottom) * rise])

    def _paint_pane(self, painter: QPainter, pane: Pane, frame: QRectF) -> None:
        factors, shift = self._to_pixels(pane, frame)
        painter.save()
        painter.setClipRect(frame.toRect().adjusted(0, -2, 0, 1))
        for ink, vertices, opacity, _ in pane.areas:
            fill(painter, vertices * factors + shift, colour(ink, opacity))
        for ink, vertices, weight, dashed in pane.strokes:
            line = pen(ink, max(1, weight * em(1.7) / 10), dashes=(4, 3) if dashed else ())
            stroke(painter, vertices * factors + shift, line)
        painter.restore()

    def _paint_scale(self, painter: QPainter, pane: Pane, frame: QRectF) -> None:
        bottom, top = self.ranges[pane.curve]
        painter.fillRect(QRectF(-1, frame.top(), 1, frame.height()), colour("faint"))
        if pane.is_named:
            painter.fillRect(QRectF(0, frame.bottom(), frame.width(), 1), colour("line"))
            is_level = pane.curve in ("posterior", "risk")  # such curves run along the top
            y = frame.center().y() if is_level else frame.top() + em(0.5)
            SMALL.write(painter, CURVES[pane.curve], "muted", em(0.4), y)
        step = tick_step(top - bottom, 0)
        step *= 1 if frame.height() * step / (top - bottom) >= em(1.4) else 2
        for value in range(int(-(-bottom // step)), int(top // step) + 1):
            y = frame.bottom() - frame.height() * (value * step - bottom) / (top - bottom)
            y = min(max(y, frame.top() + em(0.3)), frame.bottom() - em(0.4))
            SMALL.write(painter, number(value * step, 4), "muted", -em(0.35), y, "right")

    def _paint_marks(self, painter: QPainter, sketch: LineDrawing) -> None:
        height, edges = self.area.height(), sketch.edges.clip(-1e-3, 1.001).tolist()
        if sum(0 <= edge <= 1 for edge in edges) != 1:  # then who owns which region is not plain
            for ink, left, right in zip(sketch.owners, [0, *edges], [*edges, 1], strict=False):
                strip = QRectF(self.x_of(left), height - 1, self.x_of(right - left), em(0.35))
                painter.fillRect(strip, colour(ink))
        marks = [
            (sketch.bayes_edges.tolist(), other_rule_pen("bayes")),
            (edges, boundary_pen() if len(edges) <= MOST_BOLD_EDGES else pen("ink", 1, 0.3)),
        ]
        if sketch.probe is not None:
            marks.append(([sketch.probe], pen("ink", 1, dashes=(2, 3))))
        for places, line in marks:
            if xs := [round(self.x_of(each)) for each in places if 0 <= each <= 1]:
                painter.setPen(line)
                painter.drawLines([QLineF(x, 0, x, height) for x in xs])
        if sketch.probe is not None and 0 <= sketch.probe <= 1:
            x, y, arm = round(self.x_of(sketch.probe)), height - em(0.7), em(0.5)
            painter.setPen(pen("ink", em(0.24)))
            painter.drawLines([QLineF(x - arm, y, x + arm, y), QLineF(x, y - arm, x, y + arm)])

    def _paint_tags(self, painter: QPainter, pane: Pane, frame: QRectF) -> None:
        """Right answers on one row and errors on another, each on a stalk from its area."""
        if not pane.tags:
            return
        factors, shift = self._to_pixels(pane, frame)
        painter.setFont(font(0.92))
        for is_error, level in (False, 0.14), (True, 0.5):
            tags = sorted((t for t in pane.tags if t.is_error == is_error), key=lambda t: t.at)
            for side, tag in enumerate(tags):
                spot = QPointF(*(tag.at * factors + shift))
                box = QRectF(
                    0, 0, painter.fontMetrics().horizontalAdvance(tag.text) + em(0.6), em(1.3)
                )
                left = spot.x() + em(0.8) if side else spot.x() - em(0.8) - box.width()
                left = min(
                    max(left, side * em(12)), frame.width() - box.width() - (1 - side) * em(12)
                )
                box.moveTopLeft(QPointF(left, frame.top() + level * frame.height() - em(0.65)))
                painter.setPen(pen("ink", 1))
                painter.drawLine(
                    spot, QPointF(box.left() if side else box.right(), box.center().y())
                )
                painter.fillRect(box, colour("card", 0.85))
                painter.drawText(box, Align.AlignCenter, tag.text)
