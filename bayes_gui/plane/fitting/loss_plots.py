"""The loss over two weights, painted as contours or as a surface."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.style.drawing import blit, pen, smooth_painter, stamp, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import COLOURS, colour, em
from bayes_gui.widgets.xy_plot import XYPlot
from engine.core.arrays import Floats
from engine.core.wording import number
from engine.scene.surface_view import LEAST_TILT, MOST_TILT
from engine.steps.landscape import LossLandscape
from engine.steps.loss_surface import LossSurface
from engine.surface.frame import Canvas

TEXT = TextStyle(0.92)
DEGREES_A_PIXEL = 0.4


def paint_path(painter: QPainter, path: Floats, stops: Floats, ratio: float) -> None:
    """In pixels. The last stop is the step on screen."""
    stroke(painter, path, pen("error", em(1.8) / 10))
    stamp(painter, stops, sprite("circle", "error", "", em(0.24), ratio), ratio)
    stamp(painter, stops[:1], sprite("square", "card", "error", em(0.3), ratio, 2), ratio)
    stamp(painter, stops[-1:], sprite("circle", "ink", "card", em(0.45), ratio, 2), ratio)


class ContourPlot(XYPlot):
    def __init__(self) -> None:
        super().__init__("Contours of the loss", left=3.8)
        self.landscape: LossLandscape | None = None

    def show_landscape(self, landscape: LossLandscape | None, why_not: str) -> None:
        self.landscape, self.prompt = landscape, None if landscape else why_not
        across, up = (landscape.names[k] for k in landscape.pair) if landscape else ("", "")
        self.show_axes(landscape.bounds if landscape else XYPlot.bounds, across, up)
        self.viewport().update()

    def paint_content(self, painter: QPainter) -> None:
        assert self.landscape
        painter.setClipRect(self.frame)
        contours = self.landscape.contours
        for rank, curves in enumerate(contours.values(), 1):
            line = pen("accent", em(1.2) / 10, 0.35 + 0.65 * rank / len(contours))
            stroke(painter, self.pixels(curves), line)
        path = self.pixels(self.landscape.path)
        self._label_contours(painter, self.pixels(self.landscape.weights[:, self.landscape.pair]))
        paint_path(painter, path, path, self.devicePixelRatioF())

    def _label_contours(self, painter: QPainter, path: Floats) -> None:
        """Each level goes where it is farthest from the path and from the other labels."""
        assert self.landscape
        room = np.array([em(3), em(1.2)])
        taken = path[:: len(path) // 40 + 1]
        for level, curves in reversed(self.landscape.contours.items()):
            places = self.pixels(curves)
            places = places[((places > room) & (places < self.plane[4:] - room)).all(axis=1)]
            gaps = (abs(places[:, None] - taken) / room).max(axis=2).min(axis=1)
            if gaps.max(initial=0) > 1:
                (x, y), text = places[gaps.argmax()], number(level, 6)
                taken, width = np.vstack([taken, (x, y)]), TEXT.width(text) + em(0.3)
                painter.fillRect(QRectF(x - width / 2, y - em(0.5), width, em()), colour("card"))
                TEXT.write(painter, text, "accent", x, y, "centre")


class LossSurfacePlot(QWidget):
    """A drag turns it."""

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(accessibleName="Surface of the loss")
        self.document = document
        self.figure_ratio: float | None = None
        self.landscape: LossLandscape | None = None
        self.surface: LossSurface | None = None
        self._grip = QPointF()
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def canvas(self, size: QSize) -> Canvas:
        ratio = self.figure_ratio or self.devicePixelRatioF()
        margins = em(1.5), em(1.2), em(1.5), em(0.6)  # for the words round it
        inks = (COLOURS[name] for name in ("card", "line", "accent"))
        return Canvas((size.width(), size.height()), margins, ratio, *inks)

    def show_surface(self, landscape: LossLandscape | None, surface: LossSurface | None) -> None:
        self.landscape, self.surface = landscape, surface
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            moved, self._grip = (event.position() - self._grip) * DEGREES_A_PIXEL, event.position()
            view = self.document.scene.view.fitting
            tilt = min(max(view.tilt + moved.y(), LEAST_TILT), MOST_TILT)
            self.document.look(fitting=replace(view, turn=(view.turn - moved.x()) % 360, tilt=tilt))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (surface := self.surface):
            return
        with smooth_painter(self) as painter:
            image, step = surface.raster.image, surface.raster.step
            blit(painter, image, step * np.array([(0, 0), image.shape[::-1]]), opaque=True)
            stroke(painter, surface.contours, pen("ink", 1, 0.4))
            paint_path(painter, surface.path, surface.stops, self.devicePixelRatioF())
            self._name_edges(painter)

    def _name_edges(self, painter: QPainter) -> None:
        """The range of the loss, and that of each weight beside the nearer of its two edges."""
        assert self.landscape and self.surface
        camera = self.surface.raster.camera
        middles = [(0.5, -0.08), (0.5, 1.08)], [(-0.08, 0.5), (1.08, 0.5)]
        for edges, k, ends in zip(middles, self.landscape.pair, self.landscape.bounds, strict=True):
            x, y = max(camera.project(edges).tolist(), key=lambda pixel: pixel[1])
            lines = self.landscape.names[k], " to ".join(number(each, 2) for each in ends)
            width = min(max(map(TEXT.width, lines)), self.width() / 2)
            x = np.clip(x - width * (x < camera.centre[0]), 0, self.width() - width)
            y = min(y + em(0.4), self.height() - em(1.8))
            for row, (text, ink) in enumerate(zip(lines, ("ink", "muted"), strict=True)):
                TEXT.write(painter, TEXT.cut(text, width), ink, x, y + row * em(1.15))
        low, high = number(self.landscape.losses.min()), number(self.landscape.losses.max())
        TEXT.write(painter, f"Height: the loss, {low} to {high}", "muted", 0, em(0.7))
