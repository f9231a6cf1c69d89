"""The Sweep view: its controls, a row of models, the plot and the numbers at the marker."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.sweep.curves import about_bands, curves_of, reading
from bayes_gui.plane.sweep.marker import FIXED, Marker
from bayes_gui.plane.sweep.plot import SweepPlot
from bayes_gui.plane.sweep.scale import Scale
from bayes_gui.plane.sweep.strip import ModelStrip
from bayes_gui.state.worker import Job, Phase
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button, enable, label, menu_button
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.menus import entry
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.analysis.analysis import Analysis
from engine.analysis.shown_sweep import shown_steps, shown_variable, sweep_inputs
from engine.analysis.sweep import Sweep, precise_at
from engine.analysis.sweep_scenes import POINTS, PRIOR, Value, value_in
from engine.analysis.sweep_variables import variables, why_no_sweep
from engine.core.errors import InputError
from engine.core.memo import same
from engine.scene.scene import Scene

FILL_EVERY_MS = 100
STRIP_FROM, STRIP_SHARE = 32, 0.3  # ems of height that leave room for the models; their share
CAPTION = 105  # ems that the longest caption takes, on one line
BEST_TIP = "Take the value of least held-out risk. The test points and the truth have no say."
SWITCHES = {
    "bands": "Bands over repeated samples",
    "excess": "What more data would remove",
    "test": "Test points",
    "models": "Other models",
}


class Found(NamedTuple):
    inputs: object
    sweep: Sweep | None
    why_not: str = ""
    precise: tuple[int, Sweep] | None = None  # an index, and the sweep made precise there


class SweepPanel(QWidget):
    comes_last = True
    _grown = Signal(object)  # on the worker: what has been found so far

    def __init__(self, document: PlaneDocument) -> None:
        super().__init__()
        self.document, self.marker = document, Marker(document)
        self.found = Found(None, None)
        self.strip, self.plot = ModelStrip(document), SweepPlot(document, self.marker)
        self.caption = label(muted=True, wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._is_figure = False
        self._build_controls()
        self.setLayout(body := column(self.strip, self.plot, self.caption, spacing=0.3))
        body.setStretch(1, 1)
        self.setFocusProxy(self.plot)
        self._filling = QTimer(self, singleShot=True, interval=FILL_EVERY_MS)
        self._filling.timeout.connect(self._show_curves)
        self._grown.connect(self._take, Qt.ConnectionType.QueuedConnection)

    def prepare_export(self) -> None:
        self._is_figure = True
        self.strip.hide()

    def use_best(self) -> None:
        if (sweep := self.plot.sweep) and sweep.best is not None:
            self.marker.move(sweep.best, "Use the best")

    def job(self, phase: Phase) -> Job | None:
        if phase is Phase.LIVE:
            self._show_scene()
        if phase is not Phase.EXTRA:
            return None
        origin = self.marker.origin
        marked = value_in(self.document.scene, shown_variable(origin).name)
        return partial(self._fill, scene=origin, marked=marked)

    def show_result(self, found: Found | None) -> None:
        self.found = found or Found(None, None, "the model cannot be fitted")
        self._show_curves()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The caption's room is fixed, so that its words never move the axes."""
        lines = min(4, 1 + em(CAPTION) // max(self.width(), 1))
        self.caption.setFixedHeight(lines * self.fontMetrics().lineSpacing())
        self.strip.setFixedHeight(round(STRIP_SHARE * self.height()))
        self._offer_strip()

    def _build_controls(self) -> None:
        self.vary = Choice("Vary", "What the curves are drawn against.")
        self.vary.setFixedWidth(em(9.8))
        self.vary.chosen.connect(lambda name: self._look(vary=name))
        self.best = button("Use the best", BEST_TIP, self.use_best)
        menu = QMenu(self)
        self.switches = {
            name: entry(menu, text, partial(self._toggle, name), ticked=partial(self._is_on, name))
            for name, text in SWITCHES.items()
        }
        show = menu_button("Show", "Choose what is drawn.", menu)
        vary = boxed(row(label("Vary", muted=True), self.vary, self.best, spacing=0.25))
        self.controls = boxed(WrappingRow(vary, show))

    def _look(self, **settings: object) -> None:
        self.document.look(sweep=replace(self.document.scene.view.sweep, **settings))

    def _is_on(self, name: str) -> bool:
        return getattr(self.document.scene.view.sweep, name)

    def _toggle(self, name: str) -> None:
        self._look(**{name: not self._is_on(name)})
        self._show_curves()

    def _offer_strip(self) -> None:
        has_room = self.height() >= em(STRIP_FROM) and not self._is_figure
        self.strip.setVisible(has_room and self._is_on("models"))

    def _fill(self, analysis: Analysis, scene: Scene, marked: Value) -> Found:
        found = Found(sweep_inputs(scene), None)
        try:
            for sweep in shown_steps(scene, analysis.memo, analysis.progress):
                self._grown.emit(found := found._replace(sweep=sweep))
            if (index := _quoted_index(sweep, marked)) is not None:
                precise = precise_at(sweep, scene, index, analysis.memo, analysis.progress)
                found = found._replace(precise=(index, precise))
        except InputError as error:
            return Found(found.inputs, None, str(error))
        return found

    def _take(self, found: Found) -> None:
        """A sweep that resumes passes quickly through what is already shown."""
        shown = self.found.sweep if same(found.inputs, self.found.inputs) else None
        if found.sweep and found.sweep.done > (shown.done if shown else 0):
            self.found = found
            if not self._filling.isActive():
                self._filling.start()

    def _show_curves(self) -> None:
        self._filling.stop()
        if sweep := self.found.sweep:
            self.plot.show_sweep(sweep, curves_of(sweep, self.document.scene.view.sweep))
        self._show_scene()

    def _show_scene(self) -> None:
        """An earlier scene's curves stay, pale, until the first new value comes."""
        scene, origin, plot = self.document.scene, self.marker.origin, self.plot
        variable = shown_variable(origin)
        self.vary.offer({each.name: each.title for each in variables(origin)})
        self.vary.show_value(variable.name)
        self._offer_strip()
        is_fresh = same(self.found.inputs, sweep_inputs(origin))
        if why_not := why_no_sweep(origin) or self.found.why_not:
            plot.show_prompt(f"{why_not[0].upper()}{why_not[1:]}.")
        elif not plot.sweep or plot.sweep.variable.name != variable.name:
            plot.show_prompt("Sweeping…")
        plot.show_marker(value_in(scene, variable.name), not is_fresh)
        self.caption.setText(self._caption() if is_fresh else "")
        enable(self.best, BEST_TIP, unless=self._why_no_best(is_fresh))

    def _caption(self) -> str:
        if not (sweep := self.plot.sweep):
            return ""
        if (index := _quoted_index(sweep, self.plot.value)) is None:
            return about_bands(sweep)
        place, precise = self.found.precise or (None, sweep)
        quoted, view = precise if place == index else sweep, self.document.scene.view.sweep
        words = reading(quoted, view, index, self.plot.value, place == index)
        return f"{words} {about_bands(sweep)}".strip()

    def _why_no_best(self, is_fresh: bool) -> str:
        if not (sweep := self.plot.sweep) or not is_fresh:
            return "There is no sweep of this scene yet."
        if sweep.variable.name in (POINTS, PRIOR):
            return "This belongs to the problem, so it is not chosen by its error."
        if not sweep.variable.is_settable:
            return FIXED[sweep.variable.name]
        return "" if sweep.best is not None else "Not every value has a held-out score yet."


def _quoted_index(sweep: Sweep, marked: Value) -> int | None:
    """Of the value nearest to the marker, or of the best for an automatic setting."""
    index = Scale.of(sweep).index_of(marked)
    return sweep.values.index(sweep.best) if index is None and sweep.best is not None else index
