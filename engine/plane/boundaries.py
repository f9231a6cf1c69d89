"""Decision boundaries by marching squares, and hatching, from a grid of actions.

Curves are (n, 2) arrays of (column, row) in which a row of NaN lifts the pen.
"""

from collections.abc import Callable

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.polylines import NO_CURVES, as_rows


def trace_boundaries(actions: Integers, crossing: Callable[[Integers, Integers], Floats]) -> Floats:
    """The curves between regions of a grid of actions, each drawn once.

    `crossing(first, second)` says how far from each first node (a flat index) toward its
    neighbour the action changes. This is marching squares over only the edges that are crossed,
    so its cost follows the boundary's length. A contouring library would pass over every pixel
    once for each action, and draw each boundary from both sides.
    """
    width, flat = actions.shape[1], actions.ravel()
    differs = flat[:-1] != flat[1:]
    differs[width - 1 :: width] = False
    across, down = differs.nonzero()[0], (flat[:-width] != flat[width:]).nonzero()[0]
    if not len(first := np.concatenate([across, down])):
        return NO_CURVES
    runs_down = np.arange(len(first)) >= len(across)
    along = crossing(first, first + np.where(runs_down, width, 1))
    rows, columns = np.divmod(first, width)
    vertices = columns + 1j * rows + along * np.where(runs_down, 1j, 1)

    # Crossing i has the sides 2i and 2i + 1, each in a cell. A ring of cells surrounds the grid.
    cells = (first + rows).repeat(2)
    cells[1::2] -= np.where(runs_down, 1, width + 1)
    order = cells.argsort()
    cuts = (cells[order[1:]] != cells[order[:-1]]).nonzero()[0] + 1
    starts = np.concatenate([[0], cuts, [len(cells)]])
    starts, sizes = starts[:-1], starts[1:] - starts[:-1]

    # Two crossings in a cell are joined directly. Three or four are joined at their middle.
    partners, pairs = np.full(len(cells), -1), starts[sizes == 2]
    partners[order[pairs]], partners[order[pairs + 1]] = order[pairs + 1], order[pairs]
    middles = np.empty(len(cells), complex)
    middles[order] = (np.add.reduceat(vertices[order >> 1], starts) / sizes).repeat(sizes)
    places = np.concatenate([vertices, middles, [complex(np.nan, np.nan)]])
    return as_rows(places[_chained(partners, set(order[(sizes > 2).repeat(sizes)].tolist()))])


def _chained(partners: Integers, at_junctions: set[int]) -> list[int]:
    """Indices that order n crossings into curves, with -1 after each. n + side is a junction."""
    count, partner, chain = len(partners) // 2, partners.tolist(), []
    done = [False] * count
    for side in [*(partners < 0).nonzero()[0].tolist(), *range(0, 2 * count, 2)]:  # loops last
        if done[side >> 1]:
            continue
        chain += [count + side] * (side in at_junctions)
        while side >= 0 and not done[side >> 1]:
            done[side >> 1] = True
            chain.append(side >> 1)
            side = partner[last := side ^ 1]
        chain += [side >> 1] if side >= 0 else [count + last] * (last in at_junctions)
        chain.append(-1)
    return chain


def hatching(region: Mask, spacing: int, *, rising: bool) -> Floats:
    """Diagonal strokes that fill a region of the grid, `spacing` columns apart."""
    if not region.any():
        return NO_CURVES
    height, width = region.shape
    rows = np.arange(height)
    columns = np.arange(0, width + height, spacing)[:, None] + (-rows if rising else rows - height)
    inside = region[rows, columns.clip(0, width - 1)] & (columns >= 0) & (columns < width)
    stroke, row = np.nonzero(np.diff(inside, axis=1, prepend=False, append=False))
    slope = -1 if rising else 1
    ends = np.stack([columns[stroke, 0] + slope * (row - 0.5), row - 0.5], axis=1).reshape(-1, 2, 2)
    return np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
