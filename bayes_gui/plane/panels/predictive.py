"""The plug-in rule beside the predictive, and on the plane boundaries drawn from the posterior."""

from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Entry, Line
from bayes_gui.plane.overlay import Overlay
from bayes_gui.plane.painting import PlanePainter, contour_pen
from bayes_gui.plane.panels.tile import thumbnail
from bayes_gui.plane.view import PlaneView
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import pen, smooth_painter, stroke
from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.theme import colour, em, paper
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import button, described, label
from bayes_gui.widgets.layout import boxed, row
from engine.analysis.analysis import Analysis
from engine.analysis.predictive import NOT_PREDICTIVE
from engine.core.arrays import Floats
from engine.core.wording import percent
from engine.plane.picture import CONTOUR_LEVELS
from engine.plane.predictive import Pane, drawn_boundaries, panes
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Scene

TITLE, TEXT = TextStyle(1.0, bold=True), TextStyle(0.92)
LINE, GAP = 1.4, 0.7  # in ems
LEVELS = ", ".join(f"{level:.0%}" for level in CONTOUR_LEVELS)
TIP = (
    f"Pale is doubtful, and the thin lines are where the likeliest class has {LEVELS}. "
    "Doubt is 1 minus the largest posterior, averaged over the training points."
)


class Shown(NamedTuple):
    scene: Scene
    panes: tuple[Pane, Pane]
    draws: list[Floats]  # in the plane's coordinates


class PredictivePanel(QWidget, Overlay):
    def __init__(self, document: PlaneDocument, plane: PlaneView) -> None:
        super().__init__()
        described(self, "Plug-in rule and predictive", TIP)
        self.document, self._plane, self._posed_ratio = document, plane, 0.0
        self.shown: Shown | None = None
        tip = "How many boundaries to draw from the posterior."
        self.count = Segmented("Draws", {count: str(count) for count in (0, 12, 40)}, tip)
        self.count.chosen.connect(lambda count: self._change(draws=count))
        self.again = button("Draw again", "Take other draws from the posterior.", self._draw_again)
        self.controls = boxed(row(label("Draws", muted=True), self.count, self.again, None))
        document.watch(lambda scene: scene.view.predictive.draws, self.count.show_value)

    def sizeHint(self) -> QSize:
        return QSize(em(40), em(15))

    def minimumSizeHint(self) -> QSize:
        return QSize(em(16), em(9))

    def pose(self, ratio: float) -> None:
        self._posed_ratio = ratio

    def _change(self, **fields: int) -> None:
        self.document.look(predictive=replace(self.document.scene.view.predictive, **fields))

    def _draw_again(self) -> None:
        self._change(seed=self.document.scene.view.predictive.seed + 1)

    def _frames(self) -> list[QRect]:
        """Of the two pictures, each with a line of text above and below. Tall room stacks them."""
        gap, line = em(GAP), em(LINE)
        columns, rows = (1, 2) if self.height() > self.width() else (2, 1)
        across, down = (self.width() - gap) // columns, self.height() // rows
        size = QSize(max(across - gap, 8), max(down - 2 * line - gap // 2, 8))
        corners = (QPoint(gap + k % columns * across, line + k % rows * down) for k in (0, 1))
        return [QRect(corner, size) for corner in corners]

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.EXTRA:
            return None
        size = self._frames()[0].size() * (self._posed_ratio or self.devicePixelRatioF())
        plane = self._plane.plane if self._plane.isVisible() else None
        return partial(
            _shown, size=size, plane=plane, settled=phase is Phase.SETTLED, paper=paper()
        )

    def show_result(self, shown: Shown | None) -> None:
        self.shown = shown
        self.update()

    def paint_over(self, paint: PlanePainter) -> None:
        self._paint_draws(paint.painter, paint.viewport, 1)

    def legend_entries(self) -> list[Entry]:
        has_draws = self.shown and self.shown.draws
        return [Entry(_draw_line(), "Drawn from the posterior")] if has_draws else []

    def _paint_draws(self, painter: QPainter, viewport: Viewport, ratio: float) -> None:
        ink, width, opacity, _ = _draw_line()
        for curves in self.shown.draws if self.shown else ():
            stroke(painter, viewport.to_pixels(curves), pen(ink, width * ratio, opacity))

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            if self.shown and self.shown.panes[1].picture:
                for index, frame in enumerate(self._frames()):
                    self._paint_pane(painter, self.shown, index, frame)
                return
            why = "no training points" if self.document.scene.model.plug_in else NOT_PREDICTIVE
            painter.setPen(colour("muted"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect(), flags, f"{why[0].upper()}{why[1:]}.")

    def _paint_pane(self, painter: QPainter, shown: Shown, index: int, frame: QRect) -> None:
        pane = shown.panes[index]
        if picture := pane.picture:
            pixmap = thumbnail(shown.scene, picture.viewport, picture, pane.posteriors)
            with smooth_painter(pixmap) as over:
                stroke(over, picture.contours, contour_pen())
                if index and not self._plane.isVisible():
                    self._paint_draws(over, picture.viewport, pixmap.width() / frame.width())
                if probe := shown.scene.view.probe:
                    _paint_probe(over, picture.viewport, probe, shown.scene.dimensions)
            painter.drawPixmap(frame, pixmap)
        half = em(LINE) / 2
        title = pane.name if index else f"{pane.name} (plug-in)"
        TITLE.write(painter, title, "ink", frame.x(), frame.y() - half)
        caption = TEXT.cut(_caption(shown, pane), frame.width())
        TEXT.write(painter, caption, "ink", frame.x(), frame.bottom() + half)


def _paint_probe(
    painter: QPainter, viewport: Viewport, probe: tuple[float, float], dimensions: int
) -> None:
    at, arms = viewport.to_pixels(probe), em(0.45) * np.eye(2)
    if dimensions == 1:
        at[1] = viewport.height / 2
    for arm in arms:
        stroke(painter, np.array([at - arm, at + arm]), pen("ink", em(1.5) / 10))


def _draw_line() -> Line:
    return Line("ink", em(1) / 10, 0.35)


def _caption(shown: Shown, pane: Pane) -> str:
    """Both panes quote the same class: the one that the predictive finds likeliest."""
    if pane.at_probe is not None and (predictive := shown.panes[1].at_probe) is not None:
        best = int(predictive.argmax())
        return f"{percent(pane.at_probe[best])} {shown.scene.names[best]} at the probe"
    return "" if pane.doubt is None else f"Mean doubt {percent(pane.doubt)}"


def _shown(
    analysis: Analysis, size: QSize, plane: Viewport | None, settled: bool, paper: PictureColours
) -> Shown | None:
    scene = analysis.scene
    if not scene.model.plug_in:
        return None
    bounds = scene.view.bounds or fitted_bounds(scene)
    is_equal = scene.view.equal_axes and scene.dimensions > 1
    viewport = Viewport.showing(bounds, size.width(), size.height(), is_equal)
    both = panes(analysis, viewport, 2 if settled else 4, paper)
    return Shown(scene, both, drawn_boundaries(analysis, plane or viewport, settled))
