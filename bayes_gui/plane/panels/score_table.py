"""A table with a row for each thing that a rule is scored on."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QResizeEvent

from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.readout import MARGIN, Cell, Readout, heading
from engine.analysis.analysis import Analysis
from engine.analysis.scoreboard import UNDEFINED, WEIGHTED, Column, Figures, floor_rows
from engine.analysis.sources import MEANINGS, floor_of

HEADING_TIPS = {
    "Wrong": "How many points are given a wrong class.",
    WEIGHTED: "The error if each class were as common as its prior says, however many points it "
    "has. The columns to the right are at these priors too.",
    "95% interval": "For the error on its left. Only held-out points give one.",
    "Rejected": "The share of cases that are given no class.",
    "Right": "The share of cases that are given their own class.",
    "If accepted": "The error among the cases that are not rejected.",
}
WHY_UNDEFINED = "A class whose prior is above 0 has no points here."
SCALES = 1, 0.94, 0.88, 0.82, 0.76, 0.7  # of the type, tried until the table fits its width
LARGER = 1.25, 1.12
MOST_GAP, LARGE_GAP = 1.2, 4.0  # ems between columns


class Row(NamedTuple):
    title: str
    tip: str
    figures: Figures
    ink: str = "ink"


def best_rows(analysis: Analysis, precise: bool) -> list[Row]:
    """What the best rules reach, if the truth is known."""
    floor = floor_of(analysis, precise)
    rows = floor_rows(floor, analysis.scene.loss_rows) if floor else {}
    return [Row(title, MEANINGS[title], figures) for title, figures in rows.items()]


def headings(table: Sequence[Column]) -> list[Cell]:
    return [heading(column.heading, HEADING_TIPS.get(column.heading, "")) for column in table]


def body(rows: Sequence[Row], table: Sequence[Column]) -> list[list[Cell]]:
    """The cells of each row. What the rule minimises is bold: the risk, or else the error."""
    lead = next((column for column in table[::-1] if column.key in ("risk", "error")), None)

    def cell(column: Column, index: int, ink: str) -> Cell:
        text = column.texts[index]
        if text == UNDEFINED:
            return Cell(text, "muted", 0.8, tip=WHY_UNDEFINED)
        if column.key in ("wrong", "interval"):
            return Cell(text, "muted" if ink == "ink" else ink, 0.92)
        return Cell(text, ink, bold=column is lead and ink == "ink")

    return [
        [
            Cell(row.title, row.ink, 0.92, tip=row.tip, left=True),
            *(cell(column, index, row.ink) for column in table),
        ]
        for index, row in enumerate(rows)
    ]


class ScoreTable(Readout):
    """Each column is as wide as its text. Without room it shows fewer, and then smaller type."""

    def __init__(self, name: str, row_height: float, *, is_large: bool = False) -> None:
        super().__init__(name, (0,), row_height=row_height)
        self._scales = (*LARGER, *SCALES) if is_large else SCALES
        self._most_gap = em(LARGE_GAP if is_large else MOST_GAP)
        self._versions: Sequence[list[list[Cell]]] = ([],)

    def show_fitted(self, *versions: list[list[Cell]]) -> None:
        """Show the first version of a table that fits. Each is briefer than the one before."""
        self._versions, room = versions, self.viewport().width()
        wanted = next((each for each in versions[:-1] if sum(_widths(each)) <= room), versions[-1])
        for scale in self._scales:
            cells = wanted if scale == 1 else [_scaled(row, scale) for row in wanted]
            if sum(widths := _widths(cells)) <= room:
                break
        gap = min(max(room - sum(widths), 0) // max(len(widths) - 1, 1), self._most_gap)
        self.widths = [0, *(100 * (width + gap) / em(100) for width in widths[1:])]
        self.show_cells(cells)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_fitted(*self._versions)


def _scaled(row: list[Cell], scale: float) -> list[Cell]:
    return [cell._replace(scale=cell.scale * scale) for cell in row]


def _widths(cells: list[list[Cell]]) -> list[int]:
    return [max(map(_width, column)) for column in zip(*cells, strict=True)]


def _width(cell: Cell) -> int:
    return int(TextStyle(cell.scale, cell.bold).width(cell.text)) + 2 * MARGIN + 2
