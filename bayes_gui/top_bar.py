"""The strip at the top of the window: workspaces, the tools of the one in front, and undo."""

from typing import Any

from PySide6.QtWidgets import QFrame, QStackedWidget

from bayes_gui.document import Document
from bayes_gui.theme import em
from bayes_gui.widgets.controls import Segmented, button, enable, row, styled
from bayes_gui.workspace import TITLES

TIPS = {
    "plane": "Classify points in a plane (F6).",
    "digits": "Classify handwritten digits (F7).",
    "network": "Build and question a Bayes network (F8).",
}


class TopBar(QFrame):
    _document: Document[Any]

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self.tabs = Segmented("Workspace", TITLES, TIPS)
        for tab in self.tabs.buttons.values():
            styled(tab, "tab")
        self.tools = QStackedWidget()
        self.undo = button("Undo", "", lambda: self._document.undo())
        self.redo = button("Redo", "", lambda: self._document.redo())
        layout = row(self.tabs, self.tools, row(self.undo, self.redo, spacing=0.2), spacing=1)
        layout.setStretch(1, 1)
        layout.setContentsMargins(em(0.7), em(0.35), em(0.7), em(0.5))
        self.setLayout(layout)

    def show_document(self, document: Document[Any]) -> None:
        self._document, history = document, document.history
        self.tabs.show_value(document.scene.kind)
        for control, steps in (self.undo, history.past), (self.redo, history.future):
            tip = f"{control.text()}: {steps[-1].name}" if steps else ""
            enable(control, tip, unless="" if steps else f"Nothing to {control.text().lower()}.")
