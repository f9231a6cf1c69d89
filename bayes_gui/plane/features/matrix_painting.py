"""Painting a scatter matrix: its cells, its axes and its legend."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QPainter

from bayes_gui.style.drawing import blit, fill, pen, stamp, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import sprite
from bayes_gui.style.short_names import cut_apart
from bayes_gui.style.theme import SMALL_TYPE, colour, em
from bayes_gui.widgets.plot import tick_step
from engine.core.wording import number
from engine.plane.scatter_matrix import FeatureAxis, ScatterMatrix
from engine.scene.scene import SceneClass

LEFT, TOP, BOTTOM, GAP = 6.4, 1.7, 3.8, 0.3  # in ems
LINE = 1.15  # ems, of text
TALLEST_BAR = 0.9  # of a cell's height
NAMES, TICKS = TextStyle(SMALL_TYPE), TextStyle(0.8)


class Grid(NamedTuple):
    """Where the cells lie, by their column and row from the top left."""

    size: QSize  # of the whole picture
    side: int  # cells along each side

    @property
    def step(self) -> tuple[int, int]:
        width, height = self.size.width() - em(LEFT), self.size.height() - em(TOP) - em(BOTTOM)
        return max(width // self.side, em(1)), max(height // self.side, em(1))

    def cell(self, column: int, row: int) -> QRect:
        across, down = self.step
        return QRect(
            em(LEFT) + column * across, em(TOP) + row * down, across - em(GAP), down - em(GAP)
        )

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        column = int((place.x() - em(LEFT)) // self.step[0])
        row = int((place.y() - em(TOP)) // self.step[1])
        return (column, row) if min(column, row) >= 0 and max(column, row) < self.side else None


def paint_matrix(
    painter: QPainter,
    matrix: ScatterMatrix,
    classes: Sequence[SceneClass],
    size: QSize,
    ratio: float,
) -> None:
    grid = Grid(size, len(matrix.columns))
    for row, y in enumerate(matrix.rows):
        for column, x in enumerate(matrix.columns):
            cell = grid.cell(column, row)
            _paint_bands(painter, cell, matrix.axes[x], None if x == y else matrix.axes[y])
            if x == y:
                _paint_histograms(painter, cell, matrix.axes[x], classes)
            elif matrix.images:
                corners = np.array([cell.topLeft().toTuple()] * 2, float)
                corners[1] += cell.size().toTuple()
                blit(painter, matrix.images[x, y], corners, opaque=False)
            else:
                _paint_markers(painter, cell, matrix, (x, y), classes, ratio)
            outline(painter, cell, "line", 1)
    names = [axis.name for axis in matrix.axes.values()]
    for index, (x, y) in enumerate(zip(matrix.columns, matrix.rows, strict=True)):
        _paint_bottom_axis(painter, grid.cell(index, grid.side - 1), matrix.axes[x], names)
        has_scale = y != matrix.columns[0]  # a histogram's height is not on it
        _paint_left_axis(painter, grid.cell(0, index), matrix.axes[y], names, has_scale)
    _paint_legend(painter, classes, size.width(), ratio)


def outline(painter: QPainter, cell: QRect, ink: str, width: float) -> None:
    painter.setPen(pen(ink, width))
    painter.setBrush(colour(ink, 0))
    painter.drawRect(QRectF(cell).adjusted(-0.5, -0.5, 0.5, 0.5))


def _paint_bands(painter: QPainter, cell: QRect, x: FeatureAxis, y: FeatureAxis | None) -> None:
    """Every second category is shaded."""
    left, top, width, height = cell.x(), cell.y(), cell.width(), cell.height()
    shade = colour("faint", 0.16)
    for band in range(1, len(x.words), 2):
        step = width / len(x.words)
        painter.fillRect(QRectF(left + band * step, top, step, height), shade)
    for band in range(1, bands := len(y.words) if y else 0, 2):
        step = height / bands
        painter.fillRect(QRectF(left, top + height - (band + 1) * step, width, step), shade)


def _paint_markers(
    painter: QPainter,
    cell: QRect,
    matrix: ScatterMatrix,
    pair: tuple[int, int],
    classes: Sequence[SceneClass],
    ratio: float,
) -> None:
    places, labels = matrix.pixels(*pair, cell.width(), cell.height())
    places = places + cell.topLeft().toTuple()
    room = math.sqrt(cell.width() * cell.height() / max(len(labels), 1))  # around each point
    radius = round(min(max(room / 4.5, em(1) / 9), em(1) / 4), 1)
    for label, each in enumerate(classes):
        marker = sprite(each.marker or "circle", each.colour, "", radius, ratio, 0)
        stamp(painter, places[labels == label], marker, ratio)


def _paint_histograms(
    painter: QPainter, cell: QRect, axis: FeatureAxis, classes: Sequence[SceneClass]
) -> None:
    """Outlines that overlap, or for categories bars that stand side by side."""
    edges, floor = cell.x() + cell.width() * axis.edges, cell.y() + cell.height()
    heights = TALLEST_BAR * cell.height() * axis.shares / (axis.shares.max() or 1)
    for label, (each, bars) in enumerate(zip(classes, heights, strict=True)):
        if axis.words:
            width = (edges[1] - edges[0]) / (len(classes) + 1)
            for left, bar in zip(edges[:-1] + (label + 0.5) * width, bars, strict=True):
                painter.fillRect(QRectF(left, floor - bar, width, bar), colour(each.colour))
        elif bars.any():
            first, last = np.flatnonzero(bars)[[0, -1]]
            tops = np.pad(bars[first : last + 1].repeat(2), 1)
            steps = np.column_stack([edges[first : last + 2].repeat(2), floor - tops])
            fill(painter, steps, colour(each.colour, 0.22))
            stroke(painter, steps, pen(each.colour, em(1) / 10, square=True))


def _ticks(axis: FeatureAxis) -> list[tuple[float, str]]:
    """Each with its place from 0 to 1: every category, or two round numbers."""
    if axis.words:
        return [((k + 0.5) / len(axis.words), word) for k, word in enumerate(axis.words)]
    span = axis.high - axis.low
    step = tick_step(span, 5)
    ends = math.ceil(axis.low / step + 0.4), math.floor(axis.high / step - 0.4)
    digits = max(3, len(str(max(map(abs, ends)))) + 1)
    return [((k * step - axis.low) / span, number(k * step, digits)) for k in sorted(set(ends))]


def _paint_bottom_axis(painter: QPainter, cell: QRect, axis: FeatureAxis, names: list[str]) -> None:
    floor, free = cell.bottom() + 1, -math.inf
    for place, text in _ticks(axis):
        x = cell.x() + place * cell.width()
        if axis.words:
            text = cut_apart(TICKS, text, axis.words, cell.width() / len(axis.words) - 2)
        half = TICKS.width(text) / 2
        middle = min(max(x, cell.x() + half), cell.right() - half)
        if middle - half > free and 2 * half <= cell.width():
            painter.fillRect(QRectF(round(x), floor, 1, em(0.2)), colour("faint"))
            TICKS.write(painter, text, "muted", middle, floor + em(0.8), "centre")
            free = middle + half + (0 if axis.words else em(0.3))
    for index, line in enumerate(_lines(axis.name, names, cell.width())):
        middle = floor + em(2 + LINE * index)
        NAMES.write(painter, line, "ink", cell.center().x(), middle, "centre")


def _paint_left_axis(
    painter: QPainter, cell: QRect, axis: FeatureAxis, names: list[str], has_scale: bool
) -> None:
    room, free = em(LEFT - 2 * LINE - 0.6), math.inf
    for place, text in _ticks(axis) if has_scale else ():
        y = cell.y() + (1 - place) * cell.height()
        if y < free:
            painter.fillRect(QRectF(cell.x() - em(0.2), round(y), em(0.2), 1), colour("faint"))
            text = cut_apart(TICKS, text, axis.words, room)
            TICKS.write(painter, text, "muted", cell.x() - em(0.4), y, "right")
            free = y - em(0.85)
    painter.save()
    painter.rotate(-90)
    lines = _lines(axis.name, names, cell.height())
    for index, line in enumerate(lines, 2 - len(lines)):
        NAMES.write(painter, line, "ink", -cell.center().y(), em(LINE * (index + 0.5)), "centre")
    painter.restore()


def _lines(name: str, names: list[str], room: float) -> list[str]:
    """A name on one line, or on two if it can be broken between words."""
    breaks = [k + 1 for k, letter in enumerate(name[:-1]) if letter in " _-./"]
    if NAMES.width(name) <= room or not breaks:
        return [cut_apart(NAMES, name, names, room)]
    at = min(breaks, key=lambda k: max(NAMES.width(name[:k]), NAMES.width(name[k:])))
    heads = [each[:at].rstrip() for each in names]
    tails = [each[at:] for each in names if each.startswith(name[:at])]
    return [
        cut_apart(NAMES, name[:at].rstrip(), heads, room),
        cut_apart(NAMES, name[at:], tails, room),
    ]


def _paint_legend(
    painter: QPainter, classes: Sequence[SceneClass], width: int, ratio: float
) -> None:
    names, x, middle = [each.name for each in classes], float(em(LEFT)), em(TOP) / 2 - 1
    is_tight = sum(NAMES.width(name) + em(2) for name in names) > width - x
    room = (width - x) / len(names) - em(1.3) if is_tight else width
    for each in classes:
        marker = sprite(each.marker or "circle", each.colour, "", em(0.32), ratio, 0)
        marker.put(painter, x + em(0.4), middle)
        text = cut_apart(NAMES, each.name, names, room)
        NAMES.write(painter, text, "ink", x + em(1), middle)
        x += NAMES.width(text) + em(1.3 if is_tight else 2)
