"""The base of the table models that show and edit a scene."""

from typing import Any, Generic

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from bayes_gui.state.document import Document, State
from bayes_gui.style.theme import colour
from bayes_gui.widgets.controls import tooltip
from engine.core.wording import number, parse_number

Index = QModelIndex | QPersistentModelIndex
Roles = Qt.ItemDataRole
ROOT = QModelIndex()
CENTRED = {Roles.TextAlignmentRole: Qt.AlignmentFlag.AlignCenter}

MOST_COMPARED = 200  # cells; with more in use, all are announced as changed

READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
EDITABLE = READ_ONLY | Qt.ItemFlag.ItemIsEditable


def editable_number(value: float, text: str, meaning: str, tip: str) -> dict[int, Any]:
    """The cell of a number that is typed or dragged."""
    return CENTRED | {
        Roles.DisplayRole: text,
        # Not the rounded text: typing that again would count as no change.
        Roles.EditRole: text if parse_number(text) == value else number(value, 10),
        Roles.UserRole: value,
        Roles.ForegroundRole: colour("ink" if value else "muted"),
        Roles.AccessibleDescriptionRole: meaning,
        Roles.ToolTipRole: tooltip(f"{tip}. Type it, or drag sideways."),
    }


class SceneTable(QAbstractTableModel, Generic[State]):
    """A Qt table model over part of the scene. It tells its views which cells an edit changed."""

    def __init__(self, document: Document[State]) -> None:
        super().__init__()
        self.document = document
        self.scene = document.scene
        self._shape = self.shape(self.scene)
        # The cells that views have asked for.
        self._read: dict[tuple[int, int], dict[int, Any]] = {}
        document.watch(self.part, lambda _: self.refresh())

    def part(self, scene: State) -> object:
        """Whatever the table depends on."""
        raise NotImplementedError

    def shape(self, scene: State) -> tuple[int, int]:
        raise NotImplementedError

    def cell(self, row: int, column: int) -> dict[int, Any]:
        """A cell's data by role. A cell with an edit role can be edited."""
        raise NotImplementedError

    def headings(self) -> tuple[str, ...]:
        """The headings of the columns, if they have any."""
        return ()

    def entered(self, row: int, column: int, value: Any) -> bool:
        raise NotImplementedError

    def refresh(self) -> None:
        """Only cells that have been read and now differ are announced, and so painted again."""
        shape, read, headings = self.shape(self.document.scene), self._read, self.headings()
        if is_reshaped := shape != self._shape:
            self.beginResetModel()
        self.scene, self._shape, self._read = self.document.scene, shape, {}
        if is_reshaped:
            self.endResetModel()
        elif len(read) > MOST_COMPARED:
            self.dataChanged.emit(self.index(0, 0), self.index(shape[0] - 1, shape[1] - 1))
        else:
            for place in [place for place, was in read.items() if self._cell_at(*place) != was]:
                self.dataChanged.emit(index := self.createIndex(*place), index)
        if not is_reshaped and self.headings() != headings:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, shape[1] - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def data(self, index: Index, role: int = Roles.DisplayRole) -> Any:
        return self._cell_at(index.row(), index.column()).get(role) if index.isValid() else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        return (
            EDITABLE if Roles.EditRole in self._cell_at(index.row(), index.column()) else READ_ONLY
        )

    def setData(self, index: Index, value: Any, role: int = Roles.EditRole) -> bool:
        """An editor that was left as it opened changes nothing, so no rounding is written back."""
        is_new = role == Roles.EditRole and value != self.data(index, role)
        return is_new and self.entered(index.row(), index.column(), value)

    def _cell_at(self, row: int, column: int) -> dict[int, Any]:
        if (row, column) not in self._read:
            if len(self._read) > MOST_COMPARED:
                self._read.popitem()
            self._read[row, column] = self.cell(row, column)
        return self._read[row, column]
