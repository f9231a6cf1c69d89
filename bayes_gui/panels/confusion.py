"""The confusion matrix, laid out like the loss: actions down, true classes across."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayes_gui.item_models.loss import action_phrase
from bayes_gui.widgets.controls import Choice, Segmented, column, row
from bayes_gui.widgets.readout import Cell, Readout, heading
from bayes_gui.worker import Job, Stage
from engine.analysis import Analysis
from engine.points import Role
from engine.sources import TITLES, Source, scores_on
from engine.wording import percent

SOURCES: tuple[Source, ...] = ("training", "validation", "test", "true")


class ConfusionPanel(QWidget):
    adjusted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source = Choice("Counted on", "The points to count.", {s: TITLES[s] for s in SOURCES})
        tips = {
            False: "The number of points.",
            True: "The share of each true class, P(action | class).",
        }
        self.unit = Segmented("Unit", {False: "Counts", True: "Rates"}, tips)
        self.unit.show_value(False)
        for control in self.source, self.unit:
            control.chosen.connect(self.adjusted)
        self.table = Readout("Confusion matrix", (9, 6), row_height=1.8)
        self.setLayout(
            row(column(self.table, None), column(self.source, self.unit, None), spacing=1)
        )

    def job(self, stage: Stage) -> Job | None:
        if stage is Stage.SETTLED:
            return None
        source, as_rates = SOURCES[self.source.currentIndex()], self.unit.buttons[True].isChecked()
        return partial(_cells, source=source, as_rates=as_rates, precise=stage is Stage.EXTRA)

    def show_result(self, cells: list[list[Cell]] | None) -> None:
        self.table.show_cells(cells or [])


def _cells(analysis: Analysis, source: Source, as_rates: bool, precise: bool) -> list[list[Cell]]:
    scene = analysis.scene
    if source == "true":
        scores = scores_on(analysis, source, precise)
        if not scores:
            return [[heading("Unknown", "Every class needs a true distribution.", left=True)]]
        texts = [[percent(rate) for rate in rates] for rates in scores.rates]
    else:
        counts = analysis.evaluation(Role[source.upper()]).confusion
        rates = counts / counts.sum(axis=0).clip(1)
        texts = [
            [percent(v) if as_rates else f"{v:,}" for v in line]
            for line in (rates if as_rates else counts)
        ]
    top = [Cell(c.name, c.colour, 0.92, True, f"really {c.name}") for c in scene.classes]
    return [[heading("Really", left=True), *top]] + [
        [Cell(action_phrase(scene, action), left=True)]
        + [Cell(text, scale=1.1, bold=action == k) for k, text in enumerate(line)]
        for action, line in enumerate(texts)
    ]
