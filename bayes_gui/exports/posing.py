"""What changes about a view when it becomes part of a figure."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QTableView,
    QWidget,
)

from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.item_model import Roles
from bayes_gui.widgets.scrub_table import ScrubTable
from engine.core import limits

MOST_ROWS = 1000
LONGEST_TEXT = 100  # ems, of one line
PADDING = 8  # pixels, around a cell's text
STRETCH = QHeaderView.ResizeMode.Stretch

# A control that says what is shown stays, as plain words.
STYLE = """
#card, QPushButton, QPushButton#tab:checked, QComboBox, QLineEdit {
    background: transparent; border: none;
}
QPushButton:checked { color: palette(text); }
QPushButton#tab, QPushButton#caption { padding: 0 4px; }
QComboBox::down-arrow { image: none; }
QScrollBar:vertical, QScrollBar:horizontal { width: 0; height: 0; }
"""


def drop_controls(figure: QWidget) -> None:
    for widget in figure.findChildren(QWidget):
        if isinstance(widget, QPushButton):
            widget.setMenu(None)  # type: ignore[arg-type]
            is_chosen = widget.isChecked() and isinstance(widget.parent(), Segmented)
            if not is_chosen and widget.objectName() != "caption":
                widget.hide()
        elif isinstance(widget, QCheckBox | QSlider):
            widget.hide()
        elif isinstance(widget, QLineEdit):
            widget.setPlaceholderText("")


def make_room(figure: QWidget) -> None:
    """Nobody can scroll a figure or widen it, so each table and label asks for all its room."""
    for table in figure.findChildren(QTableView):
        if table.isVisible():
            _unroll(table)
    for words in figure.findChildren(QLabel):
        if not words.wordWrap():
            words.setMinimumWidth(min(words.sizeHint().width(), em(LONGEST_TEXT)))


def _unroll(table: QTableView) -> None:
    across, down = table.horizontalHeader(), table.verticalHeader()
    limits.refuse_past(MOST_ROWS, down.count(), "rows in a figure's table")
    table.horizontalScrollBar().blockSignals(True)  # or the table would set its own height again
    if isinstance(table, ScrubTable):  # whose columns give way in the window
        across.setSectionResizeMode(STRETCH)
    needed = [_column_width(table, k) for k in range(across.count())]
    stretched = [width for k, width in enumerate(needed) if across.sectionResizeMode(k) == STRETCH]
    width = len(stretched) * max(stretched, default=0)  # they share the room equally
    for k, least in enumerate(needed):
        if across.sectionResizeMode(k) != STRETCH:
            across.resizeSection(k, max(across.sectionSize(k), least))
            width += across.sectionSize(k)
    height = across.height() * across.isVisible() + sum(
        em(2) if down.sectionResizeMode(k) == STRETCH else down.sectionSize(k)
        for k in range(down.count())
    )
    table.setMinimumSize(width, height)
    if table.sizePolicy().verticalPolicy() == QSizePolicy.Policy.Ignored:
        table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        table.setFixedHeight(height)


def _column_width(table: QTableView, column: int) -> int:
    """The pixels that its widest cell or its heading needs."""
    model = table.model()
    readers: list[Callable[[int], Any]] = [
        model.index(row, column).data for row in range(model.rowCount())
    ]
    if table.horizontalHeader().isVisible():
        readers.append(partial(model.headerData, column, Qt.Orientation.Horizontal))

    def width(read: Callable[[int], Any]) -> float:
        metrics = QFontMetricsF(read(Roles.FontRole) or table.font())
        icon = table.iconSize().width() + PADDING if read(Roles.DecorationRole) else 0
        return metrics.horizontalAdvance(read(Roles.DisplayRole) or "") + icon + PADDING

    return min(math.ceil(max(map(width, readers), default=0)), em(LONGEST_TEXT))
