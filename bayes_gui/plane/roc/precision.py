"""Precision against recall, with the point at which the present rule works."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QPainter

from bayes_gui.plane.roc.chart import Chart
from bayes_gui.plane.roc.reading import RocState
from bayes_gui.style.drawing import fill, is_exporting, pen, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import colour, em
from engine.analysis.analysis import Analysis
from engine.analysis.predictive_values import precision_recall_on
from engine.core.arrays import Floats
from engine.core.wording import fixed, number
from engine.decision.precision_recall import PrecisionRecall


class Curves(NamedTuple):
    present: PrecisionRecall
    pinned: Floats | None  # its outline, at the present share of positive cases


class PrecisionChart(Chart):
    caption = "Precision"
    tip = "Precision against recall, at these priors. Drag along the curve to set the threshold."
    gesture = "Move threshold"
    content: Curves

    @staticmethod
    def prepare(analysis: Analysis, reading: RocState) -> Curves | str:
        curve = precision_recall_on(analysis, reading.source, reading.precise, reading.contrast)
        if not reading.scores:
            return f"Each class needs {reading.source} points."
        if not curve:
            return f"Precision needs a prior above 0 for {reading.positive_name}."
        _ = curve.outline, curve.average_precision  # here on the worker, and not while painting
        pinned = reading.pinned
        if pinned and pinned.curve and pinned.contrast.positive == reading.contrast.positive:
            return Curves(curve, PrecisionRecall(pinned.curve, curve.prevalence, ()).outline)
        return Curves(curve, None)

    def set_axes(self) -> None:
        self.show_axes(((0, 1), (0, 1)), "recall", "precision")

    def drag_to(self, reading: RocState, pixel: Floats) -> None:
        if self.prompt is None:
            curve = self.content.present
            self.drag_along(curve.roc, curve.recall, curve.precision, pixel)

    def paint_content(self, painter: QPainter) -> None:
        (curve, pinned), ink = self.content, self.reading.inks[1]
        pixels = self.pixels(curve.outline)
        fill(painter, np.concatenate([pixels, self.pixels([(1, 0), (0, 0)])]), colour(ink, 0.11))
        chance = self.pixels([(0, curve.prevalence), (1, curve.prevalence)])
        stroke(painter, chance, pen("muted", 1, dashes=(4, 3)))
        if pinned is not None:
            self.curve(painter, pinned, "faint", 1.4)
        stroke(painter, pixels, pen(ink, em(1.8) / 10, square=True))
        for style, text, x, y in self._labels():
            style.write(painter, text, "ink" if style.bold else "muted", x, y)
        self.paint_rule(painter, curve.points)

    def words_at(self, point: QPoint) -> str:
        if self.prompt is not None:
            return ""
        across, down = (point - self.area.topLeft()).toTuple()
        return " ".join(
            text
            for style, text, x, y in self._labels()
            if 0 <= across - x < style.width(text) and abs(down - y) < em(0.7 * style.scale)
        )

    def _labels(self) -> list[tuple[TextStyle, str, float, float]]:
        """Each with its left end and its middle: under the curve, or above one that is low."""
        curve, (width, height) = self.content.present, self.area.size().toTuple()
        small = TextStyle(1.1 if self.is_large else 0.88)
        chance = small, f"chance level {number(curve.prevalence, 2)}"
        lines = [(TextStyle(1.9 if self.is_large else 1.3, True), self._average()), chance]
        if self.is_large or is_exporting():
            lines.insert(1, (small, self._details()))
        heights = np.array([em(1.35 * style.scale) for style, _ in lines])
        level, room = height * (1 - curve.prevalence), heights.sum() + em(0.1)
        middles = heights.cumsum() - heights / 2
        if level + room < height:  # they fit under the chance line, whose label comes first
            lines, middles = lines[::-1], level + room - middles[::-1]
        elif np.interp(0.5, *curve.outline.T) < curve.prevalence + room / height:
            return [
                (style, text, width - em(0.4) - style.width(text), y + em(0.3))
                for (style, text), y in zip(lines, middles, strict=True)
            ]
        else:
            middles += level - room
        return [(style, text, em(0.5), y) for (style, text), y in zip(lines, middles, strict=True)]

    def _average(self) -> str:
        return f"AP {fixed(self.content.present.average_precision)}"

    def _details(self) -> str:
        recall, precision = self.content.present.points[0]
        if math.isnan(precision):
            return "nothing is called positive"
        return f"precision {precision:.2f} · recall {recall:.2f}"

    def numbers(self) -> list[str]:
        return [self._details(), self._average()]
