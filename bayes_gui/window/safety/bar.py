"""A message with buttons, in a strip across the window. It blocks nothing."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QMainWindow, QToolBar, QWidget

from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import described, label
from bayes_gui.widgets.layout import boxed, row


class Bar(QToolBar):
    def __init__(self, window: QMainWindow, name: str, *buttons: QWidget) -> None:
        super().__init__(name, window, movable=False)
        self.setObjectName(name)
        self.toggleViewAction().setVisible(False)
        self.message = label(wrap=True)
        self._row = row(self.message, *buttons)
        self._row.setStretch(0, 1)
        self.addWidget(described(boxed(self._row), name))
        window.addToolBarBreak()
        window.addToolBar(Qt.ToolBarArea.TopToolBarArea, self)
        self.hide()

    def say(self, text: str) -> None:
        """Nothing to say hides it."""
        self.message.setText(text)
        self._dress()
        self.setVisible(bool(text))

    def changeEvent(self, event: QEvent) -> None:
        """It outlives a change of theme or text size."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._dress()

    def _dress(self) -> None:
        self._row.setContentsMargins(em(0.7), em(0.2), em(0.5), em(0.2))
        sheet = (
            f"QToolBar {{ background: {colour('warning_paper').name()}; border: none; }}"
            f"QLabel {{ color: {colour('warning').name()}; }}"
        )
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
