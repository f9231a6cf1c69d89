"""The line on the plane along which the line view looks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.moments import ClassMoments, class_moments
from engine.core.arrays import Floats, as_vector
from engine.core.limits import MAGNITUDE
from engine.plane.handles import Handle
from engine.plane.viewport import Viewport
from engine.scene.scene import Bounds, Scene

ARM = 0.3  # from the probe to a handle, as a share of the view's shorter side


class Axis(NamedTuple):
    """The points `origin + t direction`. The place t of any point x is x · direction."""

    direction: tuple[float, float]  # of unit length
    offset: float = 0.0  # of the line from (0, 0), along `normal`

    @classmethod
    def through(cls, point: Sequence[float], direction: tuple[float, float]) -> "Axis":
        return cls(direction, direction[0] * point[1] - direction[1] * point[0])

    @property
    def normal(self) -> Floats:
        return np.array([-self.direction[1], self.direction[0]])

    @property
    def origin(self) -> Floats:
        return self.offset * self.normal

    @property
    def angle(self) -> float:
        return math.degrees(math.atan2(self.direction[1], self.direction[0]))

    @property
    def feature(self) -> int | None:
        """The axis of the plane that it runs along, if either."""
        return {(1.0, 0.0): 0, (0.0, 1.0): 1}.get(self.direction)

    def place_of(self, point: Sequence[float]) -> float:
        return self.direction[0] * point[0] + self.direction[1] * point[1]

    def points(self, places: Floats) -> Floats:
        return (np.outer(self.direction, places) + self.origin[:, None]).T

    def shadow(self, bounds: Bounds) -> tuple[float, float]:
        """The places onto which a part of the plane projects."""
        places = [self.place_of((x, y)) for x in bounds[0] for y in bounds[1]]
        return min(places), max(places)

    def chord(self, bounds: Bounds) -> tuple[float, float] | None:
        """The places at which the line enters and leaves a part of the plane, if it does."""
        low, high = -math.inf, math.inf
        for ends, start, pace in zip(bounds, self.origin.tolist(), self.direction, strict=True):
            if pace:
                first, last = sorted((end - start) / pace for end in ends)
                low, high = max(low, first), min(high, last)
            elif not ends[0] <= start <= ends[1]:
                return None
        return (low, high) if high - low > 1e-13 * abs(high) else None


def chosen_axis(analysis: Analysis) -> Axis:
    scene, line = analysis.scene, analysis.scene.view.line
    along = "x" if scene.layout == "line" else line.along
    if along == "fisher":
        direction = analysis.memo("fisher direction", fisher_direction, class_moments(analysis))
    else:
        direction = heading({"x": 0, "y": 90}.get(along, line.angle))
    return Axis.through(scene.view.probe or (0, 0), direction)


def heading(degrees: float) -> tuple[float, float]:
    """The unit vector, which is exact along an axis."""
    x, y = math.cos(math.radians(degrees % 360)), math.sin(math.radians(degrees % 360))
    return (x if abs(x) > 1e-15 else 0.0), (y if abs(y) > 1e-15 else 0.0)


def fisher_direction(moments: ClassMoments | None) -> tuple[float, float]:
    """The w that makes w' (scatter between) w / w' (scatter within) w largest.

    It points from the first class toward the last. For two it is inv(within) (m2 - m1).
    """
    if not moments or len(moments.shares) < 2:
        return 1.0, 0.0
    whitening = moments.within.whitening
    offsets = (moments.means - moments.mean) @ whitening.T
    strengths, axes = np.linalg.eigh(offsets.T * moments.shares @ offsets)
    if not strengths[-1] > 0:
        return 1.0, 0.0
    x, y = axes[:, -1] @ whitening * math.copysign(1, (offsets[-1] - offsets[0]) @ axes[:, -1])
    return float(x / math.hypot(x, y)), float(y / math.hypot(x, y))


def with_line(scene: Scene, /, **settings: object) -> Scene:
    """A projection's threshold belongs to its direction, and so does the sliding window."""
    line = scene.view.line
    if settings.get("along", line.along) != line.along or "angle" in settings:
        line = replace(line, threshold=None, window_centre=None, window_width=None)
    return scene.viewed(line=replace(line, **settings))


def with_probe_at(scene: Scene, axis: Axis, place: float) -> Scene:
    """Slide the probe along the line."""
    point = axis.points(np.array([place]))[0]
    return scene.viewed(probe=as_vector(point.clip(-MAGNITUDE, MAGNITUDE)))


def turning_handles(probe: Sequence[float], axis: Axis, viewport: Viewport) -> list[Handle]:
    """One on each side of the probe. Either turns the line about it."""
    pivot, on_screen = np.array(probe), axis.direction / viewport.pixel
    arm = ARM * min(viewport.width, viewport.height) / np.hypot(*on_screen)

    def handle(side: int) -> Handle:
        def turn(scene: Scene, to: Floats) -> Scene:
            x, y = side * (to - pivot)
            return with_line(scene, along="drawn", angle=math.degrees(math.atan2(y, x)))

        place = pivot + side * arm * np.array(axis.direction)
        return Handle("Turn the line", place, place.copy(), turn)  # the line is its stalk

    return [handle(1), handle(-1)]
