"""Points too many for markers, drawn as dots straight into an image."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Integers

DOT = ((0, 0), (0, 1), (1, 0), (1, 1))  # the pixels of one dot, as (row, column)


def dots(
    pixels: Floats, labels: Integers, colours: tuple[str, ...], size: tuple[int, int]
) -> NDArray[np.int32]:
    """A clear image of 0xAARRGGBB with a dot at each of `pixels` (n, 2), which lie inside it."""
    width, height = size
    opaque = np.array([int(colour[1:], 16) - (1 << 24) for colour in colours], np.int32)
    columns, rows = (pixels.T - 0.5).astype(np.int32)
    corners, inks = rows.clip(0, height - 2) * width + columns.clip(0, width - 2), opaque[labels]
    # Interleaved, so that the class listed last does not bury the others.
    order = np.arange(len(corners), dtype=np.int64) * 1_000_003 % max(len(corners), 1)
    corners, inks = corners[order], inks[order]
    image = np.zeros((height, width), np.int32)
    for row, column in DOT:
        image.ravel()[row * width + column :][corners] = inks
    return image
