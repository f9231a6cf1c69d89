"""Painting the line view: panes stacked over a rug, a strip of decision regions and one axis."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QTimer
from PySide6.QtGui import QPainter, QResizeEvent

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.line.labels import Label, paint_labels, place_labels
from bayes_gui.plane.line.room import Room
from bayes_gui.plane.line.text import TEXT_LINE, TextLine, paint_text, set_text
from bayes_gui.plane.painting import boundary_pen, other_rule_pen
from bayes_gui.style.drawing import fill, pen, stroke
from bayes_gui.style.lettering import TextStyle, paint_prompt
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.plot import TICKS, Plot, tick_step
from engine.core.arrays import Floats
from engine.core.memo import same
from engine.core.wording import number
from engine.line.frame import LineDrawing
from engine.line.shapes import Pane, Range, Shape
from engine.scene.extent import EMPTY_BOUNDS
from engine.scene.line_view import Curve

TITLE, STRIP, RUG_ROW, MOST_RUG, AXIS = 1.7, 0.95, 0.8, 4.0, 3.2  # heights, in ems
RESCALE_AFTER_MS = 150
MOST_BOLD_EDGES = 8


class LinePlot(Plot):
    is_figure = False
    keeps_rug = False  # room is left for a rug, even while there are no points

    def __init__(self, document: PlaneDocument, name: str = "Curves") -> None:
        super().__init__(name)
        self.document = document
        self.sketch: LineDrawing | None = None
        self.prompt, self.is_stale = "", False
        self.ranges: dict[Curve, Range] = {}
        self._text: list[TextLine] = []
        self._text_lines = 1
        self._resting_probe: float | None = None  # names avoid it, but do not flee a drag
        self.y_axis.hide()  # each pane has a scale of its own
        self._rescaling = QTimer(self, singleShot=True, interval=RESCALE_AFTER_MS)
        self._rescaling.timeout.connect(self._rescale)

    def show_sketch(
        self, sketch: LineDrawing | None, prompt: str = "", *, stale: bool = False
    ) -> None:
        if sketch and same((sketch, prompt, stale), (self.sketch, self.prompt, self.is_stale)):
            return
        self.sketch, self.prompt, self.is_stale = sketch, prompt, stale
        self._rescale()

    def pose(self) -> None:
        """Shorten the caption, and leave out whatever is there only to be dragged."""
        self.is_figure = True
        self._arrange()

    # Geometry, in pixels of the area

    @property
    def span(self) -> Range:
        if self.sketch:
            return self.sketch.span
        return (self.document.scene.view.bounds or EMPTY_BOUNDS)[0]

    def x_of(self, across: float) -> float:
        return across * self.area.width()

    def place_at(self, x: float) -> float:
        """The place on the line under a pixel of the area."""
        low, high = self.span
        return low + (high - low) * x / self.area.width()

    @property
    def rug_frame(self) -> QRectF:
        has_rug = self.keeps_rug or (self.sketch and self.sketch.rug)
        height = em(min(RUG_ROW * len(self.document.scene.classes), MOST_RUG)) if has_rug else 0
        return QRectF(0, self.area.height() - em(STRIP) - height, self.area.width(), height)

    def frames(self) -> list[QRectF]:
        """Each pane's, with room for its title above it."""
        count = len(self.sketch.panes) if self.sketch else 1
        pitch = (self.rug_frame.top() - em(0.3)) / count
        width, height = self.area.width(), max(round(pitch - em(TITLE)), 1)
        return [QRectF(0, round(k * pitch) + em(TITLE), width, height) for k in range(count)]

    def panes(self) -> list[tuple[Pane, QRectF]]:
        return list(zip(self.sketch.panes, self.frames(), strict=True)) if self.sketch else []

    def pixels(self, pane: Pane, frame: QRectF, vertices: Floats | Range) -> Floats:
        (low, high), (bottom, top) = pane.range, self.ranges[pane.curve]
        rise = frame.height() / (top - bottom)
        factors = np.array([frame.width(), (low - high) * rise])
        return factors * vertices + np.array([0, frame.bottom() - (low - bottom) * rise])

    def value_at(self, pane: Pane, frame: QRectF, y: float) -> float:
        bottom, top = self.ranges[pane.curve]
        return bottom + (top - bottom) * (frame.bottom() - y) / frame.height()

    def labels(self, pane: Pane, frame: QRectF) -> list[Label]:
        assert self.sketch
        sketch, to_pixels = self.sketch, partial(self.pixels, pane, frame)
        edges = [*sketch.edges[:MOST_BOLD_EDGES], *sketch.bayes_edges]
        room = Room(frame, [self.x_of(each) for each in edges])
        room.add_curves([to_pixels(each.vertices) for each in pane.strokes])
        room.add_areas([to_pixels(each.vertices) for each in pane.areas])
        spots = [each.at for each in pane.handles if not self.is_figure]
        for at in spots + [each.at for each in pane.tags if each.is_area]:
            room.add_spot(*to_pixels(at))
        if self._probe is not None and self._resting_probe is not None:
            x = self.x_of(self._resting_probe)
            room.add_thin_line(QLineF(x, frame.top(), x, frame.bottom()))
            room.add_spot(x, self.probe_height)
        left = TextStyle().width(pane.title) + em(1)
        beside_title = QRectF(left, frame.top() - em(TITLE), frame.width() - left, em(TITLE))
        tags = [(tag, QPointF(*to_pixels(tag.at))) for tag in pane.tags]
        return place_labels(room, tags, beside_title)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    @property
    def _text_width(self) -> int:
        return self.area.right() - em(0.55)

    def _arrange(self) -> None:
        sketch = self.sketch
        text = set_text(sketch, self._text_width, is_brief=self.is_figure)
        if not self.document.gesture:  # a line more or less would stretch the panes
            self._text_lines = max(len(text), 1)
        self._text = text[: self._text_lines]
        above = self._text_lines * em(TEXT_LINE) + em(0.2)
        left, width = self.area.left(), self.area.width()
        area = QRect(left, above, width, max(1, self.height() - above - em(AXIS)))
        if area != self.area:
            self.area = area
            self.x_axis.setGeometry(QRectF(left, above + area.height(), width, em(AXIS)))
            self.viewport().update()
        title = sketch.title if sketch else self.document.scene.axis_names[0]
        self.x_axis.show_range(*self.span, title, sketch.words if sketch else ())

    def _rescale(self) -> None:
        """The scales hold still until the gesture ends."""
        self._arrange()
        wanted = {pane.curve: pane.range for pane in self.sketch.panes} if self.sketch else {}
        held = self.ranges if self.document.gesture else {}
        self.ranges = {curve: held.get(curve, each) for curve, each in wanted.items()}
        if not self.document.gesture:
            self._resting_probe = self._probe
        if self.document.gesture:
            self._rescaling.start()
        elif self.sketch:
            words = self.sketch.caption, self.sketch.score, *self.sketch.details
            self.setAccessibleDescription(". ".join(filter(None, words)))
        self.redraw()

    def redraw(self) -> None:
        self.viewport().update(0, 0, self.width(), self.area.bottom() + em(0.4))

    # Painting

    def paint_area(self, painter: QPainter) -> None:
        sketch = self.sketch
        if not sketch:
            paint_prompt(painter, self.frames()[0], self.prompt)
            return
        painter.setOpacity(0.4 if self.is_stale else 1)
        corner = QPointF(em(0.55) - self.area.left(), -self.area.top())
        paint_text(painter, self._text, corner, self._text_width)
        for pane, frame in self.panes():
            self._paint_scale(painter, pane, frame)
            if pane.curve == "labels" and sketch.window:
                left, right = map(self.x_of, sketch.window)
                painter.setPen(pen("accent", 1.5))
                painter.setBrush(colour("accent", 0.12))
                painter.drawRect(QRectF(left, frame.top(), right - left, frame.height()))
            self._paint_pane(painter, pane, frame)
        rug = self.rug_frame
        for ticks in sketch.rug:
            pixels = ticks.vertices * (rug.width(), -rug.height()) + (0, rug.bottom())
            _stroke(painter, ticks, pixels[~(abs(ticks.vertices[:, 0] - 0.5) > 0.5)])
        self._paint_marks(painter, sketch)
        labels = [each for pane, frame in self.panes() for each in self.labels(pane, frame)]
        self._paint_probe(painter, [each.box for each in labels])
        paint_labels(painter, labels)

    def _paint_pane(self, painter: QPainter, pane: Pane, frame: QRectF) -> None:
        painter.save()
        painter.setClipRect(frame.toRect().adjusted(0, -2, 0, em(0.2)))
        for ink, vertices, opacity, _ in pane.areas:
            fill(painter, self.pixels(pane, frame, vertices), colour(ink, opacity))
        for shape in pane.strokes:
            _stroke(painter, shape, self.pixels(pane, frame, shape.vertices))
        painter.restore()

    def _paint_scale(self, painter: QPainter, pane: Pane, frame: QRectF) -> None:
        (bottom, top), is_log = self.ranges[pane.curve], pane.curve == "log_ratio"
        painter.fillRect(QRectF(-1, frame.top(), 1, frame.height()), colour("faint"))
        painter.fillRect(QRectF(0, frame.bottom(), frame.width(), 1), colour("line"))
        title = TextStyle().cut(pane.title, frame.width())
        TextStyle().write(painter, title, "ink", 0, frame.top() - em(0.45 * TITLE))
        step = tick_step(top - bottom, frame.height() / em(5))
        step *= 1 if frame.height() * step / (top - bottom) >= em(1.4) else 2
        step = math.ceil(step) if is_log else step
        for count in range(int(-(-bottom // step)), int(top // step) + 1):
            y = round(frame.bottom() - frame.height() * (count * step - bottom) / (top - bottom))
            painter.fillRect(QRectF(-5, y, 4, 1), colour("faint"))
            value = 10.0 ** (count * step) if is_log else count * step
            TICKS.write(painter, number(value, 5), "muted", -em(0.55), y, "right")

    def _paint_marks(self, painter: QPainter, sketch: LineDrawing) -> None:
        height, edges = self.area.height(), sketch.edges.tolist()
        ends = [0, *sketch.edges.clip(0, 1).tolist(), 1]
        for ink, left, right in zip(sketch.owners, ends, ends[1:], strict=False):
            strip = QRectF(self.x_of(left), height - em(STRIP), self.x_of(right - left), em(STRIP))
            painter.fillRect(strip, colour(ink))
        marks = [
            (sketch.bayes_edges.tolist(), other_rule_pen("bayes")),
            (edges, boundary_pen() if len(edges) <= MOST_BOLD_EDGES else pen("ink", 1, 0.3)),
        ]
        frames = self._crossed_frames()
        for places, line in marks:  # they skip the panes' titles
            if xs := [round(self.x_of(each)) for each in places if 0 <= each <= 1]:
                painter.setPen(line)
                painter.drawLines([QLineF(x, f.top(), x, f.bottom()) for x in xs for f in frames])

    def _paint_probe(self, painter: QPainter, boxes: list[QRectF]) -> None:
        """Its line breaks at any name in its way."""
        if self._probe is None:
            return
        x, y, arm = round(self.x_of(self._probe)), self.probe_height, em(0.5)
        painter.setPen(pen("ink", 1, dashes=(2, 3)))
        for frame in self._crossed_frames():
            met = [b for b in boxes if b.left() <= x <= b.right() and frame.intersects(b)]
            gaps = [end for box in met for end in (box.top(), box.bottom())]
            ends = sorted([frame.top(), *gaps, frame.bottom()])
            for top, bottom in zip(ends[::2], ends[1::2], strict=True):
                painter.drawLine(QLineF(x, top, x, bottom))
        painter.setPen(pen("ink", em(0.24)))
        painter.drawLines([QLineF(x - arm, y, x + arm, y), QLineF(x, y - arm, x, y + arm)])

    def _crossed_frames(self) -> list[QRectF]:
        """What an upright line runs through: each pane, and all below the last."""
        frames = self.frames()
        frames[-1].setBottom(self.area.height())
        return frames

    @property
    def _probe(self) -> float | None:
        """Where the probe is shown, from 0 to 1, if it is."""
        probe = self.sketch.probe if self.sketch else None
        is_wanted = not self.is_figure or self.document.scene.view.line.probe
        return probe if is_wanted and probe is not None and 0 <= probe <= 1 else None

    @property
    def probe_height(self) -> float:
        return self.frames()[-1].bottom() - em(0.7)


def _stroke(painter: QPainter, shape: Shape, pixels: Floats) -> None:
    """A curve's segments have square ends, which overlap and so leave no seam."""
    width, dashes = max(1, shape.weight * em(2.4) / 10), (4, 3) if shape.dashed else ()
    stroke(painter, pixels, pen(shape.ink, width, dashes=dashes, square=shape.weight == 1))
