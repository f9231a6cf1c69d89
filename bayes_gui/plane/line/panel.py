"""The line view: its controls, and its line on the plane."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.legend import Entry, Line
from bayes_gui.plane.line.dragging import DraggedPlot
from bayes_gui.plane.line.following import FollowsPlane
from bayes_gui.plane.line.grips import MOVE_THRESHOLD, TOOLS
from bayes_gui.plane.painting import PlanePainter
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.drawing import pen, stroke
from bayes_gui.style.theme import em
from bayes_gui.widgets.binding import bound
from bayes_gui.widgets.choices import Choice, Picker
from bayes_gui.widgets.controls import button, enable, label, menu_button, styled
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.menus import entry, one_of
from bayes_gui.widgets.number_field import NumberField
from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.wording import parse_number
from engine.line.axis import turning_handles, with_line
from engine.line.bars import TITLES, bar_axis, draw_bars
from engine.line.frame import LineDrawing, LineFrame, draw_line
from engine.line.panes import CURVES
from engine.line.section import without_threshold
from engine.plane.handles import Handle
from engine.scene.bands import axis_words
from engine.scene.line_view import MOST_CURVES, Curve, LineView
from engine.scene.scene import Bounds, Scene

NARROW = 40  # ems
KINDS = {"projection": "projected on", "slice": "sliced along"}
SHADINGS = {
    "none": "No shading",
    "errors": "Shade errors",
    "outcomes": "Shade hits, misses, false alarms and correct rejections",
}
EXTRAS = {
    "rug": "Rug of the training points",
    "histogram": "Histograms of the training points",
    "evidence": "Evidence p(x), over prior × density",
    "moments": "Means, variances and d′",
    "probe": "Bayes' rule at the probe",
}
ROOM_FOR_ONE_ROW = 46  # of controls, in ems
ROOM_FOR_FIT = 58  # ems, beside the choices of a line on the plane
NO_FIT = "Nothing to show until a class is fitted."
NO_CURVES = "Add points, draw a curve, or type a distribution in the Data card."
KIND_TIP = "A projection integrates across the line. A slice shows the plane's own values on it."
ALONG_TIP = "The line passes through the probe. Its handles on the plane turn it."
THRESHOLD_TIP = "Where the decision changes. Drag its line, or type it; empty: least risk."

# Curves, and whether a slow refit is waiting for the drag to pause; or bars; or why there are none.
Drawn = tuple[LineFrame | None, bool] | LineDrawing | str


class LinePanel(QWidget, FollowsPlane):
    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document, self.plot = document, DraggedPlot(document)
        self.setFocusProxy(self.plot)
        self.tools = Picker("Tool", {name: name for name in TOOLS}, TOOLS)
        self.tools.chosen.connect(self.use_tool)
        self.curve = Choice("Curves", "What is drawn. Under Show, curves can be stacked.")
        self.kind = Choice("Projection or slice", KIND_TIP, KINDS)
        self.along = Choice("Direction", ALONG_TIP)
        for choice, width in (self.curve, 13.5), (self.kind, 8.2), (self.along, 8.6):
            styled(choice, "quiet").setMaximumWidth(em(width))
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.curve.chosen.connect(lambda curves: self.change(curves=curves))
        self.kind.chosen.connect(lambda kind: self.change(kind=kind))
        self.along.chosen.connect(self.look_along)
        self.angle = self._field("Angle", "In degrees from the first axis.", 1, _turned)
        self.threshold = self._field(MOVE_THRESHOLD, THRESHOLD_TIP, 0.01, self._cut)
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setPlaceholderText("least risk")
        self.threshold.setFixedWidth(em(5.6))
        self._cutting = boxed(row(label("Threshold", muted=True), self.threshold))
        self.angle.setFixedWidth(em(4))
        self.centre, self.breadth = (
            self._field(f"Window {part}", "", 0.01, partial(_with_number, f"window_{part}"))
            for part in ("centre", "width")
        )
        self.window_row = boxed(
            row(None, label("Window at"), self.centre, label("of width"), self.breadth)
        )
        self.menu = QMenu(self)
        self._fill_showing(self.menu)
        self.shows = menu_button("Show", "Stack curves, and add points or numbers.", self.menu)
        styled(self.shows, "more")
        self.fit = button("Fit view", "Show all the curves (F).", document.fit_view, flat=True)
        self._lay_out()
        self.use_tool("Move")
        document.watch(
            lambda s: (s.view.line, s.axis_names, axis_words(s), s.layout, len(s.classes)),
            lambda _: self._show_settings(),
        )

    @property
    def settings(self) -> LineView:
        return self.document.scene.view.line

    def change(self, **settings: object) -> None:
        self.document.edit("Line view", with_line, **settings)

    def use_tool(self, name: str) -> None:
        self.tools.show_value(name)
        self.plot.use_tool(name)

    def look_along(self, along: str) -> None:
        """Choose the direction. A drawn line starts at the angle of an oblique one."""
        drawn = self.plot.drawn
        if along == "drawn" and drawn and drawn.axis.feature is None:
            self.change(angle=drawn.axis.angle)
        self.change(along=along)

    def stack(self, curve: Curve) -> None:
        """Add or remove a curve. The last one stays, and one too many replaces the first."""
        others = tuple(each for each in self.settings.curves if each != curve)
        if curve not in self.settings.curves:
            kept = (*others, curve)[-MOST_CURVES:]
            self.change(curves=tuple(each for each in CURVES if each in kept))
        elif others:
            self.change(curves=others)

    def fill_menu(self, menu: QMenu) -> None:
        kinds = {"projection": "&Projection", "slice": "&Slice"}
        one_of(menu, kinds, lambda kind: self.change(kind=kind), lambda: self.settings.kind)
        menu.addSeparator()
        directions = _directions(("the first axis", "the second axis"))
        captions = {along: f"Along {name}" for along, name in directions.items()}
        one_of(menu, captions, self.look_along, lambda: self.settings.along)
        menu.addSeparator()
        self._fill_showing(menu)

    # Frames

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.EXTRA:
            return None
        fine, is_figure = phase is Phase.SETTLED, self.plot.is_figure
        return partial(_line, bounds=self.bounds, fine=fine, is_figure=is_figure)

    def show_result(self, result: Drawn | None) -> None:
        if isinstance(result, LineDrawing | str):
            self.plot.drawn = None
            self.plot.show_sketch(*((None, result) if isinstance(result, str) else (result, "")))
            self._show_numbers(None)
            return
        drawn, is_waiting = result or (None, False)
        if is_waiting:
            self.plot.show_sketch(self.plot.sketch, "Fitting along the line…", stale=True)
        elif drawn is not self.plot.drawn or not drawn or self.plot.is_stale:
            self.plot.drawn = drawn
            is_flat = self.document.scene.layout == "line"
            self.plot.show_sketch(drawn and drawn.sketch, NO_CURVES if is_flat else NO_FIT)
            self._show_numbers(drawn)
            if drawn and len(panes := drawn.sketch.panes) == len(self.settings.curves) == 1:
                self.curve.show_value((panes[0].curve,))  # a model with no density has fewer

    # On the plane

    def hideEvent(self, event: QHideEvent) -> None:
        self.withdraw()

    def paint_over(self, paint: PlanePainter) -> None:
        if not (drawn := self._on_plane):
            return
        axis, viewport = drawn.axis, paint.viewport
        lines = [(axis, pen(*_line_style()))]
        if drawn.thickness:
            offsets = axis.offset - drawn.thickness / 2, axis.offset + drawn.thickness / 2
            lines += [(axis._replace(offset=each), pen("accent", 1, 0.5)) for each in offsets]
        for each, line in lines:
            if inside := each.chord(viewport.bounds):
                stroke(paint.painter, viewport.to_pixels(each.points(np.array(inside))), line)

    def handles(self) -> list[Handle]:
        drawn = self._on_plane
        return turning_handles(self.document.probe, drawn.axis, self.plane) if drawn else []

    def legend_entries(self) -> list[Entry]:
        text = f"Line view's {self.settings.kind}"
        return [Entry(_line_style(), text)] if self._on_plane else []

    @property
    def _on_plane(self) -> LineFrame | None:
        return self.plot.drawn if self.plot.drawn and self.plot.drawn.is_on_plane else None

    # Controls

    def _field(
        self, name: str, tip: str, step: float, change: Callable[[Scene, str], Scene]
    ) -> NumberField:
        return bound(self.document, NumberField(name, tip, step=step), name, change)

    def _cut(self, scene: Scene, text: str) -> Scene:
        drawn = self.plot.drawn
        if not text.strip() or not drawn or not drawn.ratios:
            return without_threshold(scene)
        return drawn.ratios.cut_at(scene, parse_number(text))

    def _fill_showing(self, menu: QMenu) -> None:
        def is_stacked(curve: Curve) -> bool:
            return curve in self.settings.curves

        for curve, caption in CURVES.items():
            act, ticked = partial(self.stack, curve), partial(is_stacked, curve)
            entry(menu, caption.capitalize(), act, ticked=ticked)
        menu.addSeparator()
        one_of(menu, SHADINGS, lambda to: self.change(shading=to), lambda: self.settings.shading)
        menu.addSeparator()
        switches = {extra: self.add_switch(menu, text, extra) for extra, text in EXTRAS.items()}
        # With one feature the rug is the only place where the points show, so it is always on.
        menu.aboutToShow.connect(
            lambda: switches["rug"].setVisible(self.document.scene.layout != "line")
        )
        menu.addSeparator()
        release = partial(self.document.edit, MOVE_THRESHOLD, without_threshold)
        entry(menu, "Return the threshold to the least risk", release)

    def _lay_out(self) -> None:
        choices = self.curve, self.kind, self.along, self.angle
        lists = row(*choices, self.fit, None, spacing=0.15)
        for choice in choices[:3]:  # they take their full widths before the gap gets any
            lists.setStretchFactor(choice, choice.maximumWidth())
        actions = row(self.tools, None, self._cutting, self.shows, spacing=0.15)
        self._header_rows = header = row(lists, actions, spacing=0.15)
        header.setStretch(0, 1)
        header.setContentsMargins(em(0.55), 0, em(0.55), 0)
        self.window_row.setContentsMargins(0, 0, em(0.55), em(0.2))
        self.setAccessibleName("Curves")
        self.header = boxed(header)
        self.setLayout(whole := column(self.header, self.plot, self.window_row, spacing=0.3))
        whole.setStretchFactor(self.plot, 1)

    def _show_settings(self) -> None:
        scene, line = self.document.scene, self.settings
        stacked = {line.curves: f"{len(line.curves)} curves"} if len(line.curves) > 1 else {}
        captions = CURVES if bar_axis(scene) is None else CURVES | TITLES
        self.curve.offer({(curve,): caption for curve, caption in captions.items()} | stacked)
        self.curve.show_value(line.curves)
        self.along.offer(_directions(scene.axis_names))
        is_flat = scene.layout == "line"
        self.along.show_value(line.along)
        self.kind.setVisible(not is_flat)
        self.along.setVisible(not is_flat)
        self.tools.setVisible(has_tools := is_flat and not any(axis_words(scene)))
        if not has_tools:
            self.use_tool("Move")
        self.angle.setVisible(line.along in ("fisher", "drawn") and not is_flat)
        self.window_row.setVisible("labels" in line.curves and not self.plot.is_figure)
        self._fit_kind()

    def pose(self, ratio: float) -> None:
        """As part of a figure, it is the plot alone."""
        self.header.hide()
        self.window_row.hide()
        self.plot.pose()

    def resizeEvent(self, event: QResizeEvent) -> None:
        way, is_one_row = QBoxLayout.Direction, self.width() >= em(ROOM_FOR_ONE_ROW)
        self._header_rows.setDirection(way.LeftToRight if is_one_row else way.TopToBottom)
        self._fit_kind()

    def _fit_kind(self) -> None:
        is_wide = self.width() >= em(NARROW)
        self.kind.offer({k: text if is_wide else text.split()[0] for k, text in KINDS.items()})
        self.kind.show_value(self.settings.kind)
        self.kind.setFixedWidth(em(8.2 if is_wide else 6.5))
        self.fit.setVisible(self.kind.isHidden() or self.width() >= em(ROOM_FOR_FIT))

    def _show_numbers(self, drawn: LineFrame | None) -> None:
        why_not = "" if drawn and drawn.ratios else "A threshold needs just two classes."
        if bool(why_not) == self.threshold.isEnabled():
            enable(self.threshold, THRESHOLD_TIP, unless=why_not)
            self._cutting.setHidden(bool(why_not))
        if drawn:
            self.threshold.show_value(drawn.boundary, None if drawn.has_threshold else "")
            self.angle.show_value(drawn.axis.angle, f"{drawn.axis.angle:.1f}°")
            for field, value in zip((self.centre, self.breadth), drawn.window or (), strict=False):
                field.show_value(value)


def _line(analysis: Analysis, bounds: Bounds, fine: bool, is_figure: bool) -> Drawn:
    if any(axis_words(analysis.scene)):
        try:
            return draw_bars(analysis) or NO_FIT
        except InputError as error:
            if is_figure:
                raise
            return f"{error}."
    drawn = draw_line(analysis, bounds, fine=fine)
    return drawn, not drawn and bool(analysis.fit.present.any())


def _directions(axis_names: tuple[str, ...]) -> dict[str, str]:
    return {
        "x": axis_names[0],
        "y": axis_names[1],
        "fisher": "Fisher's line",
        "drawn": "a drawn line",
    }


def _line_style() -> Line:
    return Line("accent", em(1.5) / 10)


def _turned(scene: Scene, text: str) -> Scene:
    return with_line(scene, along="drawn", angle=parse_number(text.replace("°", "")))


def _with_number(setting: str, scene: Scene, text: str) -> Scene:
    return with_line(scene, **{setting: parse_number(text) if text.strip() else None})
