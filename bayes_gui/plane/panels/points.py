"""The table of points, linked to the selection, and the names of the axes."""

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QItemSelection, QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from bayes_gui.plane.document import NO_ROWS, PlaneDocument
from bayes_gui.plane.panels.axis_names import AxisNames
from bayes_gui.plane.panels.point_table import CHOICES, PointTable
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button
from bayes_gui.widgets.item_model import Index, Roles
from bayes_gui.widgets.layout import column, row
from engine.core.arrays import Integers
from engine.scene import edits

MOST_RUNS = 2000  # Qt compares every run of selected rows with every other
USUAL_WIDTH, MOST_WIDTH = 7.6, 20  # of a column, in ems


class RowNumbers(QHeaderView):
    """Qt would measure hundreds of rows at every layout, even while the table is hidden."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, sectionsClickable=True)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(str(self.count())) + em(1.8), 0)


class PointsPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.table = QTableView(showGrid=False, wordWrap=False)
        self.table.setTabKeyNavigation(False)
        self.table.setAccessibleName("Points")
        self.table.setAlternatingRowColors(True)
        self.table.setVerticalHeader(RowNumbers())
        self.table.setModel(model := PointTable(document))
        model.setParent(self)
        self.table.setItemDelegate(ChoiceDelegate(self))
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.verticalHeader().setDefaultSectionSize(em(1.9))
        self.table.horizontalHeader().setDefaultSectionSize(em(USUAL_WIDTH))
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for header in self.table.horizontalHeader(), self.table.verticalHeader():
            header.setHighlightSections(False)
        model.modelReset.connect(self._fit_headings)
        model.headerDataChanged.connect(self._fit_headings)
        self._headings: tuple[str, ...] = ()  # that the columns were last sized for
        self._model, self._is_mirroring = model, False
        self.table.selectionModel().selectionChanged.connect(self._select_on_plane)
        document.picked.connect(self._select_in_table)
        model.modelReset.connect(self._select_in_table)

        self.names = AxisNames(document)
        self.names.setMaximumWidth(em(26))
        self.add_button = button(
            "+ Point", "Add a point of the current class at the probe.", self._add
        )
        top = row(self.names, None, self.add_button)
        self.setLayout(column(top, self.table))

    def showEvent(self, event: QShowEvent) -> None:
        self._fit_headings()
        self._select_in_table()

    def _fit_headings(self) -> None:
        """Widen each column to its name. A dragged width stays until the names change."""
        if self.isVisible() and (headings := self._model.headings()) != self._headings:
            self._headings, metrics = headings, self.table.horizontalHeader().fontMetrics()
            for index, name in enumerate(headings):
                needed = metrics.horizontalAdvance(name) + em(2)
                self.table.setColumnWidth(index, min(max(needed, em(USUAL_WIDTH)), em(MOST_WIDTH)))

    def _add(self) -> None:
        document = self.document
        place = np.array([document.probe])
        if document.edit("Add point", edits.add_points, place, document.current_class):
            document.select(np.array([len(document.scene.points) - 1]))

    def _select_on_plane(self) -> None:
        if not self._is_mirroring:
            runs = [
                np.arange(run.top(), run.bottom() + 1)
                for run in self.table.selectionModel().selection().toList()
            ]
            self._is_mirroring = True
            self.document.select(np.unique(np.concatenate([NO_ROWS, *runs])))
            self._is_mirroring = False

    def _select_in_table(self) -> None:
        if self._is_mirroring or not self.isVisible():
            return
        model, rows, selection = self.table.model(), self.document.selection, QItemSelection()
        for first, last in _runs(rows)[:MOST_RUNS]:
            selection.select(model.index(first, 0), model.index(last, model.columnCount() - 1))
        self._is_mirroring = True
        self.table.selectionModel().clearSelection()
        self.table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
        self._is_mirroring = False
        if len(rows):
            self.table.scrollTo(model.index(int(rows[0]), 0))


def _runs(rows: Integers) -> list[list[int]]:
    """The first and the last of each run of consecutive rows."""
    starts, ends = np.diff(rows, prepend=-2) > 1, np.diff(rows, append=np.inf) > 1
    return np.stack([rows[starts], rows[ends]], axis=1).tolist()


class ChoiceDelegate(QStyledItemDelegate):
    """Edits a class, a role or a category from a list."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if not (names := index.data(CHOICES)):
            return super().createEditor(parent, option, index)
        choice = Choice("Choice", "", dict(enumerate(names)))
        choice.setParent(parent)
        choice.chosen.connect(lambda _: self.commitData.emit(choice))
        return choice

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, Choice):
            editor.show_value(index.data(Roles.EditRole))
        else:
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, Choice):
            model.setData(index, editor.currentIndex())
        else:
            super().setModelData(editor, model, index)
