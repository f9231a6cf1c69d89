"""An ordinary chart: curves, filled areas and dots, given in the coordinates of its two axes."""

from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.lettering import paint_prompt
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import em
from bayes_gui.widgets.plot import Plot
from engine.core.arrays import Floats
from engine.plane.viewport import Viewport
from engine.scene.scene import Bounds


class XYPlot(Plot):
    prompt: str | None = ""  # shown in place of the contents, unless None
    bounds: Bounds = (0, 1), (0, 1)

    def paint_content(self, painter: QPainter) -> None:
        raise NotImplementedError

    def show_axes(self, bounds: Bounds, x_title: str, y_title: str) -> None:
        self.bounds = bounds
        self.x_axis.show_range(*bounds[0], x_title)
        self.y_axis.show_range(*bounds[1], y_title)

    @property
    def plane(self) -> Viewport:
        return Viewport(*self.bounds[0], *self.bounds[1], *self.area.size().toTuple())

    @property
    def frame(self) -> QRectF:
        return QRectF(0, 0, self.area.width(), self.area.height())

    def pixels(self, places: ArrayLike) -> Floats:
        return self.plane.to_pixels(places)

    def paint_area(self, painter: QPainter) -> None:
        if self.prompt is None:
            self.paint_content(painter)
        else:
            paint_prompt(painter, self.frame, self.prompt)

    def curve(self, painter: QPainter, places: ArrayLike, ink: str, weight: float) -> None:
        """A line through places (n, 2), `weight` tenths of an em wide."""
        stroke(painter, self.pixels(places), pen(ink, em(weight) / 10))

    def dot(self, painter: QPainter, place: ArrayLike, fill: str, edge: str, size: float) -> None:
        shape = sprite("circle", fill, edge, em(size), self.devicePixelRatioF(), 2)
        shape.put(painter, *self.pixels(place).tolist())
