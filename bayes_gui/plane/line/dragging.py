"""The mouse and the keys on the line view."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.line.grips import MOVE_PROBE, Grip, grip_at, marks, rug_grip
from bayes_gui.plane.line.plot import LinePlot
from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import em
from engine.core.arrays import Floats
from engine.core.palette import Marker
from engine.line.bars import bar_axis, probe_on_bar
from engine.line.frame import LineFrame
from engine.models.truth import TruthModel
from engine.scene.edits import set_model
from engine.scene.extent import valid_interval
from engine.scene.one_feature import draw_truth
from engine.scene.scene import Scene

ZOOM_PER_NOTCH = 1.2
KEY_STEPS = 200  # across the view; with Shift, a tenth as many
Key, Cursor, LEFT = Qt.Key, Qt.CursorShape, Qt.MouseButton.LeftButton


class DraggedPlot(LinePlot):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document)
        self.drawn: LineFrame | None = None
        self.tool = "Move"
        self._grip: Grip | None = None
        self._lead = QPointF()  # from the pointer to what it holds, so that nothing jumps
        self._stroke: list[tuple[float, float]] = []  # of a truth that is being drawn
        self._chosen, self._shows_chosen = 0, False  # the mark that the arrows move
        self.viewport().setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def use_tool(self, name: str) -> None:
        self.tool, self.keeps_rug = name, name in ("Add points", "Erase")
        self.viewport().setCursor(Cursor.ArrowCursor if name == "Move" else Cursor.CrossCursor)
        self.redraw()

    def marks(self) -> list[Grip]:
        return marks(self, self.drawn) if self.drawn else []

    def paint_area(self, painter: QPainter) -> None:
        super().paint_area(painter)
        if self._stroke and self.document.gesture:
            ink = self.document.scene.classes[self.document.current_class].colour
            stroke(painter, np.array(self._stroke), pen(ink, em(2.4) / 10, square=True))
        if self.is_figure or self.tool != "Move":
            return
        ratio = self.devicePixelRatioF()
        for index, grip in enumerate(self.marks()):
            if grip.ink:
                shape: Marker = "diamond" if grip.rise else "circle"
                knob = sprite(shape, "card", grip.ink, em(0.42), ratio, 2)
                knob.put(painter, *grip.at.toTuple())
            if index == self._chosen and self._shows_chosen and self.hasFocus():
                painter.setPen(pen("accent", 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(grip.at, em(0.8), em(0.8))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != LEFT or self.document.gesture:
            return
        at = QPointF(*self.position(event))
        self._grip, self._shows_chosen = self._grip_at(event), False
        if self._grip:
            self._lead = self._grip.at - at
            self.document.begin(self._grip.name)
            held = (k for k, each in enumerate(self.marks()) if each.at == at + self._lead)
            self._chosen = next(held, 0)
            if self._grip.accumulates or self._grip.name == MOVE_PROBE:
                self._move(self._grip, at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & LEFT:
            if self._grip:
                self._move(self._grip, QPointF(*self.position(event)))
            return
        self._let_go()
        if self.tool == "Move":
            grip, cursor = self._grip_at(event), Cursor.ArrowCursor
            if grip and grip.name != MOVE_PROBE:
                cursor = Cursor.SizeVerCursor if grip.rise else Cursor.OpenHandCursor
            self.viewport().setCursor(cursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == LEFT:
            self._let_go()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right move a mark, and Up and Down choose which. Right raises a weight."""
        grips, key = self.marks(), event.key()
        arrows = Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down
        probe = self.document.scene.view.probe
        if key in arrows[:2] and probe and (axis := bar_axis(self.document.scene)) is not None:
            to_band = probe[axis] + (1 if key == Key.Key_Right else -1)
            self.document.edit(MOVE_PROBE, probe_on_bar, to_band)
            return
        if key not in arrows or not grips or self.document.gesture:
            event.ignore()
            return
        self._chosen = (self._chosen + (key == Key.Key_Down) - (key == Key.Key_Up)) % len(grips)
        self._shows_chosen, grip = True, grips[self._chosen]
        if sign := (key == Key.Key_Right) - (key == Key.Key_Left):
            steps = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            step = QPointF(0, -grip.rise) if grip.rise else QPointF(self.x_of(1 / KEY_STEPS), 0)
            to = grip.at + step * (sign * steps)
            self.document.amend(grip.name, lambda scene: grip.move(scene, to))
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom about the pointer, or with a sideways scroll pan. The plane's view follows."""
        bounds = self.document.scene.view.bounds
        if not self.drawn or not bounds or self.document.gesture:
            return
        axis, (sideways, upward) = self.drawn.axis, event.angleDelta().toTuple()
        pivot = axis.points(np.array([self.place_at(self.position(event)[0])]))[0]
        shift = -sideways / 1200 * (self.span[1] - self.span[0]) * np.array(axis.direction)
        zoomed = pivot + shift + (np.array(bounds).T - pivot) / ZOOM_PER_NOTCH ** (upward / 120)
        ends = zip(axis.direction, zoomed.T.tolist(), bounds, strict=True)
        self.document.look(bounds=tuple(valid_interval(*new) if d else old for d, new, old in ends))

    def _grip_at(self, event: QMouseEvent) -> Grip | None:
        at = QPointF(*self.position(event))
        if not self.area.contains(event.position().toPoint()):
            return None
        if bar_axis(self.document.scene) is not None:
            return Grip(MOVE_PROBE, lambda s, to: probe_on_bar(s, self.place_at(to.x())), at)
        if self.tool == "Draw":
            return Grip("Draw truth", lambda scene, _: scene, at, accumulates=True)
        if self.tool != "Move":
            return rug_grip(self, self.tool, at)
        return grip_at(self, self.drawn, at) if self.drawn else None

    def _move(self, grip: Grip, pointer: QPointF) -> None:
        if not (gesture := self.document.gesture):  # it was abandoned
            return
        to = pointer + self._lead
        to.setX(min(max(to.x(), 0), self.area.width()))
        if self.tool == "Draw":
            self._stroke.append((to.x(), max(to.y(), 0)))
            self.redraw()
        else:
            start = self.document.scene if grip.accumulates else gesture.before
            self.document.edit(grip.name, lambda _: grip.move(start, to))

    def _density(self) -> Floats:
        """The stroke as places and densities. Where no density is shown, only its shape counts."""
        (xs, ys), frames = np.array(self._stroke).T, self.frames()
        index = sum(frame.bottom() < ys.mean() for frame in frames[:-1])
        top = 4 / (self.span[1] - self.span[0])
        curve = self.sketch.panes[index].curve if self.sketch else None
        if curve in ("density", "joint") and (shown := self.document.shown):
            prior = shown.priors[self.document.current_class] if curve == "joint" else 1
            top = self.ranges[curve][1] / (prior or 1)
        heights = top * (frames[index].bottom() - ys) / frames[index].height()
        return np.stack([[self.place_at(x) for x in xs], heights], axis=1)

    def _let_go(self) -> None:
        if not self._grip:
            return
        if self._stroke and self.document.gesture:
            self.document.edit(
                "Draw truth", _with_drawn, self.document.current_class, self._density()
            )
        self._grip, self._stroke = None, []
        self.document.end()
        self.redraw()


def _with_drawn(scene: Scene, label: int, stroke: Floats) -> Scene:
    """The scene with a drawn truth. With no points to fit, the truths become the model."""
    drawn = draw_truth(scene, label, stroke)
    return drawn if drawn is scene or len(scene.points) else set_model(drawn, TruthModel())
