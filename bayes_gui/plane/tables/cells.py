"""A table's first rows as an item model. The top row ticks the features."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from bayes_gui.style.theme import colour, font
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.item_model import ROOT, Index, Roles
from engine.files.table_preview import Attempt, cell_text
from engine.tables.table import Column

MOST_ROWS = 200


class Cells(QAbstractTableModel):
    ticked = Signal(tuple)  # the features that the user wants

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._attempt: Attempt | None = None
        self._columns: tuple[Column, ...] = ()
        self._lines: list[int] = []

    def show_attempt(self, attempt: Attempt) -> bool:
        """Tells whether the table is another."""
        table, is_new = attempt.table, not self._attempt or attempt.table is not self._attempt.table
        if is_new:
            self.beginResetModel()
        self._attempt = attempt
        self._columns = table.columns if table else ()
        self._lines = table.lines[:MOST_ROWS].tolist() if table else []
        if is_new:
            self.endResetModel()
        elif table:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self._lines), len(self._columns) - 1)
            )
        return is_new

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() or not self._lines else len(self._lines) + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Roles.DisplayRole
    ) -> Any:
        if role != Roles.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._columns[section].name
        return str(self._lines[section - 1]) if section else "use"

    def data(self, index: Index, role: int = Roles.DisplayRole) -> Any:
        column = self._columns[index.column()]
        cell = self._cell(column, index.row() - 1) if index.row() else self._heading(column)
        return cell.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_tick = index.row() == 0 and self._can_be_feature(self._columns[index.column()])
        enabled = Qt.ItemFlag.ItemIsEnabled
        return enabled | Qt.ItemFlag.ItemIsUserCheckable if can_tick else enabled

    def setData(self, index: Index, value: Any, role: int = Roles.EditRole) -> bool:
        if self._attempt and role == Roles.CheckStateRole:
            name = self._columns[index.column()].name
            self.ticked.emit(tuple(set(self._attempt.features) ^ {name}))
        return False

    def _use(self, column: Column) -> str:
        assert self._attempt
        if column.name == self._attempt.label:
            return "label"
        return "feature" if column.name in self._attempt.features else "unused"

    def _can_be_feature(self, column: Column) -> bool:
        return self._use(column) != "label" and column.is_numeric

    def _heading(self, column: Column) -> dict[int, Any]:
        use = self._use(column)
        ink = {"label": "accent", "feature": "ink", "unused": "muted"}[use]
        cell: dict[int, Any] = {
            Roles.DisplayRole: use,
            Roles.FontRole: font(bold=True),
            Roles.ForegroundRole: colour(ink),
            Roles.BackgroundRole: colour("desk"),
        }
        if self._can_be_feature(column):
            state = Qt.CheckState.Checked if use == "feature" else Qt.CheckState.Unchecked
            cell[Roles.CheckStateRole] = state
            cell[Roles.ToolTipRole] = tooltip(f"Whether “{column.name}” is a feature.")
        elif use == "unused":
            cell[Roles.ToolTipRole] = tooltip("Only a column of numbers can be a feature.")
        return cell

    def _cell(self, column: Column, row: int) -> dict[int, Any]:
        text, use = cell_text(column, row), self._use(column)
        is_stray = use == "feature" and column.has_word[row]
        ink = "error" if is_stray else "muted" if use == "unused" or not text else "ink"
        side = Qt.AlignmentFlag.AlignRight if column.is_numeric else Qt.AlignmentFlag.AlignLeft
        return {
            Roles.DisplayRole: text or "missing",
            Roles.ForegroundRole: colour(ink),
            Roles.TextAlignmentRole: side | Qt.AlignmentFlag.AlignVCenter,
        }
