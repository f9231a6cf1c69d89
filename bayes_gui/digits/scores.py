"""The six models side by side: how many parameters, and how often right."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt

from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import Card
from bayes_gui.widgets.readout import Cell, Readout, heading
from engine.analysis.scoreboard import WEIGHTED, counted_figures, in_words, risk_text, wrong_of
from engine.core.wording import percent
from engine.digits.analysis import DigitsAnalysis, Trial
from engine.digits.families import FAMILIES, family_of
from engine.digits.scene import IMAGES

HEADINGS = [
    heading("", left=True),
    heading("Parameters", "How many numbers the model learns."),
    heading(
        "Accuracy",
        "Each image is judged by a fit that never saw it, with no pixel covered.",
    ),
]


class Comparison(NamedTuple):
    chosen: str
    trials: dict[str, Trial | None]  # None for one that has yet to catch up


class ScoresPanel(Card):
    def __init__(self, choose: Callable[[str], object]) -> None:
        super().__init__("Models", label("cross-validated", muted=True), None)
        self.table = Readout("Cross-validated accuracy", (0, 5.8, 5.2), row_height=1.65)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.setMinimumHeight(em(1.65) * (len(FAMILIES) + 1))
        self.summary = label(muted=True, wrap=True, shrinks=True)
        self.add(self.table, self.summary)
        self._choose = choose
        self._numbers = {name: [Cell("…"), Cell("…")] for name in FAMILIES}
        self.table.clicked.connect(self._pick)
        self.show_result(None)

    def job(self, phase: Phase) -> Job | None:
        return partial(_comparison, phase=phase)

    def show_result(self, comparison: Comparison | None) -> None:
        chosen, trials = comparison or ("", dict.fromkeys(FAMILIES))
        rows = [HEADINGS]
        for name, trial in trials.items():
            if trial:
                self._numbers[name] = _numbers(trial)
            style = {"ink": "ink" if trial else "faint", "bold": name == chosen}
            title = Cell(
                FAMILIES[name].title, bold=name == chosen, tip="Click to use it.", left=True
            )
            rows.append([title, *(cell._replace(**style) for cell in self._numbers[name])])  # type: ignore[arg-type]
        self.table.show_cells(rows)
        self.summary.setText(_summary(trials.get(chosen)))

    def _pick(self, index: QModelIndex) -> None:
        if index.row():
            self._choose(list(FAMILIES)[index.row() - 1])


def _numbers(trial: Trial) -> list[Cell]:
    evaluation, count = trial.evaluation, trial.parameter_count
    assert evaluation.plain
    words = in_words(counted_figures(evaluation), evaluation.rule.loss.tolist())
    tip = f"By {trial.method} cross-validation: {words}."
    size = Cell("none", tip=f"It keeps all {IMAGES:,} images instead.")
    accuracy = Cell(percent(evaluation.plain.right), scale=1.15, tip=tip)
    return [Cell(f"{count:,}") if count else size, accuracy]


def _summary(trial: Trial | None) -> str:
    if not trial or not (scores := trial.evaluation.scores):
        return "Cross-validating…"
    figures = counted_figures(trial.evaluation, intervals=False)
    plain = f"{wrong_of(figures)} wrong, {percent(scores.plain.error)} · {trial.method}"
    more = [f"error {percent(scores.error)}"] if figures.is_weighted else []
    if len(scores.loss) > len(scores.priors):
        more += [f"rejected {percent(scores.rejected)}", f"risk {risk_text(scores.risk)}"]
    lead = f"{WEIGHTED}: " if figures.is_weighted else ""
    return f"{plain}\n{lead}{' · '.join(more)}" if more else plain


def _comparison(analysis: DigitsAnalysis, phase: Phase) -> Comparison:
    """A live frame shows what is known. Then the scene's own model is tried, and last the rest."""
    chosen, trials = family_of(analysis.scene.model), {}
    for name, model in analysis.contenders.items():
        is_due = phase >= (Phase.SETTLED if name == chosen else Phase.EXTRA)
        trials[name] = analysis.trial(model) if is_due or analysis.has_tried(model) else None
    return Comparison(chosen, trials)
