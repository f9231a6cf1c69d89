"""The row above the plane: tools and colouring."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from bayes_gui.plane.document import PlaneDocument
from bayes_gui.plane.tools import TOOLS
from bayes_gui.plane.view import PlaneView
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice, Picker, Slider
from bayes_gui.widgets.controls import button, label, styled, tooltip
from bayes_gui.widgets.layout import boxed, row
from engine.scene.bands import fitted_words
from engine.scene.scene import Colouring

COLOURINGS: dict[Colouring, str] = {
    "posterior": "Mix the classes’ colours by their posteriors.",
    "regions": "Fill each region with the colour of its action.",
    "risk": "Show the conditional risk of the action that is taken.",
    "density": "Show the evidence p(x), in the classes’ colours.",
    "log-odds": "Show the log-odds of the class that the ROC detects, against the rest.",
}
ROOM_FOR_ALL = 30  # ems
PIN_TIP = "Keep this boundary, ROC and scores as a ghost while you change things (K)."


class Toolbar(QWidget):
    hinted = Signal(str)

    def __init__(self, document: PlaneDocument, view: PlaneView) -> None:
        super().__init__()
        self.document, self.view = document, view
        self.tool_name = "Move"
        tips = {
            name: f"{name} ({tool.key}): {tool.hint.format('points')}"
            for name, tool in TOOLS.items()
        }
        self.tools = Picker("Tool", {name: name for name in TOOLS}, tips)
        self.tools.chosen.connect(self.use_tool)
        self.brush = Slider("Brush size", "The size of the brush ([ and ]).", 6, 160)
        self.brush.setFixedWidth(em(7))
        self.brush.setValue(view.brush_radius)
        self.brush.valueChanged.connect(self._resize_brush)
        self.brush_bar = styled(QFrame(view), "floating")
        self.brush_bar.setLayout(sizing := row(label("Size", muted=True), self.brush))
        sizing.setContentsMargins(em(0.7), em(0.3), em(0.3), em(0.3))
        self.colours = Choice("Colour by", "What the colours of the plane show.")
        self.colours.setFixedWidth(em(8))
        self.colours.chosen.connect(lambda colouring: document.look(colouring=colouring))
        self._caption = label("Colour by", muted=True)
        self.colouring = boxed(row(self._caption, self.colours))
        self.pin = button("Pin", PIN_TIP, document.toggle_pin, flat=True)
        self.pin.setCheckable(True)
        self.fit = button("Fit view", "Show all the points (F).", document.fit_view, flat=True)
        self.setLayout(row(self.tools, None, self.colouring, self.pin, self.fit))
        document.watch(lambda _: document.pinned is not None, self.pin.setChecked)
        document.watch(
            lambda s: (s.view.colouring, s.model.has_density and not any(fitted_words(s))),
            self._show_colouring,
        )
        document.watch(lambda scene: scene.names[document.current_class], lambda _: self._hint())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside another view there is less room. Fit view is then in the View menu alone."""
        for each in self._caption, self.fit:
            each.setVisible(self.width() >= em(ROOM_FOR_ALL))

    def use_tool(self, name: str) -> None:
        self.tool_name = name
        self.tools.show_value(name)
        self.view.use_tool(name)
        self.brush_bar.setVisible(TOOLS[name].has_brush)
        self._hint()

    def _resize_brush(self, radius: int) -> None:
        self.view.brush_radius = radius
        self.view.redraw()

    def _hint(self) -> None:
        name = self.document.scene.names[self.document.current_class]
        self.hinted.emit(f"{self.tool_name}: {TOOLS[self.tool_name].hint.format(name)}")

    def _show_colouring(self, state: tuple[Colouring, bool]) -> None:
        """A model that learns only the posterior has no density to offer."""
        chosen, has_density = state
        names = [name for name in COLOURINGS if has_density or name != "density" or name == chosen]
        self.colours.offer({name: name.capitalize() for name in names})
        self.colours.show_value(chosen)
        self.colours.setToolTip(tooltip(COLOURINGS[chosen]))
