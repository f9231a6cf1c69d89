"""A node's probabilities or losses, under headings."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from bayes_gui.network.item_models import NumberTable
from bayes_gui.style.lettering import elided
from bayes_gui.style.theme import em, font
from bayes_gui.widgets.item_model import Index, Roles
from bayes_gui.widgets.scrub_table import ScrubTable

HEADING, NUMBER, NARROWEST, WIDEST = 1.7, 3.9, 2.6, 7  # in ems


class NumberGrid(ScrubTable):
    """`step` and `high` are those of the drag."""

    def __init__(self, name: str, table: NumberTable, rows: int, step: float, high: float) -> None:
        super().__init__(name, table, table.step_name, 2.0, rows)
        self.table, self._step, self._high = table, step, high
        self.setHorizontalHeader(_Headings(self))
        self.setCornerWidget(QWidget())  # in place of the style's sunken square
        table.modelReset.connect(self._share_width)
        table.headerDataChanged.connect(self._share_width)

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, em(HEADING))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def step_at(self, index: Index) -> float:
        return self._step

    def scrub_to(self, index: Index, value: float) -> None:
        super().scrub_to(index, min(value, self._high))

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
        text = elided(painter.fontMetrics(), text, rect.width() - 2)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
