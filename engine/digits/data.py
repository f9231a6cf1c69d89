"""The shipped digits as a table of points."""

from functools import cache

import numpy as np

from engine.core.arrays import Floats, read_only
from engine.core.points import Points, Role
from engine.digits.drawing import pixels_of
from engine.digits.scene import CLASSES, PIXELS, SIDE, DigitsScene
from engine.scene.datasets import digits


@cache
def digit_points() -> Points:
    images, labels = digits()
    names = tuple(f"row {k // SIDE + 1}, column {k % SIDE + 1}" for k in range(PIXELS))
    return Points(names, images, labels, np.full(len(labels), Role.TRAINING))


@cache
def average_digits() -> Floats:
    """The mean image of each digit, as (10, 64)."""
    images, labels = digits()
    return read_only([images[labels == k].mean(axis=0) for k in range(len(CLASSES))], float)


def one_of_each(number: int) -> list[int]:
    """For each digit, the row of its image with this number, wrapping round past the last."""
    rows = (np.flatnonzero(digits()[1] == k) for k in range(len(CLASSES)))
    return [int(each[number % len(each)]) for each in rows]


def shown_pixels(scene: DigitsScene) -> Floats | None:
    """The 64 pixels of the scene's digit, covered or not. None while the pad is empty."""
    if scene.strokes:
        return pixels_of(scene.strokes)
    if scene.example is not None:
        return digits()[0][scene.example]
    return None if scene.image is None else np.array(scene.image, float)
