"""A small chart of curves along one line, with some places marked."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter, QPen, QResizeEvent

from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.plot import Plot
from engine.core.arrays import Floats

HEADROOM = 1.3  # for the marks' names
NAMES = TextStyle(bold=True)


class Curves(NamedTuple):
    heights: Floats  # (curves, places)
    ink: str
    is_faint: bool = False

    @property
    def pen(self) -> QPen:
        return pen(self.ink, 1, 0.55) if self.is_faint else pen(self.ink, em(1.8) / 10)


class Mark(NamedTuple):
    place: float
    name: str
    ink: str = "ink"


class Drawing(NamedTuple):
    titles: tuple[str, str]
    places: Floats
    curves: list[Curves]
    marks: list[Mark]  # where two names would overlap, the earlier one is written
    words: tuple[str, ...] = ()  # of a categorical feature

    @property
    def top(self) -> float:
        tallest = (
            each.heights.max(where=np.isfinite(each.heights), initial=0) for each in self.curves
        )
        return HEADROOM * max(*tallest, 1e-300)


def joined(xs: Floats, ys: Floats) -> Floats:
    """Curves (curves, n) as one array of points, with a row of NaN after each."""
    points = np.stack(np.broadcast_arrays(xs, ys), axis=-1)
    return np.pad(points, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)


class Chart(Plot):
    def __init__(self, name: str) -> None:
        super().__init__(name, left=5)
        self.drawing: Drawing | None = None

    def show_drawing(self, drawing: Drawing | None) -> None:
        self.drawing = drawing
        self.setVisible(drawing is not None)
        self._show_axes()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_axes()

    def paint_area(self, painter: QPainter) -> None:
        if not (drawing := self.drawing):
            return
        (width, height), (low, high) = self.area.size().toTuple(), drawing.places[[0, -1]]
        painter.setClipRect(0, 0, width, height)
        xs, top = (drawing.places - low) / (high - low) * width, drawing.top
        for each in drawing.curves:
            stroke(painter, joined(xs, height * (1 - each.heights / top)), each.pen)
        named: list[float] = []
        for place, name, ink in drawing.marks:
            if low <= place <= high:
                x = (place - low) / (high - low) * width
                stroke(painter, np.array([[x, em(1.4)], [x, height]]), pen(ink, 1.2, 1, (3, 2)))
                if all(abs(x - other) > NAMES.width(name) for other in named):
                    half = NAMES.width(name) / 2
                    NAMES.write(
                        painter, name, ink, min(max(x, half), width - half), em(0.6), "centre"
                    )
                    named.append(x)

    def _show_axes(self) -> None:
        if drawing := self.drawing:
            low, high = drawing.places[[0, -1]].tolist()
            self.x_axis.show_range(low, high, drawing.titles[0], drawing.words)
            self.y_axis.show_range(0, float(drawing.top), drawing.titles[1])
