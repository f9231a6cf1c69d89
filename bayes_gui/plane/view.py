"""The plane as a widget: it asks for layers, paints them, and hands the mouse to the tools."""

from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication

from bayes_gui.plane.class_names import ClassNames, HeldNames, name_sizes, paint_names, with_names
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.keys import HELP, Keys
from bayes_gui.plane.layers import Layers, prepare_layers
from bayes_gui.plane.margins import Margins
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.plane.tools import TOOLS, Drag, Pan
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import pen
from bayes_gui.style.lettering import paint_prompt
from bayes_gui.widgets.plot import Plot
from bayes_gui.widgets.wheel import pan_or_zoom
from engine.core.arrays import Floats
from engine.plane.handles import Handle, line_handles, truth_handles
from engine.plane.viewport import Viewport
from engine.scene.bands import axis_words
from engine.scene.extent import EMPTY_BOUNDS
from engine.scene.scene import Bounds

LATE_AFTER_MS = 30  # an edit waits this long for its frame, then is painted on the old layers
MOST_GHOSTS = 30


class PlaneView(Plot):
    is_opaque = True
    moved_on = Signal()  # a drag began or ended, or the area changed size

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__("The plane")
        self.document, self._figure_ratio = document, 0.0
        self.figure_bounds: Bounds | None = None  # in a figure, what the window showed
        self.tool, self.brush_radius = TOOLS["Move"], 36
        self.is_veiled = False  # only the points are shown, so that a class can guess the rest
        self.overlays: list[Overlay] = []
        self.layers: Layers | None = None
        self.ghosts: deque[Floats] = deque(maxlen=MOST_GHOSTS)
        self._drag: Drag | None = None
        self._button = Qt.MouseButton.NoButton
        self._pointer: Floats | None = None
        self.names, self.margins, self.keys = HeldNames(), Margins(self), Keys(self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(HELP)
        self.viewport().setMouseTracking(True)
        self._late = QTimer(self, singleShot=True, interval=LATE_AFTER_MS)
        self._late.timeout.connect(self.redraw)
        document.changed.connect(self._expect_frame)
        document.picked.connect(self.redraw)
        document.filed.connect(self.redraw)  # a gesture has ended

    @property
    def plane(self) -> Viewport:
        return self.plane_of_size(self.area.size())

    def plane_of_size(self, size: QSize) -> Viewport:
        view = self.document.scene.view
        return Viewport.showing(
            self.figure_bounds or view.bounds or EMPTY_BOUNDS,
            size.width(),
            size.height(),
            view.equal_axes,
        )

    @property
    def device_plane(self) -> Viewport:
        plane, ratio = self.plane, self.ratio
        return plane._replace(width=round(plane.width * ratio), height=round(plane.height * ratio))

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    @property
    def is_figure(self) -> bool:
        return bool(self._figure_ratio)

    @property
    def is_keyed(self) -> bool:
        """Whether the keyboard, and not the mouse, is working the plane."""
        return self.keys.is_in_use and self.hasFocus()

    @property
    def ratio(self) -> float:
        return self._figure_ratio or self.devicePixelRatioF()

    def pose(self, ratio: float) -> None:
        """Become part of a figure, which has this many pixels to each of ours."""
        self._figure_ratio = ratio

    def use_tool(self, name: str) -> None:
        self.tool = TOOLS[name]
        self.viewport().setCursor(self.tool.cursor)
        self.redraw()

    def handles(self) -> list[Handle]:
        scene = self.document.scene
        of_truth = (
            truth_handles(scene, self.document.current_class) if self.document.shows_truth else []
        )
        of_overlays = [handle for each in self.shown_overlays for handle in each.handles()]
        return of_truth + line_handles(scene, self.plane) + of_overlays

    @property
    def shown_overlays(self) -> list[Overlay]:
        return [each for each in self.overlays if each.isVisible() and not self.is_veiled]

    def leave_ghost(self) -> None:
        """Go on showing the present boundary, faintly, under later ones."""
        if self.layers and (picture := self.layers.picture):
            self.ghosts.append(picture.viewport.to_plane(picture.boundary))

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        if not self._drag:
            middle = np.array(self.area.size().toTuple()) / 2
            self.document.look(bounds=self.plane.zoomed(factor, middle if about is None else about))

    def abandon_drag(self) -> bool:
        if not self._drag:
            return False
        self.document.cancel()
        self._finish_drag()
        return True

    # Frames

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.EXTRA:
            return None
        prepare = partial(
            prepare_layers,
            viewport=self.device_plane,
            ratio=self.ratio,
            settled=phase is Phase.SETTLED,
            pinned=self.document.pinned,
            is_figure=self.is_figure,
        )
        places_names = self.is_figure or phase is Phase.SETTLED
        sizes = name_sizes(self.document.scene, self.ratio) if places_names else ()
        return partial(with_names, prepare, sizes)

    def show_result(self, result: tuple[Layers, ClassNames | None] | None) -> None:
        self.layers, names = result or (None, None)
        if names:
            self.names.offer(names, is_figure=self.is_figure)
        self._late.stop()
        self.redraw()

    def redraw(self) -> None:
        if is_at_rest := not self.document.gesture:
            self.names.settle()
        self.margins.fill()
        if is_at_rest and self.margins.make_room():
            self.lay_out()
            self.viewport().update()
            QApplication.sendEvent(self, QResizeEvent(self.size(), self.size()))  # for a new frame
        plane, scene = self.plane, self.document.scene
        pairs = zip(scene.axis_names, scene.unobserved, strict=True)
        names = [f"{name} (not observed)" if is_hidden else name for name, is_hidden in pairs]
        across, up = axis_words(scene)
        self.x_axis.show_range(plane.left, plane.right, names[0], across)
        self.y_axis.show_range(plane.bottom, plane.top, names[1], up)
        self.y_axis.setVisible(scene.layout != "line")  # the height only spreads the points
        self.viewport().update(self.area)

    def _expect_frame(self) -> None:
        if not self._late.isActive():
            self._late.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.redraw()

    def lay_out(self) -> None:
        super().lay_out()
        self.margins.place()
        self.moved_on.emit()

    def paint_area(self, painter: QPainter) -> None:
        scene, layers = self.document.scene, self.visible_layers
        paint = PlanePainter(painter, self.plane, self.ratio)
        painter.setClipRect(paint.frame.toRect())
        paint.background(layers)
        paint.bands(scene)
        if layers:
            paint.curves(layers, self.ghosts)
        if names := self.names.of(scene):
            paint_names(paint, scene, names)
        paint.points(scene, layers, self.document.selection)
        if layers:
            paint.boundaries(layers)
        for overlay in self.shown_overlays:
            overlay.paint_over(paint)
        if layers and self.is_empty:
            paint_prompt(painter, paint.frame, _prompt(layers), 1.25)
        if not self.is_figure:
            self._paint_controls(paint)
            if self.margins.is_stale:
                self._expect_frame()

    @property
    def visible_layers(self) -> Layers | None:
        if self.layers and self.is_veiled:
            return replace(
                self.layers, picture=None, rivals={}, mistaken=None, own=None, support=None
            )
        return self.layers

    @property
    def is_empty(self) -> bool:
        has_picture = self.layers and self.layers.picture
        return not (has_picture or len(self.document.scene.points) or self.is_veiled)

    def _paint_controls(self, paint: PlanePainter) -> None:
        painter, document = paint.painter, self.document
        if document.shows_truth:
            paint.truths(document.scene)
        paint.handles(handles := self.handles())
        if self.is_keyed or (self.layers and self.layers.picture):
            paint.probe(document.probe, handles)
        if self.is_keyed and (place := self.keys.place) is not None:
            paint.focus_ring(place)
        if self._drag:
            self._drag.paint(painter)
        if self.tool.has_brush and self._pointer is not None:
            painter.setPen(pen("ink", 1, 0.7))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*self._pointer), self.brush_radius, self.brush_radius)

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(is_taken := self.keys.press(event))
        if is_taken:
            self.redraw()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.keys.is_in_use = True
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    # The mouse and the trackpad

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drag or not self.area.contains(event.position().toPoint()):
            return
        self.keys.let_go()
        at, self._button = self.position(event), event.button()
        if self._button == Qt.MouseButton.LeftButton:
            self._drag = self.tool.press(
                self, at, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
        else:
            self._drag = Pan(self, at)
        self.document.begin(self._drag.name)
        self._drag.move(at)
        self.moved_on.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer, scene = self.position(event), self.document.scene
        if self._drag and not event.buttons() & self._button:  # the release went to another window
            self._finish_drag()
        if self._drag:
            self._drag.move(self._pointer)
        if scene is self.document.scene and (self._drag or self.tool.has_brush):
            self.viewport().update(self.area)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._finish_drag()

    def _finish_drag(self) -> None:
        drag, self._drag = self._drag, None
        if drag:
            drag.finish()
            self.document.end()
            self.moved_on.emit()
            self.redraw()

    def _pan(self, pixels: QPoint) -> None:
        if not self._drag:
            self.document.look(bounds=self.plane.panned(pixels.toTuple()))

    def viewportEvent(self, event: QEvent) -> bool:
        if pan_or_zoom(event, self._pan, lambda by, at: self.zoom(by, self.position(at))):
            return True
        if event.type() == QEvent.Type.Leave and self.tool.has_brush:
            self._pointer = None
            self.redraw()
        return super().viewportEvent(event)


def _prompt(layers: Layers) -> str:
    if layers.scene.model.reads_truth:
        return "No class has a true distribution yet. Give it one in the Data card."
    return "No points yet. Draw them here with Spray or Point, or drop a table on the window."
