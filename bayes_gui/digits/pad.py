"""The pad on which a digit is drawn."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from bayes_gui.digits.images import Square, paint_digit
from bayes_gui.state.document import Document
from bayes_gui.style.drawing import path_of
from bayes_gui.style.lettering import paint_prompt
from bayes_gui.style.theme import colour
from engine.digits import edits
from engine.digits.data import digit_points, shown_pixels
from engine.digits.scene import DigitsScene

PEN = 0.05  # of the pad
TIP = "Draw a digit, at any size and place. A right click clears the pad."


class Pad(Square):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__("Draw a digit", TIP)
        self.document = document
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        document.watch(
            lambda scene: (scene.strokes, scene.finished, scene.example, scene.image),
            lambda _: self.show_caption(_caption(document.scene), _hint(document.scene)),
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.document.gesture or not self.area.contains(event.position()):
            return
        if event.button() == Qt.MouseButton.RightButton:
            self.document.edit("Clear the pad", edits.clear)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.document.begin("Draw")
            self.document.edit("Draw", edits.begin_stroke, self.place_of(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.document.gesture:
            self.document.edit("Draw", edits.extend_stroke, self.place_of(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.document.end()

    def paint_inside(self, painter: QPainter) -> None:
        scene, area = self.document.scene, self.area
        painter.fillRect(area, colour("desk"))
        if scene.strokes:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            nib = QPen(colour("ink"), PEN * area.width(), c=Qt.PenCapStyle.RoundCap)
            nib.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            for each in scene.strokes:
                places = np.array([*each, np.add(each[-1], 1e-3)])  # so that a dot shows
                painter.strokePath(path_of(places * area.width() + [area.left(), area.top()]), nib)
        elif (pixels := shown_pixels(scene)) is not None:
            paint_digit(painter, area, pixels)
        else:
            paint_prompt(painter, area, "Draw here", margin=1)


def _caption(scene: DigitsScene) -> str:
    row = scene.example
    return "" if row is None else f"Really {digit_points().labels[row]}, held out"


def _hint(scene: DigitsScene) -> str:
    if scene.image or scene.finished:
        return "Draw over it to begin"
    return "A right click clears" if scene.strokes else "Any size, anywhere"
