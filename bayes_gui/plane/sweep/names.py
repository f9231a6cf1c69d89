"""Where the curves' names go: each by its own curve, and as far as can be from the others."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats

PLACES, TRACED = 32, 160  # tried along a curve; points that stand for a curve
FAR_ENOUGH = 1.5  # lines of text: more distance from other curves makes a name no clearer


def name_places(
    curves: Sequence[Floats], widths: Sequence[float], line: float, size: tuple[int, int]
) -> list[Floats]:
    """The middle of each name, in pixels. Curves (n, 2) beyond the last width get no name."""
    traces = [_traced(curve, TRACED) for curve in curves]
    names: list[Floats] = []
    places = []
    for index, (curve, width) in enumerate(zip(curves, widths, strict=False)):
        half = np.array([width + line / 2, line]) / 2
        along = _traced(curve, PLACES)
        shifts = np.array([(x, y) for y in (-1.3, 1.3) for x in (0, -1, 1)]) * half
        tried = (along + shifts[:, None]).reshape(-1, 2).clip(half, np.array(size) - half)
        others = np.vstack([*traces[:index], *traces[index + 1 :], np.full((1, 2), np.inf)])
        to_own, to_others = _gaps(tried, half, traces[index]), _gaps(tried, half, others)
        merit = np.minimum(to_others, FAR_ENOUGH * line) - 2 * to_own
        merit -= line * ((to_own < 1) + 2 * (to_others < 1))
        for name in names:
            merit -= 20 * line * (_gaps(tried, half, name) < 1)
        places.append(best := tried[merit.argmax()])
        names.append(best + half * np.mgrid[-1:1:12j, -1:1:3j].reshape(2, -1).T)
    return places


def _traced(curve: Floats, count: int) -> Floats:
    """Points that are evenly spaced along a curve."""
    length = np.concatenate([[0], np.hypot(*np.diff(curve, axis=0).T).cumsum()])
    at = np.linspace(0, length[-1], count)
    return np.column_stack([np.interp(at, length, side) for side in curve.T])


def _gaps(middles: Floats, half: Floats, points: Floats) -> Floats:
    """For a box round each middle, its distance from the nearest point."""
    across, down = (abs(middles[:, None, k] - points[:, k]) - half[k] for k in range(2))
    return np.maximum(across, down).min(axis=1).clip(0)
