"""Keeping a recovery copy of each document that has unsaved work."""

import sys
import threading
import time
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal, Slot

from bayes_gui.document import Document, same_work
from bayes_gui.safety.copies import Copy, Origin, new_copy
from engine.errors import InputError
from engine.saved import Saved

if TYPE_CHECKING:
    from bayes_gui.window import MainWindow

PAUSE = 0.8  # seconds between writes
REST = 4  # after a slow write, the pause is so many times as long as the write


class Autosave(QObject):
    """Each edit goes straight to the writer, so that it is copied even if the window then hangs."""

    reported = Signal(str)  # why copies cannot be written; empty once they can again

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._copies: dict[str, tuple[Copy, Saved]] = {}  # by kind, with the scene last handed over
        self._waiting: dict[Copy, Saved | None] = {}  # None deletes the copy
        self._news, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._serve, name="autosave", daemon=True)
        self._thread.start()
        window.document_added.connect(self._watch)
        for document in window.work.values():
            self._watch(document)

    def adopt(self, copy: Copy, scene: Saved) -> None:
        """Carry on with the copy from which a scene has just been recovered."""
        self._drop(scene.kind)
        self._copies[scene.kind] = copy, scene

    def stop(self, *, keep: bool) -> None:
        """Finish writing. `keep` leaves the copies for the next start to offer."""
        if not keep:
            for kind in list(self._copies):
                self._drop(kind)
        self._stopping.set()
        self._news.set()
        self._thread.join()
        for copy, _ in self._copies.values():
            copy.release()

    def _watch(self, document: Document[Any]) -> None:
        for signal in document.changed, document.filed:
            signal.connect(self._compare, Qt.ConnectionType.UniqueConnection)
        self._compare()

    @Slot()
    def _compare(self) -> None:
        for kind, document in self._window.work.items():
            copy, copied = self._copies.get(kind, (None, None))
            origin = Origin(kind, document.title, str(document.path) if document.path else None)
            if not document.is_modified:
                self._drop(kind)
            elif not (copy and copied and copy.origin == origin):
                self._hand_over(new := new_copy(origin), document.scene)
                self._drop(kind)
                self._copies[kind] = new, document.scene
            elif not same_work(copied, document.scene):
                self._hand_over(copy, document.scene)
                self._copies[kind] = copy, document.scene

    def _drop(self, kind: str) -> None:
        if kind in self._copies:
            self._hand_over(self._copies.pop(kind)[0], None)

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
        for copy in list(self._waiting):
            scene = self._waiting.pop(copy)
            try:
                copy.delete() if scene is None else copy.write(scene)
            except InputError as error:
                trouble = f"Unsaved work would not survive a crash, so save it often. {error}"
                self._waiting.setdefault(copy, scene)  # for another try, at the next edit
            except Exception as error:  # this thread must live on
                sys.excepthook(type(error), error, error.__traceback__)
        return trouble
