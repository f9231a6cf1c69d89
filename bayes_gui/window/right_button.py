"""The right button both pans and opens menus: a click gives a menu, and a drag gives none."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QMouseEvent, QWindow


class RightButton(QObject):
    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        self._pressed_at = QPoint()
        QGuiApplication.styleHints().setContextMenuTrigger(Qt.ContextMenuTrigger.Release)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            self._pressed_at = event.position().toPoint()
        elif isinstance(event, QContextMenuEvent) and event.reason() == event.Reason.Mouse:
            moved = (event.pos() - self._pressed_at).manhattanLength()
            return moved > QGuiApplication.styleHints().startDragDistance()
        return False
