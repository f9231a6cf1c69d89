"""A table's first rows as an item model. The top rows tick the features and their kinds."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from bayes_gui.style.theme import colour, font
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.item_model import ROOT, Index, Roles
from engine.core import limits
from engine.files.table_preview import Attempt, cell_text
from engine.tables.table import Column

MOST_ROWS = 200
HEADINGS = "use", "kind"
USE_ROW, KIND_ROW = range(len(HEADINGS))


class Cells(QAbstractTableModel):
    ticked = Signal(tuple)  # the features that the user wants
    kind_chosen = Signal(str, bool)  # a column, and whether it is to be categorical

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
                self.index(0, 0), self.index(self.rowCount() - 1, len(self._columns) - 1)
            )
        return is_new

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() or not self._lines else len(self._lines) + len(HEADINGS)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Roles.DisplayRole
    ) -> Any:
        if role != Roles.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._columns[section].name
        row = section - len(HEADINGS)
        return HEADINGS[section] if row < 0 else str(self._lines[row])

    def data(self, index: Index, role: int = Roles.DisplayRole) -> Any:
        column = self._columns[index.column()]
        if index.row() == USE_ROW:
            return self._use_cell(column).get(role)
        if index.row() == KIND_ROW:
            return self._kind_cell(column).get(role)
        return self._cell(column, index.row() - len(HEADINGS)).get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_tick = (
            index.row() < len(HEADINGS) and self.data(index, Roles.CheckStateRole) is not None
        )
        enabled = Qt.ItemFlag.ItemIsEnabled
        return enabled | Qt.ItemFlag.ItemIsUserCheckable if can_tick else enabled

    def setData(self, index: Index, value: Any, role: int = Roles.EditRole) -> bool:
        if self._attempt and role == Roles.CheckStateRole:
            column = self._columns[index.column()]
            if index.row() == USE_ROW:
                self.ticked.emit(tuple(set(self._attempt.features) ^ {column.name}))
            else:
                self.kind_chosen.emit(column.name, not self._attempt.is_categorical(column))
        return False

    def _use(self, column: Column) -> str:
        assert self._attempt
        if column.name == self._attempt.label:
            return "label"
        return "feature" if column.name in self._attempt.features else "unused"

    def _use_cell(self, column: Column) -> dict[int, Any]:
        assert self._attempt
        use = self._use(column)
        cell = _heading(use, {"label": "accent", "feature": "ink", "unused": "muted"}[use])
        if reason := self._attempt.left_out.get(column.name):
            cell[Roles.ToolTipRole] = tooltip(f"Left out: {reason}.")
        elif use == "feature":
            cell[Roles.ToolTipRole] = tooltip(f"Whether “{column.name}” is a feature.")
        can_tick = column.is_numeric or 0 < column.value_count <= limits.CATEGORIES
        return cell | _tick(use == "feature") if use != "label" and can_tick else cell

    def _kind_cell(self, column: Column) -> dict[int, Any]:
        """A tick box if the feature can be of either kind."""
        assert self._attempt
        if self._use(column) != "feature":
            return _heading("", "muted")
        is_categorical = self._attempt.is_categorical(column)
        if not column.can_be_either_kind:
            return _heading("categorical" if is_categorical else "numeric", "muted")
        tip = tooltip("Ticked, each value is a category. Otherwise the values are numbers.")
        cell = _heading("categorical", "ink" if is_categorical else "muted")
        return cell | _tick(is_categorical) | {Roles.ToolTipRole: tip}

    def _cell(self, column: Column, row: int) -> dict[int, Any]:
        assert self._attempt
        text, use = cell_text(column, row), self._use(column)
        is_numeric = not self._attempt.is_categorical(column)
        is_stray = use == "feature" and is_numeric and column.has_word[row]
        ink = "error" if is_stray else "muted" if use == "unused" or not text else "ink"
        side = Qt.AlignmentFlag.AlignRight if is_numeric else Qt.AlignmentFlag.AlignLeft
        return {
            Roles.DisplayRole: text or "missing",
            Roles.ForegroundRole: colour(ink),
            Roles.TextAlignmentRole: side | Qt.AlignmentFlag.AlignVCenter,
        }


def _heading(text: str, ink: str) -> dict[int, Any]:
    return {
        Roles.DisplayRole: text,
        Roles.FontRole: font(bold=True),
        Roles.ForegroundRole: colour(ink),
        Roles.BackgroundRole: colour("desk"),
    }


def _tick(is_on: bool) -> dict[int, Any]:
    return {Roles.CheckStateRole: Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked}
