"""What the user has made. Each thing must be saved, recoverable or knowingly discarded.

It never asks the window what is unsaved: it watches edits, and reads the disk and the questions.
"""

import hashlib
import json
import time
from contextlib import ExitStack, suppress
from functools import partialmethod
from typing import Any, NamedTuple
from unittest.mock import patch

from msgspec.structs import replace

from bayes_gui.state.document import Document
from bayes_gui.state.work import same_work
from bayes_gui.window import files
from bayes_gui.window.safety.copies import recovery_folder
from engine.core.errors import InputError
from engine.files.scene_file import encode_scene, load
from engine.lessons.lesson import Lesson


class Entry(NamedTuple):
    scene: Any
    names: set[str]  # by which a question may ask about it


class Ledger(ExitStack):
    patience = 10  # seconds, for a recovery copy to be written

    def __init__(self):
        """Before the window is built, since its menus keep the methods that they are given."""
        super().__init__()
        self.window = None
        self.owed = []  # the latest state of each thing that was made
        self._settled = set()  # fingerprints of what was opened, saved or discarded
        self._save = files.save_scene
        self.enter_context(patch.object(files, "save_scene", self._note_save))
        for name in "edit", "load", "switch", "open", "undo", "redo", "cancel":
            watched = partialmethod(_watched, self, getattr(Document, name))
            self.enter_context(patch.object(Document, name, watched))

    def note_change(self, document, how, arguments, before, work):
        """An edit replaces a thing by its next state. Going to other work replaces nothing."""
        after = document.scene
        if same_work(before, after) and how != "open":
            return
        if how == "open" or document.work is not work:
            for entry in self._find(after):  # as when a step is shown again, under its number
                entry.names.update(self._names(document))
            if how in ("open", "switch") and not document.is_modified and not self._find(after):
                self._settled.add(fingerprint(after))
            return
        if how == "load" and arguments[0] != "Reset step":
            return
        given_up = [before]
        if isinstance(before, Lesson) and (how != "edit" or arguments[0] == "Remove step"):
            scenes = [step.scene for step in after.steps]
            given_up += [s.scene for s in before.steps if not any(s.scene is x for x in scenes)]
        for scene in given_up:
            self.owed = [entry for entry in self.owed if entry not in self._find(scene)]
        self.owed.append(Entry(after, self._names(document)))

    def note_answer(self, question, answer):
        """Only work that the question names is discarded knowingly."""
        answer = answer.replace("&", "")
        if answer.startswith("Discard"):
            read = question if answer == "Discard all" else question.split("\n\n")[0]
            for entry in self.owed:
                if any(name in read for name in entry.names):
                    self._settled.add(fingerprint(entry.scene))

    def check_recoverable(self):
        """How many things rest on a recovery copy alone."""
        deadline, owed = time.monotonic() + self.patience, self._unsettled()
        while lost := owed.keys() - (_recoverable() if owed else set()):
            if time.monotonic() > deadline:
                self._fail([owed[each] for each in lost], "has no recovery copy")
            time.sleep(0.02)
        return len(owed)

    def check_settled(self):
        """After a quit, which deletes the recovery copies."""
        if owed := self._unsettled():
            self._fail(list(owed.values()), "was not asked about")

    def _fail(self, entries, cause):
        self.owed = [entry for entry in self.owed if entry not in entries]  # told once
        names = (" or ".join(sorted(entry.names)) for entry in entries)
        raise AssertionError(f"work is lost: {'; '.join(names)} {cause}")

    def _unsettled(self):
        owed = {fingerprint(entry.scene): entry for entry in self.owed}
        owed = {mark: entry for mark, entry in owed.items() if mark not in self._settled}
        self.owed = list(owed.values())
        return owed

    def _find(self, scene):
        return [e for e in self.owed if e.scene.kind == scene.kind and same_work(e.scene, scene)]

    def _names(self, document):
        """A step's scene may be asked about as part of its lesson."""
        session = self.window.session
        is_step = session.lesson and session.lesson.step.scene.kind == document.scene.kind
        holders = [document, session.document] if is_step else [document]
        return {f"{each.scene.kind} “{each.title[:100]}”" for each in holders}

    def _note_save(self, scene, path):
        self._save(scene, path)
        self._settled |= _held_in(path)


def _watched(document, ledger, method, /, *arguments, **keywords):
    before, work = document.scene, document.work
    result = method(document, *arguments, **keywords)
    if method.__name__ == "open" or (ledger.window and document in ledger.window.documents):
        ledger.note_change(document, method.__name__, arguments, before, work)
    return result


def fingerprint(scene):
    """Without its view. A lesson's is of its words, since its scenes are entered one by one."""
    if isinstance(scene, Lesson):
        words = [(s.title, s.text, s.question, s.answer, s.panels) for s in scene.steps]
        data = repr((scene.title, words)).encode()
    else:
        text = encode_scene(replace(scene, view=type(scene.view)()))
        data = repr(json.loads(text, parse_int=float)).encode()  # 2 is read back as 2.0
    return hashlib.sha256(data).digest()


def _held_in(path):
    with suppress(InputError):  # a copy may be deleted at this moment
        saved = load(path)
        scenes = [step.scene for step in saved.steps] if isinstance(saved, Lesson) else []
        return set(map(fingerprint, [saved, *scenes]))
    return set()


def _recoverable():
    return set().union(*map(_held_in, recovery_folder().glob("*/work.bayes")))
