"""New, Open and Save. Unsaved work is never dropped without asking."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QFileDialog

from bayes_gui.state.work import Work
from bayes_gui.widgets.file_access import FileAccess, Making
from bayes_gui.widgets.task import Task
from bayes_gui.window.questions import (
    DISCARD_ALL,
    KEEP_BOTH,
    REPLACE,
    Button,
    answer_to,
    whether_to_save,
)
from bayes_gui.window.safety import returned_folder
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.core.saved import Saved
from engine.files.file_kinds import EXPORTS, digest_of, free_name, other_contents
from engine.files.network_file import SUFFIXES, is_network_file, read_network_in_background
from engine.files.scene_file import SUFFIX, is_scene_file, load, save_scene
from engine.lessons.lesson import Lesson

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow

MOST_RECENT = 10
OPEN_FILTER = f"All files (*);;Scenes and lessons (*.bayes);;Networks (*{' *'.join(SUFFIXES)} *.gz)"


class Files(FileAccess):
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._being_read: Path | None = None
        self._folder: Path | None = None

    @cached_property
    def reading(self) -> Task:
        """The task that reads a scene, a lesson or a network. The plane reads its own tables."""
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
        """The folder of the last file that was opened, saved or exported."""
        folders = (self._folder, *(Path(path).parent for path in self.recent), Path.home())
        return next(each for each in folders if each and each != returned_folder().resolve())

    def new(self) -> None:
        self.take(self._window.workspace.blank_scene())

    def choose_and_open(self) -> None:
        if not self._is_dragging:
            how = self._window, "Open a scene, a network or tables", str(self.folder), OPEN_FILTER
            if names := QFileDialog.getOpenFileNames(*how)[0]:
                self.open(*map(Path, names))

    def open(self, path: Path, *others: Path) -> None:
        """The file is read first, so that a bad one leaves the open scene. Tables may be joined."""
        whole = [each for each in (path, *others) if is_scene_file(each) or is_network_file(each)]
        if whole and others:
            self.complain(f"Only tables can be joined. Open “{whole[0].name}” by itself.")
        elif whole:
            self._being_read, take = path, partial(self.take_work, source=path)
            self.reading.start(f"Reading {path.name}", partial(_read, path), take)
        else:
            self.reading.cancel()
            self._leave_lesson()
            self._window.bring_plane().tables.open(path, *others)

    def open_dataset(self, title: str) -> None:
        self._window.bring_plane().tables.open_dataset(title)

    def take(self, scene: Saved, source: Path | None = None, title: str = "") -> bool:
        own = source.name if source else scene.title if isinstance(scene, Lesson) else "Untitled"
        return self.take_work(Work(scene, title or own, saved=scene), source)

    def make_and_take(self, title: str, make: Making) -> None:
        def finish(made: tuple[Saved, tuple[str, ...]]) -> None:
            scene, notes = made
            if self.take(scene) and notes:
                self._window.workspace.notice.say_remark(f"Note: {'; '.join(notes)}.")

        self.reading.start(title, make, finish)

    def take_work(self, work: Work[Any], source: Path | None = None) -> bool:
        """Whether the work was put in its workspace. The user may keep what is there instead."""
        window, kind = self._window, work.scene.kind
        self.reading.cancel()  # whatever was asked for earlier
        self.finish_typing()
        unsaved = window.unsaved
        if kind == Lesson.kind:
            may_take, place = window.session.may_drop(), window.session.take
        else:
            self._leave_lesson()
            document = window.bring(kind).document
            may_take, place = self.may_drop(window.unsaved_in(document)), document.open
        if not may_take:
            return False
        for each in unsaved:  # one may just have been saved over the file that was read
            if work.saved and work.path and each.path == work.path and not each.is_modified:
                work = replace(each)
        place(work)
        if source:
            self.remember(source)
        return True

    def go_to(self, work: Work[Any]) -> None:
        """Bring unsaved work to the front. Nothing is dropped, so nothing is asked."""
        window, session, kind = self._window, self._window.session, work.scene.kind
        self.finish_typing()
        if self._is_dragging:
            return
        if session.work and work.key == session.work.key:
            session.enter()
        elif kind == Lesson.kind:
            session.take(work)
        else:
            session.leave()
            document = window.bring(kind).document
            if work is not document.work:
                if work not in document.set_aside:  # it leaves the lesson's documents
                    for each in session.document_set.documents.values():
                        each.forget(work)
                    work = Work(work.scene, work.title, work.path, work.saved, work.digest)
                document.switch(f"Go to {work.title}", work)

    def save(self, work: Work[Any] | None = None) -> bool:
        work = work or self._in_front()
        return self.save_to(work.path, work) if work.path else self.save_as(work)

    def save_as(self, work: Work[Any] | None = None) -> bool:
        work = work or self._in_front()
        suggestion = work.path or self.folder / Path(work.title).stem
        path = self._choose_name("Save as", {SUFFIX: "Bayes Explorer"}, suggestion)
        return path is not None and self.save_to(path, work)

    def save_to(self, path: Path, work: Work[Any] | None = None) -> bool:
        work, session = work or self._in_front(), self._window.session
        self.finish_typing()
        is_its_file = path.resolve() == work.path
        digest = digest_of(path) if is_its_file else None
        if digest and digest != work.digest:
            question = f"“{path.name}” has changed since this work was opened or saved."
            target = self._settle_clash(path, question)
        else:
            target = path if digest else self._clear_of_other_kinds(path, work.scene.kind)
        if not target:
            return False
        shown = work
        if session.document and work.key == session.document.work.key:
            session.keep_changes()
            work = session.document.work
        try:
            save_scene(work.scene, target)
        except InputError as error:
            self.complain(f"Not saved. {error}")
            return False
        if self._being_read and self._being_read.resolve() == target.resolve():
            self.reading.cancel()  # it would bring back what the file held before
        shown.scene, digest = work.scene, digest_of(target)
        for each in work, shown:
            each.mark_saved(target.resolve(), digest)
        for document in self._window.documents:
            document.filed.emit()
        self.remember(target)
        if target != path:
            self._window.workspace.notice.say_remark(f"Saved as “{target.name}”.")
        return True

    def may_quit(self) -> bool:
        self.finish_typing()
        return self._discarded(self._window.unsaved) is not None

    def may_drop(self, works: Sequence[Work[Any]]) -> bool:
        """Whether each is saved or discarded. After a Cancel, none is discarded."""
        discarded, session = self._discarded(works), self._window.session
        for work in discarded or ():
            if session.work and work.key == session.work.key:
                session.forget_changes()
            for document in self._window.documents:
                document.forget(work)
        return discarded is not None

    def choose(self, title: str) -> Path | None:
        if self._is_dragging:
            return None
        name = QFileDialog.getOpenFileName(self._window, title, str(self.folder), OPEN_FILTER)[0]
        return Path(name) if name else None

    def choose_target(
        self, title: str, formats: dict[str, str], suggestion: Path | None = None, kind: str = ""
    ) -> Path | None:
        path = self._choose_name(title, formats, suggestion)
        if path and any(path.resolve() == each.path for each in self._window.documents):
            self.complain(f"Not exported: “{path.name}” is an open scene.")
            return None
        return path and self._clear_of_other_kinds(path, kind or EXPORTS[path.suffix.lower()])

    def complain(self, error: InputError | str) -> None:
        self._window.workspace.notice.say_error(str(error))

    def ask(self, question: str, buttons: Button) -> int:
        return Button.Cancel if self._is_dragging else answer_to(question, buttons, self._window)

    def finish_typing(self) -> None:
        """A field hands in its text as it loses the focus."""
        if field := self._window.focusWidget():
            field.clearFocus()

    def is_engaged(self) -> bool:
        return self._is_dragging or QApplication.activeModalWidget() is not None

    @property
    def _is_dragging(self) -> bool:
        """A modal dialog would swallow the release, and the open gesture would block undo."""
        return any(document.gesture for document in self._window.documents)

    def _discarded(self, works: Sequence[Work[Any]]) -> list[Work[Any]] | None:
        """Ask about each by name. Those that the user gives up, or None to stop."""
        discarded: list[Work[Any]] = []
        for index, work in enumerate(works):
            answer = self.ask(*whether_to_save(works[index:]))
            if answer == DISCARD_ALL:
                return [*discarded, *works[index:]]
            if answer == Button.Discard:
                discarded.append(work)
            elif answer != Button.Save or not self.save(work):
                return None
        return discarded

    def _choose_name(
        self, title: str, formats: dict[str, str], suggestion: Path | None
    ) -> Path | None:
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
        if not path.exists():
            return path
        return self._settle_clash(path, f"“{path.name}” exists already.")  # unknown to the dialog

    def _clear_of_other_kinds(self, path: Path, kind: str) -> Path | None:
        contents = other_contents(path, kind)
        return self._settle_clash(path, f"“{path.name}” holds {contents}.") if contents else path

    def _settle_clash(self, path: Path, cause: str) -> Path | None:
        """Where to write, if anywhere, given a reason to spare the file that is there."""
        beside = free_name(path)
        question = f"{cause}\n\nKeep both, by saving this as “{beside.name}”?"
        answer = self.ask(question, KEEP_BOTH | REPLACE | Button.Cancel)
        return beside if answer == KEEP_BOTH else path if answer == REPLACE else None

    def _leave_lesson(self) -> None:
        """What is opened is the user's own work, unless it is to become a step."""
        if self._window.session.lesson and not self._window.session.is_editing:
            self._window.session.leave()

    def _in_front(self) -> Work[Any]:
        """The lesson while it is written or its step is shown, else the workspace's own."""
        session, document = self._window.session, self._window.document
        is_lesson = session.is_editing or document is session.step_document
        return session.document.work if is_lesson and session.document else document.work

    def remember(self, path: Path) -> None:
        self._folder = path.resolve().parent
        paths = dict.fromkeys([str(path.resolve()), *self.recent])
        QSettings().setValue("recent", list(paths)[:MOST_RECENT])


def _read(path: Path, progress: Progress) -> Work[Any]:
    if not is_scene_file(path):
        network = read_network_in_background(path, progress)
        return Work(network, path.name, saved=network)
    digest = digest_of(path)  # first, so that a change during the reading counts as later
    scene = load(path)
    return Work(scene, path.name, path.resolve(), scene, digest)
