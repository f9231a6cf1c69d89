"""The row above the digits: the pad's commands and the covering brush."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from bayes_gui.state.document import Document
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import button, enable, menu_button
from bayes_gui.widgets.layout import boxed, row
from bayes_gui.widgets.menus import entry
from bayes_gui.widgets.wrapping_row import WrappingRow
from engine.digits import edits
from engine.digits.scene import DigitsScene

BRUSHES = {"cover": "Cover", "uncover": "Uncover"}
BRUSH_TIPS = {
    "cover": "Dragging over the pixels hides them from the model (C).",
    "uncover": "Dragging over the pixels shows them again (U).",
}
SIZES = {size: f"{size} × {size}" for size in (1, 2, 3)}
CLEAR_TIP = "Empty the pad (Delete)."
UNCOVER_TIP = "Let the model see every pixel again."


class Toolbar(QWidget):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__()
        self.document = document
        self.clear = button("Clear", CLEAR_TIP, self.clear_pad)
        self.next = button("Real digit", "Classify another of the data (N).", self.show_next)
        self.brush = Segmented("Brush", BRUSHES, BRUSH_TIPS)
        self.brush.chosen.connect(lambda brush: document.look(brush=brush))
        self.brush_size = Segmented(
            "Brush size", {size: str(size) for size in SIZES}, "The brush's width, in pixels."
        )
        self.brush_size.chosen.connect(lambda size: document.look(brush_size=size))
        self.halves = QMenu("Cover &half", self)
        for name, pixels in edits.HALVES.items():
            entry(self.halves, name, partial(self._cover_only, pixels))
        half = menu_button("Half", "Cover half of the pixels.", self.halves)
        self.uncover = button("Uncover all", UNCOVER_TIP, self.uncover_all)
        brush = row(self.brush, self.brush_size, spacing=0.6)
        pad, whole = row(self.clear, self.next, spacing=0.2), row(half, self.uncover, spacing=0.2)
        self.covering = boxed(WrappingRow(boxed(brush), boxed(whole)))
        self.setLayout(WrappingRow(boxed(pad), self.covering))
        document.watch(lambda scene: scene.view.brush, self.brush.show_value)
        document.watch(lambda scene: scene.view.brush_size, self.brush_size.show_value)
        document.watch(
            lambda scene: "" if scene.has_digit else "The pad is empty.",
            lambda why: enable(self.clear, CLEAR_TIP, unless=why),
        )
        document.watch(
            lambda scene: "" if scene.covered else "No pixel is covered.",
            lambda why: enable(self.uncover, UNCOVER_TIP, unless=why),
        )

    def clear_pad(self) -> None:
        self.document.edit("Clear the pad", edits.clear)

    def show_next(self) -> None:
        self.document.edit("Show a digit", edits.next_example)

    def uncover_all(self) -> None:
        self.document.edit("Uncover pixels", replace, covered=())

    def _cover_only(self, pixels: set[int]) -> None:
        self.document.edit("Cover pixels", replace, covered=tuple(sorted(pixels)))
