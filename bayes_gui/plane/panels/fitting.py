"""The objective of an iterative fit, plotted as the fit is played or stepped."""

from PySide6.QtGui import QPainter

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.fitting.stepping import NOT_ITERATIVE, SteppingPanel
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.xy_plot import XYPlot
from engine.analysis.analysis import Analysis
from engine.core.arrays import Vector
from engine.core.wording import number
from engine.scene.scene import Scene


class FittingPanel(SteppingPanel):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document)
        self.plot, self.state = ObjectivePlot(), label(muted=True)
        play, step, restart, reseed, finish = self.buttons.values()
        controls = column(row(play, step), row(restart, reseed), finish, self.state, None)
        self.setLayout(row(controls, self.plot, spacing=1))
        for each in play, step, restart, reseed:
            each.setFixedWidth(em(6.4))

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
        self.finish_if_converged(scene, steps)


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
