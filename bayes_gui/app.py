"""Starting and ending the application."""

import gc
import sys
from pathlib import Path

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QApplication

from bayes_gui.theme import apply_theme
from bayes_gui.window import MainWindow

FIRST_SIZE = QSize(1760, 1000)


def application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(sys.argv[:1])
        app.setOrganizationName("Bayes Explorer")
        app.setApplicationName("Bayes Explorer")
        apply_theme(app)
    return app


def run(file: str | None) -> int:
    sys.setswitchinterval(0.001)  # so that a busy worker never keeps the window waiting for long
    app = application()
    window = MainWindow()
    room = app.primaryScreen().availableSize()
    window.resize(room.boundedTo(FIRST_SIZE))
    if window.size() == FIRST_SIZE:
        window.show()
    else:
        window.showMaximized()
    if file:
        QTimer.singleShot(0, window, lambda: window.files.open(Path(file)))
    gc.freeze()  # later collections then skip all that the imports made
    status = app.exec()
    window.stop()
    return status
