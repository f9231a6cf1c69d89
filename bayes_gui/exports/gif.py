"""Frames as an animated GIF, on any thread.

One palette serves all, with no dithering, so whatever stands still neither flickers nor takes room.
"""

import io

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from engine.core.progress import Progress

SPREAD_COLOURS, COMMON_COLOURS = 110, 70  # for small marks, and for the shades of large areas
LEAST_STEP = 4  # of 255; closer shades would cost bytes and hardly show
PALETTE_SAMPLES = 500_000  # pixels
UNSEEN = 255


def as_gif(frames: list[tuple[QImage, int]], progress: Progress, *, and_back: bool) -> bytes:
    """Each image comes with its milliseconds."""
    from PIL import Image

    pixels = [_pixels(image) for image, _ in frames]
    palette = _palette(pixels)
    nearest = np.full(1 << 24, UNSEEN, np.uint8)  # Pillow's own mapping would turn white to grey
    shown = []
    for index, (image, milliseconds) in enumerate(frames):
        progress(index / len(frames))
        colours = pixels[index] & 0xFFFFFF
        new = np.unique(colours[nearest[colours] == UNSEEN])
        # |c - p|² is least where 2 c·p - |p|² is greatest.
        nearest[new] = (2 * (_channels(new) @ palette.T) - (palette**2).sum(axis=1)).argmax(axis=1)
        frame = Image.frombytes("P", (image.width(), image.height()), nearest[colours].tobytes())
        frame.putpalette(palette.astype(np.uint8).tobytes())
        shown.append((frame, milliseconds))
    (first, *rest), durations = zip(*shown, *(shown[-2:0:-1] if and_back else ()), strict=True)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _palette(frames: list[NDArray[np.uint32]]) -> NDArray[np.float32]:
    """(colours, 3). The first is the paper's, exactly."""
    from PIL import Image

    places = np.random.default_rng(0).integers(len(frames[0]), size=PALETTE_SAMPLES // len(frames))
    sample = _channels(np.concatenate([frame[places] for frame in frames])).astype(np.uint8)
    strip = Image.fromarray(sample[None])
    spread = strip.quantize(SPREAD_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    common = strip.quantize(COMMON_COLOURS, Image.Quantize.MEDIANCUT)
    kept = _channels(frames[0][:1])
    for entry in np.hstack([each.getpalette() or [] for each in (spread, common)]).reshape(-1, 3):
        if np.abs(kept - entry).max(axis=1).min() >= LEAST_STEP:
            kept = np.vstack([kept, entry], dtype=np.float32)
    return kept


def _pixels(image: QImage) -> NDArray[np.uint32]:
    return np.frombuffer(image.constBits(), np.uint32)


def _channels(colours: NDArray[np.uint32]) -> NDArray[np.float32]:
    return (colours[:, None] >> np.array([16, 8, 0], np.uint32) & 255).astype(np.float32)
