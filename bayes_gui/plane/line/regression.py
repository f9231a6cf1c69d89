"""Predicting one coordinate from the other."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Entry
from bayes_gui.plane.line.following import FollowsPlane
from bayes_gui.plane.line.regression_plots import (
    ConditionalPlot,
    CurvesPlot,
    line_style,
    paint_curves,
    with_given,
)
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import check_box, label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.menus import entry, one_of
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.readout import Cell, Readout, heading
from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.wording import number, parse_number
from engine.line.captions import placed
from engine.line.prediction import Prediction, predict
from engine.scene.line_view import RegressionView
from engine.scene.scene import Bounds

PARTS = {  # caption, tooltip
    "mode": ("MAP", "The likeliest value: the mode of the whole conditional density."),
    "mean": ("Mean", "The conditional mean, which has the least squared error."),
    "band": ("Band", "One conditional standard deviation on each side of the mean."),
}
MOST_NAMED_WEIGHTS = 4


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
        self.plot, self.remark = ConditionalPlot(document), label(muted=True)
        self.remark.setWordWrap(True)
        boxes = row(*self.boxes.values(), None, spacing=0.8)
        self.curves, self._known = CurvesPlot(document), label(shrinks=True)
        field = NumberField("Known value", "The probe's known coordinate.", step=0.01)
        self.given = bound(
            document, field, "Move probe", lambda s, text: with_given(s, parse_number(text))
        )
        self.given.setFixedWidth(em(6))
        given = row(self._known, self.given)
        self._controls = controls = boxed(
            column(self.target, self.source, given, boxes, self.table, self.remark, None)
        )
        controls.setFixedWidth(em(16.5))
        self.setLayout(row(controls, self.curves, self.plot, spacing=1))
        document.watch(
            lambda scene: (scene.view.line.regression, scene.names, scene.axis_names, scene.layout),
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
        self.curves.setVisible(bool(found) and not self.has_plane)
        if not self.has_plane:
            self.curves.show_prediction(found, self.bounds)
        if found:
            self.given.show_value(found.given)
        self.table.show_cells(_cells(found) if found else [])
        self.remark.setText(self._remark(found) if found else "")

    def hideEvent(self, event: QHideEvent) -> None:
        self.withdraw()

    def paint_over(self, paint: PlanePainter) -> None:
        if self.prediction:
            paint_curves(paint, self.prediction, self.settings)

    def legend_entries(self) -> list[Entry]:
        texts = {"mode": "MAP guess", "mean": "Conditional mean", "band": "± 1 standard deviation"}
        shown = [part for part in texts if self.prediction and getattr(self.settings, part)]
        return [Entry(line_style(part), texts[part]) for part in shown]

    def _show_part(self, part: str, is_on: bool) -> None:
        self.change(**{part: is_on})

    def _show_settings(self) -> None:
        scene, (first, second) = self.document.scene, self.document.scene.axis_names
        self._controls.setVisible(scene.dimensions == 2)
        self.target.offer(
            {"y": f"Predict {second} from {first}", "x": f"Predict {first} from {second}"}
        )
        self.target.show_value(self.settings.predict)
        self._known.setText(f"given {first if self.settings.predict == 'y' else second} =")
        classes = {label: f"Under {name} alone" for label, name in enumerate(scene.names)}
        self.source.offer({"all": "Under all classes", **classes})
        self.source.show_value(self.settings.of if self.settings.of in classes else "all")
        for part, box in self.boxes.items():
            box.setChecked(getattr(self.settings, part))

    def _remark(self, found: Prediction) -> str:
        if found.fitted_gaussians:
            return "By a Gaussian fitted to each class"
        if found.slope is not None:
            return f"Slope {number(found.slope, 4)}"
        weights = ", ".join(f"{weight:.2f}" for weight in found.weights)
        return f"Weights {weights}" if len(found.weights) <= MOST_NAMED_WEIGHTS else ""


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
