"""The sweep's curves, and the marker that is dragged along them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.sweep.curves import Curve, axis_ends, measure_of
from bayes_gui.plane.sweep.marker import MOVE, Marker
from bayes_gui.plane.sweep.names import name_places
from bayes_gui.plane.sweep.scale import Scale, SweptAxis
from bayes_gui.style.drawing import fill, pen, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.keyboard import ARROWS
from bayes_gui.widgets.xy_plot import XYPlot
from engine.analysis.sweep import Sweep
from engine.analysis.sweep_scenes import Value
from engine.core.arrays import Floats
from engine.core.memo import Memo

NAMES, NOTES = TextStyle(bold=True), TextStyle()
LINE = 1.3  # ems, of text
MARGIN = 5.8  # ems, for the names of the dashed curves
STALE = 0.3  # the opacity of an earlier scene's curves


class SweepPlot(XYPlot):
    def __init__(self, document: PlaneDocument, marker: Marker) -> None:
        super().__init__("Sweep. The arrow keys move the marker.", left=4)
        self.document, self.marker = document, marker
        self.scene().removeItem(self.x_axis)
        self.x_axis: SweptAxis = SweptAxis()
        self.scene().addItem(self.x_axis)
        self.above = em(1.6)  # for the marker's value
        self.beside = em(MARGIN)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.sweep: Sweep | None = None
        self.curves: list[Curve] = []
        self.along = Scale([0])
        self.value: Value = None
        self.is_stale = self.is_dragging = False
        self._is_unscaled = True  # while the axis has fitted no whole curves
        self._memo = Memo()

    def show_prompt(self, prompt: str) -> None:
        self.prompt, self.sweep, self.curves = prompt, None, []
        for axis in self.x_axis, self.y_axis:
            axis.hide()
        self.viewport().update()

    def show_sweep(self, sweep: Sweep, curves: list[Curve]) -> None:
        """The height of the axis waits for a gesture to end, and for the curves to be whole."""
        before, variable = self.sweep, sweep.variable
        self.prompt, self.sweep, self.curves = None, sweep, curves
        self.along = Scale.of(sweep)
        is_alike = before and (before.variable, before.has_risk) == (variable, sweep.has_risk)
        is_whole = bool(sweep.own[-1] or sweep.problems[-1])
        if not is_alike or ((self._is_unscaled or is_whole) and not self.document.gesture):
            self.bounds = (0, 1), axis_ends(curves)
            self._is_unscaled = not is_whole
        unit, title = (1, "risk") if sweep.has_risk else (100, "error, %")
        self.y_axis.show_range(unit * self.bounds[1][0], unit * self.bounds[1][1], title)
        self.x_axis.show_scale(self.along, variable.title, tuple(map(variable.text, sweep.values)))
        for axis in self.x_axis, self.y_axis:
            axis.show()
        cursor = Qt.CursorShape.SizeHorCursor if variable.is_settable else None
        self.viewport().setCursor(cursor or Qt.CursorShape.ArrowCursor)
        self.viewport().update()

    def show_marker(self, value: Value, is_stale: bool) -> None:
        if (value, is_stale) != (self.value, self.is_stale):
            self.value, self.is_stale = value, is_stale
            self.viewport().update()

    def paint_content(self, painter: QPainter) -> None:
        painter.save()
        painter.setOpacity(STALE if self.is_stale else 1)
        painter.setClipRect(self.frame.adjusted(-em(), 0, em(), em(0.3)))
        for curve in self.curves:
            self._paint_band(painter, curve)
        for curve in sorted(self.curves, key=lambda each: not each.dashes):
            self._paint_curve(painter, curve)
        self._paint_best(painter)
        painter.restore()
        self._paint_marker(painter)
        self._paint_names(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        reach = self.area.adjusted(-em(), -self.above, em(), em())
        is_inside = reach.contains(event.position().toPoint())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if self.sweep and is_inside and is_left and self.marker.may_move():
            self.is_dragging = True
            self.document.begin(MOVE)
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.is_dragging and self.sweep and self.document.gesture:
            index = self.along.nearest(self.position(event)[0] / self.area.width())
            if self.sweep.values[index] != self.value:
                self.marker.move(self.sweep.values[index])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.is_dragging and event.button() == Qt.MouseButton.LeftButton:
            self.is_dragging = False
            self.document.end()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        across, down = ARROWS.get(event.key(), (0, 0))
        if not (way := across - down) or not self.sweep:
            event.ignore()
        elif not self.document.gesture and self.marker.may_move():
            self.marker.nudge(self.along.next_value(self.value, way))

    def _points(self, heights: Floats) -> Floats:
        return self.pixels(np.column_stack([self.along.places, heights]))

    def _paint_band(self, painter: QPainter, curve: Curve) -> None:
        if not curve.band:
            return
        low, high = (self._points(edge)[np.isfinite(edge)] for edge in curve.band)
        shade = colour(curve.ink, 0.05 if curve.ink == "ink" else 0.1)
        if self.along.has_choices:
            for (x, bottom), (_, top) in zip(low, high, strict=True):
                painter.fillRect(QRectF(x - em(0.8), top, em(1.6), bottom - top), shade)
        elif len(low) > 1:
            fill(painter, np.vstack([low, high[::-1]]), shade)

    def _paint_curve(self, painter: QPainter, curve: Curve) -> None:
        weight = em(1.3 if curve.dashes else 2) / 10
        opacity = 0.6 if curve.ink == "muted" else 1  # to tell it from ink
        points = self._points(curve.heights)
        stroke(painter, points, pen(curve.ink, weight, opacity, curve.dashes))
        if not curve.dashes:
            size = 0.3 if self.along.has_choices else 0.13
            for place in zip(self.along.places, curve.heights, strict=True):
                if np.isfinite(place[1]):
                    self.dot(painter, place, curve.ink, "", size)

    def _paint_best(self, painter: QPainter) -> None:
        """A ring on the held-out curve."""
        if (sweep := self.sweep) and (best := sweep.best) is not None:
            heights = sweep.curve(sweep.chosen_on, measure_of(sweep))
            painter.setPen(pen("ink", em(1.3) / 10))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            middle = QPointF(*self._points(heights)[sweep.values.index(best)])
            painter.drawEllipse(middle, em(0.48), em(0.48))

    def _paint_marker(self, painter: QPainter) -> None:
        if not self.sweep or (place := self.along.place_of(self.value)) is None:
            return
        variable, (width, height) = self.sweep.variable, self.area.size().toTuple()
        x, ink = place * width, "accent" if variable.is_settable else "faint"
        stroke(painter, np.array([(x, 0), (x, height)]), pen(ink, em(1.6) / 10))
        if variable.is_settable:
            edge = "ink" if self.hasFocus() else "card"
            self.dot(painter, (place, self.bounds[1][0]), ink, edge, 0.5)
        NAMES.write(painter, variable.text(self.value), ink, x, -em(0.75), "centre")

    def _paint_names(self, painter: QPainter) -> None:
        painter.setOpacity(STALE if self.is_stale else 1)
        size, line = self.area.size().toTuple(), em(LINE)
        traces = tuple(self._points(c.heights)[np.isfinite(c.heights)] for c in self.curves)
        solid = [each for each in self.curves if not each.dashes]
        widths = tuple(NAMES.width(each.name) for each in solid)
        places = self._memo("names", name_places, traces, widths, line, size)
        for curve, (x, y) in zip(solid, places, strict=True):
            NAMES.write(painter, curve.name, curve.ink, x, y, "centre")
        lowest = size[1] - line / 2
        for curve, trace in zip(self.curves[len(solid) :], traces[len(solid) :], strict=True):
            lines = curve.name.splitlines()  # in the margin, each name over the one before
            lowest = min(lowest, trace[-1, 1] + line * (len(lines) - 1) / 2)
            for words in reversed(lines):
                NOTES.write(painter, words, curve.ink, trace[-1, 0] + em(0.6), lowest)
                lowest -= line
            lowest -= line / 4
