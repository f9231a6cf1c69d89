"""The headline scores."""

from collections.abc import Callable
from functools import partial

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.theme import em
from bayes_gui.widgets.layout import Card
from bayes_gui.widgets.readout import Cell, Readout, heading
from bayes_gui.worker import Job, Stage
from engine.analysis import Analysis
from engine.models.knn import KnnModel
from engine.projection import PROJECTIONS
from engine.scene import Scene
from engine.scores import Scores
from engine.sources import TITLES, Source, floor_of, repriced, scores_on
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
BRIEF: dict[Source, str] = {"cross_validated": "Left out"}
MOST_LEFT_OUT_LIVE = 3000

Results = list[Scores | None]  # one for each of the headline sources


class ScoresPanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.setAccessibleName("Scores")
        self.document = document
        self.table = Readout("Scores", (4.5, 0), row_height=1.7)
        self.body.setContentsMargins(em(0.65), em(0.45), em(0.85), em(0.45))
        self.add(self.table)

    def job(self, stage: Stage) -> Job | None:
        if stage is Stage.SETTLED:
            return None
        return partial(_cells, pinned=self.document.pinned, precise=stage is Stage.EXTRA)

    def show_result(self, cells: list[list[Cell]] | None) -> None:
        self.table.show_cells(cells or [])


def _cells(analysis: Analysis, pinned: Scene | None, precise: bool) -> list[list[Cell]]:
    def results_of(other: Analysis) -> Results:
        return [scores_on(other, source, precise) for source in sources]

    sources = _headline(analysis, precise)
    scene, results, floor = analysis.scene, results_of(analysis), floor_of(analysis, precise)
    risks, errors = (
        [getattr(each, name, None) for each in (*results, floor)] for name in ("risk", "error")
    )
    if risks[2] is not None and risks[3] is not None:  # a rough integral beside a precise floor
        risks[2] = max(risks[2], risks[3])
    may_decline = len(scene.actions) > len(scene.classes)
    titles = [heading(BRIEF.get(source, TITLES[source]), MEANINGS[source]) for source in sources]
    rows = [
        [
            Cell("Scores", scale=1.08, bold=True, left=True),
            *titles,
            heading("Bayes", MEANINGS["bayes"]),
        ],
        [heading("Risk", f"The mean loss. {WEIGHTED}", left=True), *map(_risk, risks)],
        [
            heading("Error", f"The probability of naming a wrong class. {WEIGHTED}", left=True),
            *map(_error, errors[:-1]),
            _least_error(errors[-1], may_decline),
        ],
    ]
    if any(each and each.count for each in results):
        rows.append(_minor("Wrong", "The plain count of misclassified points.", results, _wrong))
    if sources != HEADLINE:
        tip = "The training error. Each point is its own nearest neighbour, which flatters."
        rows.append(
            _minor("Training", tip, [analysis.scores(), None, None], lambda s: percent(s.error))
        )
    if may_decline:
        title = "No class" if scene.further_actions else "Reject"
        rows.append(
            _minor(
                title, "The probability of naming no class.", results, lambda s: percent(s.rejected)
            )
        )
    if filled := analysis.filled_in():
        tip = "The risk if the mean is put in place of what is not observed."
        rows.append(_minor("Filled in", tip, results_of(filled), _risk_text))
    if pinned:
        then = results_of(analysis.beside("pinned", pinned))
        rows.append(_minor("Pinned", "The pinned rule's risk, as it was.", then, _risk_text))
        rows.append(
            _minor(
                "its error",
                "The pinned rule's error, as it was.",
                then,
                lambda scores: percent(scores.error),
            )
        )
        now = [each and repriced(each, pinned, analysis) for each in then]
        if any(
            old and new and _risk_text(old) != _risk_text(new)
            for old, new in zip(then, now, strict=True)
        ):
            tip = "The pinned rule's risk under the present priors and loss."
            rows.append(_minor("… now", tip, now, _risk_text))
    return rows


def _headline(analysis: Analysis, precise: bool) -> tuple[Source, ...]:
    """A point is its own nearest neighbour, so kNN leads with each point left out."""
    counts = analysis.training.sample.counts
    is_knn = isinstance(analysis.scene.model, KnnModel) and analysis.scene.layout not in PROJECTIONS
    is_quick = precise or counts.sum() <= MOST_LEFT_OUT_LIVE
    return (
        ("cross_validated", *HEADLINE[1:]) if is_knn and is_quick and 1 not in counts else HEADLINE
    )


def _minor(title: str, tip: str, results: Results, text: Callable[[Scores], str]) -> list[Cell]:
    cells = (Cell(text(each), "muted", 0.92) if each else BLANK for each in results)
    return [heading(title, tip, left=True), *cells, BLANK]


def _wrong(scores: Scores) -> str:
    if not scores.count:
        return ""
    return f"{scores.wrong}/{scores.count}" if scores.count < 1000 else str(scores.wrong)


def _risk_text(scores: Scores) -> str:
    return _risk(scores.risk).text


def _risk(risk: float | None) -> Cell:
    if risk is None:
        return UNKNOWN
    text = fixed(risk, 3 if abs(risk) < 10 else 1)
    return Cell(text, scale=1.25 if len(text) <= 5 else 1, bold=True)


def _error(error: float | None) -> Cell:
    return UNKNOWN if error is None else Cell(percent(error), scale=1.15)


def _least_error(error: float | None, may_decline: bool) -> Cell:
    """A rule that may name no class can err less, so there this is no floor."""
    tip = "The least error of a rule that always names a class."
    ink = "muted" if may_decline else "ink"
    return UNKNOWN if error is None else _error(error)._replace(ink=ink, tip=tip)
