"""Watching an iterative fit: play, pause and step, with its objective plotted."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import paint_prompt
from bayes_gui.state.worker import Job, Stage
from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import button, enable, label
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.plot import Plot
from engine.core.arrays import Vector
from engine.core.wording import number
from engine.plane.viewport import Viewport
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
            "Restart": ("Go back to the first guess.", lambda: self._hold(0)),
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
            self._hold(0)
        self._play(self.document.scene.pause_at is not None)

    def step(self, steps: int = 1) -> None:
        at = self.document.scene.pause_at
        self._hold(0 if at is None else at + steps)

    def reseed(self) -> None:
        self._hold(0, fit_seed=self.document.scene.fit_seed + 1)

    def finish(self) -> None:
        self.document.amend(WATCH, replace, pause_at=None)

    def job(self, stage: Stage) -> Job | None:
        return (
            (lambda analysis: (analysis.scene, analysis.learnt.objective))
            if stage is Stage.LIVE
            else None
        )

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
        """A held fit that Open or Undo brings is left as it is: an edit would cost the redo."""
        history = self.document.history
        return not history.future and [step.name for step in history.past[-1:]] == [WATCH]

    def _hold(self, step: int, **changes: int) -> None:
        scene = self.document.scene
        if scene.model.objective_name:
            self.document.amend(
                WATCH, replace, pause_at=step, start=scene.start if step else None, **changes
            )
        else:
            self.document.refused.emit(NOT_ITERATIVE)

    def _play_on(self) -> None:
        """Quicker as it goes, since late steps change little. It waits for each frame."""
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
        for name, (tip, _) in self.commands.items():
            enable(
                self.buttons[name], tip, unless="" if scene.model.objective_name else NOT_ITERATIVE
            )


class ObjectivePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Objective", left=3.8)
        self.values: Vector = ()
        self._name = ""
        self._bounds = (0.0, 1.0, 0.0, 1.0)

    def show_values(self, values: Vector, name: str) -> None:
        self.values = values
        low, high = (min(values), max(values)) if values else (0, 1)
        margin = 0.08 * (high - low) or 0.1 * abs(high) or 1
        self._bounds = 0, max(10, 1.05 * len(values)), low - margin, high + margin
        self.x_axis.show_range(*self._bounds[:2], "step")
        self.y_axis.show_range(*self._bounds[2:], "")
        self._name = name
        self.viewport().update()

    def paint_area(self, painter: QPainter) -> None:
        width, height = self.area.width(), self.area.height()
        if not self.values:
            paint_prompt(painter, QRectF(0, 0, width, height), NOT_ITERATIVE, 1)
            return
        pixels = Viewport(*self._bounds, width, height).to_pixels(
            np.array(list(enumerate(self.values)))
        )
        stroke(painter, pixels, pen("accent", em(1.6) / 10))
        painter.setPen(colour("muted"))
        painter.drawText(
            QRectF(0, 0, width, height),
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
            self._name,
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("ink"))
        painter.drawEllipse(QPointF(*pixels[-1]), em(0.35), em(0.35))
