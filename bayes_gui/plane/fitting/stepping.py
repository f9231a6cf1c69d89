"""What the views of an iterative fit share: play, pause and step."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.worker import Job
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, enable, label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.play_timer import PlayTimer
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.scene.fitting_view import FittingView
from engine.scene.scene import Scene
from engine.steps.responsibilities import held_at

Found = TypeVar("Found")

WATCH = "Watch the fit"
NOT_ITERATIVE = (
    "This model is fitted in one go. "
    "Mixtures, logistic regression and the neural network take steps."
)


class SteppingPanel(QWidget):
    step_ms = 160

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.commands = {
            "Play": ("Run the fit slowly, or pause it.", self.play_or_pause),
            "Step": ("Take one step.", self.step),
            "Restart": ("Go back to the first guess.", lambda: self.pause_at(0)),
            "New seed": ("Start again from another first guess.", self.reseed),
            "Finish": ("Go to the end of the fit.", self.finish),
        }
        self.buttons = {name: button(name, *command) for name, command in self.commands.items()}
        self._timer = PlayTimer(self.buttons["Play"], self.step_ms, self._play_on)
        document.watch(
            lambda scene: (scene.model, scene.pause_at is None), lambda _: self._show_mode()
        )

    def play_or_pause(self) -> None:
        if self._timer.isActive():
            self._timer.play(False)
            return
        if self.document.scene.pause_at is None:
            self.pause_at(0)
        self._timer.play(self.document.scene.pause_at is not None)

    def step(self, steps: int = 1) -> None:
        at = self.document.scene.pause_at
        self.pause_at(0 if at is None else at + steps)

    def reseed(self) -> None:
        self.pause_at(0, fit_seed=self.document.scene.fit_seed + 1)

    def finish(self) -> None:
        self.document.amend(WATCH, held_at, step=None)

    def pause_at(self, step: int, **changes: int) -> None:
        def paused(scene: Scene) -> Scene:
            return replace(held_at(scene, step), start=scene.start if step else None, **changes)

        if self.document.scene.model.objective_name:
            self.document.amend(WATCH, paused)
        else:
            self.document.refused.emit(NOT_ITERATIVE)

    def finish_if_converged(self, scene: Scene, steps: int) -> None:
        """For the scene of a frame, whose fit took so many steps."""
        has_converged = scene.pause_at is not None and steps < scene.pause_at
        if has_converged and scene is self.document.scene and self._is_being_watched:
            self.finish()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.play(False)

    @property
    def _is_being_watched(self) -> bool:
        """False for a paused fit that Open or Undo brought: finishing it would lose the redo."""
        history = self.document.history
        return not history.future and [step.name for step in history.past[-1:]] == [WATCH]

    def _play_on(self) -> None:
        """Advance once the last step is on screen. Late steps change little, so take several."""
        scene, shown = self.document.scene, self.document.shown
        if shown and shown.scene.pause_at == scene.pause_at and not self.document.gesture:
            self.step(1 + (scene.pause_at or 0) // 12)

    def _show_mode(self) -> None:
        scene = self.document.scene
        if scene.pause_at is None:
            self._timer.play(False)
        why_not = "" if scene.model.objective_name else NOT_ITERATIVE
        for name, (tip, _) in self.commands.items():
            enable(self.buttons[name], tip, unless=why_not)


class Watched(NamedTuple, Generic[Found]):
    scene: Scene
    objective: tuple[float, ...]
    found: Found | None
    why_not: str = ""


class PicturePanel(SteppingPanel, Generic[Found]):
    """A picture of the fit between a line for the step and a remark. `controls` go above it."""

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document)
        self.state, self.remark = label(shrinks=True), label(muted=True, wrap=True)

    def lay_out(self, picture: QWidget, *choices: QWidget) -> None:
        self.buttons["Play"].setFixedWidth(em(4.8))  # room for "Pause"
        play, step, *others = self.buttons.values()
        groups = (boxed(row(*each, spacing=0.25)) for each in ((play, step), others))
        self.controls = boxed(WrappingRow(*groups, *choices))
        self.setLayout(whole := column(self.state, picture, self.remark, spacing=0.2))
        whole.setStretch(1, 1)

    @property
    def settings(self) -> FittingView:
        return self.document.scene.view.fitting

    def change(self, **settings: Any) -> None:
        self.document.look(fitting=replace(self.settings, **settings))

    @staticmethod
    def watching(compute: Callable[[Analysis], Found]) -> Job:
        return partial(_watched, compute)

    def show_result(self, result: Watched[Found] | None) -> None:
        scene, objective, found, why_not = result or Watched(self.document.scene, (), None)
        state, remark = self.show_found(scene, objective, found, why_not)
        self.state.setText(state)
        self.remark.setText(remark)
        if result:
            self.finish_if_converged(scene, len(objective) - 1)

    def show_found(
        self, scene: Scene, objective: tuple[float, ...], found: Found | None, why_not: str
    ) -> tuple[str, str]:
        """Show the picture, and give the words for above it and for below."""
        raise NotImplementedError


def _watched(compute: Callable[[Analysis], Found], analysis: Analysis) -> Watched[Found]:
    try:
        return Watched(analysis.scene, analysis.learnt.objective, compute(analysis))
    except InputError as error:
        return Watched(analysis.scene, analysis.learnt.objective, None, str(error))
