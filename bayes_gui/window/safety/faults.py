"""An unexpected exception, on any thread, is logged and shown in place, and the work goes on."""

import re
import sys
import threading
import traceback
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from bayes_gui.window.safety.log import log

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow

OPENING = "Something went wrong: "


class Faults(QObject):
    _caught = Signal(str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._logged: set[tuple[object, ...]] = set()
        # Queued, since the fault may be on another thread or in the middle of a repaint.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._waiting_for_release = QTimer(self, singleShot=True, interval=50)
        self._waiting_for_release.timeout.connect(self._end_gestures)
        self._hooks = sys.excepthook, sys.unraisablehook, threading.excepthook
        sys.excepthook = lambda _, error, __: self._catch(error)
        sys.unraisablehook = lambda fault: self._catch(fault.exc_value)
        threading.excepthook = lambda fault: self._catch(fault.exc_value)

    def stop(self) -> None:
        sys.excepthook, sys.unraisablehook, threading.excepthook = self._hooks

    def _catch(self, error: BaseException | None) -> None:
        if error is not None:
            words = re.sub(r"Error calling Python override of \S+ ", "", str(error))  # PySide's
            cause = f"{type(error).__name__}: {words}".splitlines()[0].rstrip(":. ")[:200]
            details = " Help > Open the log has the details." if self._log(error) else ""
            self._caught.emit(
                f"{OPENING}{cause}.\nThe scene is still open, and undo works.{details}"
            )

    def _log(self, error: BaseException) -> bool:
        """Once for each place, since a fault in a drag comes back with every frame."""
        frames = traceback.walk_tb(error.__traceback__)
        place = type(error), *((frame.f_code, line) for frame, line in frames)
        if place not in self._logged and log("".join(traceback.format_exception(error))):
            self._logged.add(place)
        return place in self._logged

    def _show(self, text: str) -> None:
        try:
            self._end_gestures()
            notice = self._window.workspace.notice
            # Showing it repaints what lies below, and that may be the very thing that fails.
            if not (notice.isVisible() and notice.text().startswith(OPENING)):
                self._window.files.complain(text)
        except Exception as error:  # or it would come back here for ever
            self._log(error)

    def _end_gestures(self) -> None:
        """A gesture that the fault left open would block undo. A drag may first run its course."""
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._waiting_for_release.start()
            return
        for document in *self._window.work.values(), self._window.document:
            document.end()
