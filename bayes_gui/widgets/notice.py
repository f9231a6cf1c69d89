"""A message that floats over another widget and blocks nothing."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from bayes_gui.style.theme import em

REMARK_MS = 7000


class Notice(QLabel):
    """An error stays until it is clicked or the work goes on. A remark fades by itself."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.hide()
        self.setMargin(em(0.6))
        self._over = over
        self._timer = QTimer(self, singleShot=True, interval=REMARK_MS)
        self._timer.timeout.connect(self.hide)

    def say_error(self, text: str) -> None:
        self._say(text, "error")
        self._timer.stop()

    def say_remark(self, text: str) -> None:
        self._say(text, "remark")
        self._timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def _say(self, text: str, style: str) -> None:
        self.setObjectName(style)
        self.style().unpolish(self)
        self.style().polish(self)
        self.setText(text[:1000])
        longest = max(map(self.fontMetrics().horizontalAdvance, self.text().split("\n")))
        width = min(longest + em(1.8), self._over.width() - em(8))
        height = self.heightForWidth(width)
        left, top = (self._over.width() - width) // 2, em(1.6)
        if style == "remark":  # clear of the view's own remarks along its top, and of its legend
            left, top = min(left, em(5.4)), max(0, self._over.height() - height - em(6.4))
        self.setGeometry(left, top, width, height)
        self.show()
        self.raise_()
