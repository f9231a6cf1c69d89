"""Vector curves from a grid of decisions.

Curves are (n, 2) arrays of (column, row) in which a row of NaN lifts the pen.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Integers, Mask

NO_CURVES = np.empty((0, 2))


def trace_boundaries(actions: Integers, crossing: Callable[[Integers, Integers], Floats]) -> Floats:
    """The curves between regions of a grid of actions, each drawn once.

    `crossing(first, second)` says how far from each first node (a flat index) toward its
    neighbour the action changes. This is marching squares over only the cells that hold a
    boundary, so its cost follows the boundary's length. A contouring library would pass over
    every pixel once for each action, and draw each boundary from both sides.
    """
    width, flat = actions.shape[1], actions.ravel()
    across, down = actions[:, :-1] != actions[:, 1:], actions[:-1, :-1] != actions[1:, :-1]
    cells = np.flatnonzero(across[:-1] | across[1:] | down)  # if three sides agree, so do four
    if not len(cells):
        return NO_CURVES
    corners = cells + cells // (width - 1)

    # An edge is numbered 2 x its first node, plus 1 if it runs down.
    sides = 2 * corners[:, None] + np.array([0, 3, 2 * width, 1])
    crossed = flat[sides // 2] != flat[sides // 2 + np.where(sides % 2, width, 1)]
    edges, vertex_of = np.unique(sides[crossed], return_inverse=True)
    first, runs_down = np.divmod(edges, 2)
    along = crossing(first, first + np.where(runs_down, width, 1))
    rows, columns = np.divmod(first, width)
    vertices = np.stack([columns + along * (1 - runs_down), rows + along * runs_down], axis=1)

    # Two crossings in a cell make a segment. Three or four are joined at their middle.
    crossings = crossed.sum(axis=1)
    plain = np.repeat(crossings == 2, crossings)
    spokes, sizes = vertex_of[~plain], crossings[crossings > 2]
    middles = np.add.reduceat(vertices[spokes], sizes.cumsum() - sizes) / sizes[:, None]
    hubs = len(vertices) + np.arange(len(spokes))
    ends = np.concatenate([vertex_of[plain], np.stack([spokes, hubs], axis=1).ravel()])
    vertices = np.concatenate([vertices, np.repeat(middles, sizes, axis=0), [[np.nan, np.nan]]])
    return vertices[np.append(ends, -1)[_chained(ends)]]


def _chained(ends: Integers) -> list[int]:
    """Order segment ends into curves, with -1 after each. Ends 2i and 2i + 1 make segment i."""
    order = np.argsort(ends)
    meeting = np.flatnonzero(ends[order[:-1]] == ends[order[1:]])
    partners = np.full(len(ends), -1)
    partners[order[meeting]], partners[order[meeting + 1]] = order[meeting + 1], order[meeting]
    partner, done, chain = partners.tolist(), [False] * (len(ends) // 2), []
    for end in [*np.flatnonzero(partners < 0).tolist(), *range(0, len(ends), 2)]:  # loops last
        if done[end >> 1]:
            continue
        chain.append(end)
        while end >= 0 and not done[end >> 1]:
            done[end >> 1] = True
            chain.append(end ^ 1)
            end = partner[end ^ 1]
        chain.append(-1)
    return chain


def thinned(curves: Floats, tolerance: float) -> Floats:
    """Drop vertices that lie on the way between their neighbours: each one costs a painter time."""
    z = curves[:, 0] + 1j * curves[:, 1]
    for _ in range(6):
        before, after = z[1:-1:2] - z[:-2:2], z[2::2] - z[1:-1:2]
        turn = after * before.conj()
        keep = np.ones(len(z), bool)
        keep[1:-1:2] = ~(
            (np.abs(turn.imag) <= tolerance * np.abs(before + after)) & (turn.real >= 0)
        )
        z = z[keep]
    return np.stack([z.real, z.imag], axis=1)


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
