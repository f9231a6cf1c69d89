"""A panel as text for the clipboard."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget


@runtime_checkable
class PaintedTables(Protocol):
    """A view that paints its tables itself."""

    def text_tables(self) -> list[list[list[str]]]: ...


def text_of(panel: QWidget) -> str:
    """Its visible tables, with tabs between the cells."""
    if isinstance(panel, PaintedTables):
        return "\n\n".join(map(_rows_text, panel.text_tables()))
    tables = [table for table in panel.findChildren(QTableView) if table.isVisible()]
    return "\n\n".join(filter(None, map(_table_text, tables)))


def _table_text(table: QTableView) -> str:
    model = table.model()
    columns = [k for k in range(model.columnCount()) if not table.isColumnHidden(k)]
    rows = [[model.index(row, k).data() for k in columns] for row in range(model.rowCount())]
    if table.horizontalHeader().isVisible():
        rows.insert(0, [model.headerData(k, Qt.Orientation.Horizontal) for k in columns])
    return _rows_text(rows)


def _rows_text(rows: Sequence[Sequence[object]]) -> str:
    return "\n".join("\t".join(map(_cell_text, row)) for row in rows)


def _cell_text(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
