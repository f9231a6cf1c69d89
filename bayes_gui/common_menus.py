"""The menu entries that every workspace has."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu

from bayes_gui.document import Document
from bayes_gui.files import Files
from bayes_gui.menus import Key, Menus, entry, one_of
from bayes_gui.widgets.controls import menu_text
from bayes_gui.workspace import TITLES, Workspace

if TYPE_CHECKING:
    from bayes_gui.window import MainWindow


def menus_of(space: Workspace[Any], window: "MainWindow") -> Menus:
    menus = Menus(space)
    _file(menus.file, window.files)
    _history(menus.edit, space.document)
    space.fill_menus(menus)
    menus.file.addSeparator()
    entry(menus.file, "&Quit", window.close, "Ctrl+Q")
    menus.view.addSeparator()
    captions = {kind: f"{title} workspace" for kind, title in TITLES.items()}
    one_of(menus.view, captions, window.bring, lambda: window.kind, ["F6", "F7", "F8"])
    return menus


def _file(menu: QMenu, files: Files) -> None:
    def list_recent() -> None:
        recent.clear()
        for path in files.recent:
            entry(recent, menu_text(path), partial(files.open, Path(path)))
        if not files.recent:
            recent.addAction("None yet").setEnabled(False)

    entry(menu, "&New", files.new, Key.New)
    entry(menu, "&Open…", files.choose_and_open, Key.Open)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(list_recent)
    entry(menu, "&Save", files.save, Key.Save)
    entry(menu, "Save &as…", files.save_as, "Ctrl+Shift+S")
    menu.addSeparator()


def _history(menu: QMenu, document: Document[Any]) -> None:
    def name_steps() -> None:
        history = document.history
        for action, verb, steps in (undo, "&Undo", history.past), (redo, "&Redo", history.future):
            action.setText(f"{verb} {menu_text(steps[-1].name.lower())}" if steps else verb)
            action.setEnabled(bool(steps))

    undo = entry(menu, "&Undo", document.undo, Key.Undo)
    redo = entry(menu, "&Redo", document.redo, "Ctrl+Shift+Z", "Ctrl+Y")
    document.filed.connect(name_steps)
    name_steps()
    menu.addSeparator()
