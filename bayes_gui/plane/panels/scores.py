"""The headline scores."""

from dataclasses import replace
from functools import partial

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.hold_out import hold_out_button, lacks_test_points
from bayes_gui.plane.panels.score_table import Row, ScoreTable, best_rows, body, headings
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style import theme
from bayes_gui.style.theme import em
from bayes_gui.widgets.layout import Card
from bayes_gui.widgets.readout import Cell, heading
from engine.analysis.analysis import Analysis
from engine.analysis.imputation import mean_imputed
from engine.analysis.scoreboard import WEIGHTED, Column, Figures, columns, figures_of, figures_on
from engine.analysis.sources import MEANINGS, TITLES, Source, repriced, scores_on
from engine.core.points import Role
from engine.core.wording import counted
from engine.scene.feature_set import fitted_on
from engine.scene.projection import PROJECTIONS
from engine.scene.scene import Scene

HEADLINE: tuple[Source, ...] = ("training", "validation", "test", "true")
BRIEF: dict[Source, str] = {"cross_validated": "Left out"}
COLUMNS = "wrong", "plain_error", "error", "rejected", "risk"
DISPENSABLE = "plain_error", "wrong"  # in the order in which they give way; Compare has them all
WEIGHTED_ALONE = "Error at", "these priors"
MOST_LEFT_OUT_LIVE = 3000
TITLE = Cell("Scores", scale=1.08, bold=True, left=True)

Cells = list[list[Cell]]


class ScoresPanel(Card):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.setAccessibleName("Scores")
        self.document = document
        self.table = ScoreTable("Scores", row_height=1.4)
        if not theme.look.is_presenting:
            self.body.setContentsMargins(em(0.65), em(0.45), em(0.65), em(0.45))
        self.hold_out = hold_out_button(document)
        self.add(self.table, self.hold_out)
        document.watch(lambda s: s.from_table and lacks_test_points(s), self.hold_out.setVisible)

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.SETTLED:
            return None
        return partial(_versions, pinned=self.document.pinned, precise=phase is Phase.EXTRA)

    def show_result(self, versions: list[Cells] | None) -> None:
        self.table.show_fitted(*versions or [[[TITLE]]])


def _versions(analysis: Analysis, pinned: Scene | None, precise: bool) -> list[Cells]:
    """The whole table, and then briefer ones for a narrow card."""
    rows, loss = _rows(analysis, pinned, precise), analysis.scene.loss_rows
    if not rows:
        return [[[TITLE, heading("nothing to score yet")]]]
    title = _title(analysis.scene)
    table = [each for each in columns([row.figures for row in rows], loss) if each.key in COLUMNS]
    versions = [_cells(title, rows, table)]
    for key in DISPENSABLE:
        if len(fewer := [column for column in table if column.key != key]) < len(table):
            versions.append(_cells(title, rows, table := fewer))
    return versions


def _title(scene: Scene) -> Cell:
    """It counts the features, if they are not just those on the plane."""
    if scene.fitted == scene.axes:
        return TITLE
    return TITLE._replace(
        text=f"Scores, {counted(len(scene.fitted), 'feature')}", tip=fitted_on(scene)
    )


def _cells(title: Cell, rows: list[Row], table: list[Column]) -> Cells:
    lower = headings(table)
    if all(cell.text != WEIGHTED for cell in lower):
        return [[title, *lower], *body(rows, table)]
    is_beside_plain = any(column.key == "plain_error" for column in table)
    first, last = WEIGHTED.rsplit(" ", 1) if is_beside_plain else WEIGHTED_ALONE
    upper = [cell._replace(text=first * (cell.text == WEIGHTED)) for cell in lower]
    lower = [cell._replace(text=last) if cell.text == WEIGHTED else cell for cell in lower]
    return [[title, *upper], [Cell(""), *lower], *body(rows, table)]


def _rows(analysis: Analysis, pinned: Scene | None, precise: bool) -> list[Row]:
    known = {
        source: figures
        for source in _headline(analysis, precise)
        if (figures := figures_on(analysis, source, precise, intervals=False))
    }
    best = best_rows(analysis, precise)
    if best and "true" in known:  # a rough integral may stand beside a precise floor
        risk = max(known["true"].risk or 0.0, best[0].figures.risk or 0.0)
        known["true"] = replace(known["true"], risk=risk)
    if len(analysis.scene.actions) > len(analysis.scene.classes):
        best = best[:1]  # the least error is no floor for a rule that may decline
    surest = next((s for s in (*HEADLINE[:0:-1], *known) if s in known), None)
    rows = []
    for source, figures in known.items():
        rows.append(Row(BRIEF.get(source, TITLES[source]), MEANINGS[source], figures))
        if source == surest:
            rows += _rivals(analysis, pinned, source, precise)
    return rows + best


def _headline(analysis: Analysis, precise: bool) -> tuple[Source, ...]:
    """The sources to show. Leave-one-out leads where a training point would vote for itself."""
    scene = analysis.scene
    leaves_one_out = scene.model.scored_by_leave_one_out and scene.layout not in PROJECTIONS
    is_quick = precise or len(analysis.sample(Role.TRAINING).labels) <= MOST_LEFT_OUT_LIVE
    return ("cross_validated", *HEADLINE) if leaves_one_out and is_quick else HEADLINE


def _rivals(analysis: Analysis, pinned: Scene | None, source: Source, precise: bool) -> list[Row]:
    """Other rules, scored on the same source as the row above them."""
    rows: list[Row] = []

    def add(title: str, tip: str, figures: Figures) -> None:
        rows.append(Row(f"  {title}", f"{TITLES[source]} scores {tip}.", figures, "muted"))

    filled = mean_imputed(analysis)
    if filled and (figures := figures_on(filled, source, precise, intervals=False)):
        add("filled in", "if the mean is put in place of what is not observed", figures)
    if not pinned:
        return rows
    earlier = analysis.beside("pinned", pinned)
    then = scores_on(earlier, source, precise)
    now = then and repriced(then, pinned, analysis)
    if then and (not now or abs(now.risk - then.risk) + abs(now.error - then.error) > 5e-4):
        add("pinned, then", "of the pinned rule, at the priors and loss it had", figures_of(then))
        if now:
            add("pinned, now", "of the pinned rule, at these priors and loss", figures_of(now))
    elif figures := figures_on(earlier, source, precise, intervals=False):
        add("pinned", "of the pinned rule", figures)
    return rows
