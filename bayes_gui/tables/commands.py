"""Opening a table as the plane's points, or as its test points."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from bayes_gui.menus import Menus, entry
from engine.errors import InputError
from engine.opening import Opened, open_file, with_test_file
from engine.scene import Scene
from engine.wording import counted

if TYPE_CHECKING:
    from bayes_gui.plane.workspace import PlaneWorkspace


class Tables:
    def __init__(self, space: "PlaneWorkspace") -> None:
        self._space = space
        self._label_name: str | None = None
        self.controls = QWidget()  # shown in the Data card, under the classes
        self.controls.hide()

    def fill_menus(self, menus: Menus, data: QMenu) -> None:
        entry(menus.file, "Open &test points…", self.choose_test_points)

    def open(self, path: Path) -> None:
        try:
            opened = open_file(path)
        except InputError as error:
            self._space.files.complain(error)
            return
        if self._space.files.take(opened.scene, path):
            self._label_name = opened.label_name
            self._space.notice.say_remark(_reading(opened))

    def choose_test_points(self) -> None:
        if path := self._space.files.choose("Open a table of test points"):
            self.load_test_points(path)

    def load_test_points(self, path: Path) -> None:
        notes: list[str] = []

        def load(scene: Scene) -> Scene:
            opened = with_test_file(scene, path, self._label_name)
            notes.extend(opened.notes)
            return opened.scene

        if self._space.document.edit("Load test points", load) and notes:
            self._space.notice.say_remark("\n".join(notes))


def _reading(opened: Opened) -> str:
    """How a table was understood."""
    x, y = opened.scene.axis_names
    classes = f"classes from “{opened.label_name}”" if opened.label_name else "no class column"
    summary = f"{counted(len(opened.scene.points), 'row')}: “{y}” against “{x}”, with {classes}."
    return "\n".join([summary, *opened.notes])
