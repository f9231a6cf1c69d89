"""Finding room on the plane for the classes' names."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.plane.viewport import Viewport

# What a place costs, in heights of the name that are worth travelling to avoid it.
CROSSES_OUTLINE, CROWDED = 12.0, 8.0
CLEARANCE = 2  # cells around a name that are better empty


class Cells:
    """A coarse grid over a viewport. `size` is the side of a cell in pixels."""

    def __init__(self, viewport: Viewport, size: float) -> None:
        self.viewport, self.size = viewport, size
        self.shape = int(viewport.height // size), int(viewport.width // size)
        self.ys, self.xs = ((np.arange(count) + 0.5) * size for count in self.shape)

    def holding(self, places: Floats) -> Mask:
        """The cells in which any of the places (n, 2) lies."""
        cells = self.viewport.to_pixels(places) / self.size
        inside = ((cells >= 0) & (cells < self.shape[::-1])).all(axis=1)
        found = np.zeros(self.shape, bool)
        found[tuple(cells[inside].astype(int).T[::-1])] = True
        return found

    def crossed_by(self, curves: Iterable[Floats]) -> Mask:
        """The cells through which any of the curves runs. A row of NaN is a gap."""
        found = np.zeros(self.shape, bool)
        for curve in curves:
            starts, steps = curve[:-1], np.diff(curve, axis=0)
            lengths = np.abs(steps / self.viewport.pixel).sum(axis=1) / self.size
            counts = np.ceil(np.nan_to_num(lengths).clip(0, 2 * sum(self.shape))).astype(int)
            segment = np.repeat(np.arange(len(counts)), counts)
            index = np.arange(len(segment)) - (counts.cumsum() - counts)[segment]
            along = index / counts[segment]
            found |= self.holding(starts[segment] + along[:, None] * steps[segment])
        return found


def free_places(
    cells: Cells,
    sizes: Sequence[tuple[float, float]],
    homes: dict[int, Floats],
    taken: Mask,
    outlined: Mask,
    regions: Integers | None,
) -> dict[int, Floats]:
    """The centre of each class's name, in the plane. A name that fits nowhere is left out.

    A name of its size in pixels covers no `taken` cell and no other name. It stays in its
    class's region, if there are any, so as not to seem to name another. It prefers cells that are
    not `outlined`, and to be near its class's home, which is given in pixels.
    """
    taken, places = taken.copy(), {}
    for label, home in homes.items():
        width, height = sizes[label]
        columns, rows = (int(np.ceil(side / cells.size)) + 2 for side in sizes[label])
        if rows > cells.shape[0] or columns > cells.shape[1]:
            continue
        is_free = _box_sums(taken, rows, columns) == 0
        ys = (np.arange(is_free.shape[0]) + rows / 2) * cells.size
        xs = (np.arange(is_free.shape[1]) + columns / 2) * cells.size
        cost = np.hypot(np.maximum(abs(xs - home[0]) - width / 4, 0), ys[:, None] - home[1])
        cost = cost / height + CROSSES_OUTLINE * (_box_sums(outlined, rows, columns) > 0)
        around = np.pad(taken, CLEARANCE), rows + 2 * CLEARANCE, columns + 2 * CLEARANCE
        cost += CROWDED * (_box_sums(*around) > 0)
        if regions is not None:
            is_free &= _box_sums(regions != label, rows, columns) == 0
        if is_free.any():
            top, left = np.unravel_index(np.where(is_free, cost, np.inf).argmin(), cost.shape)
            taken[top : top + rows, left : left + columns] = True
            places[label] = cells.viewport.to_plane((xs[left], ys[top]))
    return places


def _box_sums(mask: Mask, rows: int, columns: int) -> Integers:
    """The sum in each box of this size, by its top left cell, from a summed-area table."""
    table = np.pad(mask.cumsum(axis=0).cumsum(axis=1), (1, 0))
    strips = table[rows:] - table[:-rows]
    sums: Integers = strips[:, columns:] - strips[:, :-columns]
    return sums
