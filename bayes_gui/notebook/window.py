"""The window that `show` opens, in the child process."""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication

from bayes_gui.notebook.serving import answer
from bayes_gui.state.work import Work
from bayes_gui.window.app import application, run_window
from bayes_gui.window.main_window import MainWindow
from bayes_gui.window.safety import returned_folder
from engine.core.errors import InputError, about_file
from engine.core.saved import Saved
from engine.files.file_kinds import free_name
from engine.files.scene_file import SUFFIX, save_scene
from engine.lessons.lesson import Lesson

NO_DISPLAY = (
    "show() needs a display, and none could be opened. figure() draws without one, and "
    "save_scene() writes a file to open on another computer."
)


class PythonWindow(MainWindow):
    """Closing it asks nothing about the scene that goes back to the caller."""

    abandoned = Signal()  # the caller was interrupted, or has ended

    def __init__(self, scene: Saved) -> None:
        self._kind = scene.kind
        self._kept: str | None = None  # the key of the work that needs no question
        super().__init__(None if isinstance(scene, Lesson) else scene)
        if isinstance(scene, Lesson):
            self.session.open(scene)
        else:
            self.document.work.title = "From Python"
            self.document.filed.emit()
        # Leaving without closing keeps the recovery copies.
        self.abandoned.connect(lambda: QApplication.exit(), Qt.ConnectionType.QueuedConnection)

    @property
    def returned(self) -> Work[Any]:
        """What is open in the workspace that was given the scene."""
        lesson = self.session.work if self._kind == Lesson.kind else None
        return lesson or self.work[self._kind].work

    @property
    def unsaved(self) -> list[Work[Any]]:
        return [work for work in super().unsaved if work.key != self._kept]

    def closeEvent(self, event: QCloseEvent) -> None:
        self.files.finish_typing()
        work = self.returned
        if work.is_modified and not work.path and self._keep_copy(work.scene):
            self._kept = work.key
        super().closeEvent(event)
        if not event.isAccepted():
            self._kept = None
            self.work_changed.emit()

    def _keep_copy(self, scene: Saved) -> bool:
        """Under File > Open recent, since the caller may not keep what it is given."""
        folder = returned_folder()
        path = folder / f"{time.strftime('%Y-%m-%d %H.%M.%S')}{SUFFIX}"
        try:
            with about_file(folder):
                folder.mkdir(0o700, parents=True, exist_ok=True)
                save_scene(scene, path := free_name(path) if path.exists() else path)
        except InputError:
            return False
        self.files.remember(path)
        return True


def edited(scene: Saved) -> Saved:
    """The scene as it is when the window has been closed."""
    _open_display()
    windows = []

    def make() -> MainWindow:
        windows.append(window := PythonWindow(scene))
        threading.Thread(target=_watch_caller, args=[window], daemon=True).start()
        return window

    run_window(make)
    windows[0].hide()  # if it was abandoned, it must lose the focus before its widgets are deleted
    return windows[0].returned.scene


def _open_display() -> None:
    """Without one, answer with an error and end, before Qt can abort."""
    said: list[str] = []

    def refuse() -> None:
        answer(RuntimeError("\n".join([NO_DISPLAY, *said])))
        os._exit(1)

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        refuse() if kind == QtMsgType.QtFatalMsg else said.append(f"Qt: {message}")

    qInstallMessageHandler(hear)
    platform = application(styled=False).platformName()
    qInstallMessageHandler(None)
    if platform in ("offscreen", "minimal"):  # nobody could close the window
        said.append(f"QT_QPA_PLATFORM is set to “{platform}”.")
        refuse()


def _watch_caller(window: PythonWindow) -> None:
    os.read(sys.stdin.fileno(), 1)  # it sends nothing more, so this waits for the pipe to close
    with suppress(RuntimeError):  # the window is gone already
        window.abandoned.emit()
