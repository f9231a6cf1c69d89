"""Placing names beside their curves and areas, clear of the curves and of one another."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from bayes_gui.style.drawing import pen
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import colour, em
from engine.core.arrays import Floats
from engine.line.shapes import Tag

CELL = 0.6  # ems: the pitch of the places that are tried
# What a label pays for each cell that it covers, in cells of distance from its point.
ON_LINE, UNDER_CURVE = 12.0, 0.1
ACROSS_BOUNDARY = 8  # and what it pays for a leader that crosses a boundary
WIDE = 70  # ems: in a narrower pane that is roomy, the name of an error takes two lines
ROOMY = 16  # ems: in a pane this tall, classes are named in larger type


class Label(NamedTuple):
    text: str
    ink: str
    style: TextStyle
    box: QRectF
    leader: QLineF | None
    is_clear: bool  # of every curve; otherwise it needs a backing


def place_labels(
    frame: QRectF,
    tags: list[tuple[Tag, QPointF]],
    curves: list[Floats],
    uprights: list[float],
    spots: Sequence[Floats] = (),
) -> list[Label]:
    """Each tag at the cheapest place on a grid, in turn. One that finds no room is left out.

    `curves` are pixels (n, 2) from left to right, and `uprights` the x of vertical lines.
    `spots` are further pixels to keep clear.
    """
    cell = em(CELL)
    costs = _costs(frame, cell, curves, uprights)
    for x, y in spots:
        row, column = int((y - frame.top()) / cell), int(x / cell)
        costs[max(row - 1, 0) : max(row + 2, 0), max(column - 1, 0) : max(column + 2, 0)] += ON_LINE
    sums = np.zeros((costs.shape[0] + 1, costs.shape[1] + 1), np.float32)  # a summed-area table
    costs.cumsum(axis=0).cumsum(axis=1, out=sums[1:, 1:])
    rows, columns = (np.arange(size, dtype=np.float32) for size in costs.shape)
    borders = np.sort(uprights)
    labels: list[Label] = []
    taken: list[tuple[int, int, int, int]] = []
    for tag, point in tags:
        style = TextStyle(1.25 if tag.is_class and frame.height() > em(ROOMY) else 1, tag.is_class)
        is_broken = tag.is_area and frame.height() > em(ROOMY) and frame.width() < em(WIDE)
        lines = tag.text.replace(" called ", " called\n", is_broken).splitlines()
        lines = [style.cut(line, frame.width() - 3 * cell) for line in lines]
        width, height = max(map(style.width, lines)), len(lines) * em(1.2 * style.scale)
        across, down = math.ceil(width / cell + 1.5), math.ceil(height / cell + 0.3)
        if down > costs.shape[0] or across > costs.shape[1]:
            continue
        bands = sums[down:] - sums[:-down]
        covered = bands[:, across:] - bands[:, :-across]
        for top, bottom, left, right in taken:
            covered[max(top - down + 1, 0) : bottom, max(left - across + 1, 0) : right] = np.inf
        dx = abs(columns[: covered.shape[1]] + (across / 2 - point.x() / cell))
        dy = abs(rows[: len(covered), None] + (down / 2 - (point.y() - frame.top()) / cell))
        gaps = np.sqrt(np.maximum(dx - across / 2, 0) ** 2 + np.maximum(dy - down / 2, 0) ** 2)
        middles = (columns[: covered.shape[1]] + across / 2) * cell
        is_beyond = np.searchsorted(borders, middles) != np.searchsorted(borders, point.x())
        aside = dx / 20 + np.float32(ACROSS_BOUNDARY) * is_beyond
        total = covered + abs(gaps - (3 if tag.is_area else 0.5)) + (aside + dy / 20)
        row, column = divmod(int(total.argmin()), total.shape[1])
        if covered[row, column] == np.inf:
            continue
        taken.append((row, row + down, column, column + across))
        is_clear = bool(costs[row : row + down, column : column + across].max() < ON_LINE)
        box = QRectF(0, 0, width + cell, height)
        box.moveCenter(QPointF((column + across / 2) * cell, frame.top() + (row + down / 2) * cell))
        nearest = QPointF(
            min(max(point.x(), box.left()), box.right()),
            min(max(point.y(), box.top()), box.bottom()),
        )
        leader = QLineF(nearest, point) if tag.is_area or gaps[row, column] > 5 else None
        labels.append(Label("\n".join(lines), tag.ink, style, box, leader, is_clear))
    return labels


def _costs(frame: QRectF, cell: int, curves: list[Floats], uprights: list[float]) -> Floats:
    """The cost of covering each cell of a pane, as (rows, columns)."""
    rows, columns = np.arange(int(frame.height() / cell))[:, None], int(frame.width() / cell)
    costs = np.zeros((len(rows), columns))
    for curve in curves:
        ys = (np.interp(np.arange(columns + 1) * cell, *curve.T) - frame.top()) / cell
        top, bottom = np.minimum(ys[1:], ys[:-1]), np.maximum(ys[1:], ys[:-1])
        costs += (rows > top - 1) * np.where(rows < bottom, ON_LINE, UNDER_CURVE)
    crossed = [int(x / cell) for x in uprights if 0 <= x < columns * cell]
    costs[:, crossed] += ON_LINE
    return costs


def paint_labels(painter: QPainter, labels: list[Label]) -> None:
    for label in labels:
        if label.leader:
            painter.setPen(pen(label.ink, 1))
            painter.drawLine(label.leader)
    for text, ink, style, box, _, is_clear in labels:
        painter.fillRect(box, colour("card", 0.5 if is_clear else 0.85))
        lines = text.splitlines()
        for index, line in enumerate(lines):
            y = box.top() + (index + 0.5) * box.height() / len(lines)
            style.write(painter, line, ink, box.center().x(), y, "centre")
