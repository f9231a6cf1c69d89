"""Naive Bayes' marginals, which stand on the edges of the plane."""

import numpy as np

from bayes_gui.plane.anatomy.chart import Curves, Drawing, Mark
from bayes_gui.plane.anatomy.panel import AnatomyPanel, Contents
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Entry, Line
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.style.drawing import fill, pen, stamp, stroke
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.readout import class_cell, heading, number_cell
from engine.analysis.analysis import Analysis
from engine.anatomy.marginals import Marginal, marginals_of
from engine.core.arrays import Floats
from engine.core.wording import exponential
from engine.scene.bands import axis_words
from engine.scene.scene import Bounds

FORMULA = r"p(x \mid \omega_i) = \prod_j p(x_j \mid \omega_i)"
TALLEST = 0.24  # of the plane's shorter side


class MarginalsPanel(AnatomyPanel[tuple[Marginal, ...]]):
    widths = (0,)

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__(document, "the marginals")

    @staticmethod
    def work_out(analysis: Analysis, bounds: Bounds) -> Contents[tuple[Marginal, ...]]:
        found, scene = marginals_of(analysis, bounds=bounds), analysis.scene
        labels = np.flatnonzero(analysis.learnt.present).tolist()
        names, words = [scene.axis_names[each.axis] for each in found], axis_words(scene)
        logs = [each.log_factors for each in found]
        if len(found) > 1:
            names, logs = [*names, "product"], [*logs, logs[0] + logs[1]]
        cells = [[heading("at the probe", left=True), *(heading(name, name) for name in names)]]
        for k in labels:
            numbers = (number_cell(exponential(each[k])) for each in logs)
            cells.append([class_cell(scene.classes[k]), *numbers])
        drawings = [
            Drawing(
                (scene.axis_names[each.axis], "probability" if words[each.axis] else "density"),
                each.places,
                [Curves(each.curves[[k]], scene.classes[k].colour) for k in labels],
                [Mark(each.probe, "probe")],
                words[each.axis],
            )
            for each in found
        ]
        remark = "Each curve is fitted to one feature of one class, without a look at any other."
        if len(analysis.columns) > 2:
            remark += " The features off the axes give further factors, which are not shown here."
        return Contents(found, scene, FORMULA, cells, remark, drawings)

    def charted(self, contents: Contents[tuple[Marginal, ...]]) -> list[Drawing]:
        return [] if self.has_plane else contents.drawings

    def paint_over(self, paint: PlanePainter) -> None:
        if shown := self.contents:
            for marginal, drawing in zip(shown.found, shown.drawings, strict=True):
                _paint_along(paint, marginal, drawing.curves, self.document.probe)
            paint.probe(self.document.probe)  # which a figure has no other reason to show

    def legend_entries(self) -> list[Entry]:
        return [Entry(Line("muted", em(1.8) / 10), "Marginals, on the edges")] * bool(self.contents)


def _paint_along(
    paint: PlanePainter, marginal: Marginal, curves: list[Curves], probe: tuple[float, float]
) -> None:
    """The first axis's curves stand on the bottom edge, and the second's on the left."""
    painter, viewport, axis = paint.painter, paint.viewport, marginal.axis
    scale = TALLEST * min(viewport.width, viewport.height) / max(marginal.curves.max(), 1e-300)

    def pixels(places: Floats, heights: Floats) -> Floats:
        result = viewport.to_pixels(np.column_stack([places, places]))
        result[:, 1 - axis] = scale * heights if axis else viewport.height - scale * heights
        return result

    places, at = marginal.places, np.array([marginal.probe])
    foot = pixels(at, np.zeros(1))[0]
    stroke(painter, np.array([viewport.to_pixels(probe), foot]), pen("ink", 1.2, 0.7, (3, 2)))
    for each in curves:
        outline = pixels(np.pad(places, 1, "edge"), np.pad(each.heights[0], 1))
        fill(painter, outline, colour(each.ink, 0.2))
        stroke(painter, outline[1:-1], each.pen)
    for each in curves:
        dot = sprite("circle", each.ink, "card", em(0.36), paint.ratio, 1.5)
        stamp(painter, pixels(at, np.interp(at, places, each.heights[0])), dot, paint.ratio)
