"""Points that markers cannot show: very many as an image of dots, and coincident ones as counts."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats, Integers, Mask
from engine.core.points import Points

LEAST_PILE, MOST_PILES = 3, 12  # more counts than this would be clutter
RARE = 0.2  # of the largest class
DOT = ((0, 0), (0, 1), (1, 0), (1, 1))  # the pixels of one dot, as (row, column)


def is_rare(labels: Integers) -> Mask:
    """For each point, whether its class is so small that the largest would hide it."""
    counts = np.bincount(labels, minlength=1)
    return (counts < RARE * counts.max()).take(labels)


def dots(
    pixels: Floats, labels: Integers, colours: tuple[str, ...], size: tuple[int, int]
) -> NDArray[np.int32]:
    """A transparent 0xAARRGGBB image with a dot at each of `pixels` (n, 2), all inside it."""
    width, height = size
    opaque = np.array([int(colour[1:], 16) - (1 << 24) for colour in colours], np.int32)
    columns, rows = (pixels.T - 0.5).astype(np.int32)
    corners = rows.clip(0, height - 2) * width + columns.clip(0, width - 2)
    order = _interleaving(len(corners))
    if (rare := is_rare(labels)).any():  # on top
        order = np.concatenate([order[~rare[order]], order[rare[order]]])
    corners, inks = corners.take(order).astype(np.intp), opaque.take(labels.take(order))
    image = np.zeros((height, width), np.int32)
    for row, column in DOT:
        image.ravel()[row * width + column :][corners] = inks
    return image


@lru_cache(1)
def _interleaving(count: int) -> Integers:
    """A fixed shuffle, so that the class listed last does not hide the others."""
    return np.arange(count, dtype=np.int64) * 1_000_003 % max(count, 1)


class Pile(NamedTuple):
    place: tuple[float, float]
    counts: tuple[tuple[int, int], ...]  # each class that is there, with its number of points


def piles(points: Points, axes: tuple[int, int], rows: Integers) -> tuple[Pile, ...]:
    if any(points.categories[axis] for axis in axes):  # jitter keeps these apart
        return ()
    xs = np.sort(points.values[rows, axes[0]])
    if not (xs[LEAST_PILE - 1 :] == xs[: 1 - LEAST_PILE]).any():
        return ()
    places = points.values[rows[:, None], axes]
    distinct, place_of, sizes = np.unique(places @ [1, 1j], return_inverse=True, return_counts=True)
    found = np.flatnonzero(sizes >= LEAST_PILE)
    result = []
    for index in found if len(found) <= MOST_PILES else ():
        labels, counts = np.unique(points.labels[rows[place_of == index]], return_counts=True)
        place = float(distinct[index].real), float(distinct[index].imag)
        result.append(Pile(place, tuple(zip(labels.tolist(), counts.tolist(), strict=True))))
    return tuple(result)
