"""Tab follows the layout. Qt's own order is that of creation, so a rebuilt form would come last."""

import math
from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLayout, QWidget


class TabOrder(QObject):
    """Puts a window's controls in order just before Tab moves among them."""

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        app.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress:
            assert isinstance(event, QKeyEvent) and isinstance(watched, QWidget)
            if event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
                for first, second in pairwise(dict.fromkeys(_controls(watched.window()))):
                    QWidget.setTabOrder(first, second)
        return False

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)


def _controls(widget: QWidget) -> Iterator[QWidget]:
    """The visible controls within a widget: those that it lays out, then those that float."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    if isinstance(widget, QAbstractItemView):  # it leads Tab through its own editors
        return
    children = [each for each in widget.children() if isinstance(each, QWidget)]
    layouts = [each for each in widget.children() if isinstance(each, QLayout)]
    for child in sorted(children, key=lambda each: _place(each, layouts[0]) if layouts else ()):
        if child.isVisible() and not child.isWindow():
            yield from _controls(child)


def _place(widget: QWidget, layout: QLayout) -> tuple[float, ...]:
    """The widget's index in each of the nested layouts that lead to it."""
    if (index := layout.indexOf(widget)) >= 0:
        return (index,)
    inner = (each for each in layout.children() if isinstance(each, QLayout))
    places = ((layout.indexOf(each), *_place(widget, each)) for each in inner)
    return next((place for place in places if place[-1] < math.inf), (math.inf,))
