"""What is open in a workspace, and the only way to edit it. GUI thread only."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from bayes_gui.state.history import History
from bayes_gui.state.work import Work, same_work, seen_as
from engine.core.errors import InputError
from engine.core.memo import same
from engine.core.saved import Saved

Arguments = ParamSpec("Arguments")
Watched = TypeVar("Watched")
State = TypeVar("State", bound=Saved)


@dataclass
class Gesture(Generic[State]):
    name: str
    before: State


class Document(QObject, Generic[State]):
    changed = Signal()  # the scene
    picked = Signal()  # whatever a subclass lets the user select
    filed = Signal()  # the history, the path or whether it is saved
    replaced = Signal()  # another scene has taken its place, by `reset` or `load`
    refused = Signal(str)
    remarked = Signal(str)

    pinned: Any = None  # a scene to compare with, in a kind of document that can `pin` one

    def __init__(self, scene: State) -> None:
        super().__init__()
        self.work: Work[State] = Work(scene, saved=scene)
        self.set_aside: list[Work[State]] = []  # unsaved work whose place other work has taken
        self.reset(scene)

    def reset(self, scene: State, title: str = "Untitled") -> None:
        """Begin again with a scene that has no unsaved work."""
        self.open(Work(scene, title, saved=scene))

    def open(self, work: Work[State]) -> None:
        """Begin again, with no history. Unsaved work that was not discarded is set aside."""
        self.history: History[State] = History()
        self.gesture: Gesture[State] | None = None
        is_saved, work.scene = not work.is_modified, self.opened(work.scene)
        if is_saved:
            work.saved = work.scene
        self._turn_to(work)
        self._is_abandoned = False
        self.shown: Any = None  # the analysis of the frame on screen
        self.forget_selection()
        for signal in self.changed, self.picked, self.filed, self.replaced:
            signal.emit()

    # What a kind of document may add

    def opened(self, scene: State) -> State:
        """The scene with whatever the window needs filled in, such as its bounds."""
        return scene

    def completed(self, scene: State) -> State:
        """The same as `opened`, for a scene that an edit has just made."""
        return self.opened(scene)

    def pin(self, scene: Any) -> None:
        """Keep a scene to compare with, or with None let it go."""

    def forget_selection(self) -> None:
        """Nothing is selected in a scene that has just been opened."""

    def keeps_view(self, scene: State) -> bool:
        """Whether the present view still suits a scene that undo brings back."""
        return True

    def is_step(self, before: State) -> bool:
        """Whether the change from `before` to the present scene is a step of undo."""
        return not same_work(before, self.scene)

    def in_present_view(self, scene: State) -> State:
        """A scene that undo brings back, seen as the present one is."""
        return seen_as(scene, self.scene)

    def take(self, scene: State) -> None:
        """Become another scene. A subclass first drops any selection that it makes void."""
        self.work.scene = scene
        self.changed.emit()

    # What all share

    @property
    def scene(self) -> State:
        return self.work.scene

    @property
    def path(self) -> Path | None:
        return self.work.path

    @property
    def title(self) -> str:
        return self.work.title

    @property
    def is_modified(self) -> bool:
        return self.work.is_modified

    def is_engaged(self) -> bool:
        """Whether a late result must wait: for a drag to end, or a question to be answered."""
        return self.gesture is not None or QGuiApplication.modalWindow() is not None

    def forget(self, work: Work[Any]) -> None:
        """Drop work that was discarded, or has moved to another document."""
        self.set_aside = [each for each in self.set_aside if each.key != work.key]
        if work.key == self.work.key:
            self.work = Work(self.scene, saved=self.scene)

    def watch(self, part: Callable[[State], Watched], show: Callable[[Watched], object]) -> None:
        """Show a part of the scene now, and again whenever that part differs."""
        last: list[Any] = [object()]

        def compare() -> None:
            if not same(last[0], value := part(self.scene)):
                last[0] = value
                show(value)

        self.changed.connect(compare)
        self.picked.connect(compare)
        compare()

    def forget_watchers(self) -> None:
        """Disconnect every signal, before the widgets that show it are thrown away."""
        of_state = self.changed, self.picked, self.filed, self.replaced
        for signal in *of_state, self.refused, self.remarked:
            signal.connect(self.end)  # Qt warns if there is nothing to disconnect
            signal.disconnect()

    def edit(
        self,
        name: str,
        change: Callable[Concatenate[State, Arguments], State],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> bool:
        """Apply `change(scene, ...)` as one step of undo, or as part of the open gesture."""
        if self._is_abandoned and QGuiApplication.mouseButtons():
            return False  # the rest of a drag that was cancelled
        is_alone = self.gesture is None
        self.begin(name)
        try:
            self._set(self.completed(change(self.scene, *arguments, **keywords)))
        except InputError as error:
            self.refused.emit(str(error))
            return False
        finally:
            if is_alone:
                self.end()
        return True

    def load(self, name: str, scene: State, title: str = "") -> None:
        """Take a whole other scene, just as it is, as one step of undo.

        With a title it is other work, which Save must not write over the open file.
        """
        self.end()
        scene = self.opened(scene)
        if not same_work(self.scene, scene):
            if title:
                self.switch(name, Work(scene, title, saved=scene))
                return
            self.history.record(name, self.scene)
        self._set(scene)
        self.filed.emit()
        self.replaced.emit()

    def switch(self, name: str, work: Work[State]) -> None:
        """Go to other work, as one step of undo."""
        self.end()
        self.history.record(name, self.scene, self.work)
        self._become(work.scene, work)
        self.filed.emit()
        self.replaced.emit()

    def amend(self, name: str, change: Callable[..., State], /, **keywords: object) -> None:
        """Like `edit`, but a run of these under one name makes one step."""
        past = self.history.past
        if past and past[-1].name == name and not self.gesture:
            self.gesture = Gesture(name, past.pop().scene)
        is_alone = not self.gesture or self.gesture.name == name
        self.edit(name, change, **keywords)
        if is_alone:
            self.end()
            self.filed.emit()

    def look(self, **settings: object) -> None:
        """Change the view, which is no step of undo."""
        self._set(self.scene.viewed(**settings))

    def begin(self, name: str) -> None:
        """Open a gesture: its edits make one step."""
        self.gesture, self._is_abandoned = self.gesture or Gesture(name, self.scene), False

    def end(self) -> None:
        gesture, self.gesture, self._is_abandoned = self.gesture, None, False
        if gesture and self.is_step(gesture.before):
            self.history.record(gesture.name, gesture.before)
            self.filed.emit()

    def cancel(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            self._is_abandoned = True
            self._restore(gesture.before, self.work)

    def undo(self) -> None:
        if not self.gesture:
            self._restore(*self.history.undo(self.work))

    def redo(self) -> None:
        if not self.gesture:
            self._restore(*self.history.redo(self.work))

    def _restore(self, scene: State, work: Work[State]) -> None:
        self._become(self.in_present_view(scene) if self.keeps_view(scene) else scene, work)
        self.filed.emit()

    def _become(self, scene: State, work: Work[State]) -> None:
        before = self.scene
        self._turn_to(work)
        work.scene = before  # `take` compares the new scene with the one on screen
        self._set(scene)

    def _turn_to(self, work: Work[State]) -> None:
        """The only way from one piece of work to another, so none is dropped by accident."""
        others = (each for each in (*self.set_aside, self.work) if each.key != work.key)
        self.work, self.set_aside = work, [each for each in others if each.is_modified]

    def _set(self, scene: State) -> None:
        if scene != self.scene:
            self.take(scene)
