"""The surface as a widget: it asks for layers, paints them, and turns under the mouse and keys."""

import math
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Legend
from bayes_gui.plane.surface.layers import (
    SurfaceLayers,
    legend_entries,
    paint_surface,
    prepare_surface,
)
from bayes_gui.plane.surface.words import NO_CLASSES
from bayes_gui.state.pipeline import Pipeline
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import pen
from bayes_gui.style.lettering import paint_prompt
from bayes_gui.style.theme import COLOURS, colour, em, paper
from bayes_gui.widgets.controls import set_opaque
from engine.scene.surface_view import LEAST_TILT, MOST_TILT, SurfaceView
from engine.surface.frame import Canvas

DEGREES_A_PIXEL = 0.4
ARROWS = {  # each turns the surface as a drag that way does, by so many degrees
    Qt.Key.Key_Left: (5, 0),
    Qt.Key.Key_Right: (-5, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
MARGINS = 4.2, 1.2, 2.5, 3.2  # in ems, for the axes' words and the legend: left, top, right, bottom


class SurfacePlot(QWidget):
    def __init__(self, document: PlaneDocument, pipeline: Pipeline) -> None:
        super().__init__(accessibleName="The surface")
        self.setAccessibleDescription("The arrow keys turn and tilt it. Home turns it back.")
        self.document, self._pipeline = document, pipeline
        self.layers: SurfaceLayers | None = None
        self._prompt, self._figure_ratio, self._is_held = "", 0.0, False
        self._drag: Callable[[QPointF], None] | None = None
        self.legend = Legend(self)
        self.legend.hide()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        set_opaque(self)
        document.filed.connect(self._rescale)

    @property
    def settings(self) -> SurfaceView:
        return self.document.scene.view.surface

    @property
    def ratio(self) -> float:
        return self._figure_ratio or self.devicePixelRatioF()

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which has this many pixels to each of ours."""
        self._figure_ratio = ratio

    def minimumSizeHint(self) -> QSize:
        return QSize(em(10), em(8))

    def change(self, **settings: object) -> None:
        with self._pipeline.only_for(self):
            self.document.look(surface=replace(self.settings, **settings))

    # Frames

    def job(self, phase: Phase) -> Job | None:
        """During an edit's gesture the height axis is held, so that hills are seen to grow."""
        if phase is Phase.EXTRA:
            return None
        frame = self.layers.frame if self.layers and self.document.gesture else None
        held = frame.scale if frame and not frame.is_empty else None
        self._is_held = held is not None
        left, top, right, bottom = map(em, MARGINS)
        inks = COLOURS["card"], COLOURS["line"], paper().neutral
        canvas = Canvas(
            (self.width(), self.height()), (left, top, right, bottom), self.ratio, *inks
        )
        return partial(
            prepare_surface,
            canvas=canvas,
            settled=phase is Phase.SETTLED,
            held=held,
            pinned=self.document.pinned,
            is_figure=bool(self._figure_ratio),
        )

    def show_result(self, result: SurfaceLayers | str | None) -> None:
        if isinstance(result, SurfaceLayers):
            self.layers, self._prompt = result, NO_CLASSES if result.frame.is_empty else ""
        else:
            self.layers, self._prompt = None, result or NO_CLASSES
        self._show_legend()
        self.update()

    def _legend_height(self) -> int:
        return Legend.height_for(self.legend.entries, self.width())

    def _show_legend(self) -> None:
        self.legend.show_entries(legend_entries(self.layers.frame) if self.layers else ())
        height = self._legend_height()
        self.legend.setGeometry(0, self.height() - height, self.width(), height)
        self.legend.setVisible(height > 0)

    def _rescale(self) -> None:
        if self._is_held and not self.document.gesture:
            self._is_held = False
            self._pipeline.refresh_soon()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(area, colour("card"))
            if self.layers:
                with_probe = not self._figure_ratio
                clear = area.adjusted(0, 0, 0, -self._legend_height())
                paint_surface(painter, self.layers, clear, self.ratio, with_probe=with_probe)
            if self._prompt:
                above = area.adjusted(0, 0, 0, -0.85 * area.height()) if self.layers else area
                paint_prompt(painter, above, self._prompt, 1.15)
            by_keys = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            if self.hasFocus() and by_keys:
                painter.setPen(pen("accent", 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(area.adjusted(1, 1, -1, -1))

    # The mouse and the keys

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A drag from the probe moves it over the hills, and any other turns them."""
        if event.button() == Qt.MouseButton.LeftButton:
            at = event.position()
            if self.layers and math.dist(self.layers.probe, (at.x(), at.y())) < em():
                self._drag = self._move_probe
            else:
                self._drag = partial(self._turn_from, at, self.settings)
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton:
            self._drag(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._turn(SurfaceView(), 0, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS:
            self._turn(self.settings, *ARROWS[key])
        elif key == Qt.Key.Key_Home:
            self._turn(SurfaceView(), 0, 0)
        else:
            super().keyPressEvent(event)

    def _move_probe(self, to: QPointF) -> None:
        if self.layers and (point := self.layers.frame.pick((to.x(), to.y()))) is not None:
            self.document.look(probe=tuple(point.tolist()))

    def _turn_from(self, pressed: QPointF, start: SurfaceView, to: QPointF) -> None:
        moved = (to - pressed) * DEGREES_A_PIXEL
        self._turn(start, -moved.x(), moved.y())

    def _turn(self, start: SurfaceView, turn: float, tilt: float) -> None:
        self.change(
            turn=round((start.turn + turn) % 360, 1),
            tilt=round(min(max(start.tilt + tilt, LEAST_TILT), MOST_TILT), 1),
        )
