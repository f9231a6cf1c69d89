"""The open lesson. Its scenes live on a desk of their own, so the user's work stays as it was."""

from pathlib import Path
from typing import TYPE_CHECKING

from bayes_gui.desk import Desk
from bayes_gui.document import Document
from engine.lessons import lesson as lessons
from engine.lessons.lesson import Lesson, Step
from engine.saved import Saved

if TYPE_CHECKING:
    from bayes_gui.window import MainWindow


class Session:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.desk = Desk()
        self.document: Document[Lesson] | None = None
        self.is_revealed = self.is_editing = False
        self._written: Saved | None = None  # the scene, as written, of the step on screen
        self._index = 0
        self._placed: Saved | None = None  # that scene as its document first held it
        self._left: dict[int, Saved] = {}  # each step's scene as it was left, while teaching

    @property
    def lesson(self) -> Lesson | None:
        """While one is being given."""
        return self.document.scene if self.document and self._window.desk is self.desk else None

    def open(self, lesson: Lesson, path: Path | None = None, title: str = "") -> None:
        """In place of any other, whose unsaved changes the caller has asked about."""
        self._written, self._left, self.is_editing = None, {}, False
        if not self.document:
            self.document = self._window.adopt(Document(lesson))
            self.watch()
        self.document.reset(lesson, path, title or lesson.title)
        self.enter()

    def watch(self) -> None:
        if self.document:
            self.document.changed.connect(self._show_step)
            self.document.filed.connect(self._show_step)

    def enter(self) -> None:
        if self.document:
            self._window.desk = self.desk
            self._show_step()

    def leave(self) -> None:
        self._window.desk, self.is_editing, self._window.is_veiled = self._window.own, False, False
        self._window.bring(self._window.own.kind)

    def forward(self) -> None:
        """A hidden answer is revealed first, so that a clicker's one key does for both."""
        if (lesson := self.lesson) and lesson.step.answer and not self.is_revealed:
            self.reveal()
        else:
            self.turn(1)

    def turn(self, by: int) -> None:
        if (lesson := self.lesson) and self.document and 0 <= lesson.index + by < len(lesson.steps):
            self.document.look(step=lesson.index + by)

    def reveal(self) -> None:
        self.is_revealed = not self.is_revealed
        self._window.arrange()

    def reset_step(self) -> None:
        if lesson := self.lesson:
            self.is_revealed = False
            self._window.bring(lesson.step.scene.kind).document.load(
                "Reset step", lesson.step.scene
            )

    def toggle_editing(self) -> None:
        """The editor starts from the steps as they were written, not as they were played with."""
        self.is_editing, self._written, self._left = not self.is_editing, None, {}
        self.enter()

    def keep_scene(self) -> None:
        """In the editor, the scene on screen is the step's own."""
        if self.is_editing and self.document and self._written:
            live = self.desk.documents[self._written.kind].scene
            if live is not self._placed:
                self._written = self._placed = live
                self.document.amend(
                    f"Change scene {self._index + 1}", lessons.change_step, scene=live
                )

    def add_present_scene(self) -> None:
        """To the lesson on screen or one of the user's own, or else to a new one."""
        document = self.document
        if not document or not (self.lesson or document.path or document.is_modified):
            self.start_new()
            return
        document.edit("Add step", lessons.add_step, Step(self._window.document.scene))
        if not self.is_editing:
            self.toggle_editing()

    def start_new(self) -> None:
        """With the present scene as its first step, which is work not yet saved."""
        lesson = Lesson("My lesson", (Step(self._window.document.scene),))
        if not self.document or self._window.files.may_drop(self.document):
            self.open(lesson)
            assert self.document
            self.document.mark_unsaved(None, lesson.title)
            self.toggle_editing()

    def _show_step(self) -> None:
        if not (lesson := self.lesson):
            return
        written, before = lesson.step.scene, self._written
        if written is not before or lesson.index != self._index:
            if before and not self.is_editing:
                self._left[self._index] = self.desk.documents[before.kind].scene
            self._written, self._index, self.is_revealed = None, lesson.index, False
            self._placed = self.desk.place(
                self._left.get(lesson.index, written), lesson.title
            ).scene
            self._written = written
        self._window.bring(self.desk.kind)
