"""The mouse on the line view: it drags the threshold, the probe and the sliding window."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.line.plot import LinePlot
from bayes_gui.style.theme import em
from engine.line.axis import with_line, with_probe_at
from engine.line.frame import LineFrame
from engine.scene.scene import Scene

GRAB = 0.7  # ems
MOVE_THRESHOLD = "Move threshold"

Move = Callable[[Scene, float], Scene]  # to a place on the line


class Grip(NamedTuple):
    name: str
    move: Move


class DraggedPlot(LinePlot):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document)
        self.drawn: LineFrame | None = None
        self._grip: Grip | None = None
        self.viewport().setMouseTracking(True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self.document.gesture:
            self._grip = self._grip_at(event.position())
            if self._grip:
                self.document.begin(self._grip.name)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._let_go()
            can_drag = self._grip_at(event.position())
            shape = Qt.CursorShape.SizeHorCursor if can_drag else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
        elif self._grip and self.document.gesture:
            x = min(max(event.position().x() - self.area.left(), 0), self.area.width())
            self.document.edit(self._grip.name, self._grip.move, self.place_at(x))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def _let_go(self) -> None:
        if self._grip:
            self._grip = None
            self.document.end()

    def _grip_at(self, position: QPointF) -> Grip | None:
        """The nearest mark within reach. The probe is taken by its cross if both are there."""
        drawn, at = self.drawn, position - QPointF(self.area.topLeft())
        if not drawn or not self.area.contains(position.toPoint()):
            return None
        sketch, marks, elsewhere = drawn.sketch, [], None
        if drawn.ratios:
            elsewhere = Grip(MOVE_THRESHOLD, drawn.ratios.cut_at)
            marks += [(edge, elsewhere) for edge in sketch.edges.tolist()]
        if sketch.probe is not None:
            elsewhere = Grip("Move probe", lambda scene, to: with_probe_at(scene, drawn.axis, to))
            is_on_cross = at.y() > self.area.height() - em(2 * GRAB)
            marks.insert(0 if is_on_cross else len(marks), (sketch.probe, elsewhere))
        panes = zip(sketch.panes, self.frames(), strict=True)
        in_labels = any(pane.curve == "labels" and frame.contains(at) for pane, frame in panes)
        if in_labels and sketch.window and drawn.window:
            left, right = map(self.x_of, sketch.window)
            is_inside, centre = left < at.x() < right, drawn.window[0]
            lead = centre - self.place_at(at.x()) if is_inside else 0
            elsewhere = Grip("Move window", lambda s, to: with_line(s, window_centre=to + lead))
            if abs(at.x() - (left + right) / 2) < (right - left) / 4:
                return elsewhere
            resize = Grip("Resize window", partial(_resized, centre, sketch.span))
            marks = [(end, resize) for end in sketch.window] + marks
        near = [(round(abs(self.x_of(x) - at.x()) / 4), grip) for x, grip in marks]
        distance, grip = min(near, key=lambda each: each[0], default=(0, elsewhere))
        return grip if 4 * distance <= em(GRAB) else elsewhere


def _resized(centre: float, span: tuple[float, float], scene: Scene, end: float) -> Scene:
    least = (span[1] - span[0]) / 500
    return with_line(scene, window_width=max(2 * abs(end - centre), least))
