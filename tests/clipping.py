"""Finding text that has no room."""

from itertools import combinations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QScrollArea,
    QTableView,
    QWidget,
)

from bayes_gui.style import theme
from bayes_gui.widgets.readout import Readout, _fitted

MNEMONIC = Qt.TextFlag.TextShowMnemonic
PADDING = 8  # pixels; the least that a button has round its text
ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.FontRole, Qt.ItemDataRole.DecorationRole


def visible_in(widget):
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible():
            yield child
            yield from visible_in(child)


def clipped(window):
    """What is cut short or scrolled out of sight, in words."""
    for widget in visible_in(window):
        if isinstance(widget, QScrollArea) and widget.verticalScrollBar().maximum():
            yield f"a column is {widget.verticalScrollBar().maximum()} pixels too tall"
        elif isinstance(widget, QTableView):
            yield from _clipped_cells(widget)
        elif isinstance(widget, QPushButton) and not widget.menu():
            if (
                widget.fontMetrics().size(MNEMONIC, widget.text()).width() + PADDING
                > widget.width()
            ):
                yield widget.text()
        elif isinstance(widget, QLabel | QPushButton | QCheckBox) and widget.text():
            wraps = isinstance(widget, QLabel) and widget.wordWrap()
            lines = widget.text().replace("&&", "&").split("\n")
            if (
                not wraps
                and max(map(widget.fontMetrics().horizontalAdvance, lines)) > widget.width()
            ):
                yield widget.text()


def overlapping(window):
    """Pairs of labels and controls that lie on each other."""
    kinds = QLabel | QAbstractButton | QComboBox | QTableView
    boxes = {
        widget: widget.visibleRegion().boundingRect().translated(widget.mapTo(window, QPoint()))
        for widget in visible_in(window)
        if isinstance(widget, kinds)
    }
    for (first, here), (second, there) in combinations(boxes.items(), 2):
        common = here.intersected(there)
        if min(common.width(), common.height()) > 2 and not first.isAncestorOf(second):
            yield tuple(each.accessibleName() or each.text() for each in (first, second))


def _clipped_cells(table):
    model = table.model()
    for row in range(min(model.rowCount(), 12)):
        for column in range(model.columnCount()):
            index = model.index(row, column)
            text, font, icon = (index.data(role) for role in ROLES)
            if isinstance(table, Readout):  # whose numbers shrink a little before they are cut
                cell = _fitted(table.cells[row][column], table.columnWidth(column))
                font = theme.font(cell.scale, bold=cell.bold)
            room = table.visualRect(index).width() - 6 - bool(icon) * (table.iconSize().width() + 6)
            if text and QFontMetricsF(font or table.font()).horizontalAdvance(text) > room:
                yield text
