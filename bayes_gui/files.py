"""New, Open and Save. Unsaved work is never dropped without asking."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from bayes_gui.document import Document
from engine.errors import InputError
from engine.opening import Opened, open_file, with_test_file
from engine.scene import Scene, SceneClass
from engine.scene_file import SUFFIX, is_scene_file, save_scene
from engine.wording import counted

MOST_RECENT = 10
OPEN_FILTER = "All files (*);;Scenes (*.bayes);;Tables (*.csv *.tsv *.txt *.dat *.data)"
Button = QMessageBox.StandardButton


class Files(QObject):
    remarked = Signal(str)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.document, self._window = document, window
        self._label_name: str | None = None

    @property
    def recent(self) -> list[str]:
        paths = QSettings().value("recent", [], list)
        return [path for path in paths if isinstance(path, str)] if isinstance(paths, list) else []

    def new(self) -> None:
        if self.may_drop_work():
            self.document.reset(Scene((SceneClass("class 1"), SceneClass("class 2"))))
            self._label_name = None

    def choose_and_open(self) -> None:
        if path := self._choose("Open a scene or a table"):
            self.open(Path(path))

    def open(self, path: Path) -> None:
        """The file is read first, so that a bad one leaves the open scene as it is."""
        try:
            opened = open_file(path)
            saved_before = self.document.is_modified
            if not self.may_drop_work():
                return
            if saved_before and self.document.path == path.resolve():
                opened = open_file(path)  # it may just have been saved over
        except InputError as error:
            self.document.refused.emit(str(error))
            return
        self.document.reset(
            opened.scene, path.resolve() if is_scene_file(path) else None, path.name
        )
        self._label_name = opened.label_name
        self._remember(path)
        if not is_scene_file(path):
            self.remarked.emit(_reading(opened))

    def choose_test_points(self) -> None:
        if path := self._choose("Open a table of test points"):
            self.load_test_points(Path(path))

    def load_test_points(self, path: Path) -> None:
        notes: list[str] = []

        def load(scene: Scene) -> Scene:
            opened = with_test_file(scene, path, self._label_name)
            notes.extend(opened.notes)
            return opened.scene

        if self.document.edit("Load test points", load) and notes:
            self.remarked.emit("\n".join(notes))

    def save(self) -> bool:
        return self.save_to(self.document.path) if self.document.path else self.save_as()

    def save_as(self) -> bool:
        suggestion = (
            self.document.path or self._folder() / f"{Path(self.document.title).stem}{SUFFIX}"
        )
        dialog = QFileDialog(self._window, "Save the scene", str(suggestion), f"Scenes (*{SUFFIX})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path and not is_scene_file(path):  # "week 1.5", or the table that the points came from
            path = path.with_name(path.name + SUFFIX)
            if (
                path.exists()
                and self._ask(f"Replace “{path.name}”?", Button.Yes | Button.No) != Button.Yes
            ):
                return False
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        self._finish_typing()
        try:
            save_scene(self.document.scene, path)
        except InputError as error:
            self.document.refused.emit(f"Not saved. {error}")
            return False
        self.document.mark_saved(path.resolve())
        self._remember(path)
        return True

    def may_drop_work(self) -> bool:
        self._finish_typing()
        if not self.document.is_modified:
            return True
        question = f"Save the changes to “{self.document.title}”?"
        answer = self._ask(question, Button.Save | Button.Discard | Button.Cancel)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def _finish_typing(self) -> None:
        """A field hands in its text as it loses the focus."""
        if field := self._window.focusWidget():
            field.clearFocus()

    def _ask(self, question: str, buttons: Button) -> int:
        box = QMessageBox(
            QMessageBox.Icon.Question, "Bayes Explorer", question, buttons, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.deleteLater()
        return box.exec()

    def _choose(self, title: str) -> str:
        return QFileDialog.getOpenFileName(self._window, title, str(self._folder()), OPEN_FILTER)[0]

    def _folder(self) -> Path:
        return Path(self.recent[0]).parent if self.recent else Path.home()

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([str(path.resolve()), *self.recent])
        QSettings().setValue("recent", list(paths)[:MOST_RECENT])


def _reading(opened: Opened) -> str:
    """How a table was understood."""
    x, y = opened.scene.axis_names
    classes = f"classes from “{opened.label_name}”" if opened.label_name else "no class column"
    summary = f"{counted(len(opened.scene.points), 'row')}: “{y}” against “{x}”, with {classes}."
    return "\n".join([summary, *opened.notes])
