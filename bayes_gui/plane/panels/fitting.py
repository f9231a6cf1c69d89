"""Watching an iterative fit: play, pause and step, with its objective plotted."""

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QPainter
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, enable, label
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.xy_plot import XYPlot
from engine.analysis.analysis import Analysis
from engine.core.arrays import Vector
from engine.core.wording import number
from engine.scene.scene import Scene

STEP_MS = 160
WATCH = "Watch the fit"
NOT_ITERATIVE = (
    "This model is fitted in one go. "
    "Mixtures, logistic regression and the neural network take steps."
)


class FittingPanel(QWidget):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document = document
        self.plot, self.state = ObjectivePlot(), label(muted=True)
        self._timer = QTimer(self, interval=STEP_MS)
        self._timer.timeout.connect(self._play_on)
        self.commands = {
            "Play": ("Run the fit slowly, or pause it.", self.play_or_pause),
            "Step": ("Take one step.", self.step),
            "Restart": ("Go back to the first guess.", lambda: self._pause_at(0)),
            "New seed": ("Start again from another first guess.", self.reseed),
            "Finish": ("Go to the end of the fit.", self.finish),
        }
        self.buttons = {name: button(name, *command) for name, command in self.commands.items()}
        play, step, restart, reseed, finish = self.buttons.values()
        controls = column(row(play, step), row(restart, reseed), finish, self.state, None)
        self.setLayout(row(controls, self.plot, spacing=1))
        for each in play, step, restart, reseed:
            each.setFixedWidth(em(6.4))
        document.watch(
            lambda scene: (scene.model, scene.pause_at is None), lambda _: self._show_mode()
        )

    def play_or_pause(self) -> None:
        if self._timer.isActive():
            self._play(False)
            return
        if self.document.scene.pause_at is None:
            self._pause_at(0)
        self._play(self.document.scene.pause_at is not None)

    def step(self, steps: int = 1) -> None:
        at = self.document.scene.pause_at
        self._pause_at(0 if at is None else at + steps)

    def reseed(self) -> None:
        self._pause_at(0, fit_seed=self.document.scene.fit_seed + 1)

    def finish(self) -> None:
        self.document.amend(WATCH, replace, pause_at=None)

    def job(self, phase: Phase) -> Job | None:
        return _objective if phase is Phase.LIVE else None

    def show_result(self, result: tuple[Scene, Vector] | None) -> None:
        scene, objective = result or (self.document.scene, ())
        name = scene.model.objective_name
        self.plot.show_values(objective if name else (), name)
        steps = len(objective) - 1
        self.state.setText(
            f"Step {steps}: {number(objective[-1], 5)}" if name and objective else ""
        )
        has_converged = scene.pause_at is not None and steps < scene.pause_at
        if has_converged and scene is self.document.scene and self._is_being_watched:
            self.finish()

    def hideEvent(self, event: QHideEvent) -> None:
        self._play(False)

    @property
    def _is_being_watched(self) -> bool:
        """False for a paused fit that Open or Undo brought: finishing it would lose the redo."""
        history = self.document.history
        return not history.future and [step.name for step in history.past[-1:]] == [WATCH]

    def _pause_at(self, step: int, **changes: int) -> None:
        scene = self.document.scene
        if scene.model.objective_name:
            self.document.amend(
                WATCH, replace, pause_at=step, start=scene.start if step else None, **changes
            )
        else:
            self.document.refused.emit(NOT_ITERATIVE)

    def _play_on(self) -> None:
        """Advance once the last step is on screen. Late steps change little, so take several."""
        scene, shown = self.document.scene, self.document.shown
        if shown and shown.scene.pause_at == scene.pause_at and not self.document.gesture:
            self.step(1 + (scene.pause_at or 0) // 12)

    def _play(self, playing: bool) -> None:
        self._timer.start() if playing else self._timer.stop()
        self.buttons["Play"].setText("Pause" if playing else "Play")

    def _show_mode(self) -> None:
        scene = self.document.scene
        if scene.pause_at is None:
            self._play(False)
        why_not = "" if scene.model.objective_name else NOT_ITERATIVE
        for name, (tip, _) in self.commands.items():
            enable(self.buttons[name], tip, unless=why_not)


def _objective(analysis: Analysis) -> tuple[Scene, Vector]:
    return analysis.scene, analysis.learnt.objective


class ObjectivePlot(XYPlot):
    def __init__(self) -> None:
        super().__init__("Objective", left=3.8)
        self.values: Vector = ()
        self.prompt, self._name = NOT_ITERATIVE, ""

    def show_values(self, values: Vector, name: str) -> None:
        self.values, self._name, self.prompt = values, name, None if values else NOT_ITERATIVE
        low, high = (min(values), max(values)) if values else (0, 1)
        margin = 0.08 * (high - low) or 0.1 * abs(high) or 1
        steps = 0, max(10, 1.05 * len(values))
        self.show_axes((steps, (low - margin, high + margin)), "step", "")
        self.viewport().update()

    def paint_content(self, painter: QPainter) -> None:
        places = list(enumerate(self.values))
        self.curve(painter, places, "accent", 1.6)
        right, middle = self.frame.right(), self.frame.center().y()
        TextStyle().write(painter, self._name, "muted", right, middle, "right")
        self.dot(painter, places[-1], "ink", "", 0.35)
