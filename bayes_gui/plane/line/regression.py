"""Predicting one coordinate from the other."""

from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QHideEvent, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Entry, Line
from bayes_gui.plane.line.following import FollowsPlane
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import FAR, fill, pen, stroke
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import check_box, label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.menus import entry, one_of
from bayes_gui.widgets.readout import Cell, Readout, heading
from bayes_gui.widgets.xy_plot import XYPlot
from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.polylines import thinned
from engine.core.wording import number
from engine.line.captions import placed
from engine.line.panes import range_during_drag
from engine.line.prediction import Prediction, predict
from engine.line.shapes import HEADROOM
from engine.scene.line_view import RegressionView
from engine.scene.scene import Bounds

PARTS = {  # caption, tooltip
    "mode": ("MAP", "The likeliest value: the mode of the whole conditional density."),
    "mean": ("Mean", "The conditional mean, which has the least squared error."),
    "band": ("Band", "One conditional standard deviation on each side of the mean."),
}
MOST_NAMED_WEIGHTS = 4


def line_style(part: str) -> Line:
    if part == "band":
        return Line("accent", em(0.7), 0.16)
    return Line("error", em(2) / 10, 1, (3, 2)) if part == "mode" else Line("accent", em(2.4) / 10)


class RegressionPanel(QWidget, FollowsPlane):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.prediction: Prediction | None = None
        self.target = Choice(
            "Predict", "The coordinate that is unknown. The probe gives the other."
        )
        self.source = Choice("Under", "One class's density, or all weighted by their priors.")
        self.target.chosen.connect(lambda axis: self.change(predict=axis))
        self.source.chosen.connect(lambda label: self.change(of=label))
        self.boxes = {
            part: check_box(caption, tip, partial(self._show_part, part))
            for part, (caption, tip) in PARTS.items()
        }
        self.table = Readout("Predictions", (0, 5.4, 4.8), row_height=1.4)
        self.plot, self.remark = ConditionalPlot(document), label(muted=True, shrinks=True)
        self.remark.setFixedHeight(em(1.4))
        boxes = row(*self.boxes.values(), None, spacing=0.8)
        controls = boxed(column(self.target, self.source, boxes, self.table, None))
        controls.setFixedWidth(em(16.5))
        self.setLayout(row(controls, column(self.remark, self.plot, spacing=0), spacing=1))
        document.watch(
            lambda scene: (scene.view.line.regression, scene.names, scene.axis_names),
            lambda _: self._show_settings(),
        )

    @property
    def settings(self) -> RegressionView:
        return self.document.scene.view.line.regression

    def change(self, **settings: object) -> None:
        line = self.document.scene.view.line
        self.document.look(line=replace(line, regression=replace(self.settings, **settings)))

    def fill_menu(self, menu: QMenu) -> None:
        targets = {"y": "Predict the second axis", "x": "Predict the first axis"}
        one_of(menu, targets, lambda axis: self.change(predict=axis), lambda: self.settings.predict)
        menu.addSeparator()
        entry(menu, "Under all classes", lambda: self.change(of="all"))
        entry(menu, "Under the current class", lambda: self.change(of=self.document.current_class))
        menu.addSeparator()
        for part, (caption, _) in PARTS.items():
            self.add_switch(menu, caption, part)

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.EXTRA:
            return None
        return partial(_prediction, bounds=self.bounds, fine=phase is Phase.SETTLED)

    def show_result(self, result: Prediction | str | None) -> None:
        self.prediction = found = result if isinstance(result, Prediction) else None
        self.plot.show_prediction(found, result if isinstance(result, str) else "")
        self.table.show_cells(_cells(found) if found else [])
        self.remark.setText(self._remark(found) if found else "")

    def hideEvent(self, event: QHideEvent) -> None:
        self.withdraw()

    def paint_over(self, paint: PlanePainter) -> None:
        if not (found := self.prediction):
            return
        painter, viewport = paint.painter, paint.viewport
        for part in "band", "mean", "mode":
            if getattr(self.settings, part):
                pixels = thinned(
                    viewport.to_pixels(getattr(found.curves, part)).clip(1 - FAR, FAR - 1), 0.2
                )
                if part == "band":
                    fill(painter, pixels, colour("accent", line_style(part).opacity))
                else:
                    stroke(painter, pixels, pen(*line_style(part)))

        def pixels_of(*values: float) -> list[QPointF]:
            places = np.array([(found.given, value) for value in values])
            pixels = viewport.to_pixels(places if found.predicted else places[:, ::-1])
            return [QPointF(*each) for each in pixels.clip(-FAR, FAR)]

        painter.setPen(pen("ink", 1, dashes=(2, 3)))
        painter.drawLine(*pixels_of(*viewport.bounds[found.predicted]))
        for part, radius in ("mean", 0.45), ("mode", 0.32):
            if getattr(self.settings, part):
                painter.setPen(pen("card", 1.5))
                painter.setBrush(colour(line_style(part).ink))
                painter.drawEllipse(
                    pixels_of(getattr(found, part).value)[0], em(radius), em(radius)
                )

    def legend_entries(self) -> list[Entry]:
        texts = {"mode": "MAP guess", "mean": "Conditional mean", "band": "± 1 standard deviation"}
        shown = [part for part in texts if self.prediction and getattr(self.settings, part)]
        return [Entry(line_style(part), texts[part]) for part in shown]

    def _show_part(self, part: str, is_on: bool) -> None:
        self.change(**{part: is_on})

    def _show_settings(self) -> None:
        scene, (first, second) = self.document.scene, self.document.scene.axis_names
        self.target.offer(
            {"y": f"Predict {second} from {first}", "x": f"Predict {first} from {second}"}
        )
        self.target.show_value(self.settings.predict)
        classes = {label: f"Under {name} alone" for label, name in enumerate(scene.names)}
        self.source.offer({"all": "Under all classes", **classes})
        self.source.show_value(self.settings.of if self.settings.of in classes else "all")
        for part, box in self.boxes.items():
            box.setChecked(getattr(self.settings, part))

    def _remark(self, found: Prediction) -> str:
        seen = self.document.scene.axis_names[1 - found.predicted]
        text = f"At {seen} = {number(found.given, 4)}"
        if found.fitted_gaussians:
            return f"{text}, by a Gaussian for each class"
        if found.slope is not None:
            return f"{text}; slope {number(found.slope, 4)}"
        weights = ", ".join(f"{weight:.2f}" for weight in found.weights)
        return f"{text}; weights {weights}" if len(found.weights) <= MOST_NAMED_WEIGHTS else text


