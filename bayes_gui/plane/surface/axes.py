"""The three axes of a surface, the mesh at their ticks, and the names of its hills."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from bayes_gui.plane.surface.words import HEIGHTS
from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.plot import tick_step
from engine.core.arrays import Floats
from engine.core.wording import number
from engine.plane.viewport import Viewport
from engine.surface.frame import SurfaceFrame
from engine.surface.terrain import subdivided

TICKS, TITLES, NAMES = TextStyle(0.92), TextStyle(), TextStyle(1.15, bold=True)
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
PEN_UP = np.full(2, np.nan)
TICKS_ON_A_SIDE = 5
PLACES_TRIED, POINTS_AVOIDED = 60, 800  # at most, in placing a name


@lru_cache(16)
def ticks(low: float, high: float, count: float, parts: int = 1) -> list[tuple[float, str]]:
    """How far along the axis each round value lies, with its text. `parts` subdivides the steps."""
    step = tick_step(high - low, count) / parts
    digits = max(6, 2 + math.ceil(math.log10(max(abs(low), abs(high)) / step)))
    values = (k * step for k in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1))
    return [((value - low) / (high - low), number(value, digits)) for value in values]


@lru_cache(2)
def mesh(ground: Viewport) -> Floats:
    """The lines on the ground that are laid over the surface: its rim, and two to each tick."""
    us, vs = (
        [0, 1, *(along for along, _ in ticks(low, high, TICKS_ON_A_SIDE, 2))]
        for low, high in (ground[:2], ground[2:4])
    )
    lines = [((u, 0), (u, 1), PEN_UP) for u in us] + [((0, v), (1, v), PEN_UP) for v in vs]
    return subdivided(np.array(lines).reshape(-1, 2))


class Labels:
    """Paints the words round a surface. One that would cover another, or be cut, is left out."""

    def __init__(self, painter: QPainter, frame: SurfaceFrame, area: QRectF) -> None:
        self._painter, self._frame, self._area = painter, frame, area
        self._camera = frame.raster.camera
        self._taken: list[QRectF] = []

    def paint(self, points: Floats) -> None:
        """Names keep clear of the pixels `points` (n, 2) where they can."""
        for axis in 0, 1:
            self._ground_axis(axis)
        if not self._frame.is_empty:
            self._height_axis()
        self._names(points[:: len(points) // POINTS_AVOIDED + 1])

    def _ground_axis(self, axis: int) -> None:
        """Along the nearer of its two edges, where no hill can hide it."""
        camera, scene, ends = self._camera, self._frame.scene, np.zeros((2, 2))
        right, depth = camera.rotation[:, 1 - axis]
        ends[1, axis], ends[:, 1 - axis] = 1, depth < 1e-6 * right  # in a tie, the right one
        start, end = camera.project(ends)
        if (length := math.dist(start, end)) < 1:
            return
        along = (end - start) / length
        outward = np.array([-along[1], along[0]])
        outward *= math.copysign(1, outward @ (start - camera.centre))
        marks, widest = [start, end, PEN_UP], 0.0
        for share, text in ticks(*self._frame.ground[2 * axis : 2 * axis + 2], TICKS_ON_A_SIDE):
            at = start + share * (end - start)
            marks += [at, at + em(0.35) * outward, PEN_UP]
            extent = float(np.abs(outward) @ (TICKS.width(text), em()))
            self._write(TICKS, text, "muted", at + (em(0.6) + extent / 2) * outward)
            widest = max(widest, extent)
        stroke(self._painter, np.array(marks), pen("faint", 1))
        title = scene.axis_names[axis] + " (not observed)" * scene.unobserved[axis]
        middle = (start + end) / 2 + (em(1.6) + widest) * outward
        self._title(TITLES.cut(title, max(length, em(8))), middle, along)

    def _height_axis(self) -> None:
        """On the leftmost corner. Seen from above, it is too short to show."""
        camera, scale = self._camera, self._frame.scale
        if camera.rise < em(3):
            return
        right, depth = camera.turned(CORNERS)
        x, foot = camera.project(CORNERS)[(right + 1e-6 * depth).argmin()]
        top = max(foot - camera.rise, em(0.6))
        marks, widest = [np.array([x, foot]), np.array([x, top]), PEN_UP], 0.0
        for level, text in ticks(scale.low, scale.high, camera.rise / em(5)):
            if (y := foot - level * camera.rise) >= top - 0.5:
                marks += [np.array([x, y]), np.array([x - em(0.35), y]), PEN_UP]
                width = TICKS.width(text)
                self._write(TICKS, text, "muted", np.array([x - em(0.6) - width / 2, y]))
                widest = max(widest, width)
        stroke(self._painter, np.array(marks), pen("faint", 1))
        middle = np.array([x - em(1.6) - widest, (foot + top) / 2])
        self._title(HEIGHTS[scale.height].lower(), middle, np.array([0, -1]))

    def _names(self, points: Floats) -> None:
        scene, painter = self._frame.scene, self._painter
        inks = (*scene.action_colours, "muted")
        face = NAMES if len(self._frame.names) <= 8 else TextStyle(0.92, bold=True)
        for action, places in self._frame.names.items():
            text = face.cut(scene.actions[action], self._area.width() / 2)
            half = face.width(text) / 2 + em(0.4)
            places = places[:: len(places) // PLACES_TRIED + 1]
            across, down = (abs(places[:, [k]] - points[:, k]) for k in (0, 1))
            x, y = places[((across < half + em(0.3)) & (down < em(1.1))).sum(axis=1).argmin()]
            lifts = (1.4, 2.9, 0, -1.5, 4.4) if len(places) == 1 else (0, 1.5, -1.5, 3, -3)
            x = min(max(x, half), self._area.width() - half)
            for lift in lifts:
                if box := self._claim(face, text, np.array([x, y - em(lift)])):
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(colour("card", 0.8))
                    painter.drawRoundedRect(box, em(0.3), em(0.3))
                    face.write(painter, text, inks[action], x, box.center().y(), "centre")
                    break

    def _title(self, text: str, middle: Floats, along: Floats) -> None:
        """Along an axis and never upside down, moved inwards if it would be cut."""
        angle = (math.degrees(math.atan2(along[1], along[0])) + 90.01) % 180 - 90.01
        width, painter = TITLES.width(text), self._painter
        box = QTransform().rotate(angle).mapRect(QRectF(-width / 2, -em(0.6), width, em(1.2)))
        x = min(max(middle[0], box.right()), self._area.width() - box.right())
        y = min(max(middle[1], box.bottom()), self._area.height() - box.bottom())
        painter.save()
        painter.translate(x, y)
        painter.rotate(angle)
        TITLES.write(painter, text, "ink", 0, 0, "centre")
        painter.restore()

    def _write(self, face: TextStyle, text: str, ink: str, middle: Floats) -> None:
        if box := self._claim(face, text, middle):
            face.write(self._painter, text, ink, box.center().x(), box.center().y(), "centre")

    def _claim(self, face: TextStyle, text: str, middle: Floats) -> QRectF | None:
        """The box of a text round a pixel, if it is free."""
        (x, y), width, height = middle.tolist(), face.width(text) + em(0.5), em(1.25 * face.scale)
        box = QRectF(x - width / 2, y - height / 2, width, height)
        if not self._area.contains(box) or any(map(box.intersects, self._taken)):
            return None
        self._taken.append(box)
        return box
