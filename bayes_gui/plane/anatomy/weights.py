"""Two Gaussians' w and x0, and the line that joins their means."""

from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QRectF

from bayes_gui.plane.anatomy.chart import NAMES, Curves, Drawing, Mark
from bayes_gui.plane.anatomy.panel import AnatomyPanel, Contents
from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Entry, Line
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.style.drawing import FAR, fill, pen, stamp, stroke
from bayes_gui.style.markers import sprite
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import label
from bayes_gui.widgets.layout import boxed, row
from bayes_gui.widgets.readout import Cell
from engine.analysis.analysis import Analysis
from engine.anatomy.weights import Weights, weights_of
from engine.core.arrays import Floats
from engine.core.wording import exponential, number
from engine.scene.scene import Bounds

LINEAR = (
    r"w = \Sigma^{-1} (\mu_1 - \mu_2)"
    "\n"
    r"x_0 = \frac{\mu_1 + \mu_2}{2} - \frac{\ln r}{\Delta^2} (\mu_1 - \mu_2)"
)
CURVED = r"w = \Sigma_1^{-1} (\mu_1 - x_0) - \Sigma_2^{-1} (\mu_2 - x_0)"
MEANS = "μ₁", "μ₂"
ARROW, MOST_ENTRIES = 3.2, 4  # ems; numbers listed of a vector
DASHES = (3.0, 2.0)


class WeightsPanel(AnatomyPanel[Weights]):
    widths = (0,)

    def __init__(self, document: PlaneDocument) -> None:
        self.choices = [
            Choice("First class", "The class of μ₁, toward which w points."),
            Choice("Second class", "The class of μ₂."),
        ]
        first, second = self.choices
        self._pair = boxed(row(first, label("against", muted=True), second))
        self.controls = boxed(row(None, self._pair))
        super().__init__(document, "w and x₀")
        for index, choice in enumerate(self.choices):
            choice.setFixedWidth(em(7))
            choice.chosen.connect(partial(self._choose, index))
        document.watch(lambda scene: scene.names, self._offer)

    @staticmethod
    def work_out(analysis: Analysis, bounds: Bounds) -> Contents[Weights]:
        found, scene = weights_of(analysis), analysis.scene
        inks, (ts, heights) = [scene.classes[k].colour for k in found.pair], found.curves()
        marks = [] if found.crossing is None else [Mark(found.crossing, "x₀")]
        marks += map(Mark, (1, 0), MEANS, inks)
        curves = list(map(Curves, heights[:, None], inks))
        drawing = Drawing(("from μ₂ to μ₁", "weighted"), ts, curves, marks)
        if found.means[0, 0] < found.means[1, 0]:  # so that left is left, as on the plane
            marks = [mark._replace(place=1 - mark.place) for mark in marks]
            curves = list(map(Curves, heights[:, None, ::-1], inks))
            drawing = Drawing(("from μ₁ to μ₂", drawing.titles[1]), 1 - ts[::-1], curves, marks)
        formula = LINEAR if found.is_linear else CURVED
        remark = _remark(found, len(scene.actions) > 2)
        return Contents(found, scene, formula, _cells(found), remark, [drawing])

    def charted(self, contents: Contents[Weights]) -> list[Drawing]:
        for choice, chosen in zip(self.choices, contents.found.pair, strict=True):
            choice.show_value(chosen)
        return contents.drawings

    def paint_over(self, paint: PlanePainter) -> None:
        if not self.contents or not self._is_drawn:
            return
        found, painter, viewport = self.contents.found, paint.painter, paint.viewport
        means = viewport.to_pixels(found.means).clip(-FAR, FAR)
        along = _unit(means[0] - means[1])
        aside = np.array([along[1], -along[0]]) * (1 if along[0] > 0 else -1)
        _outlined(paint, means, "ink", 1.4)
        if found.x0 is not None and found.w is not None:
            x0 = viewport.to_pixels(found.x0).clip(-FAR, FAR)
            stroke(painter, np.array([means.mean(axis=0), x0]), pen("ink", 1.2, 1, DASHES))
            # Slopes per pixel, so that it is square to the boundary whatever the axes' scales.
            way = _unit(found.w * viewport.pixel)
            tip, wing = x0 + em(ARROW) * way, em(0.42) * np.array([way[1], -way[0]])
            neck = tip - em(0.9) * way
            _outlined(paint, np.array([x0, neck]), "bayes", 2.6)
            fill(painter, head := np.array([tip, neck + wing, neck - wing, tip]), colour("bayes"))
            stroke(painter, head, pen("bayes", 1))
            _name(paint, neck - em(1.3) * aside, "w", "bayes")
            stamp(
                painter,
                x0[None],
                sprite("circle", "bayes", "card", em(0.42), paint.ratio, 1.5),
                paint.ratio,
            )
            _name(paint, x0 - em(1.5) * aside, "x₀", "bayes")
        for place, name, k in zip(means, MEANS, found.pair, strict=True):
            ink = self.contents.scene.classes[k].colour
            stamp(
                painter,
                place[None],
                sprite("circle", ink, "ink", em(0.42), paint.ratio, 2),
                paint.ratio,
            )
            _name(paint, place + em(1.5) * aside, name, ink)

    def legend_entries(self) -> list[Entry]:
        return [Entry(Line("ink", em(1.4) / 10), "Joins the means")] if self._is_drawn else []

    @property
    def _is_drawn(self) -> bool:
        shown = self.contents
        return shown is not None and shown.found.features == tuple(shown.scene.axis_names)

    def _offer(self, names: tuple[str, ...]) -> None:
        self._pair.setVisible(len(names) > 2)
        for choice in self.choices:
            choice.offer(dict(enumerate(names)))

    def _choose(self, index: int, chosen: int) -> None:
        """Choosing the other class of the pair turns it round."""
        view = self.document.scene.view.anatomy
        pair = list(self.contents.found.pair if self.contents else view.pair)
        if pair[1 - index] == chosen:
            pair.reverse()
        pair[index] = chosen
        self.document.look(anatomy=replace(view, pair=(pair[0], pair[1])))


