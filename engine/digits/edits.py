"""Edits of a digits scene."""

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, as_vector
from engine.digits.scene import FULL, IMAGES, PIXELS, SIDE, DigitsScene, Place

LEAST_STEP = 0.003  # of the pad; a smaller move adds no point

THREE = (
    (0.33, 0.25), (0.36, 0.2), (0.41, 0.165), (0.47, 0.145), (0.54, 0.14), (0.6, 0.155),
    (0.645, 0.19), (0.665, 0.24), (0.66, 0.3), (0.63, 0.36), (0.58, 0.41), (0.52, 0.445),
    (0.45, 0.465), (0.52, 0.47), (0.59, 0.495), (0.645, 0.54), (0.675, 0.6), (0.675, 0.67),
    (0.65, 0.74), (0.6, 0.8), (0.53, 0.84), (0.45, 0.855), (0.38, 0.845), (0.32, 0.815),
    (0.28, 0.77),
)  # fmt: skip

_ROWS, _COLUMNS = np.divmod(np.arange(PIXELS), SIDE)
HALVES = {
    name: set(np.flatnonzero(mask).tolist())
    for name, mask in {
        "Top half": _ROWS < SIDE / 2,
        "Bottom half": _ROWS >= SIDE / 2,
        "Left half": _COLUMNS < SIDE / 2,
        "Right half": _COLUMNS >= SIDE / 2,
        "Every other pixel": (_ROWS + _COLUMNS) % 2,
    }.items()
}


def opening_scene() -> DigitsScene:
    return DigitsScene(strokes=(THREE,), finished=True)


def clear(scene: DigitsScene) -> DigitsScene:
    return replace(scene, strokes=(), finished=False, example=None, image=None)


def begin_stroke(scene: DigitsScene, place: Place) -> DigitsScene:
    earlier = () if scene.finished else scene.strokes
    return replace(clear(scene), strokes=(*earlier, (_on_pad(place),)))


def extend_stroke(scene: DigitsScene, place: Place) -> DigitsScene:
    if not scene.strokes:
        return begin_stroke(scene, place)
    *earlier, last = scene.strokes
    if np.hypot(*np.subtract(place := _on_pad(place), last[-1])) < LEAST_STEP:
        return scene
    return replace(scene, strokes=(*earlier, (*last, place)))


def _on_pad(place: Place) -> Place:
    x, y = (round(min(max(value, 0.0), 1.0), 4) for value in place)
    return x, y


def show_example(scene: DigitsScene, row: int) -> DigitsScene:
    return replace(clear(scene), example=row)


def next_example(scene: DigitsScene) -> DigitsScene:
    """The scene with the next digit of the data, in a scattered order that visits them all."""
    return show_example(scene, ((scene.example or 0) + 701) % IMAGES)


def show_image(scene: DigitsScene, pixels: Floats) -> DigitsScene:
    return replace(clear(scene), image=as_vector(pixels.clip(0, FULL).round(2)))


def under_brush(place: Place, size: int) -> set[int]:
    """The pixels of the square brush that is most nearly centred on a place in the image."""
    left, top = (int(np.floor(value * SIDE - size / 2 + 0.5)) for value in place)
    rows, columns = (range(max(first, 0), min(first + size, SIDE)) for first in (top, left))
    return {row * SIDE + column for row in rows for column in columns}


def swept(start: Place, end: Place, size: int) -> set[int]:
    """The pixels that the brush passes on its way, however fast it goes."""
    return {k for x, y in np.linspace(start, end, 4 * SIDE) for k in under_brush((x, y), size)}


def cover(scene: DigitsScene, pixels: set[int], covered: bool = True) -> DigitsScene:
    before = set(scene.covered)
    return replace(scene, covered=tuple(sorted(before | pixels if covered else before - pixels)))


def resample(scene: DigitsScene) -> DigitsScene:
    return replace(scene, sample_seed=(scene.sample_seed + 1) % 2**53)


def reshuffle(scene: DigitsScene) -> DigitsScene:
    return replace(scene, seed=(scene.seed + 1) % 2**53)
