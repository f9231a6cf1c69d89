"""The menu entries that every workspace has."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu

from bayes_gui.state.document import Document
from bayes_gui.state.work import Work
from bayes_gui.style.theme import THEMES
from bayes_gui.widgets.controls import menu_text
from bayes_gui.widgets.menus import Key, Menus, entry, one_of
from bayes_gui.widgets.workspace import Workspace
from bayes_gui.window.about import fill_about_menu
from bayes_gui.window.exporting.menu import fill_export_menu
from bayes_gui.window.safety.offer import offer_again
from bayes_gui.window.shortcut_sheet import ShortcutSheet
from bayes_gui.workspaces import WORKSPACES

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow


def menus_of(space: Workspace[Any], window: "MainWindow") -> Menus:
    menus = Menus(space)
    _file(menus.file, window)
    _history(menus.edit, space.document)
    _stage(menus.view, space, window)
    space.fill_menus(menus)
    fill_export_menu(menus.file.addMenu("&Export"), space, window)
    entry(menus.edit, "Cancel, or select none", window.escape, "Esc")
    menus.file.addSeparator()
    entry(menus.file, "&Quit", window.close, "Ctrl+Q")
    menus.view.addSeparator()
    captions = {kind: each.title for kind, each in WORKSPACES.items()}
    keys = [each.shortcut for each in WORKSPACES.values()]
    one_of(menus.view.addMenu("&Workspace"), captions, window.bring, lambda: window.kind, keys)
    _appearance(menus.view.addMenu("&Appearance"), window)
    menus.all += [QMenu(title, space) for title in ("&Teach", "&Help")]
    _present(menus.all[-2], window)
    _lesson(menus.all[-2], window)
    entry(menus.all[-1], "&Shortcuts", lambda: ShortcutSheet(menus.all, window).show(), "F1")
    fill_about_menu(menus.all[-1], window)
    return menus


def _stage(menu: QMenu, space: Workspace[Any], window: "MainWindow") -> None:
    stage = space.stage

    def open_tab(title: str) -> None:
        space.end_expansion()
        stage.open_tab(title)

    def expand(alone: bool = False) -> None:
        space.toggle_expansion(space.part_in_use(), alone=alone)

    def copy_figure(name: str) -> None:
        from bayes_gui.window.exporting.exporter import Exporter

        exporter = window.findChild(Exporter) or Exporter(window)
        exporter.copy(exporter.request((name,)))

    if len(stage.tabs) > 1:
        titles = {title: title for title in stage.tabs}
        keys = [f"Ctrl+{k + 1}" for k in range(len(titles))]
        tabs = menu.addMenu("&Tab")
        one_of(tabs, titles, open_tab, lambda: stage.pages[stage.first].tab.place, keys)
        entry(menu, "&Split", stage.toggle_split, "Ctrl+D", ticked=lambda: bool(stage.second))
    entry(menu, "E&xpand, or return", expand, "X")
    if len(stage.tabs) > 1:
        entry(menu, "Expand &only one view", partial(expand, alone=True), "Shift+X")
    entry(menu, "&Copy the view", stage.copy_asked.emit)
    menu.addSeparator()
    space.figure_asked.connect(copy_figure)


def _lesson(menu: QMenu, window: "MainWindow") -> None:
    session, files = window.session, window.files

    def save(how: Callable[[Work[Any]], object]) -> None:
        if session.document:
            how(session.document.work)

    def allow() -> None:
        for action in giving:
            action.setEnabled(session.lesson is not None)
        for action in writing:
            action.setEnabled(session.document is not None)

    entry(menu, "&Browse the lessons", window.toggle_browser, "Ctrl+L")
    menu.addSeparator()
    giving = [
        entry(menu, "&Answer, then next step", session.forward, "PgDown"),
        entry(menu, "&Previous step", partial(session.turn, -1), "PgUp"),
        entry(menu, "Reveal or hide the ans&wer", session.reveal, "A"),
        entry(menu, "&Reset the step", session.reset_step, "Home"),
        entry(menu, "Save this scene alone…", lambda: files.save_as(window.document.work)),
        entry(menu, "&Leave the lesson", session.leave),
    ]
    menu = menu.addMenu("Wr&ite a lesson")
    entry(menu, "&New lesson from this scene", session.start_new)
    entry(menu, "Add this scene as a s&tep", session.add_present_scene, "Ctrl+T")
    writing = [
        entry(menu, "Go back to the lesson", session.enter),
        entry(
            menu,
            "&Edit the lesson",
            session.toggle_editing,
            "Ctrl+E",
            ticked=lambda: session.is_editing,
        ),
        entry(menu, "&Save the lesson", partial(save, files.save)),
        entry(menu, "Save the lesson as…", partial(save, files.save_as)),
    ]
    window.arranged.connect(allow)


def _present(menu: QMenu, window: "MainWindow") -> None:
    look = window.appearance
    entry(menu, "&Presenter mode", look.toggle_presenting, "F5", ticked=lambda: look.is_presenting)
    entry(
        menu, "&Hide regions and numbers", window.toggle_veil, ".", ticked=lambda: window.is_veiled
    )
    entry(menu, "Show &all panels", window.toggle_all_panels, "W", ticked=lambda: window.shows_all)
    entry(menu, "Pointer ha&lo", look.toggle_halo, "O", ticked=lambda: look.has_halo)
    menu.addSeparator()


def _appearance(menu: QMenu, window: "MainWindow") -> None:
    look = window.appearance
    entry(menu, "Larger text", partial(look.step_zoom, 1), "Ctrl++", "Ctrl+=")
    entry(menu, "Smaller text", partial(look.step_zoom, -1), "Ctrl+-")
    entry(menu, "Usual text", partial(look.step_zoom, 0), "Ctrl+0")
    menu.addSeparator()
    themes = {name: f"{title} theme" for name, title in THEMES.items()}
    one_of(menu, themes, look.choose_theme, lambda: look.theme)


def _file(menu: QMenu, window: "MainWindow") -> None:
    files = window.files

    def list_recent() -> None:
        recent.clear()
        for path in files.recent:
            entry(recent, menu_text(path), partial(files.open, Path(path)))
        if not files.recent:
            recent.addAction("None yet").setEnabled(False)

    def list_unsaved() -> None:
        unsaved.clear()
        for work in window.unsaved:
            caption = menu_text(f"{work.title[:100]} ({work.scene.kind})")
            entry(unsaved, caption, partial(files.go_to, work))
        if unsaved.isEmpty():
            unsaved.addAction("Everything is saved").setEnabled(False)

    entry(menu, "&New", files.new, Key.New)
    entry(menu, "&Open…", files.choose_and_open, Key.Open)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(list_recent)
    entry(menu, "&Save", files.save, Key.Save)
    entry(menu, "Save &as…", files.save_as, "Ctrl+Shift+S")
    unsaved = menu.addMenu("Go to &unsaved work")
    unsaved.aboutToShow.connect(list_unsaved)
    entry(menu, "Recover unsaved &work", partial(offer_again, window))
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
