"""Keeping a recovery copy of each piece of unsaved work."""

import sys
import threading
import time
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal, Slot

from bayes_gui.state.work import Work, same_work
from bayes_gui.window.safety.copies import Copy, Origin, new_copy
from engine.core.errors import InputError
from engine.core.saved import Saved

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow

PAUSE = 0.8  # seconds between writes
REST = 4  # after a slow write, the pause is so many times as long as the write


class Autosave(QObject):
    """Each edit goes straight to the writer, so that it is copied even if the window then hangs."""

    reported = Signal(str)  # why copies cannot be written; empty once they can again

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._copies: dict[str, tuple[Copy, Saved]] = {}  # by the work's key, with its last scene
        self._waiting: dict[Copy, Saved | None] = {}  # None deletes the copy
        self._news, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._serve, name="autosave", daemon=True)
        self._thread.start()
        window.work_changed.connect(self._compare)
        self._compare()

    def adopt(self, copy: Copy, work: Work[Any]) -> None:
        """Carry on with the copy from which the work has just been recovered."""
        self._drop(work.key)
        self._copies[work.key] = copy, work.scene

    def stop(self, *, keep: bool) -> None:
        """Finish writing. `keep` leaves the copies for the next start to offer."""
        if not keep:
            for key in list(self._copies):
                self._drop(key)
        self._stopping.set()
        self._news.set()
        self._thread.join()
        for copy, _ in self._copies.values():
            copy.release()

    @Slot()
    def _compare(self) -> None:
        unsaved = {work.key: work for work in self._window.unsaved}
        for key, work in unsaved.items():
            copy, copied = self._copies.get(key, (None, None))
            path = str(work.path) if work.path else None
            origin = Origin(work.scene.kind, work.title, path, work.digest)
            if not (copy and copied and copy.origin == origin):
                self._hand_over(new := new_copy(origin), work.scene)
                self._drop(key)
                self._copies[key] = new, work.scene
            elif not same_work(copied, work.scene):
                self._hand_over(copy, work.scene)
                self._copies[key] = copy, work.scene
        for key in self._copies.keys() - unsaved.keys():
            self._drop(key)

    def _drop(self, key: str) -> None:
        if key in self._copies:
            self._hand_over(self._copies.pop(key)[0], None)

    def _hand_over(self, copy: Copy, scene: Saved | None) -> None:
        self._waiting[copy] = scene
        self._news.set()

    # On the writer's thread

    def _serve(self) -> None:
        trouble = ""
        while self._news.wait():
            self._news.clear()
            is_last, began = self._stopping.is_set(), time.monotonic()
            before, trouble = trouble, self._write_waiting()
            if is_last:
                return
            if bool(trouble) != bool(before):
                self.reported.emit(trouble)
            self._stopping.wait(max(PAUSE, REST * (time.monotonic() - began)))

    def _write_waiting(self) -> str:
        trouble = ""
        # Deletions come last, since a new copy may be taking an old one's place.
        for copy, _ in sorted(self._waiting.copy().items(), key=lambda pair: pair[1] is None):
            scene = self._waiting.pop(copy)
            try:
                copy.delete() if scene is None else copy.write(scene)
            except InputError as error:
                trouble = f"Unsaved work would not survive a crash, so save it often. {error}"
                self._waiting.setdefault(copy, scene)  # for another try, at the next edit
            except Exception as error:  # this thread must live on
                sys.excepthook(type(error), error, error.__traceback__)
        return trouble
