"""The ROC curve, with the point at which the present rule works."""

import math

import numpy as np
from PySide6.QtGui import QPainter

from bayes_gui.plane.roc.chart import Chart
from bayes_gui.plane.roc.reading import RocPicture, RocState, roc_picture
from bayes_gui.style.drawing import fill, pen, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import colour, em
from engine.core.arrays import Floats


class RocChart(Chart):
    caption = "ROC"
    tip = "Hits against false alarms. Drag along the curve to set the threshold."
    gesture = "Move threshold"
    content: RocPicture

    prepare = staticmethod(roc_picture)

    def set_axes(self) -> None:
        self.show_axes(((0, 1), (0, 1)), "false alarms", "hits")

    def drag_to(self, reading: RocState, pixel: Floats) -> None:
        assert reading.curve
        vertices = self.pixels(np.stack([reading.curve.false_alarms, reading.curve.hits], axis=1))
        self.set_threshold(
            reading.curve.threshold_at(int(np.hypot(*(vertices - pixel).T).argmin()))
        )

    def paint_content(self, painter: QPainter) -> None:
        reading = self.reading
        assert reading.curve
        picture, ink, points = self.content, reading.inks[1], reading.points
        pixels = self.pixels(reading.curve.outline)
        fill(painter, np.concatenate([pixels, [self.area.size().toTuple()]]), colour(ink, 0.11))
        painter.setPen(pen("faint", 1))
        painter.drawLine(0, self.area.height(), self.area.width(), 0)
        for other in picture.others:
            line = pen(other.ink, em(1.4) / 10, dashes=other.dashes)
            stroke(painter, self.pixels(other.curve.outline), line)
        if picture.hull is not None:
            stroke(painter, self.pixels(picture.hull), pen("ink", 1.2, dashes=(3, 2)))
        stroke(painter, pixels, pen(ink, em(1.8) / 10, square=True))
        if points and picture.log_slope is not None:
            ends = _through(points[0], picture.log_slope, em(0.4) / self.area.width())
            stroke(painter, self.pixels(ends), pen("ink", 1, 0.6))
        for point in points[1:]:
            self.dot(painter, point, "card", "ink", 0.36)
        for point in points[:1]:
            self.dot(painter, point, "ink", "card", 0.5)
        self._paint_numbers(painter, reading, reading.curve.auc)

    def _paint_numbers(self, painter: QPainter, reading: RocState, auc: float) -> None:
        picture, lines = self.content, []
        if points := reading.points:
            lines.append(("hits {1:.2f} · false alarms {0:.2f}".format(*points[0]), "muted"))
        if d := picture.sensitivity:
            exact = "d′" if reading.scene.model.reads_truth else "model’s d′"
            lines.append((f"{exact if d.is_exact else 'AUC-equivalent d′'} {d.value:.2f}", "muted"))
        self.write(painter, lines, "right", "bottom")
        below = 0.3 + 1.15 * len(lines)
        x, y = self.area.width() - em(0.4), self.area.height() - em(below + 0.88)
        TextStyle(1.45, bold=True).write(painter, f"AUC {auc:.3f}", "ink", x, y, "right")
        room = max(0, int((self.area.height() / em() - below - 3) / 1.15))
        others = [(f"{o.name} {o.curve.auc:.3f}", o.ink) for o in picture.others[:room]]
        self.write(painter, others, "right", "bottom", below + 1.5)


def _through(point: tuple[float, float], log_slope: float, margin: float) -> Floats:
    """The ends of a short line through a point, within a margin of the unit square."""
    angle = math.atan(math.exp(min(log_slope, 50)))
    along = np.array([math.cos(angle), math.sin(angle)])
    room = (np.array([point, 1 - np.array(point)]) + margin) / along.clip(1e-9)
    back, forward = room.min(axis=1).clip(0, 0.45)
    return point + np.outer([-back, forward], along)
