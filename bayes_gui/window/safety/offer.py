"""Offering back the work that a window left unsaved when it was killed."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject

from bayes_gui.state.work import Work
from bayes_gui.widgets.controls import button
from bayes_gui.window.safety.autosave import Autosave
from bayes_gui.window.safety.bar import Bar
from bayes_gui.window.safety.copies import Copy, claim_abandoned
from engine.core.errors import InputError
from engine.files.scene_file import load

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow


class Offer(Bar):
    """One copy at a time, the newest first. A copy stays on disk until it is saved or discarded."""

    def __init__(self, window: "MainWindow", autosave: Autosave) -> None:
        super().__init__(
            window,
            "Unsaved work",
            button("Recover", "Open this work again.", self.recover),
            discard := button("Discard", "Delete this work for good.", self.discard),
            button("Later", "Keep it for the next start, or for the File menu.", self.put_off),
        )
        self._window, self._autosave = window, autosave
        self._found: list[tuple[float, Copy]] = []
        discard.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The second half of a double click would discard the next copy, unseen."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def look(self) -> bool:
        """Whether there is anything to offer."""
        self.put_off()
        self._found = claim_abandoned()
        self._offer_first()
        return bool(self._found)

    def recover(self) -> None:
        copy, files = self._found[0][1], self._window.files
        try:
            scene = load(copy.file)
        except InputError as error:
            self._give_up(self._pop(), str(error).removeprefix(f"{copy.file}: "))
            return
        origin = copy.origin
        work = Work(scene, origin.title, Path(origin.path) if origin.path else None)
        work.digest = origin.digest
        if files.take_work(work):
            self._autosave.adopt(self._pop(), work)

    def discard(self) -> None:
        self._pop().delete()

    def put_off(self) -> None:
        while self._found:
            self._pop().release()

    def _pop(self) -> Copy:
        copy = self._found.pop(0)[1]
        self._offer_first()
        return copy

    def _offer_first(self) -> None:
        if not self._found:
            self.say("")
            return
        (seconds, copy), others = self._found[0], len(self._found) - 1
        moment = time.strftime("%Y-%m-%d at %H:%M", time.localtime(seconds))
        self.say(
            f"Unsaved work on the {copy.origin.kind} “{copy.origin.title[:100]}” was left on "
            f"{moment}." + (f" {others} more to follow." if others else "")
        )

    def _give_up(self, copy: Copy, cause: str) -> None:
        try:
            place = f"The copy is kept as {copy.set_aside()}"
        except InputError as error:
            place = str(error)
        self._window.files.complain(f"“{copy.origin.title}” cannot be recovered: {cause}\n{place}")


def offer_again(window: "MainWindow") -> None:
    if not any(offer.look() for offer in window.findChildren(Offer)):
        window.workspace.notice.say_remark("No unsaved work was left behind.")
