"""The strip at the top of the window: the menus, the workspaces, and undo."""

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QFrame, QMenu, QMenuBar, QSizePolicy, QToolButton

from bayes_gui.state.document import Document
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Segmented
from bayes_gui.widgets.controls import button, described, enable, menu_button
from bayes_gui.widgets.layout import row
from bayes_gui.workspaces import WORKSPACES

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow


class TopBar(QFrame):
    _document: Document[Any]

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.setObjectName("toolbar")
        tips = {kind: f"{each.purpose} ({each.shortcut})." for kind, each in WORKSPACES.items()}
        self.tabs = Segmented("Workspace", {k: each.title for k, each in WORKSPACES.items()}, tips)
        self.menu_bar = QMenuBar(self)
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for overflow in self.menu_bar.findChildren(QToolButton):
            described(overflow, "More menus")
        self.undo = button("Undo", "", lambda: self._document.undo())
        self.redo = button("Redo", "", lambda: self._document.redo())
        self.lessons = button("Lessons", "Browse the lessons (Ctrl+L).", window.toggle_browser)
        self.lessons.setCheckable(True)
        is_presenting = window.appearance.is_presenting
        caption, tip = ("Exit", "Leave") if is_presenting else ("Present", "Enter")
        self.present = button(
            caption, f"{tip} presenter mode (F5).", window.appearance.toggle_presenting
        )
        self.menu = QMenu(self)  # stands for the menu bar, which presenter mode hides
        menu = menu_button("Menu", "Every command.", self.menu)
        buttons = row(self.undo, self.redo, self.lessons, self.present, spacing=0.2)
        layout = row(menu, self.menu_bar, None, self.tabs, None, buttons, spacing=0.9)
        layout.setContentsMargins(em(0.3), em(0.25), em(0.55), em(0.3))
        self.setLayout(layout)
        for hidden in (self.tabs, self.menu_bar) if is_presenting else (menu,):
            hidden.hide()

    def show_document(self, document: Document[Any]) -> None:
        self._document, history = document, document.history
        self.tabs.show_value(document.scene.kind)
        for control, steps in (self.undo, history.past), (self.redo, history.future):
            tip = f"{control.text()}: {steps[-1].name}" if steps else ""
            enable(control, tip, unless="" if steps else f"Nothing to {control.text().lower()}.")
