"""The Surface view: the choice of height, over the picture."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.surface.plot import SurfacePlot
from bayes_gui.plane.surface.words import HEIGHTS, NO_DENSITY, TIPS
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Picker
from bayes_gui.widgets.controls import enable, label
from bayes_gui.widgets.layout import column, row
from engine.surface.frame import shown_height
from engine.surface.terrain import DENSITIES


class SurfacePanel(QWidget):
    def __init__(self, document: PlaneDocument, refresh: Callable[[], object]) -> None:
        super().__init__(accessibleName="Surface")
        self.document, self.plot = document, SurfacePlot(document, refresh)
        self.heights = Picker("Height", HEIGHTS, TIPS)
        self.heights.chosen.connect(self._choose)
        self.why_not = label(muted=True, shrinks=True)
        controls = row(label("Height", muted=True), self.heights, self.why_not, None)
        self.setLayout(body := column(controls, self.plot))
        body.setStretchFactor(self.plot, 1)
        body.setContentsMargins(em(0.85), em(0.45), em(0.85), em(0.45))
        self.setFocusProxy(self.plot)
        document.watch(lambda s: (shown_height(s), s.model.has_density), lambda _: self._show())

    def _choose(self, height: str) -> None:
        self.plot.change(height=height)
        self._show()

    def _show(self) -> None:
        scene = self.document.scene
        why_not = "" if scene.model.has_density else NO_DENSITY
        for height in DENSITIES:
            enable(self.heights.buttons[height], TIPS[height], unless=why_not)
        self.heights.show_value(shown_height(scene))
        self.why_not.setText(why_not)
