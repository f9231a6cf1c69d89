"""The grid in which a dialog shows a table's rows."""

from PySide6.QtCore import QAbstractTableModel
from PySide6.QtWidgets import QTableView, QWidget

from bayes_gui.style.theme import colour, em


def grid_of(cells: QAbstractTableModel, name: str) -> QTableView:
    view = QTableView(wordWrap=False)
    view.setAccessibleName(name)
    view.setModel(cells)
    view.setStyleSheet(f"gridline-color: {colour('line').name()}")
    view.setCornerWidget(QWidget())
    view.setTabKeyNavigation(False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().setDefaultSectionSize(em(1.8))
    view.horizontalHeader().setMaximumSectionSize(em(14))
    view.horizontalHeader().setResizeContentsPrecision(20)
    return view
