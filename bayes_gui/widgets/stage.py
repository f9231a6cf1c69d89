"""The middle of the window: one view, or two behind a divider, under a row of tabs."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QProgressBar, QSplitter, QWidget

from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice, Segmented
from bayes_gui.widgets.controls import button, described, label
from bayes_gui.widgets.layout import Card, boxed, column, row
from bayes_gui.widgets.notice import Notice
from bayes_gui.widgets.parts import Tab
from bayes_gui.widgets.tab_row import TabRow

WIDEST_SWITCH = 0.5  # of the stage's width, beside a view's controls
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
SPLIT_TIP = "Show a second view beside or under this one (Ctrl+D)."
COPY_TIP = "Copy this view: a picture, or the text of a table."
EXPAND_TIP = (
    "Give the stage the whole window (X). Shift+X takes only the view under the pointer. "
    "Esc returns."
)


class Selection(NamedTuple):
    """The views that are chosen, by the names of their parts."""

    first: str = ""  # by default the main view
    second: str = ""
    is_beside: bool = False


class Page(QWidget):
    """A view under a row for its controls."""

    def __init__(self, tab: Tab, build: Callable[[], QWidget]) -> None:
        """`build` gives the view. If it has to make the view first, it calls `hold`."""
        super().__init__()
        self.tab, self.build = tab, build

    @property
    def view(self) -> QWidget:
        return self.build()

    def hold(self, view: QWidget, controls: QWidget | None) -> None:
        self.head = row(controls, spacing=0.6)
        self.head.setStretch(0, 1)
        self.above = row()  # for what has no room beside the controls
        self.setLayout(whole := column(self.above, self.head, spacing=0.3))
        whole.addWidget(view, 1)
        whole.addStretch(0)  # for a view that has a greatest height
        self.setMinimumSize(em(8), em(6))


class Stage(Card):
    changed = Signal()
    copy_asked = Signal()
    expand_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.selection = Selection()
        self.pages: dict[str, Page] = {}
        self._tab_row = TabRow()
        self.tabs = self._tab_row.tabs
        self.switches: dict[str, Segmented] = {}  # for each tab that holds several views
        self.shown: tuple[str, ...] = ()
        self.withheld: Collection[str] = ()
        self._alone: str | None = None
        self.keeps_split = True  # whether a view that is expanded brings the other along
        self._last: dict[str, str] = {}  # the view that each tab last showed
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=em(0.6))
        self._build_header()
        self._build_second_bar()
        self._build_footer()
        self.body.setContentsMargins(em(0.3), em(0.15), em(0.3), em(0.15))
        self.body.setSpacing(em(0.2))
        for each in self.header, self.splitter, self.footer:
            self.body.addWidget(each, int(each is self.splitter))
        self.notice = Notice(self)

    def fill(self, pages: dict[str, Page]) -> None:
        """Take the views, in the order of their tabs. Call it once."""
        self.pages = pages
        for page in pages.values():
            page.hide()
            self.splitter.addWidget(page)
        for title in dict.fromkeys(page.tab.place for page in pages.values()):
            self._add_tab(title)
        self.split.setVisible(len(pages) > 1)
        self._show()

    @property
    def offered(self) -> list[str]:
        return [name for name in self.pages if name not in self.withheld]

    @property
    def first(self) -> str:
        """The view whose tab is chosen."""
        return self.selection.first if self.selection.first in self.offered else self.offered[0]

    @property
    def second(self) -> str:
        second = self.selection.second
        return second if second in self.offered and second != self.first else ""

    def withhold(self, names: Collection[str]) -> None:
        """Offer all the views but these."""
        self.withheld = names
        self._show()

    def select(self, selection: Selection) -> None:
        self.selection = selection
        self._show()

    def open(self, name: str) -> None:
        """Go to a view's tab. The second view changes places with the first."""
        if name in self.offered:
            second = self.first if name == self.second else self.second
            self.select(self.selection._replace(first=name, second=second))

    def open_tab(self, title: str) -> None:
        if names := self._under(title):
            self.open(self._last[title] if self._last.get(title) in names else names[0])

    def open_second(self, name: str) -> None:
        """With no name, close the second view."""
        self.select(self.selection._replace(second=name))

    def reveal_main(self, is_split: bool) -> None:
        """Bring the main view into sight: beside the first, or else in its place."""
        main = self.offered[0]
        if main in self.shown:
            return
        if is_split or not self._has_tabs:  # without tabs there would be no way back
            self.select(Selection(self.first, main, self.selection.is_beside or not is_split))
        else:
            self.open(main)

    def toggle_split(self) -> None:
        others = [name for name in self.offered if name != self.first]
        self.open_second("" if self.second or not others else others[0])

    def show_alone(self, name: str | None) -> None:
        """Show no tabs, and a view with its split. With "" show none, and with None go back."""
        self._alone = name
        self._build_wanted()
        own_row = self.pages[name].head if name and len(self._wanted()) == 1 else None
        (self._foot if own_row is None else own_row).addWidget(self.leave, 0, RIGHT)
        self.leave.setVisible(name is not None)
        self.footer.setVisible(own_row is None)
        self._show()

    def show_tabs(self, shown: bool) -> None:
        """A lesson's step has none, since it chooses the views."""
        self.header.setVisible(shown)
        self._show_controls()

    def show_progress(self, fraction: float) -> None:
        self.progress.setValue(round(100 * fraction))
        self.progress.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_header()
        self._place_switch()

    def _fit_header(self) -> None:
        """Copy, Split and then Expand give way before a tab is cut. A right click offers them."""
        margins = self.body.contentsMargins()
        room = self.contentsRect().marginsRemoved(margins).width()
        room -= self._tab_row.sizeHint().width()
        for box in self._spare:
            room -= box.sizeHint().width() + em(0.2)
            box.setVisible(room >= 0)

    def _under(self, title: str) -> list[str]:
        return [name for name in self.offered if self.pages[name].tab.place == title]

    def _wanted(self) -> tuple[str, ...]:
        first, second, main = self.first, self.second, self.offered[0]
        with_main = (main, first) if self.pages[first].tab.with_main else (first,)
        chosen = (first, second) if second else with_main
        if self._alone is None or (self.keeps_split and self._alone in chosen):
            return chosen
        return (self._alone,) if self._alone else ()

    def _build_wanted(self) -> None:
        for name in filter(None, (self.first, self.second, self._alone)):
            self.pages[name].build()

    def _show(self) -> None:
        self._build_wanted()
        before, self.shown = self.shown, self._wanted()
        focus = self.focusWidget()
        for name in set(before) - set(self.shown):
            if focus and focus.hasFocus() and self.pages[name].isAncestorOf(focus):
                self.setFocus()  # Qt would pick the next control, where a key changes the scene
            self.pages[name].hide()
        is_beside = self.selection.is_beside and bool(self.second)
        way = Qt.Orientation.Horizontal if is_beside else Qt.Orientation.Vertical
        if (before, self.splitter.orientation()) != (self.shown, way):
            self.splitter.setOrientation(way)
            for index, name in enumerate(self.shown):
                self.splitter.insertWidget(index, self.pages[name])
                self.pages[name].show()
            shares = [2000, 2000]
            if len(self.shown) > 1 and (tab := self.pages[self.shown[1]].tab).with_main:
                shares[is_beside] = (2000 if is_beside else 1700) if tab.is_tall else 3000
            self.splitter.setSizes(shares + [0] * (self.splitter.count() - len(shares)))
        self._show_controls()
        if self.hasFocus() and self.shown:
            self.pages[self.shown[0]].view.setFocus()
        self.changed.emit()

    def _show_controls(self) -> None:
        first, second, place = self.first, self.second, self.pages[self.first].tab.place
        self._last[place] = first
        tabs = (self.pages[name].tab for name in self.offered)
        on_row = {place, *(tab.place for tab in tabs if not tab.on_request)}
        self._tab_row.offer([title for title in self.tabs if title in on_row], place)
        for title, switch in self.switches.items():
            if title == place:
                switch.show_value(first)
                for name, each in switch.buttons.items():
                    each.setVisible(name in self.offered)
            switch.setVisible(title == place and len(self._under(title)) > 1 and self._has_tabs)
        self._place_switch()
        self.split.setChecked(bool(second))
        if second:
            self._row_of(second).addWidget(self._second_bar, 0, RIGHT)
            self.choice.offer({n: self.pages[n].tab.title for n in self.offered if n != first})
            self.choice.show_value(second)
            self.turn.setText("Under" if self.selection.is_beside else "Beside")
        self._second_bar.setVisible(bool(second) and self._has_tabs)

    def _place_switch(self) -> None:
        """A wide switch has a row to itself, so that the view's controls are not squeezed."""
        page = self.pages[self.first]
        if switch := self.switches.get(page.tab.place):
            is_wide = switch.sizeHint().width() > WIDEST_SWITCH * self.width()
            place = page.above if is_wide else self._row_of(self.first)
            if place.indexOf(switch) < 0:
                place.insertWidget(0, switch, 0, LEFT)

    def _row_of(self, name: str) -> QBoxLayout:
        """Where the stage's own controls go on a page. Half a stage has no room beside a view's."""
        page = self.pages[name]
        return page.above if self.selection.is_beside and self.second else page.head

    @property
    def _has_tabs(self) -> bool:
        return self._alone is None and self.header.isVisibleTo(self)

    def _add_tab(self, title: str) -> None:
        tabs = {name: self.pages[name].tab for name in self._under(title)}
        tips = {name: tab.tip for name, tab in tabs.items()}
        self._tab_row.add(title, " ".join(tips.values()), partial(self.open_tab, title))
        if len(tabs) > 1:
            self.switches[title] = Segmented(title, {n: t.title for n, t in tabs.items()}, tips)
            self.switches[title].setParent(self)
            self.switches[title].chosen.connect(self.open)

    def _build_header(self) -> None:
        self.split = button("Split", SPLIT_TIP, self.toggle_split, flat=True)
        self.split.setCheckable(True)
        self.copy = button("Copy", COPY_TIP, self.copy_asked.emit, flat=True)
        self.expand = button("Expand", EXPAND_TIP, self.expand_asked.emit, flat=True)
        self._spare = [boxed(row(each)) for each in (self.expand, self.split, self.copy)]
        expand, split, copy = self._spare
        self.header = boxed(row(self._tab_row, None, split, copy, expand, spacing=0.2))
        self._tab_row.changed.connect(self._fit_header)
        self.header.setMinimumWidth(1)

    def _build_second_bar(self) -> None:
        def turn() -> None:
            self.select(self.selection._replace(is_beside=not self.selection.is_beside))

        self.choice = Choice("Second view", "The second view.")
        self.choice.setFixedWidth(em(10.3))
        self.choice.chosen.connect(self.open_second)
        self.turn = button(
            "Beside", "Put this view beside the first, or under it.", turn, flat=True
        )
        self.shut = button("Close", "Close this view.", partial(self.open_second, ""), flat=True)
        self._second_bar = boxed(row(self.choice, self.turn, self.shut, spacing=0.2))
        self._second_bar.setParent(self)

    def _build_footer(self) -> None:
        self.hint = label(muted=True, shrinks=True)
        self.progress = described(QProgressBar(textVisible=False), "Progress of the fit")
        self.progress.setFixedWidth(em(4))
        # If it moved the views as it came, their new frame would start the slow job again.
        (policy := self.progress.sizePolicy()).setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.leave = button(
            "Return", "Show the other views again (Esc).", self.expand_asked.emit, flat=True
        )
        self._foot = row(self.hint, None, self.progress, self.leave)
        self.footer = boxed(self._foot)
        self.progress.hide()
        self.leave.hide()
