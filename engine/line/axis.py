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

ARM = 0.3  # the distance from the probe to a handle, as a share of the view's shorter side


class Axis(NamedTuple):
    """The points `origin + t direction`. The *place* of any point x is t = x · direction."""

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
        """The index of the plane's axis that the line is parallel to, or None."""
        return {(1.0, 0.0): 0, (0.0, 1.0): 1}.get(self.direction)

    def place_of(self, point: Sequence[float]) -> float:
        return self.direction[0] * point[0] + self.direction[1] * point[1]

    def points(self, places: Floats) -> Floats:
        return (np.outer(self.direction, places) + self.origin[:, None]).T

    def projected_span(self, bounds: Bounds) -> tuple[float, float]:
        """The least and greatest place of any point within the bounds."""
        places = [self.place_of((x, y)) for x in bounds[0] for y in bounds[1]]
        return min(places), max(places)

    def chord(self, bounds: Bounds) -> tuple[float, float] | None:
        """The places at which the line enters and leaves the bounds, or None if it misses them."""
        low, high = -math.inf, math.inf
        for ends, start, slope in zip(bounds, self.origin.tolist(), self.direction, strict=True):
            if slope:
                first, last = sorted((end - start) / slope for end in ends)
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
    """The unit vector at an angle, with an exact zero if it lies along an axis."""
    x, y = math.cos(math.radians(degrees % 360)), math.sin(math.radians(degrees % 360))
    return (x if abs(x) > 1e-15 else 0.0), (y if abs(y) > 1e-15 else 0.0)


def fisher_direction(moments: ClassMoments | None) -> tuple[float, float]:
    """Fisher's discriminant: the unit w that maximises w' S_between w / w' S_within w.

    It points from the first class toward the last. For two it is inv(S_within) (m2 - m1).
    """
    if not moments or len(moments.shares) < 2:
        return 1.0, 0.0
    whitening = moments.within.whitening
    offsets = (moments.means - moments.mean) @ whitening.T
    eigenvalues, axes = np.linalg.eigh(offsets.T * moments.shares @ offsets)
    if not eigenvalues[-1] > 0:
        return 1.0, 0.0
    x, y = axes[:, -1] @ whitening * math.copysign(1, (offsets[-1] - offsets[0]) @ axes[:, -1])
    return float(x / math.hypot(x, y)), float(y / math.hypot(x, y))


def with_line(scene: Scene, /, **settings: object) -> Scene:
    """The scene with these line settings. A new direction resets the threshold and window."""
    line = scene.view.line
    if settings.get("along", line.along) != line.along or "angle" in settings:
        line = replace(line, threshold=None, window_centre=None, window_width=None)
    return scene.viewed(line=replace(line, **settings))


def with_probe_at(scene: Scene, axis: Axis, place: float) -> Scene:
    """The scene with its probe moved to a place on the line."""
    point = axis.points(np.array([place]))[0]
    return scene.viewed(probe=as_vector(point.clip(-MAGNITUDE, MAGNITUDE)))


def turning_handles(probe: Sequence[float], axis: Axis, viewport: Viewport) -> list[Handle]:
    """Two handles, one on each side of the probe, that turn the line about it."""
    pivot, on_screen = np.array(probe), axis.direction / viewport.pixel
    arm = ARM * min(viewport.width, viewport.height) / np.hypot(*on_screen)

    def handle(side: int) -> Handle:
        def turn(scene: Scene, to: Floats) -> Scene:
            x, y = side * (to - pivot)
            return with_line(scene, along="drawn", angle=math.degrees(math.atan2(y, x)))

        place = pivot + side * arm * np.array(axis.direction)
        return Handle("Turn the line", place, place.copy(), turn)  # no stalk is drawn

    return [handle(1), handle(-1)]
