"""The Export menu."""

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu

from bayes_gui.workspace import Workspace

if TYPE_CHECKING:
    from bayes_gui.window import MainWindow


def fill_export_menu(menu: QMenu, space: Workspace[Any], window: "MainWindow") -> None:
    pass
