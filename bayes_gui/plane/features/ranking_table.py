"""The tables of the ranking."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from bayes_gui.style.drawing import is_exporting, pen
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.keyboard import ENTER
from bayes_gui.widgets.readout import Cell, Readout, heading, number_cell, number_heading
from engine.analysis.ranking import FeatureScore
from engine.core.wording import percent
from engine.scene.feature_set import features_by_name
from engine.scene.scene import Scene

WIDTHS = 1.9, 0, 5.6, 3.6  # ems: the rank, the name, the count and the error


class LargerSets(Readout):
    """All the features, and the fitted ones: what the best pair is to be compared with."""

    def __init__(self) -> None:
        super().__init__("More than two features", (0, *WIDTHS[2:]))

    def show_scores(
        self, scene: Scene, sets: list[tuple[int, ...]], scores: list[FeatureScore], is_fresh: bool
    ) -> None:
        cells, known = [], {each.columns: each for each in scores}
        for columns in sets:
            is_all, is_fitted = len(columns) == scene.measured, columns == scene.fitted
            name = f"All {len(columns):,} features" if is_all else features_by_name(scene, columns)
            name = "Fitted now: " * is_fitted + name
            figures = _figures(known[columns], name) if columns in known else [Cell("…"), Cell("")]
            ink = "faint" if not is_fresh else "accent" if is_fitted else "ink"
            cells.append([cell._replace(ink=ink) for cell in (_name(name), *figures)])
        self.show_cells(cells)
        self.setFixedHeight(self.sizeHint().height())


class RankingTable(Readout):
    """Its first row holds the headings. A click or Enter chooses any other."""

    chosen = Signal(object)

    def __init__(self, title: str, size: int) -> None:
        super().__init__(title, WIDTHS)
        self._size = size  # how many features a row has
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.listed: list[FeatureScore] = []
        self._title, self._pointed_row = title, 0
        self._state: tuple[list[FeatureScore], set[int], bool] = [], set(), True
        self.entered.connect(lambda index: self._point_at(index.row()))
        self.viewportEntered.connect(lambda: self._point_at(0))
        self.clicked.connect(lambda index: self._choose(index.row()))
        self._show_rows()

    def show_scores(self, scores: list[FeatureScore], on_plane: set[int], is_fresh: bool) -> None:
        if (scores, on_plane, is_fresh) != self._state:
            self._state = scores, on_plane, is_fresh
            self._show_rows()

    def width_for(self, features: Sequence[str]) -> int:
        """The width that the row of the longest names would need."""
        longest = " and ".join(sorted(features, key=len)[-self._size :])
        return em(sum(WIDTHS) + 0.5) + round(TextStyle(bold=True).width(longest))

    def _show_rows(self) -> None:
        """The row under the pointer keeps its place, with its true rank."""
        scores, on_plane, is_fresh = self._state
        held, order = self._pointed_row - 1, list(scores)
        if 0 <= held < len(self.listed):
            kept = [each for each in order if each.columns == self.listed[held].columns]
            order = [each for each in order if each not in kept]
            order[held:held] = kept
        self.listed, errors = order, [each.error for each in scores if each.error is not None]
        cells = [[heading(""), heading(self._title, left=True)]]
        cells[0] += number_heading("Wrong"), number_heading("Error")
        for each in order:
            ink = "faint" if not is_fresh else "accent" if set(each.columns) == on_plane else "ink"
            cells.append([cell._replace(ink=ink) for cell in _row(each, errors)])
        self.show_cells(cells)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._choose(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
            self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(0)
        self._show_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        current = self.currentIndex().row() * self.hasFocus()
        with QPainter(self.viewport()) as painter:
            for index, ink in (self._pointed_row, "faint"), (current, "accent"):
                if index > 0 and not is_exporting():
                    painter.setPen(pen(ink, 1))
                    painter.setBrush(colour(ink, 0.08))
                    top, width = self.rowViewportPosition(index), self.viewport().width()
                    painter.drawRect(0, top, width - 1, self.rowHeight(index) - 1)

    def _point_at(self, index: int) -> None:
        self._pointed_row = index
        self.viewport().update()

    def _choose(self, index: int) -> None:
        if 0 < index <= len(self.listed):
            self.chosen.emit(self.listed[index - 1].columns)


def _row(score: FeatureScore, errors: Sequence[float]) -> list[Cell]:
    """Equal errors share a rank."""
    name = " and ".join(score.names)
    if score.error is None:
        return [Cell(""), _name(name), *_figures(score, name)]
    rank = 1 + sum(other < score.error - 1e-12 for other in errors)
    return [number_cell(str(rank)), _name(name)._replace(bold=rank == 1), *_figures(score, name)]


def _name(text: str) -> Cell:
    return Cell(text, tip=text, left=True, whole=True)


def _figures(score: FeatureScore, name: str) -> list[Cell]:
    if score.error is None:
        return [Cell("no score", tip=f"{name}: {score.why_not}"), Cell("")]
    return [
        number_cell(f"{score.wrong:,} of {score.points:,}"),
        number_cell(percent(score.error), bold=True),
    ]