class ConditionalPlot(XYPlot):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__("Conditional density")
        self.document = document
        self.prediction: Prediction | None = None

    def show_prediction(self, found: Prediction | None, why_not: str) -> None:
        self.prediction = found
        self.prompt = None if found else why_not and f"{why_not[0].upper()}{why_not[1:]}."
        if found:
            wanted = 0, HEADROOM * found.mode.density or 1
            held = self.bounds[1] if self.document.gesture else wanted
            top = range_during_drag("density", held, wanted)[1]
            name = self.document.scene.axis_names[found.predicted]
            self.show_axes(((found.places[0], found.places[-1]), (0, top)), name, "density")
        self.viewport().update(self.area)

    def paint_content(self, painter: QPainter) -> None:
        found, (width, height) = self.prediction, self.area.size().toTuple()
        assert found
        painter.setClipRect(0, 0, width, height)
        curve = thinned(self.pixels(np.stack([found.places, found.density], axis=1)), 0.2)
        fill(painter, np.vstack([(0, height), curve, (width, height)]), colour("ink", 0.08))
        stroke(painter, curve, pen("ink", em(1.7) / 10))
        for part in "mean", "mode":
            x = self.pixels((getattr(found, part).value, 0)).clip(-FAR, FAR)[0]
            painter.setPen(pen(*line_style(part)))
            painter.drawLine(QLineF(x, 0, x, height))


def _prediction(analysis: Analysis, bounds: Bounds, fine: bool) -> Prediction | str:
    try:
        return predict(analysis, bounds, fine=fine)
    except InputError as error:
        return str(error)


def _cells(found: Prediction) -> list[list[Cell]]:
    width = found.places[-1] - found.places[0]
    guesses = (
        ("MAP", found.mode, line_style("mode").ink, PARTS["mode"][1]),
        ("Mean", found.mean, line_style("mean").ink, PARTS["mean"][1]),
        ("Median", found.median, "ink", "It has the least absolute error."),
    )
    return [
        [heading(""), heading("guess"), heading("density")],
        *(
            [
                Cell(name, ink, bold=True, tip=tip, left=True),
                Cell(placed(guess.value, width), bold=True),
                Cell(number(guess.density)),
            ]
            for name, guess, ink, tip in guesses
        ),
        [Cell("Variance", left=True), Cell(number(found.variance, 4)), Cell("")],
    ]
