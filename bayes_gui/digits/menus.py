"""The digits' own menu entries."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bayes_gui.digits.model import TITLES
from bayes_gui.digits.tabs import TABS
from bayes_gui.digits.toolbar import BRUSHES, SIZES
from bayes_gui.widgets.menus import Menus, entry, one_of, view_choices
from bayes_gui.widgets.priors import MODES
from engine.digits.families import family_of

if TYPE_CHECKING:
    from bayes_gui.digits.workspace import DigitsWorkspace


def fill_menus(menus: Menus, space: "DigitsWorkspace") -> None:
    document, toolbar = space.document, space.toolbar
    entry(menus.edit, "C&lear the pad", toolbar.clear_pad, "Del", "Backspace")
    data = menus.add("&Data")
    entry(data, "Another &real digit", toolbar.show_next, "N")
    entry(data, "Re&sample", space.tabs.resample, "R")
    entry(data, "New &folds", space.tabs.reshuffle)
    entry(data, "&Project on the plane", space.show_on_plane)
    _model(menus.add("&Model"), space)
    tools = menus.edit.addMenu("&Brush")
    view_choices(tools, document, "brush", BRUSHES, "C", "U")
    view_choices(tools.addMenu("Brush &size"), document, "brush_size", SIZES)
    tools.addSeparator()
    tools.addMenu(toolbar.halves)
    entry(tools, "Uncover &all", toolbar.uncover_all, "Shift+U")
    view_choices(menus.view, document, "tab", TABS)
    menus.view.addSeparator()
    view_choices(menus.view, document, "log_bars", {False: "Linear bars", True: "Logarithmic bars"})


def _model(menu: QMenu, space: "DigitsWorkspace") -> None:
    document, decision = space.document, space.decision

    def rejects() -> bool:
        return document.scene.reject is not None

    one_of(menu, TITLES, space.model.choose, lambda: family_of(document.scene.model))
    menu.addSeparator()
    one_of(
        menu.addMenu("&Priors"), MODES, decision.priors.choose_mode, decision.priors.present_mode
    )
    entry(menu, "Allow “&reject”", lambda: decision.allow_reject(not rejects()), ticked=rejects)
