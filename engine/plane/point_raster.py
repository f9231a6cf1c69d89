"""Points that markers cannot show: too many of them, or several on one spot."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Integers
from engine.core.points import Points

LEAST_PILE, MOST_PILES = 3, 12  # more counts than this would be clutter
DOT = ((0, 0), (0, 1), (1, 0), (1, 1))  # the pixels of one dot, as (row, column)


def dots(
    pixels: Floats, labels: Integers, colours: tuple[str, ...], size: tuple[int, int]
) -> NDArray[np.int32]:
    """A clear image of 0xAARRGGBB with a dot at each of `pixels` (n, 2), which lie inside it."""
    width, height = size
    opaque = np.array([int(colour[1:], 16) - (1 << 24) for colour in colours], np.int32)
    columns, rows = (pixels.T - 0.5).astype(np.int32)
    corners, inks = (
        rows.clip(0, height - 2) * width + columns.clip(0, width - 2),
        opaque.take(labels),
    )
    order = _interleaving(len(corners))
    corners, inks = corners.take(order).astype(np.intp), inks.take(order)
    image = np.zeros((height, width), np.int32)
    for row, column in DOT:
        image.ravel()[row * width + column :][corners] = inks
    return image


@lru_cache(1)
def _interleaving(count: int) -> Integers:
    """An order in which the class listed last does not bury the others."""
    return np.arange(count, dtype=np.int64) * 1_000_003 % max(count, 1)


class Pile(NamedTuple):
    place: tuple[float, float]
    counts: tuple[tuple[int, int], ...]  # each class that is there, with its number of points


def piles(points: Points, axes: tuple[int, int], rows: Integers) -> tuple[Pile, ...]:
    xs = np.sort(points.values[rows, axes[0]])
    if not (xs[LEAST_PILE - 1 :] == xs[: 1 - LEAST_PILE]).any():
        return ()
    places = points.values[rows[:, None], axes]
    spots, spot_of, sizes = np.unique(places @ [1, 1j], return_inverse=True, return_counts=True)
    found = np.flatnonzero(sizes >= LEAST_PILE)
    result = []
    for spot in found if len(found) <= MOST_PILES else ():
        labels, counts = np.unique(points.labels[rows[spot_of == spot]], return_counts=True)
        place = float(spots[spot].real), float(spots[spot].imag)
        result.append(Pile(place, tuple(zip(labels.tolist(), counts.tolist(), strict=True))))
    return tuple(result)
