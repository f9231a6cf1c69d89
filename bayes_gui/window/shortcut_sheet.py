"""A sheet of every shortcut, read from the menus themselves."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from bayes_gui.style.theme import em
from bayes_gui.widgets.layout import Card, column, row
from bayes_gui.widgets.readout import Cell, Readout

COLUMNS = 3


class ShortcutSheet(QDialog):
    def __init__(self, menus: Sequence[QMenu], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.rows: list[list[Cell]] = []
        for menu in menus:
            if listed := list(_listed(menu)):
                self.rows += [[Cell(_plain(menu.title()), bold=True, left=True), Cell("")], *listed]
        card, height = Card(), -(-len(self.rows) // COLUMNS)
        tables = [Readout("Shortcuts", (0, 7.5), row_height=1.55) for _ in range(COLUMNS)]
        for index, table in enumerate(tables):
            table.setMinimumWidth(em(23))
            table.show_cells(self.rows[index * height :][:height])
        card.add(row(*(column(table, None) for table in tables), spacing=2))
        self.setLayout(layout := column(card))
        layout.setContentsMargins(*[em(0.55)] * 4)


def _listed(menu: QMenu) -> Iterator[list[Cell]]:
    for action in menu.actions():
        if isinstance(inner := action.menu(), QMenu):
            yield from _listed(inner)
        elif action.isVisible() and not action.shortcut().isEmpty():
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield [Cell(_plain(action.text()), left=True), Cell(keys, "muted")]


def _plain(caption: str) -> str:
    return "&".join(part.replace("&", "") for part in caption.split("&&"))
