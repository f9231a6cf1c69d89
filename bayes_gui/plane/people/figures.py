"""Rows of human figures, in tens."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from bayes_gui.style.drawing import Sprite
from bayes_gui.style.theme import cached, colour
from engine.core.arrays import Floats
from engine.decision.natural_frequencies import PEOPLE

ASPECT = 1.5  # of a figure's cell: height over width
GAP = 0.5  # cells, after each ten
# The right half of a body, from the neck round to the crotch, in widths of a cell.
HALF_BODY = (0.26, -0.24), (0.38, -0.12), (0.38, 0.26), (0.25, 0.26), (0.25, 0.66), (0.04, 0.66)


class Grid(NamedTuple):
    across: int
    width: float  # of a cell, in pixels

    @classmethod
    def fitting(cls, width: float, height: float, groups: int) -> "Grid":
        """The largest figures that fit however the people are grouped, so that a drag is calm."""

        def with_tens(tens: int) -> Grid:
            rows = math.ceil(PEOPLE / (10 * tens)) + groups - 1
            return cls(10 * tens, min(width / (tens * (10 + GAP) - GAP), height / rows / ASPECT))

        across, cell = max(map(with_tens, range(2, 26)), key=lambda grid: grid.width)
        return cls(across, max(cell, 1))

    def height_of(self, people: int) -> float:
        return math.ceil(people / self.across) * self.width * ASPECT

    def places(self, people: int) -> Floats:
        """(people, 2): the middle of each, in reading order."""
        row, column = np.divmod(np.arange(people), self.across)
        return self.width * np.stack([column + column // 10 * GAP + 0.5, (row + 0.5) * ASPECT], 1)


@cached
def figure(ink: str, width: float, ratio: float) -> Sprite:
    corners = [*HALF_BODY, (0, 0.3), *((-x, y) for x, y in reversed(HALF_BODY))]
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) * width for x, y in corners]))
    path.closeSubpath()
    path.addEllipse(QPointF(0, -0.47 * width), 0.2 * width, 0.2 * width)
    brush = colour(ink)

    def paint(painter: QPainter, x: float, y: float) -> None:
        painter.setBrush(brush)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPath(path.translated(x, y))

    return Sprite(math.ceil(width * ASPECT / 2 * ratio), ratio, paint)
