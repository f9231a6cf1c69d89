"""Starting and ending the application."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bayes_gui.style.theme import apply_style_sheet, apply_theme
from bayes_gui.version import VERSION
from bayes_gui.widgets.keyboard import TypingGuard
from bayes_gui.window.safety.log import start_log
from bayes_gui.window.safety.overrides import shield_overrides

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow


class Application(QApplication):
    file_wanted = Signal(str)  # macOS sends a double-clicked file as an event, not as an argument

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_wanted.emit(event.file())
        return super().event(event)


def application(*, styled: bool = True) -> Application:
    """The one application, made when first wanted, by default with its style sheet."""
    app = QApplication.instance()
    if not isinstance(app, Application):
        gc.disable()  # it could destroy a Qt object on the worker; the pipeline collects instead
        shield_overrides()
        app = Application(sys.argv[:1])
        app.setOrganizationName("Bayes Explorer")
        app.setApplicationName("Bayes Explorer")
        app.setApplicationVersion(VERSION)
        TypingGuard(app)
        apply_theme(app)
        if styled:
            apply_style_sheet(app)
    return app


def run(file: str | None) -> int:
    gc.disable()  # before the large imports, which it would slow; the pipeline collects from now on
    from bayes_gui.window.main_window import MainWindow

    return run_window(MainWindow, file)


def run_window(make: Callable[[], "MainWindow"], file: str | None = None) -> int:
    """Run the application until that window is closed."""
    from bayes_gui.window.safety.guard import guarded

    sys.setswitchinterval(0.001)  # so that a busy worker never keeps the window waiting for long
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it, and the next start recovers
    app = application(styled=False)
    start_log()
    window = make()
    apply_style_sheet(app)  # only now: Qt would style a widget again each time that it is laid out
    with guarded(window):
        app.file_wanted.connect(
            lambda name: QTimer.singleShot(0, window, lambda: window.files.open(Path(name)))
        )
        window.show_remembered()
        if file:
            app.file_wanted.emit(file)
        gc.freeze()  # later collections then skip all that the imports made
        status = app.exec()
        window.stop()
    return status
