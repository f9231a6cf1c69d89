"""New, Open and Save. Unsaved work is never dropped without asking."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from bayes_gui.document import Document
from bayes_gui.task import Task
from engine.errors import InputError
from engine.lessons.lesson import Lesson
from engine.models.model import Progress
from engine.networks.files import is_network_file, read_network_in_background
from engine.saved import Saved
from engine.scene_file import SUFFIX, is_scene_file, load, save_scene

if TYPE_CHECKING:
    from bayes_gui.window import MainWindow

MOST_RECENT = 10
OPEN_FILTER = "All files (*);;Scenes and lessons (*.bayes);;Networks (*.bif *.gz *.xml *.xmlbif)"
Button = QMessageBox.StandardButton


class Files:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._being_read: Path | None = None
        self._folder: Path | None = None

    @cached_property
    def reading(self) -> Task:
        """Of a scene, a lesson or a network. The plane reads its own tables."""
        task = Task(self._window, self.is_engaged)
        task.failed.connect(lambda text: self.complain(text))
        task.end_with_application()
        return task

    @property
    def recent(self) -> list[str]:
        paths = QSettings().value("recent", [], list)
        return [path for path in paths if isinstance(path, str)] if isinstance(paths, list) else []

    @property
    def folder(self) -> Path:
        """Where the dialogs start: at the last file that was opened, saved or exported."""
        return self._folder or (Path(self.recent[0]).parent if self.recent else Path.home())

    def new(self) -> None:
        self.take(self._window.workspace.blank_scene())

    def choose_and_open(self) -> None:
        if path := self.choose("Open a scene, a table or a network"):
            self.open(path)

    def open(self, path: Path) -> None:
        """The file is read first, so that a bad one leaves the open scene as it is."""
        if is_scene_file(path) or is_network_file(path):
            self._being_read = path
            self.reading.start(
                f"Reading {path.name}", partial(_read, path), partial(self.take, source=path)
            )
        else:
            self.reading.cancel()
            self._leave_lesson()
            self._window.bring("plane")
            self._window.plane.tables.open(path)

    def take(self, scene: Saved, source: Path | None = None) -> bool:
        """Put a scene in its workspace, unless the user would rather keep what is there."""
        window, session = self._window, self._window.session
        self.reading.cancel()  # whatever was asked for earlier
        if not isinstance(scene, Lesson):
            self._leave_lesson()
        document: Document[Any] | None = (
            session.document if isinstance(scene, Lesson) else window.bring(scene.kind).document
        )
        self.finish_typing()
        path = source.resolve() if source and is_scene_file(source) else None
        if document and document.is_modified:
            if not self.may_drop(document):
                return False
            if path and path == document.path and not document.is_modified:
                scene = document.scene  # it has just been saved over the file that was read
        if isinstance(scene, Lesson):
            session.open(scene, path, source.name if source else "")
        elif document:
            document.reset(scene, path, source.name if source else "Untitled")
        if source:
            self._remember(source)
        return True

    def save(self, document: Document[Any] | None = None) -> bool:
        document = document or self._in_front()
        return self.save_to(document.path, document) if document.path else self.save_as(document)

    def save_as(self, document: Document[Any] | None = None) -> bool:
        document = document or self._in_front()
        suggestion = document.path or self.folder / Path(document.title).stem
        path = self.choose_target("Save as", {SUFFIX: "Bayes Explorer"}, suggestion)
        return path is not None and self.save_to(path, document)

    def save_to(self, path: Path, document: Document[Any] | None = None) -> bool:
        document = document or self._in_front()
        self.finish_typing()
        try:
            save_scene(document.scene, path)
        except InputError as error:
            self.complain(f"Not saved. {error}")
            return False
        if self._being_read and self._being_read.resolve() == path.resolve():
            self.reading.cancel()  # it would bring back what the file held before
        document.mark_saved(path.resolve())
        self._remember(path)
        return True

    def may_drop(self, document: Document[Any]) -> bool:
        self.finish_typing()
        if not document.is_modified:
            return True
        question = f"Save the changes to the {document.scene.kind} “{document.title}”?"
        answer = self.ask(question, Button.Save | Button.Discard | Button.Cancel)
        return self.save(document) if answer == Button.Save else answer == Button.Discard

    def choose(self, title: str) -> Path | None:
        """Ask for a file to read."""
        if self._is_dragging:
            return None
        name = QFileDialog.getOpenFileName(self._window, title, str(self.folder), OPEN_FILTER)[0]
        return Path(name) if name else None

    def choose_target(
        self, title: str, formats: dict[str, str], suggestion: Path | None = None
    ) -> Path | None:
        """Ask for a file to write. `formats` maps suffixes to their names; the answer has one."""
        if self._is_dragging:
            return None
        filters = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
        suggestion = suggestion or self.folder / Path(self._window.document.title).stem
        name, chosen = QFileDialog.getSaveFileName(
            self._window, title, str(suggestion), ";;".join(filters)
        )
        if not name:
            return None
        self._folder = Path(name).parent
        if Path(name).suffix.lower() in formats:
            return Path(name)
        path = Path(name + filters.get(chosen, next(iter(formats))))  # also "week 1.5", "iris.csv"
        if (
            path.exists()
            and self.ask(f"Replace “{path.name}”?", Button.Yes | Button.No) != Button.Yes
        ):
            return None
        return path

    def complain(self, error: InputError | str) -> None:
        """In the workspace that is in front."""
        self._window.workspace.notice.say_error(str(error))

    def ask(self, question: str, buttons: Button) -> int:
        if self._is_dragging:
            return Button.Cancel
        box = QMessageBox(
            QMessageBox.Icon.Question, "Bayes Explorer", question, buttons, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = box.exec()
        box.deleteLater()
        return answer

    def finish_typing(self) -> None:
        """A field hands in its text as it loses the focus."""
        if field := self._window.focusWidget():
            field.clearFocus()

    def is_engaged(self) -> bool:
        """Whether the user is in a drag or a dialog, for which a file that has been read waits."""
        return self._is_dragging or QApplication.activeModalWidget() is not None

    @property
    def _is_dragging(self) -> bool:
        """A modal dialog would swallow the release, and the open gesture would block undo."""
        desks = self._window.own, self._window.session.desk
        return any(each.gesture for desk in desks for each in desk.documents.values())

    def _leave_lesson(self) -> None:
        """What is opened is the user's own work, unless it is to become a step."""
        if self._window.session.lesson and not self._window.session.is_editing:
            self._window.session.leave()

    def _in_front(self) -> Document[Any]:
        """The lesson while it is being written, else the workspace's own."""
        session = self._window.session
        return (
            session.document if session.is_editing and session.document else self._window.document
        )

    def _remember(self, path: Path) -> None:
        self._folder = path.resolve().parent
        paths = dict.fromkeys([str(path.resolve()), *self.recent])
        QSettings().setValue("recent", list(paths)[:MOST_RECENT])


def _read(path: Path, progress: Progress) -> Saved:
    return load(path) if is_scene_file(path) else read_network_in_background(path, progress)
