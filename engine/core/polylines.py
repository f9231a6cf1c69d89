"""Curves as (n, 2) arrays of vertices, in which a row of NaN lifts the pen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats

NO_CURVES = np.empty((0, 2))


def as_rows(places: NDArray[np.complexfloating[Any, Any]]) -> Floats:
    return np.ascontiguousarray(places).view(float).reshape(-1, 2)


def thinned(curves: Floats, tolerance: float) -> Floats:
    """Drop vertices that lie on the way between their neighbours: each one costs a painter time."""
    z = curves[:, 0] + 1j * curves[:, 1]
    for _ in range(6):
        steps, keep = z[1:] - z[:-1], np.ones(len(z), bool)
        before, after = steps[:-1:2], steps[1::2]
        turn = after * before.conj()
        keep[1:-1:2] = ~((abs(turn.imag) <= tolerance * abs(before + after)) & (turn.real >= 0))
        count, z = len(z), z[keep]
        if len(z) > 0.9 * count:  # another pass would cost more than it saves
            break
    return as_rows(z)


def dashed(curves: Floats, pattern: Sequence[float], size: tuple[float, float]) -> Floats:
    """Segments (n, 4) for the dashes of curves, where they may lie between (0, 0) and `size`.

    `pattern` is the lengths of a dash, a gap, and so on.
    """
    starts, ends = curves[:-1], curves[1:]
    is_in_view = (np.maximum(starts, ends) >= 0) & (np.minimum(starts, ends) <= size)
    z = curves[:, 0] + 1j * curves[:, 1]
    drawn = (is_in_view[:, 0] & is_in_view[:, 1] & (z[1:] != z[:-1])).nonzero()[0]
    steps = z[drawn + 1] - z[drawn]
    lengths, marks = abs(steps), np.cumsum(pattern)
    far = lengths.cumsum()
    if not len(far):
        return np.empty((0, 4))
    switches = (np.arange(0, far[-1], marks[-1])[:, None] + marks).ravel()
    cuts = np.sort(np.concatenate([[0], far, switches[switches < far[-1]]]))
    is_inked = switches.searchsorted(cuts[:-1], "right") % 2 == 0
    pieces = np.array([cuts[:-1], cuts[1:]]).T[is_inked]
    of = far.searchsorted(pieces[:, 1:])
    return as_rows(z[drawn[of] + 1] - (far[of] - pieces) * (steps / lengths)[of]).reshape(-1, 4)
