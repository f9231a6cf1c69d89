"""Which points (n, 2) a gesture touches. A point with NaN is never touched."""

import numpy as np

from engine.core.arrays import Floats, Mask


def near_segment(points: Floats, start: Floats, end: Floats, radius: float) -> Mask:
    offsets, along = points.T - start[:, None], end - start
    fraction = (along @ offsets / (along @ along or 1)).clip(0, 1)
    return np.hypot(*(offsets - along[:, None] * fraction)) <= radius


def inside_polygon(points: Floats, corners: Floats) -> Mask:
    """Which points are inside, by the even-odd rule: a ray to the right crosses edges."""
    candidates = np.flatnonzero(((points >= corners.min(0)) & (points <= corners.max(0))).all(1))
    candidates = candidates[np.argsort(points[candidates, 1])]  # so each edge meets one run of them
    xs, ys = points[candidates].T
    odd = np.zeros(len(xs), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            run = slice(*ys.searchsorted(sorted((y0, y1))))
            odd[run] ^= xs[run] < x0 + (ys[run] - y0) * (x1 - x0) / (y1 - y0)
    inside = np.zeros(len(points), bool)
    inside[candidates] = odd
    return inside
