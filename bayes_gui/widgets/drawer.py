"""Panels that stay folded to a row of tabs until one is wanted."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import button
from bayes_gui.widgets.layout import Card, boxed, column, row

HEIGHT, LEAST_HEIGHT = 15.5, 8  # of a page, in ems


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
        for tab in self.tabs.values():
            tab.setCheckable(True)
        self._list = Choice("Panel", "Open a panel.", {None: "No panel"} | {t: t for t in pages})
        self._list.chosen.connect(lambda title: self.toggle(title or self.open_title))
        self._list.setMinimumWidth(em(9))
        self._tabs = boxed(row(*self.tabs.values(), spacing=0.1))
        # Narrower than other buttons, so that all fit in a window of 1280 pixels.
        self._tabs.setStyleSheet("QPushButton { padding: 0 2px; }")
        self._flanks = first, last
        self._strip = boxed(row(first, self._tabs, self._list, None, last, spacing=0.1))
        self._pages = boxed(column(*self.pages.values()))
        self._pages.setContentsMargins(em(0.25), em(0.2), em(0.25), em(0.3))
        for each in self._strip, self._pages:
            each.setMinimumWidth(1)
        self.add(self._strip, self._pages, spacing=0.1)
        self.show_tabs(True)
        self.open(None)

    def show_tabs(self, shown: bool) -> None:
        """With tabs every page is as tall, so that changing page moves nothing."""
        self._strip.setVisible(shown)
        self._pages.setMinimumHeight(em(HEIGHT if shown else LEAST_HEIGHT))
        self._pages.setMaximumHeight(em(HEIGHT))

    def toggle(self, title: str | None) -> None:
        self.open(None if title == self.open_title else title)
        self.toggled.emit()

    def open(self, title: str | None) -> None:
        self.open_title = title
        self._list.show_value(title)
        for each, tab in self.tabs.items():
            tab.setChecked(each == title)
            self.pages[each].setVisible(each == title)
        self._pages.setVisible(title is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the tabs have no room, a list stands for them."""
        needed = sum(each.sizeHint().width() for each in (self._tabs, *self._flanks)) + em(1.6)
        self._tabs.setVisible(self.width() >= needed)
        self._list.setVisible(self.width() < needed)
