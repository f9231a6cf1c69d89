"""A table whose numbers are typed or scrubbed."""

from PySide6.QtCore import QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from bayes_gui.drawing import pen
from bayes_gui.item_models.base import Index, Roles
from bayes_gui.network.item_models import NumberTable
from bayes_gui.panels.decision import BoxDelegate
from bayes_gui.theme import em, font
from bayes_gui.widgets.number_field import Scrub
from bayes_gui.widgets.readout import BareTable

HEADING, NUMBER, NARROWEST, WIDEST = 1.7, 3.9, 2.6, 7  # in ems


class NumberGrid(BareTable):
    """Click a cell to type, or drag it sideways. `step` and `high` are those of the drag."""

    def __init__(self, name: str, table: NumberTable, rows: int, step: float, high: float) -> None:
        super().__init__(name, 2.0, rows)
        self.table, self._step, self._high = table, step, high
        self.setHorizontalHeader(_Headings(self))
        self.setCornerWidget(QWidget())  # in place of the style's sunken square
        self.setModel(table)
        table.setParent(self)
        self.setItemDelegate(_Boxes(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self._pressed = QPersistentModelIndex()
        self._scrub: Scrub | None = None
        table.modelReset.connect(self._share_width)
        table.headerDataChanged.connect(self._share_width)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, em(HEADING))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        value = index.data(Roles.UserRole)
        if value is not None and event.button() == Qt.MouseButton.LeftButton:
            self.setFocus()  # an open editor hands in its text before the gesture begins
            self.setCurrentIndex(index)
            self._pressed = QPersistentModelIndex(index)
            self._scrub = Scrub(index.data(Roles.UserRole), event.position().x(), self._step)
            self.table.document.begin(self.table.step_name)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        scrub = self._scrub
        value = scrub.value_at(event.position().x()) if scrub else None
        if scrub and value is not None and self._pressed.isValid():
            value = value if scrub.value < 0 else min(max(value, 0), self._high)
            self.table.setData(self._pressed, repr(value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        scrub, self._scrub = self._scrub, None
        if scrub:
            self.table.document.end()
            if scrub.is_active:
                self.clearFocus()
            elif self._pressed.isValid():
                self.edit(self._pressed)

    def _share_width(self) -> None:
        """Columns share any spare room. Where it is short, labels give way to the numbers."""
        network, node = self.table.scene, self.table.scene.selected
        if not node:
            return
        metrics = QFontMetrics(font(0.92, bold=True))

        def width(*words: str) -> int:
            return min(em(WIDEST), max(map(metrics.horizontalAdvance, words)) + em(0.7))

        labels = self.table.labels(node)
        cells = (
            [network.node(p).states for p in labels] if labels == node.parents else [node.actions]
        )
        widths = [width(label, *words) for label, words in zip(labels, cells, strict=True)]
        numbers = [max(em(NUMBER), width(state)) for state in node.states]
        room = self.viewport().width()
        share = min(2.5, room / sum(widths + numbers))
        if share < 1:
            numbers = [em(NUMBER)] * len(numbers)
            squeeze = min(1, max(room - sum(numbers), room / 2) / (sum(widths) or 1))
            widths, share = [max(em(NARROWEST), int(each * squeeze)) for each in widths], 1
        for column, each in enumerate(widths + numbers):
            self.setColumnWidth(column, int(each * share))


class _Headings(QHeaderView):
    """In the colours that the model gives, which a style sheet would override."""

    def __init__(self, grid: NumberGrid) -> None:
        super().__init__(Qt.Orientation.Horizontal, grid)
        self.setSectionResizeMode(self.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setFixedHeight(em(HEADING))

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        text, face, ink = (
            self.model().headerData(section, self.orientation(), role)
            for role in (Roles.DisplayRole, Roles.FontRole, Roles.ForegroundRole)
        )
        painter.setFont(face)
        painter.setPen(ink)
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width() - 2)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)


class _Boxes(BoxDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        option.state &= ~QStyle.StateFlag.State_HasFocus
        QStyledItemDelegate.paint(self, painter, option, index)
        if index.data(Roles.UserRole) is not None:
            is_in_use = index.data(Roles.BackgroundRole) is not None
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen("accent" if has_focus else "warning" if is_in_use else "line", 1))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -0.5, -0.5), 5, 5)
