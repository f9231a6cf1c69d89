"""The stage's tabs, which close ranks without ever moving under the pointer."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from bayes_gui.widgets.controls import button, styled
from bayes_gui.widgets.layout import row


class TabRow(QWidget):
    changed = Signal()  # which tabs are shown

    def __init__(self) -> None:
        super().__init__()
        self.tabs: dict[str, QPushButton] = {}
        self._offered: Collection[str] = ()
        self._row = row(spacing=0)
        self.setLayout(self._row)

    def add(self, title: str, tip: str, open_tab: Callable[[], object]) -> None:
        self.tabs[title] = tab = styled(button(title, tip, open_tab), "tab")
        tab.setCheckable(True)
        self._row.addWidget(tab)

    def offer(self, titles: Collection[str], chosen: str) -> None:
        self._offered = titles
        for title, tab in self.tabs.items():
            tab.setEnabled(title in titles)
            tab.setChecked(title == chosen)
        pointed_at = (k for k, tab in enumerate(self.tabs.values()) if tab.underMouse())
        self._show_after(next(pointed_at, -1))

    def leaveEvent(self, event: QEvent) -> None:
        self._show_after(-1)

    def _show_after(self, held: int) -> None:
        """Show or hide the tabs to the right of this index. A chosen tab is always shown."""
        for index, (title, tab) in enumerate(self.tabs.items()):
            if index > held or tab.isChecked():
                tab.setVisible(title in self._offered)
        self.changed.emit()
