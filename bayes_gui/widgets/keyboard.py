"""While a field or an editable table has the focus, keys type. Esc gives them back to the window.

Qt sees to this only inside a text editor, and not in a table between one cell and the next.
"""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QTableView,
    QWidget,
)

from bayes_gui.widgets.number_field import NumberField
from bayes_gui.widgets.tab_order import TabOrder

Key, Modifier = Qt.Key, Qt.KeyboardModifier

COMMAND_MODIFIERS = Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier
ENTER = Key.Key_Return, Key.Key_Enter
ERASING = Key.Key_Backspace, Key.Key_Delete
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
MOVING = Key.Key_Home, Key.Key_End, *ARROWS


class TypingGuard(QObject):
    """It filters only the widget that has the focus, so that other events cost nothing."""

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        app.focusChanged.connect(self._follow)
        self._tab_order = TabOrder(app)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QAbstractButton | QComboBox) and not _is_in_editable_table(watched):
            # During a drag, a menu that a key opened would swallow the release.
            return event.type() == QEvent.Type.KeyPress and bool(QApplication.mouseButtons())
        if event.type() != QEvent.Type.ShortcutOverride or QApplication.mouseButtons():
            return False  # a key that is pressed during a drag is not typed
        assert isinstance(event, QKeyEvent) and isinstance(watched, QWidget)
        if isinstance(watched, QLineEdit) and _is_history(event) and not watched.isModified():
            event.ignore()  # with nothing typed, Undo and Redo are the window's
            return True
        is_taken = _leave(watched) if event.key() == Key.Key_Escape else _is_typing(watched, event)
        if is_taken:
            event.accept()
        return is_taken

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new and (
            isinstance(new, QLineEdit | QAbstractButton | QComboBox) or _is_in_editable_table(new)
        ):
            new.installEventFilter(self)


def _is_in_editable_table(widget: QObject | None) -> bool:
    while widget and not isinstance(widget, QTableView):
        widget = widget.parent()
    return isinstance(widget, QTableView) and bool(widget.editTriggers())


def _is_history(event: QKeyEvent) -> bool:
    return any(map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))


def _is_typing(widget: QWidget, event: QKeyEvent) -> bool:
    if event.modifiers() & COMMAND_MODIFIERS:
        return False
    if isinstance(widget, QTableView) and event.text().isdigit():  # in a list, it picks a class
        return bool(widget.editTriggers() & QTableView.EditTrigger.AnyKeyPressed)
    if event.key() in ERASING:  # but selected rows are the window's to delete
        return not _selects_rows(widget)
    return event.key() < Key.Key_Escape or event.key() in MOVING  # characters come before Escape


def _leave(widget: QWidget) -> bool:
    """Leave a widget on Esc. Returns whether that uses up the key, which may also deselect."""
    if isinstance(widget, NumberField) or _is_in_editable_table(widget.parent()):
        return False  # these see to Esc themselves
    if isinstance(widget, QLineEdit) and widget.isModified():
        return False  # leaving would enter the text
    widget.clearFocus()
    return not _selects_rows(widget)


def _selects_rows(widget: QWidget) -> bool:
    several = QTableView.SelectionMode.ExtendedSelection
    return isinstance(widget, QTableView) and widget.selectionMode() == several