def _unit(vector: Floats) -> Floats:
    return vector / (np.hypot(*vector) or 1)


def _outlined(paint: PlanePainter, ends: Floats, ink: str, width: float) -> None:
    """A line with a pale edge, by which it stands out from the points."""
    for shade, more in ("card", 2), (ink, 0):
        stroke(paint.painter, ends, pen(shade, em(width + more) / 10))


def _name(paint: PlanePainter, place: Floats, name: str, ink: str) -> None:
    """A name at the plot's edge moves in, and one that lies far outside is left out."""
    half, size = NAMES.width(name) / 2 + em(0.2), (paint.viewport.width, paint.viewport.height)
    margin = np.array([half, em(0.75)])
    inside = place.clip(margin, size - margin)
    if abs(inside - place).max() > em(2.5):
        return
    x, y = inside.tolist()
    paint.painter.fillRect(QRectF(x - half, y - em(0.6), 2 * half, em(1.35)), colour("card", 0.85))
    NAMES.write(paint.painter, name, ink, x, y, "centre")


def _vector(values: Floats | None) -> str:
    if values is None:
        return "none"
    listed = [number(each).replace("-", "−") for each in values[:MOST_ENTRIES].tolist()]
    return (
        listed[0]
        if len(values) == 1
        else f"({', '.join(listed + ['…'] * (len(values) > MOST_ENTRIES))})"
    )


def _cells(found: Weights) -> list[list[Cell]]:
    odds = f"r = {found.odds_name} = {exponential(found.log_odds)}"
    lines = [f"w = {_vector(found.w)},   x₀ = {_vector(found.x0)}", odds]
    if found.is_linear:
        lines.append(f"Δ = Mahalanobis distance = {number(found.distances[0])}")
    return [[Cell(line, bold=not row, tip=line, left=True)] for row, line in enumerate(lines)]


def _remark(found: Weights, has_rivals: bool) -> str:
    if not found.is_linear:
        text = "The covariances differ, so no single w gives the boundary. "
        text += (
            "One class wins all along the line through the means."
            if found.x0 is None
            else "x₀ is where it crosses the line through the means, and w holds only there."
        )
    elif found.x0 is None:
        text = "One of the two classes is never chosen, so there is no x₀."
    else:
        text = "The boundary is w·(x − x₀) = 0. A new prior slides x₀, and leaves w as it is."
        if len(found.features) > 1:
            text += f" w is {found.angle or 0:.0f}° off the line that joins the means."
    if len(found.features) > 2:
        text += f" With {len(found.features)} features they are not drawn on the plane."
    return text + " Another action may win at x₀." * (has_rivals and found.x0 is not None)
