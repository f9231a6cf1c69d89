"""What is open in a workspace, and the one door through which it is edited. GUI thread only."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from bayes_gui.history import Filing, History
from engine.errors import InputError
from engine.memo import same
from engine.saved import Saved

Arguments = ParamSpec("Arguments")
Part = TypeVar("Part")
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

    def __init__(self, scene: State) -> None:
        super().__init__()
        self.reset(scene)

    def reset(self, scene: State, path: Path | None = None, title: str = "Untitled") -> None:
        """Begin again with a scene that has no unsaved work."""
        self.history: History[State] = History()
        self.gesture: Gesture[State] | None = None
        self.scene = self.completed(scene)
        self._filing = Filing(path, title, self.scene)
        self._is_abandoned = False
        self.shown: Any = None  # the analysis of the frame on screen
        self.forget_selection()
        for signal in self.changed, self.picked, self.filed, self.replaced:
            signal.emit()

    # What a kind of document may add

    def completed(self, scene: State) -> State:
        """An opened or edited scene, with whatever the window must fill in."""
        return scene

    def forget_selection(self) -> None:
        """Nothing is selected in a scene that has just been opened."""

    def keeps_view(self, scene: State) -> bool:
        """Whether the present view still suits a scene that undo brings back."""
        return True

    def take(self, scene: State) -> None:
        """Become another scene. A subclass first drops any selection that it makes void."""
        self.scene = scene
        self.changed.emit()

    # What all share

    @property
    def path(self) -> Path | None:
        return self._filing.path

    @property
    def title(self) -> str:
        return self._filing.title

    @property
    def is_modified(self) -> bool:
        return not (saved := self._filing.saved) or not same_work(self.scene, saved)

    def mark_saved(self, path: Path) -> None:
        self._filing = Filing(path, path.name, self.scene)
        self.filed.emit()

    def mark_unsaved(self, path: Path | None, title: str) -> None:
        """No file holds this scene, as after its recovery."""
        self._filing = Filing(path, title, None)
        self.filed.emit()

    def watch(self, part: Callable[[State], Part], show: Callable[[Part], object]) -> None:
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
        """Before the widgets that show it are thrown away."""
        for signal in (
            self.changed,
            self.picked,
            self.filed,
            self.replaced,
            self.refused,
            self.remarked,
        ):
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

        With a title it is another document, which Save must not write over the open file.
        """
        self.end()
        before, filing, scene = self.scene, self._filing, self.completed(scene)
        if not same_work(before, scene):
            self.history.record(name, before, filing if title else None)
            if title:
                self._filing = Filing(None, title, None if self.is_modified else scene)
        self._set(scene)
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
        if gesture and not same_work(gesture.before, self.scene):
            self.history.record(gesture.name, gesture.before)
            self.filed.emit()

    def cancel(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            self._is_abandoned = True
            self._restore(gesture.before)

    def undo(self) -> None:
        if not self.gesture:
            scene, self._filing = self.history.undo(self.scene, self._filing)
            self._restore(scene)

    def redo(self) -> None:
        if not self.gesture:
            scene, self._filing = self.history.redo(self.scene, self._filing)
            self._restore(scene)

    def _restore(self, scene: State) -> None:
        self._set(replace(scene, view=self.scene.view) if self.keeps_view(scene) else scene)
        self.filed.emit()

    def _set(self, scene: State) -> None:
        if scene != self.scene:
            self.take(scene)


def same_work(first: Saved, second: Saved) -> bool:
    return replace(first, view=second.view) == second
