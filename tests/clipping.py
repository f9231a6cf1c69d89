"""Finding text that has no room."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea, QTableView, QWidget

ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.FontRole, Qt.ItemDataRole.DecorationRole


def clipped(window):
    """What is cut short or scrolled out of sight, in words."""
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        if isinstance(widget, QScrollArea) and widget.verticalScrollBar().maximum():
            yield f"a column is {widget.verticalScrollBar().maximum()} pixels too tall"
        elif isinstance(widget, QTableView):
            yield from _clipped_cells(widget)
        elif isinstance(widget, QLabel | QAbstractButton) and widget.text():
            wraps = isinstance(widget, QLabel) and widget.wordWrap()
            lines = widget.text().replace("&&", "&").split("\n")
            if (
                not wraps
                and max(map(widget.fontMetrics().horizontalAdvance, lines)) > widget.width()
            ):
                yield widget.text()


def _clipped_cells(table):
    model = table.model()
    for row in range(min(model.rowCount(), 12)):
        for column in range(model.columnCount()):
            index = model.index(row, column)
            text, font, icon = (index.data(role) for role in ROLES)
            room = table.visualRect(index).width() - 6 - bool(icon) * (table.iconSize().width() + 6)
            if text and QFontMetricsF(font or table.font()).horizontalAdvance(text) > room:
                yield text
