"""The open scene, and the one door through which it is edited. GUI thread only."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from bayes_gui.history import History
from engine.analysis import Analysis
from engine.arrays import Integers
from engine.errors import InputError
from engine.memo import same
from engine.plane.viewport import fitted_bounds
from engine.scene import Scene

Arguments = ParamSpec("Arguments")
Part = TypeVar("Part")

NO_ROWS = np.empty(0, int)


@dataclass
class Gesture:
    name: str
    before: Scene
    warmed: bool = False


class Document(QObject):
    changed = Signal()  # the scene
    picked = Signal()  # the selection or the current class
    filed = Signal()  # the history, the path or whether it is saved
    refused = Signal(str)

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.shown: Analysis | None = None  # of the frame on screen; its fit is the warm start
        self.reset(scene)

    def reset(self, scene: Scene, path: Path | None = None, title: str = "Untitled") -> None:
        """Begin again with a scene that has no unsaved work."""
        self.history = History()
        self.path, self.title = path, title
        self.selection: Integers = NO_ROWS
        self.current_class = 0
        self.gesture: Gesture | None = None
        self.scene = self._saved = framed(scene)
        self.shown = None
        for signal in self.changed, self.picked, self.filed:
            signal.emit()

    @property
    def is_modified(self) -> bool:
        return not same_work(self.scene, self._saved)

    @property
    def probe(self) -> tuple[float, float]:
        assert self.scene.view.probe, "an open scene is always framed"
        return self.scene.view.probe

    def mark_saved(self, path: Path) -> None:
        self._saved, self.path, self.title = self.scene, path, path.name
        self.filed.emit()

    def watch(self, part: Callable[[Scene], Part], show: Callable[[Part], object]) -> None:
        """Show a part of the scene now, and again whenever that part differs."""
        last: list[Any] = [object()]

        def compare() -> None:
            if not same(last[0], value := part(self.scene)):
                last[0] = value
                show(value)

        self.changed.connect(compare)
        self.picked.connect(compare)
        compare()

    def edit(
        self,
        name: str,
        change: Callable[Concatenate[Scene, Arguments], Scene],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> bool:
        """Apply `change(scene, ...)` as one step of undo, or as part of the open gesture."""
        try:
            scene = change(self.scene, *arguments, **keywords)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        is_alone = self.gesture is None
        self.begin(name)
        self._set(framed(self._warmed(scene)))
        if is_alone:
            self.end()
        return True

    def amend(self, name: str, change: Callable[..., Scene], /, **keywords: object) -> None:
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

    def fit_view(self) -> None:
        self.look(bounds=fitted_bounds(self.scene))

    def begin(self, name: str) -> None:
        """Open a gesture: its edits make one step."""
        self.gesture = self.gesture or Gesture(name, self.scene)

    def end(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture and not same_work(gesture.before, self.scene):
            self.history.record(gesture.name, gesture.before)
            self.filed.emit()

    def cancel(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            self._restore(gesture.before)

    def undo(self) -> None:
        if not self.gesture:
            self._restore(self.history.undo(self.scene))

    def redo(self) -> None:
        if not self.gesture:
            self._restore(self.history.redo(self.scene))

    def select(self, rows: Integers) -> None:
        if not same(rows, self.selection):
            self.selection = rows
            self.picked.emit()

    def choose_class(self, label: int) -> None:
        if label != self.current_class and 0 <= label < len(self.scene.classes):
            self.current_class = label
            self.picked.emit()

    def _warmed(self, scene: Scene) -> Scene:
        """At a gesture's first change to the points, write the fit on screen in as the start.

        Every later frame, the release and the saved file then fit from the same place, whichever
        frames were dropped on the way.
        """
        gesture, shown = self.gesture, self.shown
        if not gesture or not shown or gesture.warmed or scene.points is self.scene.points:
            return scene
        gesture.warmed = True
        recipes = [(s.model, s.fit_seed, s.axes, s.names, s.pause_at) for s in (scene, shown.scene)]
        if recipes[0] != recipes[1] or scene.pause_at is not None:
            return scene
        return replace(scene, start=shown.fit.start)

    def _restore(self, scene: Scene) -> None:
        """The view stays, unless the step replaced the data with some on other axes."""
        is_same_plane = scene.axis_names == self.scene.axis_names or (
            scene.points.values is self.scene.points.values and scene.axes == self.scene.axes
        )
        self._set(replace(scene, view=self.scene.view) if is_same_plane else scene)
        self.filed.emit()

    def _set(self, scene: Scene) -> None:
        if scene == self.scene:
            return
        loses_rows = len(scene.points) < len(self.scene.points) or (
            len(scene.points) != len(self.scene.points) and not self.gesture
        )
        self.scene = scene
        if (loses_rows and len(self.selection)) or self.current_class >= len(scene.classes):
            self.selection = NO_ROWS
            self.current_class = min(self.current_class, len(scene.classes) - 1)
            self.changed.emit()
            self.picked.emit()
        else:
            self.changed.emit()


def same_work(first: Scene, second: Scene) -> bool:
    return replace(first, view=second.view) == second


def framed(scene: Scene) -> Scene:
    """With its bounds and its probe fixed, so that the axes never follow an edit."""
    if scene.view.bounds and scene.view.probe:
        return scene
    bounds = scene.view.bounds or fitted_bounds(scene)
    middle = tuple(sum(interval) / 2 for interval in bounds)
    return scene.viewed(bounds=bounds, probe=scene.view.probe or middle)
