"""Every score side by side, the confusion matrix, and the held-out split."""

from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from bayes_gui.panels.binding import bound
from bayes_gui.panels.scores import BLANK, MEANINGS, UNKNOWN
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.readout import Cell, Readout, heading
from bayes_gui.worker import Job, Stage
from engine.analysis import Analysis
from engine.integration import IntegratedScores
from engine.points import Role
from engine.scene import Scene
from engine.scores import Scores
from engine.sources import SLOW, TITLES, floor_of, scores_on
from engine.splitting import cross_validate, held_out_shares, split
from engine.wording import fixed, parse_number, percent

HEADING_TIPS = {
    "95% interval": "Wilson's interval for the error.",
    "If accepted": "The error among the cases that are not rejected.",
}
ALL_FEATURES = "The same model, fitted on every feature. The other rows use only the two axes."


class AllScoresPanel(QWidget):
    """The slow scores are greyed until they catch up."""

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.table = Readout("All scores", (0, 4.4, 4.6, 8, 6.4, 4.6), row_height=1.55)
        self._slow: dict[str, list[Cell]] = {}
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
        test, validation = self.shares.values()
        holding = row(
            label("Hold out", muted=True),
            test,
            label("to test and", muted=True),
            validation,
            label("to validate", muted=True),
            None,
        )
        self.setLayout(column(self.table, None, holding))

    def job(self, stage: Stage) -> Job | None:
        return None if stage is Stage.SETTLED else partial(_table, precise=stage is Stage.EXTRA)

    def show_result(self, table: "Table | None") -> None:
        if not table:
            self.table.show_cells([])
            return
        rows = []
        for key, cells in table.rows.items():
            if cells:
                self._slow[key] = cells
            stale = [cell._replace(ink="faint") for cell in self._slow.get(key, [])]
            rows.append(
                cells or stale or [heading(TITLES.get(key, key), left=True), Cell("…", "faint")]
            )
        width = len(rows[0])
        self.table.show_cells([(cells + [BLANK] * width)[:width] for cells in rows])
        for role, field in self.shares.items():
            field.show_value(table.shares[role], f"{table.shares[role]:.0%}")


class Table(NamedTuple):
    rows: dict[Any, list[Cell]]  # empty for a score that is still to come
    shares: dict[Role, float]


def _with_share(role: Role, scene: Scene, text: str) -> Scene:
    """30, 30% and 0.3 all mean the same."""
    share = parse_number(text)
    shares = held_out_shares(scene) | {
        role: share / 100 if share >= 1 and "%" not in text else share
    }
    return split(scene, shares[Role.TEST], shares[Role.VALIDATION])


def _table(analysis: Analysis, precise: bool) -> Table:
    titles = ["", "Risk", "Error", "95% interval", "Wrong"]
    titles += (
        ["Right", "Rejected", "If accepted"]
        if analysis.scene.actions != analysis.scene.names
        else []
    )
    rows: dict[Any, list[Cell]] = {
        "titles": [heading(title, HEADING_TIPS.get(title, "")) for title in titles]
    }
    for source, title in TITLES.items():
        if source in SLOW and not precise:
            rows[source] = []
        elif source != "validation" or len(analysis.rows(Role.VALIDATION)):
            if source == "cross_validated" and (folds := cross_validate(analysis)):
                title = (
                    f"{title}, {folds.method}"
                    if "fold" in folds.method
                    else folds.method.capitalize()
                )
            rows[source] = [
                heading(title, MEANINGS[source], left=True),
                *_figures(scores_on(analysis, source, precise)),
            ]
    floor = floor_of(analysis, precise)
    figures = (
        [Cell(fixed(floor.risk), bold=True), Cell(percent(floor.error))] if floor else [UNKNOWN]
    )
    rows["bayes"] = [heading("Bayes floor", MEANINGS["bayes"], left=True), *figures]
    scene = analysis.scene
    if scene.measured > 2 and not scene.model.plane_only:
        whole = analysis.beside("all features", replace(scene, start=None), all_features=True)
        for source in "training", "test", "cross_validated":
            title = f"{TITLES[source]}, on all {scene.measured} features"
            figures = _figures(scores_on(whole, source)) if precise else []
            rows[title] = figures and [heading(title, ALL_FEATURES, left=True), *figures]
    return Table(rows, held_out_shares(analysis.scene))


def _figures(scores: Scores | None) -> list[Cell]:
    if not scores:
        return [UNKNOWN]
    is_random = isinstance(scores, IntegratedScores) and scores.monte_carlo
    interval, accepted = scores.interval, scores.error_among_accepted
    texts = [
        percent(scores.error),
        " – ".join(map(percent, interval)) if interval else "Monte Carlo" if is_random else "",
        f"{scores.wrong:,} of {scores.count:,}" if scores.count else "",
        percent(scores.right),
        percent(scores.rejected),
        "" if accepted is None else percent(accepted),
    ]
    return [Cell(fixed(scores.risk), bold=True), *map(Cell, texts)]
