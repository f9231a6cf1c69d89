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
        # For each step that has been left: its scene as written, and as it was left.
        self._left: dict[int, tuple[Saved, Saved]] = {}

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
        self._window.desk, self.is_editing = self._window.own, False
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
            space = self._window.bring(lesson.step.scene.kind)
            space.document.edit("Reset step", lambda _: lesson.step.scene)
            space.make_ready()

    def toggle_editing(self) -> None:
        self.is_editing = not self.is_editing
        self.enter()

    def add_present_scene(self) -> None:
        """To the open lesson, or to a new one."""
        step = Step(self._window.document.scene)
        if self.document:
            self.document.edit("Add step", lessons.add_step, step)
        else:
            self.start_new()
        self.is_editing = True
        self.enter()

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
        written = lesson.step.scene
        if written is not self._written or lesson.index != self._index:
            if self._written and (live := self.desk.documents.get(self._written.kind)):
                self._left[self._index] = self._written, live.scene
            was_written, as_left = self._left.get(lesson.index, (written, written))
            self._written, self._index, self.is_revealed = written, lesson.index, False
            self.desk.place(as_left if was_written is written else written, lesson.title)
            self._window.bring(self.desk.kind).make_ready()
        else:
            self._window.bring(self.desk.kind)
