"""Panels that stay folded to a row of tabs until one is wanted."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from bayes_gui.theme import em
from bayes_gui.widgets.controls import Card, boxed, button, row


class Drawer(Card):
    toggled = Signal()

    def __init__(
        self, pages: dict[str, tuple[str, QWidget]], first: QWidget, last: QWidget
    ) -> None:
        """`pages` maps a title to a tooltip and a panel. The others flank the tabs."""
        super().__init__()
        self.body.setContentsMargins(em(0.6), em(0.3), em(0.6), em(0.3))
        self.open_title: str | None = None
        self.pages = {title: page for title, (_, page) in pages.items()}
        self.tabs = {
            title: button(title, tip, partial(self.toggle, title), flat=True)
            for title, (tip, _) in pages.items()
        }
        self._stack = QStackedWidget()
        self._stack.hide()
        self._stack.setFixedHeight(em(15.5))
        self._stack.setMinimumWidth(1)
        self._stack.setContentsMargins(em(0.25), 0, em(0.25), em(0.3))
        for title, page in self.pages.items():
            self.tabs[title].setCheckable(True)
            self._stack.addWidget(page)
        self.strip = boxed(row(first, *self.tabs.values(), None, last, spacing=0.1))
        self.strip.setMinimumWidth(1)
        self.add(self.strip, self._stack)

    def toggle(self, title: str) -> None:
        self.open(None if title == self.open_title else title)
        self.toggled.emit()

    def open(self, title: str | None) -> None:
        self.open_title = title
        for each, tab in self.tabs.items():
            tab.setChecked(each == self.open_title)
        if title:
            self._stack.setCurrentWidget(self.pages[title])
        self._stack.setVisible(title is not None)
