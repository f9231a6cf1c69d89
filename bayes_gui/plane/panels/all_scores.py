"""Every score with its interval, and the held-out split."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.panels.hold_out import hold_out_button, lacks_test_points
from bayes_gui.plane.panels.score_table import Row, ScoreTable, best_rows, body, headings
from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.readout import Cell
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.analysis.analysis import Analysis
from engine.analysis.remarks import gap_remark
from engine.analysis.scoreboard import columns, figures_on
from engine.analysis.sources import MEANINGS, SLOW, TITLES, Source
from engine.analysis.splitting import cross_validate, held_out_shares, split
from engine.core.points import Role
from engine.core.wording import parse_number
from engine.scene.feature_set import fitted_on
from engine.scene.scene import Scene

BELOW_THE_LEAST = (
    "A row with a count is measured on a sample, so by chance it can lie below the least true "
    "error. So can “If the model were right”, which takes the fit for the truth."
)


class ScoreRows(NamedTuple):
    scene: Scene
    rows: dict[str, Row | None]  # None for a score that is still to come
    knows_truth: bool
    gaps: str  # why the scores count fewer rows than the table has


class AllScoresPanel(QWidget):
    """The slow scores are greyed until they catch up."""

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.table = ScoreTable("All scores", row_height=2.3, is_large=True)
        self._last: dict[str, Row] = {}
        self.shares = {
            role: bound(
                document,
                NumberField(
                    f"{role!s} share",
                    f"The share of each class to hold out for {role!s}.",
                    step=0.01,
                    low=0,
                    high=0.95,
                ),
                "Split points",
                partial(_with_share, role),
            )
            for role in (Role.TEST, Role.VALIDATION)
        }
        self.hold_out = hold_out_button(document)
        test, validation = self.shares.values()
        holding = row(
            label("Hold out", muted=True),
            test,
            label("to test and", muted=True),
            validation,
            label("to validate", muted=True),
        )
        self.controls = boxed(WrappingRow(boxed(holding), self.hold_out))
        self.note = label(BELOW_THE_LEAST, muted=True, wrap=True)
        self.features = label(muted=True, wrap=True)
        self.gaps = label(muted=True, wrap=True)
        self.setLayout(column(self.features, self.table, self.gaps, self.note, None))
        document.watch(fitted_on, self.features.setText)
        document.watch(lambda scene: bool(fitted_on(scene)), self.features.setVisible)
        document.watch(lacks_test_points, self.hold_out.setVisible)

    def job(self, phase: Phase) -> Job | None:
        return None if phase is Phase.SETTLED else partial(_table, precise=phase is Phase.EXTRA)

    def show_result(self, table: ScoreRows | None) -> None:
        self.note.setVisible(bool(table and table.knows_truth))
        self.gaps.setText(table.gaps if table else "")
        self.gaps.setVisible(bool(self.gaps.text()))
        if not table:
            self.table.show_fitted([])
            return
        self._last = {
            key: each or self._last[key]._replace(ink="faint")
            for key, each in table.rows.items()
            if each or key in self._last
        }
        rows = list(self._last.values())
        texts = columns([each.figures for each in rows], table.scene.loss_rows)
        self.table.show_fitted([[Cell(""), *headings(texts)], *body(rows, texts)])
        for role, share in held_out_shares(table.scene).items():
            self.shares[role].show_value(share, f"{share:.0%}")


def _with_share(role: Role, scene: Scene, text: str) -> Scene:
    """30, 30% and 0.3 all mean the same. Validation, typed second, gives way to the test share."""
    share = parse_number(text)
    share = share / 100 if share >= 1 and "%" not in text else share
    if role is Role.VALIDATION:
        return split(scene, validation=share)
    validation = held_out_shares(scene)[Role.VALIDATION]
    return split(scene, share, validation if share + validation < 1 else 0)


def _table(analysis: Analysis, precise: bool) -> ScoreRows:
    rows: dict[str, Row | None] = {}
    for source in TITLES:
        if source in SLOW and not precise:
            rows[source] = None
        elif figures := figures_on(analysis, source, precise):
            rows[source] = Row(_title(analysis, source), MEANINGS[source], figures)
    best = best_rows(analysis, precise)
    rows |= {each.title: each for each in best}
    if gaps := gap_remark(analysis):
        gaps += ": the model cannot learn from them, so they are not scored."
    return ScoreRows(analysis.scene, rows, bool(best), gaps)


def _title(analysis: Analysis, source: Source) -> str:
    if source != "cross_validated" or not (folds := cross_validate(analysis)):
        return TITLES[source]
    method = folds.method
    return f"{TITLES[source]}, {method}" if "fold" in method else method.capitalize()
