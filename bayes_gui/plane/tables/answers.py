"""The answers for a table of unlabelled rows. They follow the scene, and block nothing."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.tables.grid import grid_of
from bayes_gui.state.work import same_work
from bayes_gui.style.theme import colour, em, font
from bayes_gui.widgets.controls import button, enable, label, styled
from bayes_gui.widgets.file_access import FileAccess
from bayes_gui.widgets.item_model import ROOT, Index, Roles
from bayes_gui.widgets.layout import Card, column, row
from bayes_gui.widgets.task import Task
from engine.analysis.analysis import Analysis
from engine.core.atomic import write_atomically
from engine.core.errors import about_file
from engine.core.progress import Progress
from engine.files.file_kinds import ANSWERS
from engine.files.prediction import Predictions, classify
from engine.tables import Table
from engine.tables.export_columns import posterior_name

QUIET_MS = 200  # after the last edit, before the rows are classified again
MOST_NOTES = 5
MOST_NAMED = 6  # features
MOST_FITTED = 40  # columns; further ones keep the usual width
SAVE_TIP = "Write every row with its own columns, its posteriors and its action."


class AnswerCells(QAbstractTableModel):
    """The answers come first, so that a wide table cannot push them out of sight."""

    answers: Predictions | None = None
    _names: tuple[str, ...] = ()

    def show_answers(self, answers: Predictions | None) -> bool:
        """Tells whether the columns or rows are others. If not, the view stays where it is."""
        names: tuple[str, ...] = ()
        if answers is not None:
            own = (each.name for each in answers.table.columns)
            names = answers.heading, *map(posterior_name, answers.scene.names), *own
        if answers and self.answers and (answers.table, names) == (self.answers.table, self._names):
            self.answers = answers
            self.dataChanged.emit(self.index(0, 0), self.index(len(answers) - 1, len(names) - 1))
            return False
        self.beginResetModel()
        self.answers, self._names = answers, names
        self.endResetModel()
        return True

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() or not self.answers else len(self.answers)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Roles.DisplayRole
    ) -> Any:
        if role != Roles.DisplayRole or not self.answers:
            return None
        is_column = orientation == Qt.Orientation.Horizontal
        return self._names[section] if is_column else f"line {self.answers.table.lines[section]}"

    def data(self, index: Index, role: int = Roles.DisplayRole) -> Any:
        return (
            self._cell(self.answers, index.row(), index.column()).get(role)
            if self.answers
            else None
        )

    def _cell(self, answers: Predictions, row: int, place: int) -> dict[int, Any]:
        classes = len(answers.scene.names)
        if place == 0:
            action = answers.scene.actions[answers.decided[row]]
            tie = " (a tie)" * bool(answers.tied[row])
            return {Roles.DisplayRole: action + tie, Roles.FontRole: font(bold=True)}
        if place <= classes:
            text, ink, is_number = f"{answers.posterior[row, place - 1]:.3f}", "ink", True
        else:
            own = answers.table.columns[place - 1 - classes]
            text, ink, is_number = answers.own_cell(own, row), "muted", own.is_numeric
        side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
        return {
            Roles.DisplayRole: text,
            Roles.ForegroundRole: colour(ink),
            Roles.TextAlignmentRole: side | Qt.AlignmentFlag.AlignVCenter,
        }


class Answers(QDialog):
    def __init__(
        self,
        document: PlaneDocument,
        files: FileAccess,
        classifying: Task,
        writing: Task,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._document, self._files = document, files
        self._classifying, self._writing = classifying, writing
        self._source: tuple[Path, Table] | None = None
        self._scene = document.scene  # which the answers are for, or soon will be
        self._cells = AnswerCells(self)
        self.view = grid_of(self._cells, "The answer for each row")
        self.summary, self.notes = label(wrap=True), label(muted=True, wrap=True)
        self.error = styled(label(wrap=True), "error")
        self.save_button = button("Save as CSV…", SAVE_TIP, self._save)
        self.close_button = button("Close", "Put the answers away.", self.reject)
        self._lay_out()

        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._classify)
        classifying.failed.connect(self._show_error)
        self.finished.connect(self._forget)
        document.changed.connect(self._follow_edit)

    def show_table(self, path: Path, table: Table) -> None:
        self._source = path, table
        self.setWindowTitle(f"The answers for “{path.name}”")
        self._show(None, f"Classifying “{path.name}”…")
        self._classify()
        self.show()
        self.raise_()

    def _lay_out(self) -> None:
        (card := Card()).add(self.view)
        buttons = self.save_button, self.close_button
        foot = row(column(self.summary, self.notes, self.error), *buttons, spacing=0.7)
        foot.setStretch(0, 1)
        for each in buttons:
            each.setAutoDefault(False)
            foot.setAlignment(each, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(whole := column(card, foot, spacing=0.7))
        whole.setStretch(0, 1)
        whole.setContentsMargins(*[em(0.9)] * 4)
        self.resize(em(64), em(34))

    def _follow_edit(self) -> None:
        if self._source and not same_work(self._scene, self._document.scene):
            self._scene = self._document.scene
            enable(self.save_button, SAVE_TIP, unless="The rows are being classified again.")
            self._classifying.cancel()
            self._quiet.start()

    def _classify(self) -> None:
        assert self._source
        path, table = self._source
        self._scene = scene = self._document.scene

        def work(progress: Progress) -> Predictions:
            with about_file(path.name):
                return classify(Analysis(scene, progress=progress), table)

        self._classifying.start(f"Classifying {path.name}", work, self._show_answers)

    def _show_answers(self, answers: Predictions) -> None:
        features = answers.features
        seen = ", ".join(features) if len(features) <= MOST_NAMED else f"{len(features)} features"
        used = f"the {'features' if features[1:] else 'feature'} {seen}"
        used = seen if len(features) > MOST_NAMED else used if seen else "the priors alone"
        self._show(answers, f"{answers.summary}. Decided from {used}.")

    def _show_error(self, cause: str) -> None:
        self._show(None, error=cause)

    def _show(self, answers: Predictions | None, summary: str = "", error: str = "") -> None:
        if self._cells.show_answers(answers):
            for index in range(min(self._cells.columnCount(), MOST_FITTED)):
                name = self.view.horizontalHeader().sectionSizeHint(index)
                width = max(name, self.view.sizeHintForColumn(index)) + em(1)
                self.view.setColumnWidth(index, max(width, em(6)))
        notes = "\n".join(answers.notes[:MOST_NOTES]) if answers else ""
        for widget, text in (self.summary, summary), (self.notes, notes), (self.error, error):
            widget.setText(text)
            widget.setVisible(bool(text))
        enable(self.save_button, SAVE_TIP, unless="" if answers else "There are no answers yet.")

    def _forget(self) -> None:
        self._quiet.stop()
        self._classifying.cancel()
        self._source = None
        self._show(None)

    def _save(self) -> None:
        if self._writing.is_busy:
            self._files.complain("The last export is still being written.")
        elif self._source and (answers := self._cells.answers):
            suggestion = self._files.folder / f"{self._source[0].stem} answers.csv"
            formats = {".csv": "CSV"}
            if path := self._files.choose_target("Save the answers", formats, suggestion, ANSWERS):
                done = f"{answers.summary}. Written to “{path.name}”."
                write = partial(_write, answers, path)
                self._writing.start(f"Writing {path.name}", write, lambda _: self._say(done))

    def _say(self, text: str) -> None:
        self._document.remarked.emit(text)


def _write(answers: Predictions, path: Path, progress: Progress) -> None:
    data = answers.as_csv(progress).encode("utf-8-sig")  # without a BOM, Excel garbles names
    progress(1)
    with about_file(path):
        write_atomically(path, data)
