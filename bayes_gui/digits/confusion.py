"""The cross-validated confusion matrix, and the digits behind one of its cells."""

from functools import partial
from itertools import product

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from bayes_gui.digits.tiles import Tiles, real_tile
from bayes_gui.state.document import Document
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.controls import described, label, tooltip
from bayes_gui.widgets.layout import column, row
from engine.core.arrays import Integers
from engine.core.wording import counted
from engine.digits.analysis import DigitsAnalysis, Trial, commonest_mistake, rows_in_cell
from engine.digits.scene import CLASSES, DigitsScene

CellIndex = tuple[int, int]  # the action, and the true digit

TIP = "How often each digit (across) gets each answer (down). Click a cell to see its digits."
DEEPEST = 10  # mistakes in a cell that give it the deepest tint


class ConfusionPanel(QWidget):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__()
        self.document = document
        self.matrix, self.behind = ConfusionMatrix(), Tiles(document, "The digits in this cell")
        self.about, self.totals = label(wrap=True), label(muted=True, wrap=True)
        self.about.setFont(font(1.08, bold=True))
        body = row(self.matrix, column(self.about, self.behind, self.totals), spacing=0.9)
        body.setStretch(0, 6)
        body.setStretch(1, 5)
        self.setLayout(body)
        self._shown: tuple[Trial, CellIndex | None] | None = None
        self.matrix.pressed.connect(self._open)
        self.matrix.selectionModel().currentChanged.connect(self._follow_keys)

    def job(self, phase: Phase) -> Job | None:
        return None if phase is Phase.EXTRA else partial(_trial, wait=phase is Phase.SETTLED)

    def show_result(self, shown: tuple[Trial, CellIndex | None] | None) -> None:
        if shown != self._shown:
            self._shown = shown
            for part in self.matrix, self.about:
                part.setEnabled(bool(shown))
            if shown:
                self._show(*shown)
            else:
                self._grey()

    def _show(self, trial: Trial, cell: CellIndex | None) -> None:
        evaluation = trial.evaluation
        counts = evaluation.confusion
        if not cell or cell[0] >= len(counts):
            cell = commonest_mistake(evaluation)
        self.matrix.show_counts(counts, cell)
        self.about.setText(_phrase(cell, counts))
        self.behind.show_tiles(list(map(real_tile, rows_in_cell(evaluation, *cell))))
        totals = [f"{counts.trace():,} right", f"{evaluation.mistaken.sum():,} wrong"]
        totals += [f"{line.sum():,} rejected" for line in counts[len(CLASSES) :]]
        self.totals.setText(" · ".join(totals))

    def _grey(self) -> None:
        self.matrix.grey()
        self.totals.setText("Cross-validating…")
        self.behind.is_stale = True
        self.behind.update()

    def _follow_keys(self, index: QModelIndex) -> None:
        if self.matrix.hasFocus():
            self._open(index)

    def _open(self, index: QModelIndex) -> None:
        if index.row() > 0 and index.column() > 0:
            self.document.look(cell=(index.row() - 1, index.column() - 1))


class ConfusionMatrix(QTableView):
    """Laid out like the loss: actions down, true classes across. It has its headings as cells."""

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        described(self, "Confusion matrix", TIP)
        self.items = QStandardItemModel(0, len(CLASSES) + 1, self)
        self.setModel(self.items)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.hide()
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(0, em(3.4))
        self.setMinimumSize(em(23.4), em(14))

    def show_counts(self, counts: Integers, chosen: CellIndex) -> None:
        self.items.setRowCount(len(counts) + 1)
        self._put(0, 0, "really", "muted")
        for digit, each in enumerate(CLASSES):
            self._put(0, digit + 1, each.name, each.colour, bold=True)
        for action, line in enumerate(counts):
            self._put(
                action + 1, 0, f"say {action}" if action < len(CLASSES) else "reject", "muted"
            )
            for digit, count in enumerate(line.tolist()):
                is_chosen, is_right = (action, digit) == chosen, action == digit
                ink = "card" if is_chosen else "ink" if count else "faint"
                is_bold = bool(count) and not is_right
                item = self._put(action + 1, digit + 1, str(count or "·"), ink, bold=is_bold)
                tint = "error" if action < len(CLASSES) else "muted"
                depth = 0.5 * min(count / DEEPEST, 1) ** 0.5
                paper = colour("chosen") if is_right else colour(tint, depth)
                item.setBackground(colour("ink") if is_chosen else paper)
                item.setToolTip(tooltip(_phrase((action, digit), counts)))

    def grey(self) -> None:
        for place in product(range(self.items.rowCount()), range(self.items.columnCount())):
            self.items.item(*place).setForeground(colour("faint"))
            self.items.item(*place).setBackground(colour("card"))

    def _put(self, row: int, column: int, text: str, ink: str, bold: bool = False) -> QStandardItem:
        if not (item := self.items.item(row, column)):
            self.items.setItem(row, column, item := QStandardItem())
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setText(text)
        item.setForeground(colour(ink))
        item.setFont(font(0.88, bold=bold))
        return item


def _phrase(cell: CellIndex, counts: Integers) -> str:
    action, digit = cell
    answer = f"read as {action}" if action < len(CLASSES) else "rejected"
    images = counted(int(counts[cell]), "image").replace(" ", "\N{NO-BREAK SPACE}")
    return f"Really {digit}, {answer} ({images})"


def _trial(analysis: DigitsAnalysis, wait: bool) -> tuple[Trial, CellIndex | None] | None:
    """The cross-validation and the chosen cell, or None if a live frame would have to wait."""
    scene = analysis.scene
    return (analysis.trial(), scene.view.cell) if wait or analysis.has_tried(scene.model) else None
