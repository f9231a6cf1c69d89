"""The ROC curve, with the point at which the present rule works."""

import math

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QPainter

from bayes_gui.plane.roc.chart import Chart, Lines
from bayes_gui.plane.roc.reading import RocPicture, RocState, roc_picture
from bayes_gui.style.drawing import fill, is_exporting, pen, stroke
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
        self.drag_along(reading.curve, reading.curve.false_alarms, reading.curve.hits, pixel)

    def paint_content(self, painter: QPainter) -> None:
        reading = self.reading
        assert reading.curve
        picture, ink, points = self.content, reading.inks[1], reading.points
        pixels = self.pixels(reading.curve.outline)
        fill(painter, np.concatenate([pixels, [self.area.size().toTuple()]]), colour(ink, 0.11))
        painter.setPen(pen("faint", 1))
        painter.drawLine(0, self.area.height(), self.area.width(), 0)
        self._paint_family(painter, pixels)
        for other in picture.others:
            line = pen(other.ink, em(1.4) / 10, dashes=other.dashes)
            stroke(painter, self.pixels(other.curve.outline), line)
        if picture.hull is not None:
            stroke(painter, self.pixels(picture.hull), pen("ink", 1.2, dashes=(3, 2)))
        stroke(painter, pixels, pen(ink, em(1.8) / 10, square=True))
        if points and picture.log_slope is not None:
            ends = _through(points[0], picture.log_slope, em(0.4) / self.area.width())
            stroke(painter, self.pixels(ends), pen("ink", 1, 0.6))
        self.paint_rule(painter, points)
        self._paint_numbers(painter, reading, reading.curve.auc)

    def words_at(self, point: QPoint) -> str:
        corner = self.area.bottomRight() - point
        is_on_numbers = 0 <= corner.x() < em(12 if self.is_large else 8) and 0 <= corner.y() < em(4)
        if is_on_numbers and self.prompt is None:
            return "AUC, d′" if self._d_prime() else "AUC"
        return ""

    def numbers(self) -> list[str]:
        return [*self._details(), *(text for text, _ in self._other_areas())]

    def _details(self) -> list[str]:
        """The rule's hits and false alarms, and d′."""
        points = self.reading.points[:1]
        return [*(f"hits {y:.2f} · false alarms {x:.2f}" for x, y in points), *self._d_prime()]

    def _other_areas(self) -> Lines:
        return [(f"{each.name}: {each.curve.auc:.3f}", each.ink) for each in self.content.others]

    def _d_prime(self) -> list[str]:
        if not (d := self.content.sensitivity):
            return []
        exact = "d′" if self.reading.scene.model.reads_truth else "model’s d′"
        return [f"{exact if d.is_exact else 'AUC-equivalent d′'} {d.value:.2f}"]

    def _paint_family(self, painter: QPainter, main: Floats) -> None:
        """Each d′ is written under its curve, where the main curve first leaves room."""
        style = TextStyle(1.0 if self.is_large else 0.8)
        for d_prime, curve in self.content.family:
            stroke(painter, pixels := self.pixels(curve), pen("muted", 1, 0.7))
            text = f"d′ = {d_prime:g}" if self.is_large else f"{d_prime:g}"
            half = np.array([style.width(text), em(style.scale)]) / 2
            middles = pixels[len(pixels) // 2 :][:16:3] + half + em(0.2)
            is_crossed = (abs(main - middles[:, None]) < half + em(0.3)).all(axis=2).any(axis=1)
            x, y = middles[is_crossed.argmin()]
            style.write(painter, text, "muted", x, y, "centre")

    def _paint_numbers(self, painter: QPainter, reading: RocState, auc: float) -> None:
        """The AUC keeps its corner, and whatever else there is room for goes above it."""
        scale, (width, height) = 1.9 if self.is_large else 1.3, self.area.size().toTuple()
        x, y = width - em(0.4), height - em(0.75 * scale)
        TextStyle(scale, bold=True).write(painter, f"AUC {auc:.3f}", "ink", x, y, "right")
        lines = self._other_areas()
        if self.is_large or is_exporting():
            texts = *self._details(), reading.scene.model.name
            lines = [*((text, "muted") for text in texts), *lines]
        elif self.content.family:
            lines = [*((text, "muted") for text in self._d_prime()), *lines]
        below = 1.35 * scale
        top = height / em() * (0.95 if is_exporting() else 0.65)  # higher up, curves run
        room = max(0, int((top - below) / self.line_height))
        if len(lines) > room > 0:
            lines[room - 1 :] = [(f"+{len(lines) - room + 1}", "muted")]
        self.write(painter, lines[:room], "right", "bottom", below)


def _through(point: tuple[float, float], log_slope: float, margin: float) -> Floats:
    """The ends of a short line through a point, within a margin of the unit square."""
    angle = math.atan(math.exp(min(log_slope, 50)))
    along = np.array([math.cos(angle), math.sin(angle)])
    room = (np.array([point, 1 - np.array(point)]) + margin) / along.clip(1e-9)
    back, forward = room.min(axis=1).clip(0, 0.45)
    return point + np.outer([-back, forward], along)
