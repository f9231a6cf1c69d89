"""A run: the user's actions, with the checks between them."""

import gc
import json
import traceback
from collections import Counter
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

from driver import Driver
from PySide6.QtWidgets import QMessageBox

from bayes_gui.state import document as documents
from bayes_gui.state.history import OVERHEAD, History
from bayes_gui.state.memory import release_memory
from bayes_gui.state.work import same_work
from bayes_gui.window.main_window import MainWindow
from bayes_gui.window.safety import autosave
from engine.core.memo import Memo
from engine.files.scene_file import encode_scene, load
from random_user.checks import check_same_numbers, check_screen, numbers, watching
from random_user.ledger import Ledger
from random_user.user import User

UNDO_BUDGET = 20 * OVERHEAD  # small, so that it is often full between one Open and the next


class Run(ExitStack):
    def __init__(self, folder, seed, *, is_patient=False):
        super().__init__()
        self.faults, self.tally = {}, Counter()  # the first story of each fault; what was checked
        self._is_patient = is_patient
        self.enter_context(patch.object(documents, "History", partial(History, UNDO_BUDGET)))
        self.ledger = self.enter_context(Ledger())
        self.window = self.ledger.window = MainWindow()
        self.window.resize(1280, 720)
        self.driver = Driver(self.window)
        self.user = User(self.driver, folder, seed, self.ledger)
        for each in *self.user.folder.stubs(), watching(self._blame):
            self.enter_context(each)
        self.callback(self.window.stop)
        self.callback(self.window.hide)  # or it would be hidden as Python ends, half destroyed
        self.enter_context(patch.object(autosave, "PAUSE", 0.05))
        self.callback(autosave.Autosave(self.window).stop, keep=False)
        gc.freeze()

    def step(self):
        self._attempt(self._act)
        count = self.user.count
        if count % 5 == 0:
            self._attempt(partial(check_screen, self.window))
        if count % 10 == 0:
            self._attempt(self._audit)
        if count % 300 == 280:
            self._attempt(self._quit)
        if count % 100 == 0:
            release_memory()  # as the window does at the pauses that this user never makes
        if count % 300 == 100:
            self._attempt(self._retrace)
        if count % 300 == 200:
            self._attempt(self._reopen)

    def _act(self):
        document = self.window.document
        history, scene = document.history, document.scene
        steps = history.past[-1:], history.future[-1:]
        self.user.act()
        if self._is_patient:
            self.driver.settle()
        for each in self.window.documents:
            if gesture := each.gesture:
                each.end()
                raise AssertionError(f"“{gesture.name}” is left open, which blocks undo")
        if document.history is history and not same_work(scene, document.scene):
            now = history.past[-1:] + history.future[-1:]
            is_noted = list(map(id, now)) != [id(each) for side in steps for each in side]
            assert is_noted, "the scene has changed, but not its history"
            self.tally["edits"] += 1

    def _audit(self):
        self.tally["unsaved scenes found in recovery copies"] += self.ledger.check_recoverable()

    def _quit(self):
        self._clear_documents()
        self.user.press("Ctrl+Q")
        self.tally["quits"] += self.user.start_again()

    def _retrace(self):
        self._clear_documents()
        document = self.window.document
        way = [*(step.scene for step in document.history.past), document.scene]
        for keys, scenes in ("Ctrl+Z", way[-2::-1]), ("Ctrl+Y", way[1:]):
            for scene in scenes:
                self.user.press(keys)
                assert same_work(document.scene, scene), f"{keys} misses a step"
        self.tally["steps retraced"] += len(way) - 1

    def _reopen(self):
        self._clear_documents()
        user, window = self.user, self.window
        if window.session.lesson:
            return  # Save would save the lesson
        scene, shown = window.document.scene, window.document.shown
        on_screen = shown and numbers(shown)
        path = user.folder.path / "reopened.bayes"
        path.unlink(missing_ok=True)
        with (
            patch.object(user.folder, "wanted", path),
            patch.object(user, "answer", QMessageBox.StandardButton.Discard),
        ):
            user.press("Ctrl+Shift+S")
            user.activate(window)
            user.press("Ctrl+O")
            self.driver.until(lambda: not self.driver.is_busy)
        assert window.document.path == path.resolve(), "the saved file is not opened"
        before, after = (json.loads(encode_scene(each)) for each in (scene, window.document.scene))
        assert before == after, f"{[k for k in before if before[k] != after[k]]} reopen changed"
        if shown:  # through all the caches of the run, against a start from nothing
            afresh = window.workspace.analyse(load(path), Memo(), lambda _: None)
            check_same_numbers(on_screen, numbers(afresh))
            self.tally["scenes reopened"] += 1

    def _clear_documents(self):
        """No dialog, no field being typed in, and nothing still to come."""
        for dialog in self.user.dialogs():
            dialog.close()
        self.user.activate(self.window)
        self.window.files.finish_typing()
        self.driver.settle()
        self.user.activate(self.window)
        self.window.workspace.setFocus()
        check_screen(self.window)

    def _attempt(self, action):
        try:
            action()
        except Exception:
            self._blame(traceback.format_exc())

    def _blame(self, fault):
        """On any thread. Faults that arise on the same line of code count as one."""
        places = [line for line in fault.splitlines() if line.startswith("  File ")]
        is_checked = "checks.py" in "".join(places[-1:]) or "AssertionError" in fault
        key = (*places[-1:], fault.strip().splitlines()[-1][:50] if is_checked else "")
        self.faults.setdefault(key, (self.user.count, fault, list(self.user.diary)))
