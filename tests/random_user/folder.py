"""The only files that the random user can reach, and its answers to the file dialogs."""

import re
import shutil
from pathlib import Path
from unittest.mock import patch

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from bayes_gui.cli.self_test import samples
from resources import FOLDER


class Folder:
    def __init__(self, path, user):
        self.path, self._user = path, user
        self.wanted = None  # the next answer, where it is not left to chance
        shutil.copytree(Path(__file__).parents[1] / "saved", path)
        self.lessons = sorted(shutil.copytree(FOLDER / "lessons", path / "lessons").glob("*.bayes"))
        for name in "iris.csv", "penguins.csv":
            shutil.copy(FOLDER / "data" / name, path)
        for name in "comma.csv", "cyrillic.csv", "weka.arff", "numpy.npz":
            (path / name).write_bytes(samples.TABLES[name]())
        (path / "cod.txt").write_text("1.5 2\n2.5 3.5\n0.5 1.2\n")
        (path / "eel.txt").write_text("4.5 1\n5.5 2.5\n6.1 0.2\n")
        (path / "rain.bif").write_text(samples.NETWORK)
        (path / "days.csv").write_text("rain,wet,Alarm,hours\nyes,yes,no,3\nno,damp,no,0\n")
        for name in "broken.bayes", "broken.bif", "broken.csv":
            (path / name).write_bytes(b'{"format": 1, \x00\xff')
        (path / "empty.csv").touch()

    def stubs(self):
        return (
            patch.object(QFileDialog, "getOpenFileName", self._to_read),
            patch.object(QFileDialog, "getOpenFileNames", self._several_to_read),
            patch.object(QFileDialog, "getSaveFileName", self._to_write),
            patch.object(QDesktopServices, "openUrl", lambda address: True),
        )

    def any_file(self):
        files = sorted(each for each in self.path.iterdir() if not each.name.startswith("."))
        return self._user.random.choice([*files, self.path / "absent.bayes", self.path])

    def some_files(self):
        """Mostly one; else two that can be joined, or any two."""
        pairs = [self.path / "cod.txt", self.path / "eel.txt"], [self.any_file(), self.any_file()]
        return self._user.random.choice([*pairs, *[[self.any_file()]] * 6])

    def _several_to_read(self, *_):
        first, *others = self.some_files()
        answer = self._answer(first)
        return [answer, *map(str, [] if self.wanted else others)] if answer else [], ""

    def _to_read(self, *_):
        return self._answer(self.any_file()), ""

    def _to_write(self, _parent, _title, _suggestion, filters):
        random = self._user.random
        chosen = random.choice(filters.split(";;"))
        stem = random.choice(["a", "b", "é & [*] 1.5", "absent/c"])
        suffix = random.choice(["", re.search(r"\*(\.\w+)", chosen)[1]])
        return self._answer(self.path / (stem + suffix)), chosen

    def _answer(self, path):
        answer = self.wanted or ("" if self._user.random.random() < 0.15 else path)
        self._user.note(f"answer the file dialog with “{Path(answer).name}”")
        return str(answer)
