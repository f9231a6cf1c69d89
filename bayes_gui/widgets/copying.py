"""A panel as text for the clipboard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget


def text_of(panel: QWidget) -> str:
    """Its visible tables, with tabs between the cells."""
    tables = [table for table in panel.findChildren(QTableView) if table.isVisible()]
    return "\n\n".join(filter(None, map(_table_text, tables)))


def _table_text(table: QTableView) -> str:
    model = table.model()
    columns = [k for k in range(model.columnCount()) if not table.isColumnHidden(k)]
    rows = [[model.index(row, k).data() for k in columns] for row in range(model.rowCount())]
    if table.horizontalHeader().isVisible():
        rows.insert(0, [model.headerData(k, Qt.Orientation.Horizontal) for k in columns])
    return "\n".join("\t".join(map(_cell_text, row)) for row in rows)


def _cell_text(value: object) -> str:
    return "" if value is None else " ".join(str(value).split())
