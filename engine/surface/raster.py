"""Hidden-surface removal by the floating horizon.

Under an orthographic camera each screen column sees one straight chord of the ground. Along it,
from near to far, a sample is visible if it stands higher on the screen than all before it, and it
colours the pixels by which it does so.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Mask
from engine.core.polylines import thinned
from engine.core.progress import Progress, unwatched
from engine.plane.shading import Pixels
from engine.surface.camera import Camera
from engine.surface.terrain import interpolated

BAND_SAMPLES = 16_000  # so that a band's temporaries fit the processor's cache


@dataclass(frozen=True, eq=False)
class Raster:
    """A picture of a terrain, which also knows what else would be visible on it."""

    camera: Camera
    levels: Floats
    image: Pixels  # (rows, columns), each `step` pixels a side
    step: float
    depths: Floats  # (2, columns of the box): of the near and the far end of each chord
    is_seen: Mask  # (columns of the box, samples along the chord)
    box: tuple[slice, slice]  # the rows and the columns outside which the image is blank

    def locate(self, places: Floats) -> Floats:
        """The pixels (n, 2) of places on the surface; NaN if hidden or off the ground."""
        pixels, camera = np.full(places.shape, np.nan), self.camera
        rows = np.flatnonzero(np.maximum(*abs(places - 0.5).T) <= 0.5)
        if not self.is_seen.size:
            return pixels
        places, (columns, samples) = places.take(rows, axis=0), self.is_seen.shape
        found = camera.project(places, interpolated(self.levels, *places.T)[0])
        column = (found[:, 0] / self.step - self.box[1].start).astype(int).clip(0, columns - 1)
        near, far = self.depths.take(column, axis=1)
        along = ((camera.turned(places)[1] - near) / np.maximum(far - near, 1e-9)).clip(0, 1)
        before = (along * (samples - 1)).astype(int).clip(0, samples - 2)
        is_seen = self.is_seen[column, before] | self.is_seen[column, before + 1]  # as on a crest
        found[~is_seen] = np.nan
        pixels[rows] = found
        return pixels

    def pick(self, pixel: tuple[float, float]) -> Floats | None:
        """The place on the ground whose part of the surface shows at a pixel, if any does."""
        if abs(pixel[0] - self.camera.centre[0]) >= self.camera.half_width:
            return None
        near, far = self.camera.chords(np.array(pixel[:1]))
        places = np.linspace(near[0], far[0], 2 * max(self.levels.shape))
        rows = self.camera.project(places, interpolated(self.levels, *places.T)[0])[:, 1]
        return places[(rows <= pixel[1]).argmax()] if rows.min() <= pixel[1] <= rows[0] else None

    def drape(self, curves: Floats, tolerance: float = 0.15) -> Floats:
        """The visible parts, in pixels, of `subdivided` curves when laid over the surface."""
        return thinned(self.locate(curves), tolerance) if len(curves) else curves


def rasterise(
    camera: Camera,
    levels: Floats,
    colours: Pixels,
    size: tuple[int, int],
    step: float,
    detail: float,
    paper: int,
    wall: int,
    progress: Progress = unwatched,
) -> Raster:
    """The terrain of these levels and colours, on `paper`. Its cut sides take the colour `wall`.

    A chord has about `detail` samples for each row of the image that it covers.
    """
    width, height = (max(1, math.ceil(side / step)) for side in size)
    image = np.full((height, width), paper, np.int32)
    middles = (np.arange(width) + 0.5) * step
    shown = np.flatnonzero(np.abs(middles - camera.centre[0]) < camera.half_width)
    near, far = camera.chords(middles[shown])
    # Rows are counted upwards from the foot of the image.
    front, back = (height - camera.project(ends)[:, 1:] / step for ends in (near, far))
    covered = camera.zoom * max(camera.sides) * (0.5 + 0.5 * math.sin(camera.tilt)) / step
    samples = 2 + int(detail * covered)
    along = np.linspace(0, 1, samples, dtype=np.float32)
    starts = np.hstack([near, front]).T[:, :, None].astype(np.float32)
    spans = np.hstack([far, back]).T[:, :, None].astype(np.float32) - starts

    is_seen, count = np.empty((len(shown), samples), bool), max(1, BAND_SAMPLES // samples)
    highest = 0
    for start in range(0, len(shown), count):
        progress(start / len(shown))
        band = slice(start, start + count)
        us, vs, rows = starts[:, band] + spans[:, band] * along
        level, nearest = interpolated(levels, us, vs)
        rows += level * (camera.rise / step)
        horizon = np.maximum.accumulate(rows, axis=1)
        is_seen[band] = rows >= horizon

        # A column is paper up to the ground, wall up to the first sample, the samples, then paper.
        tops = np.empty((len(rows), samples + 3), np.int32)
        tops[:, 0], tops[:, 1:2], tops[:, -1] = 0, (starts[2, band] + 0.5).clip(0, height), height
        tops[:, 2:-1] = (horizon + 0.5).clip(0, height)
        highest = max(highest, int(tops[:, -2].max()))
        inks = np.empty((len(rows), samples + 2), np.int32)
        inks[:, 1:-1] = colours.take(nearest, mode="clip")
        inks[:, 0], inks[:, 1], inks[:, -1] = paper, wall, paper
        filled = inks.ravel().repeat(np.diff(tops).ravel()).reshape(-1, height)
        image[::-1, shown[start] : shown[start] + len(rows)] = filled.T
    depths, first = (
        np.array([camera.turned(near)[1], camera.turned(far)[1]]),
        int(shown.min(initial=width)),
    )
    lowest = int(np.clip(front.min(initial=height), 0, height))
    box = slice(height - highest, height - lowest), slice(first, first + len(shown))
    return Raster(camera, levels, image, step, depths, is_seen, box)
