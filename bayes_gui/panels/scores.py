"""The headline scores."""

from functools import partial

from bayes_gui.widgets.controls import Card
from bayes_gui.widgets.readout import Cell, Readout, heading
from bayes_gui.worker import Job, Stage
from engine.analysis import Analysis
from engine.scores import Scores
from engine.sources import TITLES, Source, floor_of, scores_on
from engine.wording import fixed, percent

MEANINGS = {
    "training": "On the points that the model learnt from, and so optimistic.",
    "validation": "On points held out for tuning.",
    "test": "On points that the model has not seen.",
    "cross_validated": "Each training point, judged by a fit that did not see it.",
    "true": "This rule on the true distributions.",
    "if_model_right": "This rule on its own fitted densities. It can lie below the Bayes floor.",
    "bayes": "The least that any rule can reach on the true distributions.",
}
WEIGHTED = "Each class weighs as its prior, however many points it has."
UNKNOWN = Cell(
    "unknown", "muted", 0.8, tip="It needs points of every class, or true distributions."
)
BLANK = Cell("")
HEADLINE: tuple[Source, ...] = ("training", "test", "true")


class ScoresPanel(Card):
    def __init__(self) -> None:
        super().__init__("Scores")
        self.table = Readout("Scores", (3.7, 0), row_height=1.75)
        self.add(self.table)

    def job(self, stage: Stage) -> Job | None:
        return None if stage is Stage.SETTLED else partial(_cells, precise=stage is Stage.EXTRA)

    def show_result(self, cells: list[list[Cell]] | None) -> None:
        self.table.show_cells(cells or [])


def _cells(analysis: Analysis, precise: bool) -> list[list[Cell]]:
    floor = floor_of(analysis, precise)
    columns = [
        [
            BLANK,
            heading("Risk", f"The mean loss. {WEIGHTED}", left=True),
            heading("Error", f"The probability of naming a wrong class. {WEIGHTED}", left=True),
            heading("Wrong", "The plain count of misclassified points.", left=True),
            heading("Reject", "The probability of declining.", left=True),
        ],
        *(_column(source, scores_on(analysis, source, precise)) for source in HEADLINE),
        [
            heading("Bayes", MEANINGS["bayes"]),
            *(_pair(*floor) if floor else [UNKNOWN] * 2),
            BLANK,
            BLANK,
        ],
    ]
    return list(map(list, zip(*columns, strict=True)))[: 4 + (analysis.scene.reject is not None)]


def _column(source: Source, scores: Scores | None) -> list[Cell]:
    title = heading(TITLES[source], MEANINGS[source])
    if not scores:
        return [title, UNKNOWN, UNKNOWN, BLANK, BLANK]
    count = f"{scores.wrong}/{scores.count}" if scores.count < 1000 else str(scores.wrong)
    wrong = Cell(count, "muted", 0.92) if scores.count else BLANK
    return [title, *_pair(scores.error, scores.risk), wrong, Cell(percent(scores.rejected))]


def _pair(error: float, risk: float) -> list[Cell]:
    risk_text = fixed(risk, 3 if abs(risk) < 10 else 1)
    size = 1.25 if len(risk_text) <= 5 else 1
    return [Cell(risk_text, scale=size, bold=True), Cell(percent(error), scale=1.15)]
