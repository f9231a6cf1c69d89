"""A message along the foot of another widget, which blocks nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from bayes_gui.style.theme import em

REMARK_MS = 7000


class Notice(QLabel):
    """An error stays until it is clicked or the work goes on. A remark fades by itself.

    On the stage it takes the place of the hint. It is in no layout, so no view moves as it comes.
    """

    def __init__(self, over: QWidget) -> None:
        super().__init__(over, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.hide()
        self.setContentsMargins(em(0.4), 1, em(0.4), 1)
        self._over = over
        self._timer = QTimer(self, singleShot=True, interval=REMARK_MS)
        self._timer.timeout.connect(self.hide)
        over.installEventFilter(self)

    def say_error(self, text: str) -> None:
        self._say(text, "error")
        self._timer.stop()

    def say_remark(self, text: str) -> None:
        self._say(text, "remark")
        self._timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _say(self, text: str, style: str) -> None:
        self.setObjectName(style)
        self.style().unpolish(self)
        self.style().polish(self)
        self.setText(text[:1000])
        self._place()
        self.show()
        self.raise_()

    def _place(self) -> None:
        room = self._over.rect().adjusted(2, 2, -2, -2)
        room.setTop(room.bottom() - self.heightForWidth(room.width()))
        self.setGeometry(room)
