"""The 64 pixels that the model is given, the brush that covers them, and the estimate."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLineF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from bayes_gui.digits.images import Square, paint_digit
from bayes_gui.state.document import Document
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import pen
from bayes_gui.style.lettering import paint_prompt
from bayes_gui.style.theme import colour
from engine.core.arrays import Floats
from engine.core.wording import counted
from engine.digits import edits
from engine.digits.analysis import DigitsAnalysis
from engine.digits.data import average_digits
from engine.digits.scene import CLASSES, PIXELS, SIDE, DigitsScene, Place

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
SEEN_TIP = "Drag to cover pixels; the right button uncovers them."
ESTIMATE_TIP = (
    "The covered pixels at their likeliest values, given the others, over all ten classes. "
    "While none is covered: the average of the likeliest class."
)


class SeenPixels(Square):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__("The model sees", SEEN_TIP)
        self.document = document
        self.pixels: Floats | None = None
        self._pointer: Place | None = None
        self.setMouseTracking(True)
        document.watch(lambda scene: scene.covered, self._show_cover)
        document.watch(lambda scene: scene.view.brush_size, lambda _: self.update())

    def job(self, phase: Phase) -> Job | None:
        return (lambda analysis: analysis.pixels) if phase is Phase.LIVE else None

    def show_result(self, pixels: Floats | None) -> None:
        self.pixels = pixels
        self.update()

    def _show_cover(self, _: object) -> None:
        count = len(set(self.document.scene.covered))
        caption = f"{PIXELS - count} of {PIXELS} pixels" if count else ""
        self.show_caption(caption, "Brush to cover pixels")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (LEFT, RIGHT) and self.area.contains(event.position()):
            self.document.begin("Cover pixels" if self._covers(event) else "Uncover pixels")
            self._pointer = None
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place, document = self.place_of(event), self.document
        start, self._pointer = self._pointer or place, place
        if document.gesture and event.buttons():
            pixels = edits.swept(start, place, document.scene.view.brush_size)
            document.edit(document.gesture.name, edits.cover, pixels, self._covers(event))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.document.end()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def _covers(self, event: QMouseEvent) -> bool:
        return self.document.scene.view.brush == "cover" and not event.buttons() & RIGHT

    def paint_inside(self, painter: QPainter) -> None:
        scene, area = self.document.scene, self.area
        painter.setPen(pen("line", 1))
        for k in range(1, SIDE):
            corner = self.cell(k * SIDE + k).topLeft()
            painter.drawLine(QLineF(corner.x(), area.top(), corner.x(), area.bottom()))
            painter.drawLine(QLineF(area.left(), corner.y(), area.right(), corner.y()))
        if self.pixels is not None:
            paint_digit(painter, area, self.pixels)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen("bayes", 1.2, 0.7))
        for cell in map(self.cell, scene.covered):
            painter.fillRect(cell, colour("card"))
            painter.fillRect(cell, colour("bayes", 0.16))
            painter.drawLine(cell.bottomLeft(), cell.topRight())
        if self._pointer and (under := edits.under_brush(self._pointer, scene.view.brush_size)):
            painter.setPen(pen("accent", 2))
            painter.drawRect(self.cell(min(under)).united(self.cell(max(under))))


class Estimated(NamedTuple):
    title: str
    caption: str = ""
    pixels: Floats | None = None
    covered: tuple[int, ...] = ()
    ink: str = "ink"
    remark: str = ""


class Estimate(Square):
    def __init__(self) -> None:
        super().__init__("MAP estimate", ESTIMATE_TIP)
        self.shown = Estimated(self.title)

    def job(self, phase: Phase) -> Job | None:
        return _estimated if phase is Phase.LIVE else None

    def show_result(self, shown: Estimated | None) -> None:
        self.shown = shown or Estimated(self.title)
        self.title = self.shown.title
        self.show_caption(self.shown.caption)

    def paint_inside(self, painter: QPainter) -> None:
        shown, area = self.shown, self.area
        if shown.pixels is None:
            paint_prompt(painter, area, shown.remark, margin=1)
            return
        is_covered = np.isin(range(PIXELS), shown.covered)
        for cell in map(self.cell, shown.covered):
            painter.fillRect(cell, colour("bayes", 0.08))
        paint_digit(painter, area, shown.pixels * ~is_covered, shown.ink)
        paint_digit(painter, area, shown.pixels * is_covered, "bayes")


def _estimated(analysis: DigitsAnalysis) -> Estimated:
    covered, title = analysis.scene.covered, "MAP estimate"
    if analysis.pixels is None:
        return Estimated(title, remark="Draw a digit and cover a part of it.")
    if not covered:
        label = analysis.probe.likeliest
        average, ink = average_digits()[label], CLASSES[label].colour
        return Estimated(f"The average {label}", "Of the likeliest class", average, ink=ink)
    if analysis.estimate is None:
        way = (
            "This model leaves the covered pixels’ factors out."
            if analysis.whole.has_density
            else "This model has no density, so it is refitted on the pixels that are seen."
        )
        return Estimated(title, remark=f"{way} Choose a Gaussian to estimate the others.")
    caption = f"Of the {counted(len(set(covered)), 'covered pixel')}"
    return Estimated(title, caption, analysis.estimate, covered)
