"""The preview: how a table was read. It blocks nothing, and each change acts at once."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from bayes_gui.plane.tables.cells import Cells
from bayes_gui.plane.tables.grid import grid_of
from bayes_gui.plane.tables.loader import Loader
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button, enable, label, styled
from bayes_gui.widgets.layout import Card, column, row
from engine.tables import NO_LABEL
from engine.tables.joining import CLASSES, LABELS, PLAIN, TRAIN_TEST

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (949)",
}
DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
JOININGS = {PLAIN: "Not joined", CLASSES: "One class each", TRAIN_TEST: "Training with test"}
JOININGS_OF_FILES = JOININGS | {LABELS: "Features with labels", PLAIN: "The first file alone"}
# The fields of a `Form`, with their titles and tooltips.
FIELDS = {
    "header": ("Header", "The line that names the columns."),
    "sheet": ("Sheet", "The sheet or matrix to read."),
    "delimiter": ("Separator", "What stands between the cells."),
    "decimal_mark": ("Decimals", "The decimal mark. The other mark separates thousands."),
    "encoding": ("Encoding", "Try another if letters look wrong."),
    "joining": ("Layout", "How files, sheets, matrices or groups of columns make one table."),
    "transposed": ("Points", "Whether each point is a row of the file, or a column."),
}
MOST_NOTES = 8


class Preview(QDialog):
    def __init__(self, loader: Loader, parent: QWidget) -> None:
        super().__init__(parent)
        self._loader = loader
        self.label = Choice("Label", "The column that gives each row's class.")
        self.label.chosen.connect(self._choose_label)
        self.fields = {field: Choice(*words) for field, words in FIELDS.items()}
        for field, choice in self.fields.items():
            choice.chosen.connect(partial(self._choose_form, field))
        self._cells = Cells(self)
        self._cells.ticked.connect(lambda features: loader.choose(features=tuple(features)))
        self._cells.kind_chosen.connect(self._choose_kind)
        self.view = grid_of(self._cells, "The table's first rows")
        self.summary, self.notes = label(wrap=True), label(muted=True, wrap=True)
        self.error = styled(label(wrap=True), "error")
        self.close_button = button("Close", "Put the preview away.", self.reject)
        self.close_button.setAutoDefault(False)
        self._lay_out()
        loader.changed.connect(self._show)
        loader.reading.changed.connect(self._follow_reading)
        self.finished.connect(loader.abandon_failure)
        self._show()

    def _lay_out(self) -> None:
        grid, card = QGridLayout(), Card()
        grid.setSpacing(em(0.5))
        for index, choice in enumerate([self.label, *self.fields.values()]):
            line, place = divmod(index, 3)
            grid.addWidget(label(choice.accessibleName(), muted=True), line, 2 * place)
            grid.addWidget(choice, line, 2 * place + 1)
            grid.setColumnStretch(2 * place + 1, 1)
        card.add(self.view)
        foot = row(column(self.summary, self.notes, self.error), self.close_button, spacing=1)
        foot.setStretch(0, 1)
        foot.setAlignment(self.close_button, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(whole := column(grid, card, foot, spacing=0.7))
        whole.setStretch(1, 1)
        whole.setContentsMargins(*[em(0.9)] * 4)
        self.resize(em(54), em(32))

    def _choose_label(self, name: str) -> None:
        self._loader.choose(label=name)

    def _choose_kind(self, name: str, is_categorical: bool) -> None:
        assert self._loader.attempt
        chosen = self._loader.attempt.request.categorical
        self._loader.choose(categorical={**chosen, name: is_categorical})

    def _choose_form(self, field: str, value: object) -> None:
        self._loader.choose_form(**{field: None if value == "" else value})

    def _follow_reading(self) -> None:
        """A reading that was cancelled leaves the controls as they were."""
        if not self._loader.reading.is_busy:
            self._show()

    def _show(self) -> None:
        attempt, table = self._loader.attempt, self._loader.table
        if not attempt or not table:
            self.hide()
            return
        self.setWindowTitle(f"How “{attempt.request.title}” is read")
        self.label.offer({NO_LABEL: "(none)"} | {c.name: c.name for c in table.columns})
        self.label.show_value(attempt.label or NO_LABEL)
        offers: dict[str, dict[Any, str]] = {
            "header": {0: "(none)"} | {k: f"Line {k}: {text[:60]}" for k, text in table.top},
            "sheet": {name: name for name in table.sheets},
            "delimiter": DELIMITERS,
            "decimal_mark": MARKS,
            "encoding": ENCODINGS,
            "joining": JOININGS_OF_FILES if type(attempt.request.source) is tuple else JOININGS,
            "transposed": {False: "One in each row", True: "One in each column"},
        }
        for field, choice in self.fields.items():
            value = getattr(attempt.request.form, field)
            value = getattr(table.form, field) if value is None else value
            if field == "sheet" and table.sheets and value is None:
                value, offers[field] = "", {"": "(all)"} | offers[field]
            offered = (
                offers[field] if value in offers[field] else {value: str(value)} | offers[field]
            )
            choice.offer({None: "–"} if value is None else offered)
            choice.show_value(value)
            why_not = "This kind of file leaves no choice." if value is None else ""
            enable(choice, FIELDS[field][1], unless=why_not)
        if self._cells.show_attempt(attempt):
            for index in range(self._cells.columnCount()):
                name = self.view.horizontalHeader().sectionSizeHint(index)
                self.view.setColumnWidth(
                    index, max(name, self.view.sizeHintForColumn(index), em(7))
                )
        self.summary.setText(attempt.summary if attempt.scene else "")
        self.notes.setText("\n".join(attempt.notes[:MOST_NOTES]))
        self.error.setText(attempt.error)
        for text in self.summary, self.notes, self.error:
            text.setVisible(bool(text.text()))
