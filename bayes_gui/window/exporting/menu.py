"""The Export menu. What does the work is imported when first wanted."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu

from bayes_gui.widgets.menus import entry
from bayes_gui.widgets.workspace import Workspace
from engine.files.workspaces import SCENE_KINDS

if TYPE_CHECKING:
    from bayes_gui.exports.request import Motion
    from bayes_gui.window.exporting.exporter import Exporter
    from bayes_gui.window.main_window import MainWindow

ANIMATIONS: "dict[Motion, str]" = {
    "prior": "&Prior sweep as GIF…",
    "sweep": "&Sweep with the plane as GIF…",
    "fit": "Steps of the f&it as GIF…",
    "turn": "&Turning surface as GIF…",
    "learning": "Prior to p&osterior as GIF…",
    "lesson": "&Lesson as GIF…",
}


def fill_export_menu(menu: QMenu, space: Workspace[Any], window: "MainWindow") -> None:
    def exporter() -> "Exporter":
        from bayes_gui.window.exporting.exporter import Exporter

        return window.findChild(Exporter) or Exporter(window)

    def copy(*views: str) -> None:
        exporter().copy(exporter().request(views))

    def ask(motion: "Motion | None") -> None:
        exporter().ask(motion)

    def explain() -> None:
        """An entry that cannot act says why."""
        offered = space.animations() | {"lesson": "" if window.session.lesson else "none is open"}
        for motion, action in animations.items():
            text, why_not = ANIMATIONS[motion], offered.get(motion)
            action.setText(f"{text} ({why_not})" if why_not else text)
            action.setEnabled(not why_not)
            action.setVisible(motion in offered)

    entry(menu, "&Figure as PNG, SVG or PDF…", partial(ask, None), "Ctrl+Shift+E")
    _fill_copying(menu.addMenu("&Copy to the clipboard"), space, copy)
    menu.addSeparator()
    animations = {motion: entry(menu, "", partial(ask, motion)) for motion in ANIMATIONS}
    menu.addSeparator()
    if SCENE_KINDS[space.document.scene.kind].report:
        entry(menu, "Parameters and scores as &JSON…", lambda: exporter().save_numbers())
    menu.aboutToShow.connect(explain)
    explain()


def _fill_copying(menu: QMenu, space: Workspace[Any], copy: Callable[..., None]) -> None:
    """An entry for each view that the scene has. The main one has the shortcut."""
    main, *others = space.figures().values()
    copied = {main.title: (main.name,)} | space.copied_together
    for figure in others:
        copied.setdefault(figure.title, (figure.name,))
    actions = {names: entry(menu, text, partial(copy, *names)) for text, names in copied.items()}

    def offer() -> None:
        offered, first = space.offered_figures(), space.main_figure(space.document.scene)
        for names, action in actions.items():
            action.setVisible(all(name in offered for name in names))
            action.setShortcut("Ctrl+Shift+C" if names == (first,) else "")

    space.stage.changed.connect(offer)
    offer()
