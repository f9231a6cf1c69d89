"""The timer behind a Play button."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton


class PlayTimer(QTimer):
    """Calls `advance` again and again while it plays, and its button then reads "Pause"."""

    def __init__(self, button: QPushButton, interval: int, advance: Callable[[], object]) -> None:
        super().__init__(button, interval=interval)
        self._button = button
        self.timeout.connect(advance)

    def play(self, playing: bool) -> None:
        self.start() if playing else self.stop()
        self._button.setText("Pause" if playing else "Play")
