"""The Export menu. What does the work is imported when first wanted."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu

from bayes_gui.exports.order import VIEWS
from bayes_gui.widgets.menus import entry
from bayes_gui.widgets.workspace import Workspace

if TYPE_CHECKING:
    from bayes_gui.exports.exporter import Exporter
    from bayes_gui.window.main_window import MainWindow


def fill_export_menu(menu: QMenu, space: Workspace[Any], window: "MainWindow") -> None:
    def exporter() -> "Exporter":
        from bayes_gui.exports.exporter import Exporter

        return window.findChild(Exporter) or Exporter(window)

    def copy(*views: str) -> None:
        exporter().copy(exporter().order(views))

    def explain() -> None:
        """An entry that cannot act says why."""
        is_iterative = kind == "plane" and space.document.scene.model.objective_name
        for action, text, why_not in (
            (fit, "Steps of the f&it as GIF…", "" if is_iterative else "this fit takes no steps"),
            (lesson, "&Lesson as GIF…", "" if window.session.lesson else "none is open"),
        ):
            action.setText(f"{text} ({why_not})" if why_not else text)
            action.setEnabled(not why_not)

    kind = space.document.scene.kind
    views = VIEWS[kind]
    main = next(iter(views))
    entry(menu, "&Figure as PNG, SVG or PDF…", lambda: exporter().ask(None), "Ctrl+Shift+E")
    copying = menu.addMenu("&Copy to the clipboard")
    for name, view in views.items():
        entry(copying, view.title, partial(copy, name), *(["Ctrl+Shift+C"] if name == main else []))
        if name == "plane":
            entry(copying, "Plane with ROC", partial(copy, name, "roc"))
    menu.addSeparator()
    sweep = entry(menu, "&Prior sweep as GIF…", lambda: exporter().ask("prior"))
    fit = entry(menu, "", lambda: exporter().ask("fit"))
    lesson = entry(menu, "", lambda: exporter().ask("lesson"))
    menu.addSeparator()
    numbers = entry(menu, "Parameters and scores as &JSON…", lambda: exporter().save_numbers())
    for action in sweep, fit:
        action.setVisible(kind == "plane")
    numbers.setVisible(kind != "network")
    menu.aboutToShow.connect(explain)
    explain()
