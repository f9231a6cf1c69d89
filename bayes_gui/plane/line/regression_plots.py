"""Regression's pictures: its curves among the points, and the conditional density at the probe."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Line
from bayes_gui.plane.line.labels import paint_labels, place_labels
from bayes_gui.plane.line.room import Room
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.style.drawing import FAR, fill, pen, stamp, stroke
from bayes_gui.style.markers import class_sprite
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.xy_plot import XYPlot
from engine.core.polylines import thinned
from engine.core.wording import number
from engine.line.prediction import Prediction
from engine.line.shapes import HEADROOM, Tag
from engine.scene.line_view import RegressionView
from engine.scene.scene import Bounds, Scene

MOST_POINTS = 2000


def line_style(part: str) -> Line:
    if part == "band":
        return Line("accent", em(0.7), 0.16)
    return Line("error", em(2) / 10, 1, (3, 2)) if part == "mode" else Line("accent", em(2.4) / 10)


def with_given(scene: Scene, value: float) -> Scene:
    """The scene with the probe's known coordinate at a value."""
    x, y = scene.view.probe or (0.0, 0.0)
    return scene.viewed(
        probe=(value, y) if scene.view.line.regression.predict == "y" else (x, value)
    )


def paint_curves(paint: PlanePainter, found: Prediction, settings: RegressionView) -> None:
    """The band, the mean and the MAP guess over the plane, with the guesses at the probe."""
    painter, viewport = paint.painter, paint.viewport
    for part in "band", "mean", "mode":
        if getattr(settings, part):
            pixels = viewport.to_pixels(getattr(found.curves, part)).clip(1 - FAR, FAR - 1)
            if part == "band":
                fill(painter, thinned(pixels, 0.2), colour("accent", line_style(part).opacity))
            else:
                stroke(painter, thinned(pixels, 0.2), pen(*line_style(part)))

    def pixels_of(*values: float) -> list[QPointF]:
        places = np.array([(found.given, value) for value in values])
        pixels = viewport.to_pixels(places if found.predicted else places[:, ::-1])
        return [QPointF(*each) for each in pixels.clip(-FAR, FAR)]

    painter.setPen(pen("ink", 1, dashes=(2, 3)))
    painter.drawLine(*pixels_of(*viewport.bounds[found.predicted]))
    for part, radius in ("mean", 0.45), ("mode", 0.32):
        if getattr(settings, part):
            painter.setPen(pen("card", 1.5))
            painter.setBrush(colour(line_style(part).ink))
            painter.drawEllipse(pixels_of(getattr(found, part).value)[0], em(radius), em(radius))


class CurvesPlot(XYPlot):
    """It stands in for the plane while that is hidden. A click or a drag sets the known value."""

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__("Regression curves")
        self.document = document
        self.prediction: Prediction | None = None

    def show_prediction(self, found: Prediction | None, bounds: Bounds) -> None:
        self.prediction, self.prompt = found, None if found else ""
        self.show_axes(bounds, *self.document.scene.axis_names)
        self.viewport().update(self.area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.prediction and event.buttons() & Qt.MouseButton.LeftButton:
            pointer = self.position(event).clip(0, self.area.size().toTuple())
            value = self.plane.to_plane(pointer)[1 - self.prediction.predicted]
            self.document.edit("Move probe", with_given, float(value))

    def paint_content(self, painter: QPainter) -> None:
        assert self.prediction
        painter.setClipRect(self.frame)
        scene, paint = (
            self.document.scene,
            PlanePainter(painter, self.plane, self.devicePixelRatioF()),
        )
        rows = np.arange(0, len(scene.points), len(scene.points) // MOST_POINTS + 1)
        for label, each in enumerate(scene.classes):
            places = scene.points.values[rows[scene.points.labels[rows] == label, None], scene.axes]
            marker = class_sprite(each, em(0.25), paint.ratio)
            stamp(painter, self.pixels(places), marker, paint.ratio)
        paint_curves(paint, self.prediction, scene.view.line.regression)


class ConditionalPlot(XYPlot):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__("Conditional density")
        self.document = document
        self.prediction: Prediction | None = None

    def show_prediction(self, found: Prediction | None, why_not: str) -> None:
        self.prediction = found
        self.prompt = None if found else why_not and f"{why_not[0].upper()}{why_not[1:]}."
        if found:
            wanted = HEADROOM * found.mode.density or 1
            top = self.bounds[1][1] if self.document.gesture else wanted
            names = self.document.scene.axis_names
            title = f"{names[found.predicted]}, given {names[1 - found.predicted]} = "
            bounds = (found.places[0], found.places[-1]), (0, top)
            self.show_axes(bounds, title + number(found.given, 4), "conditional density")
        self.viewport().update(self.area)

    def paint_content(self, painter: QPainter) -> None:
        found, (width, height) = self.prediction, self.area.size().toTuple()
        assert found
        painter.setClipRect(0, 0, width, height)
        curve = thinned(self.pixels(np.stack([found.places, found.density], axis=1)), 0.05)
        fill(painter, np.vstack([(0, height), curve, (width, height)]), colour("ink", 0.08))
        stroke(painter, curve, pen("ink", em(2.2) / 10, square=True))
        tags = []
        for part, name in ("mean", "mean"), ("mode", "MAP"):
            x = self.pixels((getattr(found, part).value, 0)).clip(-FAR, FAR)[0]
            painter.setPen(pen(*line_style(part)))
            painter.drawLine(QLineF(x, 0, x, height))
            if 0 <= x <= width:
                tags.append((Tag(name, (0, 0), line_style(part).ink, True), QPointF(x, em())))
        room = Room(self.frame, [point.x() for _, point in tags])
        room.add_curves([curve])
        paint_labels(painter, place_labels(room, tags, spare=QRectF()))
