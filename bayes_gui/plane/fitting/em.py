"""EM: the points tinted by their responsibilities, an E step and an M step in turn."""

from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QPainter, QResizeEvent

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.fitting.stepping import PicturePanel
from bayes_gui.plane.layers import MOST_MARKERS
from bayes_gui.plane.painting import marker_radius
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import stamp
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.xy_plot import XYPlot
from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.palette import COLOURS
from engine.core.wording import number
from engine.densities.gaussian import RADIUS_95
from engine.plane.viewport import Viewport
from engine.scene.bands import axis_words, shown_places
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Bounds, Scene
from engine.steps.responsibilities import ClassShares, EmState, em_state

SHADES = 6  # steps of responsibility that get a tint of their own
CURVE_POINTS = 300
POINT_BAND = 0.15  # under one feature's curves, in their height
WHAT_HAPPENED = {
    "start": "The first guess. An E step comes next",
    "E": "E step {}: the points are shared among the components",
    "M": "M step {}: each component is refitted to its share",
    "end": "Finished at step {}",
}


class Drawing(NamedTuple):
    """In the coordinates of the axes."""

    state: EmState
    marks: list[tuple[str, str, Floats]]  # a shape, a colour, and the places that have them
    curves: list[tuple[str, float, Floats]]  # a colour, a weight and the vertices
    means: list[tuple[str, Floats]]
    bounds: Bounds
    every: int  # of so many points, one is drawn


class EmPanel(PicturePanel[Drawing]):
    step_ms = 450

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document)
        self.plot = ResponsibilityPlot()
        self.shown_class = Choice("Class", "Each class has a mixture of its own.")
        self.shown_class.chosen.connect(lambda label: self.change(em_class=label))
        self.shown_class.setFixedWidth(em(8.5))
        self.lay_out(self.plot, self.shown_class)
        document.watch(
            lambda scene: (scene.names, scene.view.fitting.em_class), lambda _: self._show_class()
        )

    def step(self, steps: int = 1) -> None:
        if self.document.scene.pause_at is None or self.settings.after_e_step:
            super().step(steps)
        else:
            self.change(after_e_step=True)

    def job(self, phase: Phase) -> Job | None:
        return self.watching(_drawing) if phase is Phase.LIVE else None

    def show_found(
        self, scene: Scene, objective: tuple[float, ...], found: Drawing | None, why_not: str
    ) -> tuple[str, str]:
        self.plot.show_drawing(scene, found, why_not)
        if not found:
            return "", ""
        state = found.state
        remarks = [
            f"{scene.model.objective_name}: {number(state.log_likelihood, 5)}.",
            "A point mixes the components’ colours by its responsibilities.",
        ]
        if not found.curves:
            remarks.append("The components have no outline on these axes.")
        if found.every > 1:
            remarks.append(f"One point in {found.every} is drawn.")
        return WHAT_HAPPENED[state.half].format(state.step), " ".join(remarks)

    def _show_class(self) -> None:
        names, chosen = dict(enumerate(self.document.scene.names)), self.settings.em_class
        self.shown_class.offer({None: "All classes", **names})
        self.shown_class.show_value(chosen if chosen in names else None)


def _drawing(analysis: Analysis) -> Drawing:
    scene, state = analysis.scene, em_state(analysis)
    taken = {each.colour for each in scene.classes}
    palette = cycle([each for each in COLOURS if each not in taken] or COLOURS)
    inks = {k: [*islice(palette, len(each.mixture.weights))] for k, each in state.classes.items()}
    chosen = scene.view.fitting.em_class
    shown = {k: each for k, each in state.classes.items() if k == chosen} or state.classes
    every = (sum(len(each.rows) for each in shown.values()) - 1) // MOST_MARKERS + 1

    bounds = scene.view.bounds or fitted_bounds(scene)
    drawing = Drawing(state, [], [], [], bounds, every)
    has_outlines = analysis.columns[:2] == scene.axes and not any(axis_words(scene))
    for label, (_, mixture, _) in shown.items():
        for ink, share, each in zip(inks[label], mixture.shares, mixture.components, strict=True):
            if scene.dimensions == 1 and has_outlines:
                xs = np.linspace(*bounds[0], CURVE_POINTS)
                heights = share * np.exp(each.log_density(xs[:, None]))
                drawing.curves.append((ink, 2.2, np.column_stack([xs, heights])))
            elif has_outlines:
                planar = each.marginal((0, 1))
                drawing.curves.append((ink, 2.2, planar.ellipse(1)))
                drawing.curves.append((ink, 0.9, planar.ellipse(RADIUS_95)))
                drawing.means.append((ink, np.array(planar.mean)))

    scale = np.ones(2)
    if scene.dimensions == 1:  # the points lie in a band under the curves
        top = max((curve[:, 1].max() for *_, curve in drawing.curves), default=0) or 1
        scale[1] = -POINT_BAND * top
        drawing = drawing._replace(bounds=(bounds[0], (1.2 * scale[1], 1.1 * top)))
    for label, own in shown.items():
        places = scale * shown_places(scene.points, scene.axes, own.rows[::every])
        shape, tints = scene.classes[label].marker or "circle", _tints(own, inks[label], every)
        drawing.marks.extend((shape, str(ink), places[tints == ink]) for ink in np.unique(tints))
    return drawing


def _tints(own: ClassShares, inks: list[str], every: int) -> np.ndarray:
    """The name of each point's colour."""
    if own.responsibilities is None:
        return np.full(len(own.rows[::every]), "faint")
    shares = own.responsibilities[::every]
    shares = np.rint(SHADES * shares / shares.max(axis=1, keepdims=True))
    channels = np.array([QColor(ink).toTuple() for ink in inks])[:, :3]
    mixed = np.rint(shares @ channels / shares.sum(axis=1, keepdims=True)).astype(int)
    return np.char.mod("#%06x", mixed @ [1 << 16, 1 << 8, 1])


class ResponsibilityPlot(XYPlot):
    def __init__(self) -> None:
        super().__init__("Responsibilities", left=3.8)
        self._scene: Scene | None = None
        self.drawing: Drawing | None = None

    def show_drawing(self, scene: Scene, drawing: Drawing | None, why_not: str) -> None:
        self._scene, self.drawing, self.prompt = scene, drawing, None if drawing else why_not
        self._show_axes()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_axes()

    def paint_content(self, painter: QPainter) -> None:
        assert self.drawing
        painter.setClipRect(self.frame)
        ratio = self.devicePixelRatioF()
        for shape, ink, places in self.drawing.marks:
            marker = sprite(shape, ink, "card", 1.25 * marker_radius(), ratio)
            stamp(painter, self.pixels(places), marker, ratio)
        for ink, weight, vertices in self.drawing.curves:
            self.curve(painter, vertices, ink, weight)
        for ink, mean in self.drawing.means:
            self.dot(painter, mean, ink, "ink", 0.5)

    def _show_axes(self) -> None:
        if not (self.drawing and (scene := self._scene)):
            self.show_axes(XYPlot.bounds, "", "")
            return
        (width, height), (across, up) = self.area.size().toTuple(), axis_words(scene)
        is_equal = scene.view.equal_axes and scene.dimensions == 2
        self.bounds = xs, ys = Viewport.showing(self.drawing.bounds, width, height, is_equal).bounds
        title = scene.axis_names[1] if scene.dimensions == 2 else "weight × density"
        self.x_axis.show_range(*xs, scene.axis_names[0], across)
        self.y_axis.show_range(*ys, title, up)
