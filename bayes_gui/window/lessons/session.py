"""The open lesson. Its scenes have a `DocumentSet` of their own, which spares the user's work.

In the editor, a change to the scene on screen goes straight into the lesson. While the lesson is
given, changes wait beside it, so that Reset and the quoted numbers go by the steps as written.
They are unsaved work all the same, and go into the lesson when it is saved or edited.
"""

import dataclasses
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from bayes_gui.state.document import Document
from bayes_gui.state.work import Work, same_work
from bayes_gui.window.document_set import DocumentSet
from engine.core.errors import InputError
from engine.lessons import lesson as lessons
from engine.lessons.lesson import Lesson, Step

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow


class Session:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.document_set = DocumentSet()
        self.document: Document[Lesson] | None = None
        self.is_revealed = self.is_editing = False
        self._index = 0
        self._written: Step | None = None  # the step on screen, as the lesson has it
        self._seen: Step | None = None  # that step as its document last held it
        self._left: dict[int, Step] = {}  # each step as it was left, while the lesson is given
        self._changed: dict[int, Step] = {}  # those of them that differ in more than the view
        self._is_held = True  # False if the scene on screen is too large for the lesson

    @property
    def lesson(self) -> Lesson | None:
        """While one is being given."""
        return (
            self.document.scene
            if self.document and self._window.document_set is self.document_set
            else None
        )

    @property
    def step_document(self) -> Document[Any] | None:
        """The one whose scene is part of the lesson, and so no piece of work of its own."""
        is_held = self._written and self._is_held
        return (
            self.document_set.documents[self._written.scene.kind]
            if self._written and is_held
            else None
        )

    @property
    def work(self) -> Work[Lesson] | None:
        """The lesson, with the changes that were made while it was given."""
        if not self.document or not self._changed:
            return self.document.work if self.document else None
        changed = lessons.with_steps(self.document.scene, self._changed)
        return dataclasses.replace(self.document.work, scene=changed)

    def open(self, lesson: Lesson) -> None:
        self.take(Work(lesson, lesson.title, saved=lesson))

    def take(self, work: Work[Lesson]) -> None:
        """In place of any other lesson, whose unsaved changes are set aside."""
        earlier = self.work
        self._release_step()
        self._left, self._changed, self.is_editing = {}, {}, False
        if not self.document:
            self.document = self._window.work["lesson"] = Document(work.scene)
            self.watch()
        if earlier:
            self.document.work = earlier
        self.document.open(work)
        self.enter()

    def may_drop(self) -> bool:
        """Asks only about what was written in the editor, so that no lecture is interrupted."""
        work = self.work
        is_written = self.document and self.document.is_modified
        return not (work and is_written) or self._window.files.may_drop([work])

    def forget_changes(self) -> None:
        self._left, self._changed = {}, {}

    def watch(self) -> None:
        if self.document:
            self.document.changed.connect(self._show_step)
            self.document.filed.connect(self._show_step)
            self._window.follow(self.document)

    def enter(self) -> None:
        if self.document:
            self._window.document_set = self.document_set
            self._show_step()

    def leave(self) -> None:
        self._window.document_set, self.is_editing, self._window.is_veiled = (
            self._window.own,
            False,
            False,
        )
        self._window.bring(self._window.own.kind)

    def forward(self) -> None:
        """A hidden answer is revealed first, so that a clicker's one key does for both."""
        if (lesson := self.lesson) and lesson.step.answer and not self.is_revealed:
            self.reveal()
        else:
            self.turn(1)

    def turn(self, by: int) -> None:
        if (lesson := self.lesson) and self.document and 0 <= lesson.index + by < len(lesson.steps):
            self._window.files.finish_typing()  # into the step that it was typed for
            self.document.look(step=lesson.index + by)

    def reveal(self) -> None:
        self.is_revealed = not self.is_revealed
        self._window.arrange()

    def reset_step(self) -> None:
        if lesson := self.lesson:
            self.is_revealed = False
            document = self._window.bring(lesson.step.scene.kind).document
            step = lesson.step
            document.load("Reset step", step.scene)
            document.pin(step.pinned)

    def toggle_editing(self) -> None:
        kept = self.keep_changes()
        self.is_editing = not self.is_editing
        self.enter()
        if kept:
            self._window.workspace.notice.say_remark(
                f"Your changes to {kept} are now part of the lesson. "
                "The editor's Undo takes them back."
            )

    def keep_changes(self) -> str:
        """Write the changed steps, and the one on screen, into the lesson. Returns their names."""
        steps = self._changed | {k: step for k, step in self._left.items() if k == self._index}
        self.forget_changes()
        if not steps or not self.document:
            return ""
        self._written = steps.get(self._index, self._written)
        self.document.edit("Keep changes", lessons.with_steps, steps)
        return f"step{'s' * (len(steps) > 1)} {', '.join(str(k + 1) for k in sorted(steps))}"

    def keep_scene(self) -> None:
        """Follow a change to the scene on screen, or to its pin."""
        if not (self.document and self._written and self._seen):
            return
        document = self.document_set.documents[self._written.scene.kind]
        step = replace(self._written, scene=document.scene, pinned=document.pinned)
        if _has_same_scenes(step, self._seen):
            return
        self._seen = step
        try:
            lessons.with_steps(self.document.scene, self._changed | {self._index: step})
        except InputError as error:
            self._is_held, document.work.saved = False, None
            self._window.files.complain(f"The lesson cannot hold this scene: {error}")
            return
        self._is_held = True
        if self.is_editing:
            self._written, name = step, f"Change scene {self._index + 1}"
            self.document.amend(name, lessons.change_step, scene=step.scene, pinned=step.pinned)
        else:
            self._left[self._index] = self._changed[self._index] = step
            if same_work(step.scene, document.opened(self._written.scene)):
                del self._changed[self._index]

    def add_present_scene(self) -> None:
        """To the lesson on screen or one of the user's own, or else to a new one."""
        self._window.files.finish_typing()
        document = self.document
        if not document or not (self.lesson or document.path or document.is_modified):
            self.start_new()
            return
        source = self._window.document
        step, left = Step(source.scene, pinned=source.pinned), dict(self._left)
        changed = dict(self._changed)
        if source is self.step_document:  # its changes move to the new step
            self._left.pop(self._index, None)
            self._changed.pop(self._index, None)
        self.keep_changes()
        if not document.edit("Add step", lessons.add_step, step):
            self._left, self._changed = left, changed
        elif not self.is_editing:
            self.toggle_editing()

    def start_new(self) -> None:
        """With the present scene as its first step, which is work not yet saved."""
        self._window.files.finish_typing()
        source = self._window.document
        lesson = Lesson("My lesson", (Step(source.scene, pinned=source.pinned),))
        if self.may_drop():
            self.take(Work(lesson, lesson.title))
            self.toggle_editing()

    def _show_step(self) -> None:
        if not (lesson := self.lesson):
            return
        is_shown = self._written and _has_same_scenes(lesson.step, self._written)
        if not is_shown or lesson.index != self._index:
            self._release_step()
            self._place(lesson)
        self._written = lesson.step
        self._mark_step(lesson)
        self._window.bring(self.document_set.kind)
        self.keep_scene()  # a field may have handed in its text as the step was placed

    def _place(self, lesson: Lesson) -> None:
        self._index, self.is_revealed = lesson.index, False
        step = self._left.get(lesson.index, lesson.step)
        title = f"{lesson.title}, step {lesson.index + 1}"
        document = self.document_set.place(Work(step.scene, title, saved=step.scene))
        document.pin(step.pinned)
        self._seen = replace(step, scene=document.work.saved, pinned=document.pinned)
        document.work.saved = None

    def _mark_step(self, lesson: Lesson) -> None:
        """If other work takes its place, the step's scene is set aside unless it is elsewhere."""
        others = [step for k, step in enumerate(lesson.steps) if k != lesson.index]
        if self.document and self.document.work.saved:
            others += self.document.work.saved.steps
        scene = lesson.step.scene
        if (document := self.step_document) and any(step.scene is scene for step in others):
            document.work.saved = document.opened(scene)

    def _release_step(self) -> None:
        """Its scene stays with the lesson, so the document that showed it has nothing to lose."""
        if document := self.step_document:
            document.work.saved = document.scene
        self._written, self._is_held = None, True


def _has_same_scenes(first: Step, second: Step) -> bool:
    return first.scene is second.scene and first.pinned is second.pinned
