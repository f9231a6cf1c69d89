"""The confusion matrix, laid out like the loss: actions down, true classes across."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import enable, label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.loss_table import action_phrase
from bayes_gui.widgets.readout import Cell, Readout, heading
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.analysis.analysis import Analysis
from engine.analysis.sources import TITLES, Source, curve_sources, scores_on
from engine.core.points import Role
from engine.core.wording import percent

UNITS = {False: "Counts", True: "Rates"}
TIPS = {False: "The number of points.", True: "The share of each true class, P(action | class)."}
NAMES, MARGIN = 10, 1  # ems: the first column's width, and the room under the table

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
        self._cells: list[list[Cell]] = []
        self.source.setMinimumContentsLength(8)
        source = boxed(row(label("Score on", muted=True), self.source))
        self.controls = boxed(WrappingRow(source, self.unit))
        self._body = column(self.table, None)
        self.setLayout(self._body)

    def prepare_export(self) -> None:
        """In a figure the controls say what is counted."""
        self._body.insertWidget(0, self.controls)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill_room()

    def job(self, phase: Phase) -> Job | None:
        return None if phase is Phase.SETTLED else partial(_table, precise=phase is Phase.EXTRA)

    def show_result(self, table: Confusion | None) -> None:
        sources, source, self._cells = table or ([], "training", [])
        self.source.offer({each: TITLES[each] for each in sources})
        self.source.show_value(source)
        self._fill_room()
        why_not = "True distributions have no points to count." if source == "true" else ""
        enable(self.unit.buttons[False], TIPS[False], unless=why_not)
        self.unit.show_value(bool(why_not) or self.document.scene.view.confusion_rates)

    def _fill_room(self) -> None:
        """The cells and their numbers grow with the panel."""
        rows, columns = len(self._cells), len(self._cells[0]) - 1 if self._cells else 0
        height = min(max((self.height() / em() - MARGIN) / max(rows, 1), 1.8), 6)
        width = min(max((self.width() / em() - NAMES - 1) / max(columns, 1), 4), 14)
        growth = round(max(1, min(height / 3, width / 6)), 1)
        self.table.widths = NAMES, width
        self.table.verticalHeader().setDefaultSectionSize(em(height))
        self.table.show_cells([[_grown(cell, growth) for cell in line] for line in self._cells])
        self.table.updateGeometry()


def _grown(cell: Cell, growth: float) -> Cell:
    return cell._replace(scale=cell.scale * (growth if cell.whole else min(growth, 1.15)))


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
        rates = scores.rates
        texts = [[percent(rate) for rate in line] for line in rates]
    else:
        counts = analysis.evaluation(Role[source.upper()]).confusion
        rates = counts / counts.sum(axis=0).clip(1)
        texts = [
            [percent(v) if as_rates else f"{v:,}" for v in line]
            for line in (rates if as_rates else counts)
        ]
    top = [
        Cell(c.name, c.colour, 0.92, True, f"really {c.name}", fill=("card", 0))
        for c in scene.classes
    ]
    return [[heading("Really", left=True), *top]] + [
        [Cell(action_phrase(scene, action), left=True)]
        + [
            Cell(
                text,
                scale=1.1,
                bold=action == k,
                whole=True,
                fill=(c.colour, 0.04 + 0.4 * float(rate)),
            )
            for k, (text, c, rate) in enumerate(
                zip(line, scene.classes, rates[action], strict=True)
            )
        ]
        for action, line in enumerate(texts)
    ]
