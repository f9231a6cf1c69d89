"""The right button both pans and opens menus: a click gives a menu, and a drag gives none."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QMouseEvent, QWindow


class RightButton(QObject):
    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        self._pressed_at, self._has_dragged = QPoint(), False
        QGuiApplication.styleHints().setContextMenuTrigger(Qt.ContextMenuTrigger.Release)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            self._pressed_at, self._has_dragged = event.position().toPoint(), False
        elif isinstance(event, QMouseEvent):  # at every move, since a drag may end where it began
            moved = (event.position().toPoint() - self._pressed_at).manhattanLength()
            self._has_dragged |= moved > QGuiApplication.styleHints().startDragDistance()
        elif isinstance(event, QContextMenuEvent) and event.reason() == event.Reason.Mouse:
            return self._has_dragged
        return False
