"""What the ROC card's plots share."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.roc.reading import RocState
from bayes_gui.style.lettering import Side, TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.xy_plot import XYPlot
from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.memo import same
from engine.decision.roc import Roc
from engine.scene import edits

Lines = list[tuple[str, str]]
Edge = Literal["top", "bottom"]
LARGE = 22  # ems of height, from which a plot has larger type and more numbers
NEEDS_TWO = "A threshold needs just two classes."


class Chart(XYPlot):
    caption: ClassVar[str]  # of its tab
    tip: ClassVar[str]
    gesture: ClassVar[str] = ""  # what a drag on it does, if anything
    is_square: ClassVar[bool] = True  # both axes run from 0 to 1

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(self.tip, left=3.6, square=self.is_square)
        self.document = document
        self._reading: RocState | None = None
        self.content: Any = None
        self._is_dragging = False

    def minimumSizeHint(self) -> QSize:
        return QSize(em(14), em(11.5))

    def sizeHint(self) -> QSize:
        return QSize(em(18), em(14))

    @property
    def is_large(self) -> bool:
        return self.area.height() >= em(LARGE)

    @staticmethod
    def prepare(analysis: Analysis, reading: RocState) -> Any:
        """The content to draw, or a sentence on why there is none. It runs on the worker."""
        raise NotImplementedError

    @property
    def reading(self) -> RocState:
        """What is drawn. There is one whenever there is no prompt."""
        assert self._reading
        return self._reading

    def set_axes(self) -> None:
        """Set the axes."""

    def drag_to(self, reading: RocState, pixel: Floats) -> None:
        """Make the edit that a drag to this pixel means."""

    def numbers(self) -> list[str]:
        """For the tooltip, since a small plot has no room for them."""
        return []

    def show_content(self, reading: RocState | None, content: Any) -> None:
        before, self._reading, self.content = self._drawn(), reading, content
        self.prompt = content if isinstance(content, str) else None
        if self.prompt is None and not self._is_dragging:
            self.set_axes()
        if not same(before, self._drawn()):
            reach = em(0.5)  # of a dot or a line, beyond the area
            self.viewport().update(self.area.adjusted(-reach, -em(), em(), reach))

    def _drawn(self) -> object:
        reading = self._reading
        about = reading and (reading.curve, reading.scores, reading.threshold, reading.inks)
        return about, self.content

    def write(
        self, painter: QPainter, lines: Lines, side: Side, edge: Edge, skip: float = 0
    ) -> None:
        """Paint lines of (text, ink) inward from the top or bottom edge, after `skip` ems."""
        width, height = self.area.size().toTuple()
        x = {"left": em(0.5), "centre": width / 2, "right": width - em(0.4)}[side]
        style = TextStyle(1.1 if self.is_large else 0.88)
        for index, (text, ink) in enumerate(lines):
            gap = em(skip + 0.83) + index * em(self.line_height)
            y = height - gap if edge == "bottom" else gap
            style.write(painter, style.cut(text, width - em(0.9)), ink, x, y, side)

    @property
    def line_height(self) -> float:
        """In ems."""
        return 1.5 if self.is_large else 1.15

    def set_threshold(self, log_ratio: float) -> None:
        self.document.edit(self.gesture, edits.set_threshold, log_ratio)

    def drag_along(self, curve: Roc, xs: Floats, ys: Floats, pixel: Floats) -> None:
        """Take the threshold of the nearest of a curve's vertices, which are drawn at (xs, ys)."""
        vertices = self.pixels(np.stack([xs, ys], axis=1))
        self.set_threshold(curve.threshold_at(int(np.hypot(*(vertices - pixel).T).argmin())))

    def paint_rule(self, painter: QPainter, points: Sequence[tuple[float, float]]) -> None:
        """The rule's dot, over the hollow one that counts rejected cases as positive."""
        looks = ("ink", "card", 0.5), ("card", "ink", 0.36)
        for point, look in reversed([*zip(points, looks, strict=False)]):
            if np.isfinite(point).all():
                self.dot(painter, point, *look)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            numbers = self.numbers() if self.prompt is None else []
            now = f" Now: {' · '.join(numbers)}" if numbers else ""
            self.viewport().setToolTip(tooltip(self.tip + now))
            return False  # the viewport then shows it
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        reach = self.area.adjusted(-em(), -em(), em(), em())
        is_inside = reach.contains(event.position().toPoint())
        can_drag = self.gesture and self.prompt is None
        if not (can_drag and is_inside and event.button() == Qt.MouseButton.LeftButton):
            return
        if self.reading.negative is None:
            self.document.refused.emit(NEEDS_TWO)
            return
        self._is_dragging = True
        self.document.begin(self.gesture)
        self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging and self._reading and self._reading.curve and self.document.gesture:
            self.drag_to(self._reading, self.position(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging and event.button() == Qt.MouseButton.LeftButton:
            self._is_dragging = False
            self.document.end()
            self.show_content(self._reading, self.content)
            self.viewport().update()
