"""An orthographic camera that looks down on a rectangle of ground.

A place on the ground is (u, v), from (0, 0) at the plane's bottom left to (1, 1). A level is a
height as a fraction of the height axis. Lengths are in radii of the circle round the ground.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from engine.scene.surface_view import SurfaceView

LOW_LEVEL = 0.6  # there is room for a hill this high anywhere on the ground


@dataclass(frozen=True)
class Camera:
    sides: tuple[float, float]  # of the ground
    axis: float  # the length of the height axis
    turn: float  # in radians, as is the tilt
    tilt: float
    zoom: float  # pixels to a unit of length
    centre: tuple[float, float]  # the pixel of the middle of the ground, from the top left

    @classmethod
    def fitting(
        cls, aspect: float, axis: float, reach: float, view: SurfaceView, box: tuple[float, ...]
    ) -> "Camera":
        """The camera that fills a box (left, top, width, height), with one zoom for every turn.

        Nothing above `LOW_LEVEL` is beyond `reach` from the middle.
        """
        left, top, width, height = box
        turn, tilt = math.radians(view.turn % 360), math.radians(view.tilt)
        below, rise = math.sin(tilt), axis * math.cos(tilt)
        above = max(reach * below + rise, below + LOW_LEVEL * rise)
        zoom = max(min(width / 2, height / (above + below)), 1)
        centre = left + width / 2, top + (height + zoom * (above - below)) / 2
        return cls(ground_sides(aspect), axis, turn, tilt, zoom, centre)

    @cached_property
    def rotation(self) -> Floats:
        """The matrix from a step (du, dv) to a step to the right and one away from the eye."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        return np.array([[cos, sin], [-sin, cos]]) * self.sides

    @property
    def rise(self) -> float:
        """The length of the height axis, in pixels."""
        return self.zoom * self.axis * math.cos(self.tilt)

    @property
    def half_width(self) -> float:
        """Of the ground on the screen, in pixels."""
        return self.zoom * float(np.abs(self.rotation[0]).sum()) / 2

    def turned(self, places: ArrayLike) -> Floats:
        """For places (n, 2), how far right of the middle and how far behind it, as (2, n)."""
        return self.rotation @ (np.asarray(places) - 0.5).T

    def project(self, places: ArrayLike, levels: ArrayLike = 0.0) -> Floats:
        """The pixels (n, 2) of places (n, 2) at these levels."""
        right, depth = self.turned(places)
        up = self.zoom * math.sin(self.tilt) * depth + self.rise * np.asarray(levels)
        return np.array([self.centre[0] + self.zoom * right, self.centre[1] - up]).T

    def chords(self, columns: Floats) -> tuple[Floats, Floats]:
        """The nearest and the farthest place on the ground in each screen column, as (n, 2)."""
        sideways, away = self.rotation / np.square(self.sides)  # the columns of its inverse
        middles = 0.5 + np.outer((columns - self.centre[0]) / self.zoom, sideways)
        # Each coordinate of middle + depth * away must lie in [0, 1].
        depths = (np.array([0, 1])[:, None, None] - middles.T) / np.where(away, away, 1e-30)[
            :, None
        ]
        near, far = np.maximum(*np.minimum(*depths)), np.minimum(*np.maximum(*depths))
        return middles + np.outer(near, away), middles + np.outer(far, away)


def ground_sides(aspect: float) -> tuple[float, float]:
    """The sides of the rectangle, so much wider than deep, that fits the unit circle."""
    depth = 2 / math.hypot(aspect, 1)
    return aspect * depth, depth
