"""A table whose numbers are typed or scrubbed."""

from PySide6.QtCore import QModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from bayes_gui.drawing import pen
from bayes_gui.item_models.base import Index, Roles
from bayes_gui.network.item_models import NumberTable
from bayes_gui.panels.decision import BoxDelegate
from bayes_gui.theme import em, font
from bayes_gui.widgets.number_field import Scrub
from bayes_gui.widgets.readout import BareTable

HEADING, NUMBER, WIDEST = 1.7, 3.9, 6.5  # in ems


class NumberGrid(BareTable):
    """Click a cell to type, or drag it sideways. `step` and `high` are those of the drag."""

    def __init__(self, name: str, table: NumberTable, rows: int, step: float, high: float) -> None:
        super().__init__(name, 2.0, rows)
        self.table, self._step, self._high = table, step, high
        self.setHorizontalHeader(_Headings(self))
        self.setModel(table)
        table.setParent(self)
        self.setItemDelegate(_Boxes(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self._pressed = QModelIndex()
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
            self._pressed = index
            self._scrub = Scrub(index.data(Roles.UserRole), event.position().x(), self._step)
            self.table.document.begin(self.table.step_name)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        scrub, document = self._scrub, self.table.document
        value = scrub.value_at(event.position().x()) if scrub else None
        is_same = document.gesture and document.gesture.before.view == document.scene.view
        if scrub and value is not None and is_same:
            value = value if scrub.value < 0 else min(max(value, 0), self._high)
            self.table.setData(self._pressed, repr(value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        scrub, self._scrub = self._scrub, None
        if scrub:
            self.table.document.end()
            if scrub.is_active:
                self.clearFocus()
            else:
                self.edit(self._pressed)

    def _share_width(self) -> None:
        """Each column is as wide as its words. They share any room that is left, or give a little."""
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
        widths += [max(em(NUMBER), width(state)) for state in node.states]
        share = self.viewport().width() / sum(widths)
        for column, each in enumerate(widths):
            self.setColumnWidth(column, int(each * (min(share, 2.5) if share > 0.8 else 1)))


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
