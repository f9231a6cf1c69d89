"""Single features and pairs, ranked by cross-validated error as the scores come in."""

from collections.abc import Sequence
from itertools import chain
from math import comb

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.features.ranking_table import LargerSets, RankingTable
from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import column, row
from engine.analysis.analysis import Analysis
from engine.analysis.ranking import (
    MOST_PAIRED,
    SETTINGS,
    FeatureScore,
    feature_scores,
    larger_set_scores,
    larger_sets,
    ranked,
    why_no_ranking,
)
from engine.analysis.scoreboard import is_zero_one
from engine.core.memo import same
from engine.decision.criteria import MinimumRisk
from engine.scene.scene import Scene

MOST_ROWS, MOST_ROWS_IN_A_FIGURE = comb(MOST_PAIRED, 2), 15
FILL_EVERY_MS = 150
OPTIMISM = "The best of many tries is optimistic: check your choice on test points."


class RankingPanel(QWidget):
    chosen = Signal(object)  # the columns of one feature, or of two
    _scored = Signal(object, object)  # on the worker: a scene, and one score of it

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document, self.most_rows = document, MOST_ROWS
        self.scores: dict[tuple[int, ...], FeatureScore] = {}
        self._inputs: object = None  # of those scores
        self.singles, self.pairs = RankingTable("One feature", 1), RankingTable("Pair", 2)
        self.sets = LargerSets()
        self.title, self.caption = label(wrap=True), label(muted=True, wrap=True)
        for each in self.title, self.caption:
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._lists = row(self.singles, self.pairs, spacing=0.8)
        for table in self.singles, self.pairs:
            table.chosen.connect(self.chosen)
        parts = self.title, self.sets, self._lists, self.caption
        self.setLayout(body := column(*parts, spacing=0.3))
        body.setStretch(2, 1)
        self.setFocusProxy(self.pairs)
        self._filling = QTimer(self, singleShot=True, interval=FILL_EVERY_MS)
        self._filling.timeout.connect(self._show)
        self._scored.connect(self._take, Qt.ConnectionType.QueuedConnection)

    def prepare_export(self) -> None:
        self.most_rows = MOST_ROWS_IN_A_FIGURE

    def job(self, phase: Phase) -> Job | None:
        scene = self.document.scene
        if phase is Phase.LIVE:
            self._show()
        if phase is not Phase.EXTRA or scene.measured <= 2 or why_no_ranking(scene):
            return None
        return self._fill

    def show_result(self, scores: list[FeatureScore] | None) -> None:
        self._inputs = _inputs(self.document.scene)
        self.scores = {each.columns: each for each in scores or ()}
        self._show()

    def _fill(self, analysis: Analysis) -> list[FeatureScore]:
        scene, memo, scores = analysis.scene, analysis.memo.child("ranking"), []
        for score in chain(
            feature_scores(scene, MOST_PAIRED, memo, analysis.progress),
            larger_set_scores(scene, memo, analysis.progress),
        ):
            self._scored.emit(scene, score)
            scores.append(score)
        return scores

    def _take(self, scene: Scene, score: FeatureScore) -> None:
        if same(inputs := _inputs(scene), _inputs(self.document.scene)):
            if not same(inputs, self._inputs):
                self._inputs, self.scores = inputs, {}
            self.scores[score.columns] = score
            if not self._filling.isActive():
                self._filling.start()

    def _show(self) -> None:
        """Scores of an earlier scene stay, in grey, until the first new one comes."""
        self._filling.stop()
        scene = self.document.scene
        why_not, is_fresh = why_no_ranking(scene), same(self._inputs, _inputs(scene))
        names = dict(enumerate(scene.points.features[: scene.measured]))
        scores = [
            each
            for each in self.scores.values()
            if not why_not and each.names == tuple(map(names.get, each.columns))
        ]
        on_plane = set(scene.axes[: scene.dimensions])
        for table, part in zip((self.singles, self.pairs), ranking := ranked(scores), strict=True):
            table.show_scores(part[: self.most_rows], on_plane, is_fresh)
            self._lists.setStretchFactor(table, table.width_for(list(names.values())))
        self.sets.show_scores(scene, [] if why_not else larger_sets(scene), scores, is_fresh)
        self.title.setText(f"{why_not.capitalize()}." if why_not else _title(scene, scores))
        caption = _caption(scene.measured, sum(map(len, ranking)) * is_fresh, self.most_rows)
        self.caption.setText("" if why_not else caption)


def _inputs(scene: Scene) -> object:
    return scene.points, scene.names, *(getattr(scene, name) for name in SETTINGS)


def _title(scene: Scene, scores: Sequence[FeatureScore]) -> str:
    methods = " or ".join(sorted({each.method for each in scores} - {""}))
    title = f"{scene.model.name}: cross-validated error on the training points"
    title += f" ({methods})" * bool(methods)
    title += ", at these priors" * (scene.priors != "counted")
    is_plain = is_zero_one(scene.loss_rows) and scene.rule == MinimumRisk()
    title += "." if is_plain else ", always choosing the likeliest class."
    return title + " Each row is fitted without the other features." * bool(scene.features)


def _caption(features: int, done: int, most_rows: int) -> str:
    """What was tried, and how far to trust it."""
    pairs, possible = comb(min(features, MOST_PAIRED), 2), comb(features, 2)
    tried = f"All {pairs} pairs are tried."
    if pairs < possible:
        tried = (
            f"Only {pairs} of the {possible:,} pairs are tried: those of the {MOST_PAIRED} "
            "features that do best alone. Another pair may do better."
        )
    listed = f" Each list has its best {most_rows}." * (max(features, pairs) > most_rows)
    so_far = f" Scored {done:,} of {features + pairs:,}…" * (done < features + pairs)
    return f"{tried}{listed} {OPTIMISM}{so_far}"
