"""A view of a table whose numbers are typed or scrubbed."""

from typing import Any, cast

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from bayes_gui.style.drawing import pen
from bayes_gui.widgets.item_model import Index, Roles, SceneTable
from bayes_gui.widgets.number_field import Scrub
from bayes_gui.widgets.readout import BareTable


class ScrubTable(BareTable):
    """Click a cell to type, or drag it sideways. A cell's number is its user role."""

    def __init__(
        self, name: str, table: SceneTable[Any], gesture: str, row_height: float, most_rows: int
    ) -> None:
        super().__init__(name, row_height, most_rows)
        self.document, self._gesture = table.document, gesture
        self.setModel(table)
        table.setParent(self)
        self.setItemDelegate(_Boxes(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._pressed = QPersistentModelIndex()
        self._scrub: Scrub | None = None

    def step_at(self, index: Index) -> float:
        raise NotImplementedError

    def caption(self, index: Index, text: str) -> str:
        """What is painted in a cell that holds this text."""
        return text

    def scrub_to(self, index: Index, value: float) -> None:
        self.model().setData(index, repr(value))

    def moveCursor(self, action: BareTable.CursorAction, keys: Qt.KeyboardModifier) -> QModelIndex:
        """Tab goes from number to number."""
        step = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        if not step:
            return super().moveCursor(action, keys)
        model, here = self.model(), self.currentIndex()
        columns = model.columnCount()
        cells, first = model.rowCount() * columns, here.row() * columns + here.column()
        ahead = (model.index(*divmod((first + step * k) % cells, columns)) for k in range(1, cells))
        return next((index for index in ahead if index.data(Roles.UserRole) is not None), here)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An arrow opens the number that it reaches, as Tab does."""
        before = self.currentIndex()
        super().keyPressEvent(event)
        if (index := self.currentIndex()) != before and index.data(Roles.UserRole) is not None:
            self._open(index)

    def keyboardSearch(self, search: str) -> None:
        """What is typed on a label must not open some number that begins alike."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if index.data(Roles.UserRole) is not None:
            self.setFocus()  # an open editor hands in its text before the gesture begins
            self.setCurrentIndex(index)
            self._pressed = QPersistentModelIndex(index)
            value = index.data(Roles.UserRole)
            self._scrub = Scrub(value, event.position().x(), self.step_at(index))
            self.document.begin(self._gesture)
        elif index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.setFocus()
            self._open(index)  # a name

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        scrub = self._scrub
        value = scrub.value_at(event.position().x()) if scrub else None
        if scrub and value is not None and self._pressed.isValid():
            self.scrub_to(self._pressed, value if scrub.value < 0 else max(value, 0))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        scrub, self._scrub = self._scrub, None
        if scrub:
            self.document.end()
            if scrub.is_active:
                self.clearFocus()
            else:
                self._open(self._pressed)

    def _open(self, index: Index) -> None:
        """A key may have opened the cell meanwhile, or taken it away."""
        if index.isValid() and self.state() != self.State.EditingState:
            self.edit(index)


class _Boxes(QStyledItemDelegate):
    """Draws a number's cell as a field."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = cast(ScrubTable, self.parent()).caption(index, option.text)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        option.state &= ~QStyle.StateFlag.State_HasFocus
        QStyledItemDelegate.paint(self, painter, option, index)
        if index.data(Roles.UserRole) is not None:
            is_in_use = index.data(Roles.BackgroundRole) is not None
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen("accent" if has_focus else "warning" if is_in_use else "line", 1))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -0.5, -0.5), 5, 5)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return QLineEdit(parent, alignment=Qt.AlignmentFlag.AlignCenter)
