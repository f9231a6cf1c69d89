"""The confusion matrix, laid out like the loss: actions down, true classes across."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import enable
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.loss_table import action_phrase
from bayes_gui.widgets.readout import Cell, Readout, heading
from engine.analysis.analysis import Analysis
from engine.analysis.sources import TITLES, Source, curve_sources, scores_on
from engine.core.points import Role
from engine.core.wording import percent

UNITS = {False: "Counts", True: "Rates"}
TIPS = {False: "The number of points.", True: "The share of each true class, P(action | class)."}

Confusion = tuple[list[Source], Source, list[list[Cell]]]


class ConfusionPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.source = Choice("Counted on", "The points to count, or the true distributions.")
        self.source.chosen.connect(lambda source: document.look(confusion_on=source))
        self.unit = Segmented("Unit", UNITS, TIPS)
        self.unit.chosen.connect(lambda as_rates: document.look(confusion_rates=as_rates))
        self.table = Readout("Confusion matrix", (9, 6), row_height=1.8)
        self.setLayout(
            row(column(self.table, None), column(self.source, self.unit, None), spacing=1)
        )

    def job(self, phase: Phase) -> Job | None:
        return None if phase is Phase.SETTLED else partial(_table, precise=phase is Phase.EXTRA)

    def show_result(self, table: Confusion | None) -> None:
        sources, source, cells = table or ([], "training", [])
        self.source.offer({each: TITLES[each] for each in sources})
        self.source.show_value(source)
        self.table.widths = 9, 6 if len(cells) < 8 else 5
        self.table.show_cells(cells)
        why_not = "True distributions have no points to count." if source == "true" else ""
        enable(self.unit.buttons[False], TIPS[False], unless=why_not)
        self.unit.show_value(bool(why_not) or self.document.scene.view.confusion_rates)


def _table(analysis: Analysis, precise: bool) -> Confusion:
    sources, wanted = curve_sources(analysis), analysis.scene.view.confusion_on
    source = wanted if wanted in sources else sources[0]
    return sources, source, _cells(analysis, source, precise)


def _cells(analysis: Analysis, source: Source, precise: bool) -> list[list[Cell]]:
    scene, as_rates = analysis.scene, analysis.scene.view.confusion_rates
    if source == "true":
        scores = scores_on(analysis, source, precise)
        if not scores:
            tip = "It needs a fitted model, and a truth for every class."
            return [[heading("Unknown", tip, left=True)]]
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
