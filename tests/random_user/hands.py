"""Mouse and key events for any window of the app: they enter at the window, and Qt routes them."""

from driver import LEFT, NO_KEYS
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea
from shiboken6 import isValid


class Mouse:
    """Over one widget. It keeps to the window, so it goes on if the widget is destroyed."""

    def __init__(self, widget, button=LEFT, keys=NO_KEYS):
        self._top, self._how = widget.window(), (button, keys)
        self._origin = widget.mapTo(self._top, QPoint())

    def press(self, at):
        self._send(QTest.mousePress, *self._how, self._origin + at)

    def move(self, to):
        self._send(QTest.mouseMove, self._origin + to)

    def release(self, at):
        self._send(QTest.mouseRelease, *self._how, self._origin + at)

    def click(self, at):
        self._send(QTest.mouseClick, *self._how, self._origin + at)

    def double_click(self, at):
        self._send(QTest.mouseDClick, *self._how, self._origin + at)

    def turn_wheel(self, at, notches):
        turn = QPoint(0, 120 * notches)
        self._send(QTest.wheelEvent, self._origin + at, turn, QPoint(), self._how[1])

    def ask_for_menu(self, at):
        at = self._origin + at
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, self._top.mapToGlobal(at))
        self._send(QApplication.sendEvent, event)

    def _send(self, event, *details):
        if isValid(self._top) and (handle := self._top.windowHandle()):
            event(handle, *details)


def press_keys(window, keys):
    QTest.keySequence(window.windowHandle(), QKeySequence(keys))


def write(text):
    """Over the text of the field that has the focus. What a keyboard lacks is pasted."""
    top = QApplication.focusWidget().window()
    press_keys(top, "Ctrl+A")
    if text.isascii() and len(text) < 8:
        press_keys(top, "Backspace")
        for letter in text:
            QTest.keyClick(top.windowHandle(), letter)
    else:
        QApplication.clipboard().setText(text)
        press_keys(top, "Ctrl+V")


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in QDragEnterEvent, QDropEvent:
        event = kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS)
        QApplication.sendEvent(window, event)


def scroll_to(widget):
    holder = widget
    while holder := holder.parentWidget():
        if isinstance(holder, QScrollArea):
            holder.ensureWidgetVisible(widget)
