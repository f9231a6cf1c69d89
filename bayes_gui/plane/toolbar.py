"""The strip above the plane: tools, colouring and undo."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from bayes_gui.document import Document
from bayes_gui.plane.tools import TOOLS
from bayes_gui.plane.view import PlaneView
from bayes_gui.theme import em
from bayes_gui.widgets.controls import Segmented, Slider, button, enable, label, row
from engine.models.model import PosteriorModel
from engine.scene import Colouring

COLOURINGS: dict[Colouring, str] = {
    "posterior": "Mix the classes’ colours by their posteriors.",
    "regions": "Fill each region with the colour of its action.",
    "risk": "Show the conditional risk of the action that is taken.",
    "density": "Show the evidence p(x), in the classes’ colours.",
}


class Toolbar(QFrame):
    hinted = Signal(str)

    def __init__(self, document: Document, view: PlaneView) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self.document, self.view = document, view
        self.tool_name = "Move"
        tips = {
            name: f"{name} ({tool.key}): {tool.hint.format('points')}"
            for name, tool in TOOLS.items()
        }
        self.tools = Segmented("Tool", {name: name for name in TOOLS}, tips)
        self.tools.chosen.connect(self.use_tool)
        self.brush = Slider("Brush size", "", 6, 160)
        self.brush.setFixedWidth(em(7))
        self.brush.setValue(view.brush_radius)
        self.brush.valueChanged.connect(self._resize_brush)
        self.colouring = Segmented(
            "Colour by", {name: name.capitalize() for name in COLOURINGS}, COLOURINGS
        )
        self.colouring.chosen.connect(lambda colouring: document.look(colouring=colouring))
        self.fit = button("Fit view", "Show all the points (F).", document.fit_view)
        self.undo, self.redo = button("Undo", "", document.undo), button("Redo", "", document.redo)
        for each in (
            *self.tools.buttons.values(),
            *self.colouring.buttons.values(),
            self.fit,
            self.undo,
            self.redo,
        ):
            each.setMinimumWidth(each.sizeHint().width() + em(0.7))
        layout = row(
            self.tools, label("  Size", muted=True), self.brush, None,
            label("Colour by", muted=True), self.colouring, None,
            self.fit, self.undo, self.redo,
        )  # fmt: skip
        layout.setContentsMargins(em(0.7), em(0.35), em(0.7), em(0.5))
        self.setLayout(layout)
        document.watch(lambda scene: scene.view.colouring, self.colouring.show_value)
        document.watch(lambda scene: isinstance(scene.model, PosteriorModel), self._allow_density)
        document.watch(lambda scene: scene.names[document.current_class], lambda _: self._hint())
        document.filed.connect(self._show_history)
        self._show_history()

    def use_tool(self, name: str) -> None:
        self.tool_name = name
        self.tools.show_value(name)
        self.view.use_tool(name)
        why_not = "" if TOOLS[name].has_brush else "Only Spray and Erase have a size."
        enable(self.brush, "The size of the brush ([ and ]).", unless=why_not)
        self._hint()

    def _resize_brush(self, radius: int) -> None:
        self.view.brush_radius = radius
        self.view.redraw()

    def _hint(self) -> None:
        name = self.document.scene.names[self.document.current_class]
        self.hinted.emit(f"{self.tool_name}: {TOOLS[self.tool_name].hint.format(name)}")

    def _allow_density(self, lacks_density: bool) -> None:
        why_not = (
            "This model learns only the posterior, so it has no density." if lacks_density else ""
        )
        enable(self.colouring.buttons["density"], COLOURINGS["density"], unless=why_not)

    def _show_history(self) -> None:
        history = self.document.history
        for control, steps in (self.undo, history.past), (self.redo, history.future):
            tip = f"{control.text()}: {steps[-1].name}" if steps else ""
            enable(control, tip, unless="" if steps else f"Nothing to {control.text().lower()}.")
