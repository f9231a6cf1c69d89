"""Filling the tables from a file of data. What matches is shown before anything changes."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, label, styled
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.task import Task, TaskBar
from engine.core.errors import InputError
from engine.core.wording import parse_number
from engine.files.network_data import count_file
from engine.networks.counting import SMOOTHING, Counts, check_smoothing
from engine.networks.network import Network, NotedNetwork

if TYPE_CHECKING:
    from bayes_gui.network.workspace import NetworkWorkspace


class Filling:
    def __init__(self, space: "NetworkWorkspace") -> None:
        self._space, self._smoothing = space, SMOOTHING
        self.task = Task(space, space.files.is_engaged)
        self.task.failed.connect(space.files.complain)
        self.task.end_with_application()
        self.bar = TaskBar(self.task, space.stage, 0)

    def choose_file(self) -> None:
        space = self._space
        if not space.document.scene.nodes:
            space.notice.say_error("Add nodes first, named as the table’s columns are.")
        elif path := space.files.choose("Fill the tables from data"):
            work = partial(count_file, space.document.scene, path, None)
            self.task.start(f"Counting {path.name}", work, partial(self._ask, path))

    def _ask(self, path: Path, counts: Counts) -> None:
        dialog = FillDialog(path, counts, self._smoothing, self._space)
        dialog.accepted.connect(lambda: self._fill(path, counts, dialog.smoothing))
        dialog.show()

    def _fill(self, path: Path, counts: Counts, smoothing: float) -> None:
        def finish(filled: NotedNetwork) -> None:
            if self._space.document.edit("Fill tables", _with_tables, counts.network, filled):
                self._space.notice.say_remark(f"{path.name}: {filled.notes[0]}.")

        self._smoothing = smoothing
        self.task.start("Filling the tables", lambda _: counts.filled(smoothing), finish)


def _with_tables(present: Network, counted: Network, filled: NotedNetwork) -> Network:
    """Evidence, places and losses may have changed while the file was read, and are kept."""
    if present.fit_inputs != counted.fit_inputs:
        raise InputError("the network changed while the rows were counted; fill its tables again")
    pairs = zip(present.nodes, filled.network.nodes, strict=True)
    return replace(present, nodes=tuple(replace(node, table=new.table) for node, new in pairs))


class FillDialog(QDialog):
    def __init__(self, path: Path, counts: Counts, smoothing: float, parent: QWidget) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle(f"Fill the tables from “{path.name}”")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.smoothing = smoothing
        summary, *notes = (f"{note[0].upper()}{note[1:]}." for note in counts.notes)
        self.notes = QPlainTextEdit("\n\n".join(notes), readOnly=True, tabChangesFocus=True)
        self.notes.setMinimumHeight(em(min(3.5 * len(notes), 20)))
        self.notes.setAccessibleName("What is left out")
        self.field = NumberField("Smoothing", "Added to every count.", step=0.1, low=0)
        self.field.show_value(smoothing)
        self.field.entered.connect(self._enter)
        self.error = styled(label(wrap=True), "error")
        self.cancel = button("Cancel", "Leave the tables as they are.", self.reject)
        self.fill = button("Fill", "Replace the tables, as one step of undo.", self._confirm)
        self.setLayout(
            whole := column(
                label(summary, wrap=True),
                self.notes,
                label("P(state | parents) = (count + a) / (total + a × states)", muted=True),
                self.error,
                row(label("Smoothing a"), self.field, None, self.cancel, self.fill),
                spacing=0.7,
            )
        )
        whole.setContentsMargins(*[em(0.9)] * 4)
        self.fill.setDefault(True)
        self.notes.setVisible(bool(notes))
        self.error.hide()
        self.setMinimumWidth(em(36 if notes else 28))

    def _enter(self, text: str) -> None:
        try:
            check_smoothing(smoothing := parse_number(text))
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
        else:
            self.smoothing = smoothing
            self.field.show_value(smoothing)
            self.error.hide()

    def _confirm(self) -> None:
        """A number that is refused keeps the dialog open until another is entered."""
        self.field.clearFocus()
        if self.error.isHidden():
            self.accept()
