"""The loss over two weights, with the path of the descent."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.fitting.loss_plots import ContourPlot, LossSurfacePlot
from bayes_gui.plane.fitting.stepping import PicturePanel
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import check_box
from bayes_gui.widgets.layout import boxed, row
from engine.analysis.analysis import Analysis
from engine.core.wording import number
from engine.scene.edits import set_model
from engine.scene.scene import Scene
from engine.steps.landscape import LossLandscape, loss_landscape
from engine.steps.loss_surface import LossSurface, draw_loss_surface
from engine.surface.frame import Canvas

MOST_NAMED = 3  # of the weights that are held


class Descent(NamedTuple):
    landscape: LossLandscape
    surface: LossSurface | None


class DescentPanel(PicturePanel[Descent]):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document)
        self.contours, self.surface = ContourPlot(), LossSurfacePlot(document)
        self._plots = QStackedWidget()
        self._plots.addWidget(self.contours)
        self._plots.addWidget(self.surface)
        self._pair = 0, 1
        self.method = Choice("Fit by", "Newton's method uses the curvature as well as the slope.")
        self.method.chosen.connect(self._choose_method)
        self.axes = [Choice(f"Weight {way}", f"The weight {way}.") for way in ("across", "up")]
        for side, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self._choose_weight, side))
        self.as_surface = check_box(
            "3-D", "Draw the loss as a surface.", lambda is_on: self.change(as_surface=is_on)
        )
        for choice in self.method, *self.axes:
            choice.setFixedWidth(em(10.6 if choice is self.method else 9))
        self.lay_out(self._plots, boxed(row(self.method, self.as_surface)), boxed(row(*self.axes)))
        self.buttons["New seed"].hide()  # the descent starts from 0
        document.watch(lambda scene: scene.model, lambda _: self._show_method())
        document.watch(lambda scene: scene.view.fitting.as_surface, self.as_surface.setChecked)

    def pose(self, ratio: float) -> None:
        self.surface.figure_ratio = ratio

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.EXTRA:
            return None
        canvas = self.surface.canvas(self._plots.size())
        return self.watching(partial(_descent, fine=phase is Phase.SETTLED, canvas=canvas))

    def show_found(
        self, scene: Scene, objective: tuple[float, ...], found: Descent | None, why_not: str
    ) -> tuple[str, str]:
        landscape, surface = found or (None, None)
        self.contours.show_landscape(landscape, why_not)
        self.surface.show_surface(landscape, surface)
        self._plots.setCurrentWidget(self.surface if surface else self.contours)
        names, self._pair = (landscape.names, landscape.pair) if landscape else ((), (0, 1))
        for choice, chosen in zip(self.axes, self._pair, strict=True):
            choice.offer({k: name.replace("weight of ", "", 1) for k, name in enumerate(names)})
            choice.show_value(chosen)
        if not landscape:
            return "", ""
        step, loss = landscape.step, number(landscape.objective[landscape.step], 5)
        state = f"{_method(scene)}, step {step} of {len(landscape.objective) - 1}: loss {loss}"
        return state, f"Features are standardised. {_held(landscape.held)}".strip()

    def _choose_method(self, name: str) -> None:
        self.document.edit("Change model", set_model, self.document.scene.model.descents()[name])

    def _choose_weight(self, side: int, weight: int) -> None:
        """The weight on the other axis changes places with this one."""
        pair = list(self._pair[::-1] if weight == self._pair[1 - side] else self._pair)
        pair[side] = weight
        self.change(weights=tuple(pair))

    def _show_method(self) -> None:
        self.method.offer({name: name for name in self.document.scene.model.descents()})
        self.method.show_value(_method(self.document.scene))


def _descent(analysis: Analysis, fine: bool, canvas: Canvas) -> Descent:
    landscape, view = loss_landscape(analysis, fine=fine), analysis.scene.view.fitting
    if not view.as_surface:
        return Descent(landscape, None)
    return Descent(landscape, draw_loss_surface(landscape, view, canvas, analysis.progress))


def _method(scene: Scene) -> str:
    return next((name for name, each in scene.model.descents().items() if each == scene.model), "")


def _held(held: dict[str, float]) -> str:
    if len(held) > MOST_NAMED:
        return f"The other {len(held)} weights are held at their final values."
    values = ", ".join(f"{name} ({number(value)})" for name, value in held.items())
    return values and f"Held as at the end: {values}."
