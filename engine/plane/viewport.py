"""The map between a part of the plane and the pixels that show it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, read_only
from engine.scene.extent import NARROWEST, bounds_between, valid_interval
from engine.scene.scene import Bounds


class Viewport(NamedTuple):
    """Pixel (0, 0) is the top left corner."""

    left: float
    right: float
    bottom: float
    top: float
    width: int
    height: int

    @classmethod
    @lru_cache(8)
    def showing(cls, bounds: Bounds, width: int, height: int, equal_axes: bool) -> "Viewport":
        """The smallest viewport of this size in pixels that contains the bounds."""
        width, height = max(width, 1), max(height, 1)
        (x, across), (y, up) = (_middle_and_span(*interval) for interval in bounds)
        if equal_axes:
            unit = max(across / width, up / height)
            across, up = unit * width, unit * height
        return cls(x - across / 2, x + across / 2, y - up / 2, y + up / 2, width, height)

    @property
    def bounds(self) -> Bounds:
        return valid_interval(self.left, self.right), valid_interval(self.bottom, self.top)

    @property
    def pixel(self) -> Floats:
        """The step in the plane of one pixel to the right, and one down."""
        return _corner_and_pixel(self)[1]

    def to_pixels(self, points: ArrayLike) -> Floats:
        corner, pixel = _corner_and_pixel(self)
        return (np.asarray(points) - corner) / pixel

    def to_plane(self, pixels: ArrayLike) -> Floats:
        corner, pixel = _corner_and_pixel(self)
        return np.asarray(pixels) * pixel + corner

    def panned(self, pixels: ArrayLike) -> Bounds:
        """The bounds after the picture is dragged so far."""
        corners = np.array([[0, self.height], [self.width, 0]]) - np.asarray(pixels)
        return bounds_between(*self.to_plane(corners))

    def zoomed(self, factor: float, about: ArrayLike) -> Bounds:
        """The bounds after magnifying about a pixel, which stays where it is."""
        corners = np.array([[0, self.height], [self.width, 0]]) - np.asarray(about)
        return bounds_between(*self.to_plane(corners / factor + np.asarray(about)))

    def anchored(self, step: int) -> "Viewport":
        """A slightly larger viewport, snapped to a grid on the plane so that pans share nodes."""
        across, up = (np.abs(self.pixel) * step).tolist()
        columns, rows = (-(-size // step) + 1 for size in (self.width, self.height))
        left, top = self.left - self.left % across, self.top + -self.top % up
        return Viewport(
            left, left + columns * across, top - rows * up, top, columns * step, rows * step
        )

    def covers(self, other: "Viewport") -> bool:
        is_as_wide = self.left <= other.left and other.right <= self.right
        return is_as_wide and self.bottom <= other.bottom and other.top <= self.top

    def grid(self, step: int) -> tuple[Floats, Floats]:
        """The xs and ys of samples at the centres of step x step blocks, from the top left.

        One more lies beyond each edge, so that curves run right out of the picture.
        """
        return _grid(self, step)


@lru_cache(16)
def _corner_and_pixel(viewport: Viewport) -> tuple[Floats, Floats]:
    left, right, bottom, top, width, height = viewport
    pixel = (right - left) / width, (bottom - top) / height
    return read_only((left, top), float), read_only(pixel, float)


@lru_cache(8)
def _grid(viewport: Viewport, step: int) -> tuple[Floats, Floats]:
    xs, ys = (
        read_only(start + (np.arange(-1, -(-size // step) + 1) + 0.5) * step * pixel, float)
        for size, start, pixel in zip(viewport[4:], *_corner_and_pixel(viewport), strict=True)
    )
    return xs, ys


def _middle_and_span(low: float, high: float) -> tuple[float, float]:
    middle = float(low + high) / 2
    return middle, max(float(high - low), NARROWEST * abs(middle) + 1e-140)
