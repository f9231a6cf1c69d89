"""One list of the ranking, in which a row can be chosen."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from bayes_gui.style.drawing import is_exporting, pen
from bayes_gui.style.theme import colour
from bayes_gui.widgets.keyboard import ENTER
from bayes_gui.widgets.readout import Cell, Readout, heading, number_cell, number_heading
from engine.analysis.ranking import (
    FeatureScore,
)
from engine.core.wording import percent


class RankingTable(Readout):
    """Its first row holds the headings. A click or Enter chooses any other."""

    chosen = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__(title, (2.3, 0, 5.6, 3.9))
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
        why = f"{name}: {score.why_not}"
        return [Cell(""), Cell(name, tip=why, left=True), Cell("no score", tip=why), Cell("")]
    rank = 1 + sum(other < score.error - 1e-12 for other in errors)
    return [
        number_cell(str(rank)),
        Cell(name, bold=rank == 1, tip=name, left=True),
        number_cell(f"{score.wrong:,} of {score.points:,}"),
        number_cell(percent(score.error), bold=True),
    ]
