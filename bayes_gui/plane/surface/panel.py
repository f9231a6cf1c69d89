"""The Surface view: the choice of height and the angles, over the picture."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.slice_label import slice_label
from bayes_gui.plane.surface.plot import SurfacePlot
from bayes_gui.plane.surface.words import HEIGHTS, NO_DENSITY, TIPS
from bayes_gui.state.pipeline import Pipeline
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Picker
from bayes_gui.widgets.controls import enable, label
from bayes_gui.widgets.layout import boxed, column, row
from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.core.errors import InputError
from engine.core.wording import number, parse_number
from engine.scene.surface_view import LEAST_TILT, MOST_TILT
from engine.surface.frame import shown_height
from engine.surface.terrain import DENSITIES

ANGLES_EVERY_MS = 100  # as often as numbers can be read; painting them would slow each frame


class SurfacePanel(QWidget):
    def __init__(self, document: PlaneDocument, pipeline: Pipeline) -> None:
        super().__init__(accessibleName="Surface")
        self.document, self.plot = document, SurfacePlot(document, pipeline)
        self.heights = Picker("Height", HEIGHTS, TIPS)
        self.heights.chosen.connect(self._choose)
        self.why_not = label(muted=True, shrinks=True)
        self.turn = NumberField("Turn", "In degrees, clockwise as seen from above.", step=1)
        tip = f"In degrees over the plane, from {LEAST_TILT:g} to {MOST_TILT:g}."
        self.tilt = NumberField("Tilt", tip, step=1, low=LEAST_TILT, high=MOST_TILT)
        for name, field in ("turn", self.turn), ("tilt", self.tilt):
            field.setFixedWidth(em(2.9))
            field.entered.connect(partial(self._enter, name))
        heights = row(label("Height", muted=True), self.heights)
        angles = row(label("Turn", muted=True), self.turn, label("Tilt", muted=True), self.tilt)
        controls = WrappingRow(boxed(heights), boxed(angles), self.why_not)
        self.setLayout(body := column(controls, self.plot, slice_label(document, self)))
        body.setStretchFactor(self.plot, 1)
        body.setContentsMargins(em(0.85), em(0.45), em(0.85), em(0.45))
        self.setFocusProxy(self.plot)
        document.watch(lambda s: (shown_height(s), s.model.has_density), lambda _: self._show())
        soon = QTimer(self, singleShot=True, interval=ANGLES_EVERY_MS)
        soon.timeout.connect(self._show_angles)
        document.watch(lambda s: s.view.surface, lambda _: soon.isActive() or soon.start())
        self._show_angles()

    def _choose(self, height: str) -> None:
        self.plot.change(height=height)
        self._show()

    def _enter(self, angle: str, text: str) -> None:
        try:
            value = parse_number(text)
            self.plot.change(**{angle: value % 360 if angle == "turn" else value})
        except InputError as error:
            self.document.refused.emit(str(error))
        self._show_angles()

    def _show_angles(self) -> None:
        view = self.plot.settings
        for field, degrees in (self.turn, view.turn % 360), (self.tilt, view.tilt):
            field.show_value(degrees, number(round(degrees, 1)))

    def _show(self) -> None:
        scene = self.document.scene
        why_not = "" if scene.model.has_density else NO_DENSITY
        for height in DENSITIES:
            enable(self.heights.buttons[height], TIPS[height], unless=why_not)
        self.heights.show_value(shown_height(scene))
        self.why_not.setText(why_not)
        self.why_not.setVisible(bool(why_not))
