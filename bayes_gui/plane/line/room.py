"""Where a pane has room for a name: a grid of cells, each with the cost of covering it."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from bayes_gui.style.theme import em
from engine.core.arrays import Floats, Mask

CELL = 0.6  # ems: the pitch of the places that are tried
# What a name pays for each cell that it covers, in cells of distance from its point.
ON_THIN_LINE, UNDER_CURVE, ON_AREA = 12.0, 0.1, 0.3
TAKEN = 1e6  # a cell that may not be covered
MOST_PLACES = 60  # that are offered for one name
LIFT = np.full((1, 2), np.nan)


class Room:
    """All coordinates are pixels. `boundaries` holds the x of each upright line."""

    def __init__(self, frame: QRectF, boundaries: list[float]) -> None:
        self.frame, self._cell, self._boundaries = frame, em(CELL), np.sort(boundaries)
        rows, columns = int(frame.height() / self._cell), int(frame.width() / self._cell)
        self._costs = np.zeros((rows, columns))
        for x in boundaries:
            self.take(QRectF(x - 1, frame.top(), 2, frame.height()))

    def take(self, box: QRectF) -> None:
        edges = np.array(box.translated(-self.frame.topLeft()).getCoords()) / self._cell
        left, top, right, bottom = edges.clip(0).tolist()
        self._costs[int(top) : math.ceil(bottom), int(left) : math.ceil(right)] = TAKEN

    def add_spot(self, x: float, y: float) -> None:
        self.take(QRectF(x - self._cell, y - self._cell, 2 * self._cell, 2 * self._cell))

    def add_curves(self, curves: list[Floats]) -> None:
        crossed = self._crossed(curves)
        self._costs += UNDER_CURVE * np.logical_or.accumulate(crossed)
        self._costs[crossed] = TAKEN

    def add_areas(self, outlines: list[Floats]) -> None:
        self._costs += ON_AREA * np.logical_or.accumulate(self._crossed(outlines))

    def add_thin_line(self, line: QLineF) -> None:
        """A line that names keep off if they can."""
        self._costs += ON_THIN_LINE * self._crossed([np.reshape(line.toTuple(), (2, 2))])

    def places(
        self, width: float, height: float, point: QPointF, gap: float, crossing: float
    ) -> Iterator[QRectF]:
        """Free boxes of this size, the cheapest first. The best lies `gap` pixels from `point`.

        One that is across a boundary from the point pays `crossing`.
        """
        cell, (x, y) = self._cell, (point - self.frame.topLeft()).toTuple()
        across, down = math.ceil(width / cell + 0.5), math.ceil(height / cell + 0.2)
        sums = np.zeros(np.add(self._costs.shape, 1))  # a summed-area table
        self._costs.cumsum(axis=0).cumsum(axis=1, out=sums[1:, 1:])
        bands = sums[down:] - sums[:-down]
        covered = bands[:, across:] - bands[:, :-across]
        ys = (np.arange(covered.shape[0]) + down / 2) * cell
        xs = (np.arange(covered.shape[1]) + across / 2) * cell
        dx, dy = abs(xs - x), abs(ys - y)[:, None]
        gaps = np.sqrt((dx - width / 2).clip(0) ** 2 + (dy - height / 2).clip(0) ** 2)
        is_beyond = self._boundaries.searchsorted(xs) != self._boundaries.searchsorted(x)
        costs = covered + (abs(gaps - gap) + (dx + dy) / 20) / cell + crossing * is_beyond
        free = np.flatnonzero(covered < TAKEN / 2)
        if len(free) > MOST_PLACES:
            free = free[costs.flat[free].argpartition(MOST_PLACES)[:MOST_PLACES]]
        rows, columns = np.divmod(free[costs.flat[free].argsort()], max(len(xs), 1))
        lefts, tops = xs[columns] - width / 2, ys[rows] - height / 2 + self.frame.top()
        corners = zip(lefts.tolist(), tops.tolist(), strict=True)
        return (QRectF(left, top, width, height) for left, top in corners)

    def _crossed(self, lines: list[Floats]) -> Mask:
        """The cells that the lines pass. A row of NaN lifts the pen."""
        crossed, (rows, columns) = np.zeros(self._costs.shape, bool), self._costs.shape
        xs, ys = np.concatenate([LIFT, *(part for line in lines for part in (line, LIFT))]).T
        xs, ys = xs / self._cell, (ys - self.frame.top()) / self._cell
        ys = ys.clip(-4 * rows, 5 * rows)  # under a held scale a curve can go far out of view
        lengths = np.fmax(np.hypot(xs[1:] - xs[:-1], ys[1:] - ys[:-1]), 0).cumsum()
        steps = np.arange(0, lengths.max(initial=0), 0.3)
        xs, ys = (np.interp(steps, np.append(0, lengths), each) for each in (xs, ys))
        is_inside = (xs >= 0) & (xs < columns) & (ys >= 0) & (ys < rows)
        crossed[ys[is_inside].astype(int), xs[is_inside].astype(int)] = True
        return crossed
