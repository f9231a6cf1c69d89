"""The About box, the licences and the log."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

if TYPE_CHECKING:
    from bayes_gui.window import MainWindow


def fill_about_menu(menu: QMenu, window: "MainWindow") -> None:
    pass
