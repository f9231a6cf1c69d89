"""The ROC curve, with the point at which the present rule works."""

from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bayes_gui.drawing import path_of, pen, stroke
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import paint_prompt
from bayes_gui.theme import colour, em, font
from bayes_gui.widgets.controls import Card, Choice
from bayes_gui.widgets.plot import Plot
from bayes_gui.worker import Job, Stage
from engine.analysis import Analysis
from engine.arrays import Floats
from engine.integration import known_truths
from engine.memo import same
from engine.points import Role
from engine.roc import operating_points
from engine.sources import Source, roc_on, scores_on

SOURCES: tuple[Source, ...] = ("training", "validation", "test", "true")


class Curve(NamedTuple):
    positive: int
    source: Source
    sources: list[Source]
    ink: str
    vertices: Floats | None = None  # (n, 2)
    auc: float = 0
    points: tuple[tuple[float, float], ...] = ()  # (false alarms, hits)
    why_not: str = ""


class RocPanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        self.positive = Choice(
            "Positive class", "The class that the curve detects, against the rest."
        )
        self.source = Choice(
            "Curve of", "The points that the curve is counted on, or the true distributions."
        )
        super().__init__("ROC", self.positive, self.source)
        self.document = document
        for choice in self.positive, self.source:
            choice.setObjectName("quiet")
        self.source.setFixedWidth(em(6.4))
        self.positive.chosen.connect(self.detect)
        self.source.chosen.connect(lambda source: document.look(roc=source))
        self.plot = RocPlot()
        self.add(self.plot)
        document.watch(lambda scene: scene.names, self._offer_classes)

    def detect(self, label: int) -> None:
        self.document.edit("Choose positive class", replace, positive=label)

    def job(self, stage: Stage) -> Job | None:
        return None if stage is Stage.SETTLED else partial(_curve, precise=stage is Stage.EXTRA)

    def show_result(self, curve: Curve | None) -> None:
        if curve:
            self.positive.show_value(curve.positive)
            self.source.offer({source: source for source in curve.sources})
            self.source.show_value(curve.source)
        self.plot.show_curve(curve)

    def _offer_classes(self, names: tuple[str, ...]) -> None:
        self.positive.offer({label: f"detecting {name}" for label, name in enumerate(names)})


class RocPlot(Plot):
    def __init__(self) -> None:
        super().__init__("ROC curve", left=3.6, square=True)
        self.curve: Curve | None = None
        self.x_axis.show_range(0, 1, "false alarms")
        self.y_axis.show_range(0, 1, "hits")

    def show_curve(self, curve: Curve | None) -> None:
        if not same(curve, self.curve):
            self.curve = curve
            self.viewport().update(self.area.adjusted(-em(), -em(), em(), em()))

    def paint_area(self, painter: QPainter) -> None:
        frame, curve = QRectF(0, 0, self.area.width(), self.area.height()), self.curve
        if not curve or curve.vertices is None:
            paint_prompt(painter, frame, curve.why_not if curve else "", 1)
            return
        pixels = self._pixels(curve.vertices)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(
            path_of(np.vstack([pixels, self._pixels([(1, 0)])])), colour(curve.ink, 0.11)
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stroke(painter, self._pixels([(0, 0), (1, 1)]), pen("muted", 1, dashes=(2, 3)))
        line = pen(curve.ink, em(1.8) / 10)
        line.setCapStyle(Qt.PenCapStyle.SquareCap)
        stroke(painter, pixels, line)
        for index, (x, y) in reversed(
            list(enumerate(self._pixels(curve.points or np.empty((0, 2)))))
        ):
            painter.setPen(pen("ink" if index else "card", 2))
            painter.setBrush(colour("card" if index else "ink"))
            painter.drawEllipse(
                QPointF(x, y), em(0.36 if index else 0.5), em(0.36 if index else 0.5)
            )

        corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        painter.setPen(colour("ink"))
        painter.setFont(font(1.45, bold=True))
        painter.drawText(frame.adjusted(0, 0, -em(0.4), -em(1.7)), corner, f"AUC {curve.auc:.3f}")
        if curve.points:
            painter.setPen(colour("muted"))
            painter.setFont(font(0.88))
            rates = "hits {1:.2f} · false alarms {0:.2f}".format(*curve.points[0])
            painter.drawText(frame.adjusted(0, 0, -em(0.4), -em(0.4)), corner, rates)

    def _pixels(self, rates: ArrayLike) -> Floats:
        width, height = self.area.width(), self.area.height()
        return np.asarray(rates) * (width, -height) + (0, height)


def _curve(analysis: Analysis, precise: bool) -> Curve:
    scene, positive = analysis.scene, analysis.positive
    sources: list[Source] = [
        s for s in SOURCES if s != "true" and len(analysis.rows(Role[s.upper()]))
    ]
    sources += ["true"] if known_truths(analysis) else []
    sources = sources or ["training"]
    source = scene.view.roc if scene.view.roc in sources else sources[0]
    curve = Curve(positive, source, sources, scene.classes[positive].colour)
    if analysis.fit.present.sum() < 2:
        return curve._replace(why_not="An ROC needs two classes.")
    if not (roc := roc_on(analysis, source, precise)):
        return curve._replace(why_not=f"Each class needs {source} points.")
    scores = scores_on(analysis, source, precise)
    points = operating_points(scores.rates, positive, analysis.rest) if scores else ()
    return curve._replace(vertices=roc.outline, auc=roc.auc, points=points)
