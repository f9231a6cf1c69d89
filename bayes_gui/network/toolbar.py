"""The row above the network: tools, and what is drawn."""

from functools import partial
from operator import attrgetter

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bayes_gui.network.canvas import Canvas
from bayes_gui.network.gestures import TOOLS
from bayes_gui.style import theme
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import button
from bayes_gui.widgets.layout import boxed, row
from bayes_gui.widgets.wrapping_row import WrappingRow

# By the field of the view that each sets: a caption, a key and a tip.
LAYERS = {
    "tables": ("Tables", "T", "Draw each small table in place of its node’s bars"),
    "independence": ("Independent", "I", "Fade the nodes independent of the selected one"),
    "most_probable": ("Most probable", "M", "Mark the most probable joint assignment"),
}


class Toolbar(QWidget):
    hinted = Signal(str)

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.canvas, document = canvas, canvas.document
        tips = {name: f"{name} ({tool.key}): {tool.hint}" for name, tool in TOOLS.items()}
        self.tools = Segmented("Tool", {name: name for name in TOOLS}, tips)
        self.tools.chosen.connect(self.use_tool)
        self.layers = {
            field: button(caption, f"{tip} ({key}).", partial(self.toggle, field))
            for field, (caption, key, tip) in LAYERS.items()
        }
        for field, control in self.layers.items():
            control.setCheckable(True)
            document.watch(attrgetter(f"view.{field}"), control.setChecked)
        self.showing = boxed(row(*self.layers.values(), spacing=0.2))
        self.arrange = button("Arrange", "Lay the nodes out in layers (R).", document.arrange)
        self.fit = button("Fit", "Show the whole network (F).", document.fit_view)
        placing = boxed(row(self.arrange, self.fit, spacing=0.2))
        self.setLayout(WrappingRow(self.tools, self.showing, placing))
        if theme.look.is_presenting:  # their keys and the menu remain
            placing.hide()

    def use_tool(self, name: str) -> None:
        self.canvas.tool = name
        self.canvas.update()
        self.tools.show_value(name)
        self.hinted.emit(f"{name}: {TOOLS[name].hint}")

    def is_on(self, field: str) -> bool:
        return getattr(self.canvas.document.scene.view, field)

    def toggle(self, field: str) -> None:
        """Tables change the network's height, so the view is fitted again."""
        refit = {"window": None} if field == "tables" else {}
        self.canvas.document.look(**{field: not self.is_on(field)}, **refit)
