"""What the ROC card's four plots share."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import paint_prompt
from bayes_gui.plane.roc.reading import Reading
from bayes_gui.style.lettering import Side, Type
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import em
from bayes_gui.widgets.plot import Plot
from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.memo import same
from engine.plane.viewport import Viewport
from engine.scene import edits
from engine.scene.scene import Bounds

Align = Qt.AlignmentFlag
SIDES: dict[Align, Side] = {
    Align.AlignLeft: "left",
    Align.AlignHCenter: "centre",
    Align.AlignRight: "right",
}
SMALL = Type(0.88)
NEEDS_TWO = "A threshold needs just two classes."


class Chart(Plot):
    caption: ClassVar[str]  # of its tab
    tip: ClassVar[str]
    gesture: ClassVar[str] = ""  # what a drag on it does, if anything

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(self.tip, left=3.6, square=True)
        self.document = document
        self.reading: Reading | None = None
        self.content: Any = None
        self._bounds: Bounds = (0, 1), (0, 1)
        self._is_dragging = False

    @staticmethod
    def prepare(analysis: Analysis, reading: Reading, pinned: Reading | None, precise: bool) -> Any:
        """On the worker, for a reading that has a curve. Text says why there is nothing to draw."""
        raise NotImplementedError

    def frame_content(self) -> None:
        """Set the axes."""

    def paint_content(self, painter: QPainter, reading: Reading) -> None:
        raise NotImplementedError

    def drag_to(self, reading: Reading, pixel: Floats) -> None:
        """Edit the document."""

    def show_content(self, reading: Reading | None, content: Any) -> None:
        before, self.reading, self.content = self._drawn(), reading, content
        if not isinstance(content, str) and not self._is_dragging:
            self.frame_content()
        if not same(before, self._drawn()):
            reach = em(0.5)  # of a dot or a line, beyond the area
            self.viewport().update(self.area.adjusted(-reach, -em(), em(), reach))

    def _drawn(self) -> object:
        reading = self.reading
        about = reading and (reading.curve, reading.scores, reading.threshold, reading.inks)
        return about, self.content

    def show_axes(self, bounds: Bounds, across: str, up: str) -> None:
        self._bounds = bounds
        self.x_axis.show_range(*bounds[0], across)
        self.y_axis.show_range(*bounds[1], up)

    @property
    def plane(self) -> Viewport:
        return Viewport(*self._bounds[0], *self._bounds[1], *self.area.size().toTuple())

    @property
    def frame(self) -> QRectF:
        return QRectF(0, 0, self.area.width(), self.area.height())

    def pixels(self, places: ArrayLike) -> Floats:
        return self.plane.to_pixels(places)

    def paint_area(self, painter: QPainter) -> None:
        if isinstance(self.content, str):
            paint_prompt(painter, self.frame, self.content, 1)
        elif self.reading:
            self.paint_content(painter, self.reading)

    def dot(self, painter: QPainter, place: ArrayLike, fill: str, edge: str, size: float) -> None:
        shape = sprite("circle", fill, edge, em(size), self.devicePixelRatioF(), 2)
        shape.put(painter, *self.pixels(place).tolist())

    def write(
        self,
        painter: QPainter,
        lines: list[tuple[str, str]],
        corner: Qt.AlignmentFlag,
        skip: float = 0,
    ) -> None:
        """Lines of (text, ink) from a corner inward, leaving `skip` ems free there."""
        width, height = self.area.size().toTuple()
        side = SIDES[corner & Align.AlignHorizontal_Mask]
        x = {"left": em(0.5), "centre": width / 2, "right": width - em(0.4)}[side]
        for index, (text, ink) in enumerate(lines):
            gap = em(0.83 + skip) + index * em(1.15)
            y = height - gap if Align.AlignBottom in corner else gap
            SMALL.write(painter, SMALL.cut(text, width - em(0.9)), ink, x, y, side)

    def set_threshold(self, log_ratio: float) -> None:
        self.document.edit(self.gesture, edits.set_threshold, log_ratio)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        reach = self.area.adjusted(-em(), -em(), em(), em())
        if not self.gesture or not self.reading or isinstance(self.content, str):
            return
        if event.button() != Qt.MouseButton.LeftButton or not reach.contains(
            event.position().toPoint()
        ):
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
        if self._is_dragging and self.reading and self.reading.curve and self.document.gesture:
            pixel = np.array((event.position() - QPointF(self.area.topLeft())).toTuple())
            self.drag_to(self.reading, pixel)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging and event.button() == Qt.MouseButton.LeftButton:
            self._is_dragging = False
            self.document.end()
            self.show_content(self.reading, self.content)
            self.viewport().update()
