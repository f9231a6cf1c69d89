"""The About box, the licences and the log. None of them is modal."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontDatabase, QTextCursor
from PySide6.QtWidgets import QApplication, QDialog, QLayout, QMenu, QPlainTextEdit, QWidget

from bayes_gui.style.theme import em, font
from bayes_gui.widgets.controls import button, described, label
from bayes_gui.widgets.layout import column, row
from bayes_gui.widgets.menus import entry
from bayes_gui.window.safety.log import log_file, versions
from resources import FOLDER

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow

ABOUT = (
    "A live explorer of Bayesian classification and decision theory.\n\n"
    "Free software under the MIT licence, with no warranty. It uses Qt and PySide6 under the "
    "GNU Lesser General Public License, version 3."
)


def fill_about_menu(menu: QMenu, window: "MainWindow") -> None:
    entry(menu, "Open the l&og", partial(show_log, window))
    entry(menu, "Third-party li&cences", partial(show_licences, window))
    about = entry(menu, "&About Bayes Explorer", partial(show_about, window))
    about.setMenuRole(QAction.MenuRole.AboutRole)


def show_about(window: QWidget) -> None:
    icon, name = label(), label(f"Bayes Explorer {QApplication.applicationVersion()}")
    icon.setPixmap(QApplication.windowIcon().pixmap(em(5)))
    name.setFont(font(1.5, bold=True))
    words, made_of = label(ABOUT, wrap=True), label(versions(), muted=True)
    made_of.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    licences = button("Licences", "Of all that is part of the app.", partial(show_licences, window))
    body = row(column(icon, None), column(name, words, made_of, spacing=0.8), spacing=1.2)
    _dialog(window, "About Bayes Explorer", body, licences).show()


def show_licences(window: QWidget) -> None:
    _show_text(window, "Third-party licences", "What Bayes Explorer is made with.", notices())


def show_log(window: QWidget) -> None:
    try:
        text = log_file().read_text(encoding="utf-8", errors="replace")
    except OSError:
        text = ""
    page = _show_text(window, "Log", str(log_file()), text or "No error has been logged.")
    page.moveCursor(QTextCursor.MoveOperation.End)


def notices() -> str:
    """The summary, the data's credits, and then each licence in full."""
    first = [FOLDER / name for name in ("licences/NOTICE.txt", "data/CREDITS", "fonts/LICENSE.txt")]
    files = dict.fromkeys([*first, *sorted((FOLDER / "licences").glob("*.txt"))])
    return f"\n{'=' * 80}\n\n".join(file.read_text(encoding="utf-8") for file in files)


def _show_text(window: QWidget, title: str, caption: str, text: str) -> QPlainTextEdit:
    page = described(QPlainTextEdit(readOnly=True), title)
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    fixed.setPixelSize(em(0.95))
    page.setFont(fixed)
    page.setPlainText(text)
    heading = label(caption, muted=True, wrap=True)
    heading.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    copy = button("Copy", "Copy all of this text.", partial(QApplication.clipboard().setText, text))
    dialog = _dialog(window, title, column(heading, page), copy)
    dialog.resize(min(em(62), window.width()), min(em(38), window.height()))
    dialog.show()
    return page


def _dialog(window: QWidget, title: str, body: QLayout, extra: QWidget) -> QDialog:
    for older in window.findChildren(QDialog, title):
        older.close()
    dialog = QDialog(window)
    dialog.setObjectName(title)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    close = button("Close", "Close this window.", dialog.close)
    whole = column(body, row(None, extra, close), spacing=1)
    whole.setContentsMargins(*[em(1.2)] * 4)
    dialog.setLayout(whole)
    close.setDefault(True)
    close.setFocus()
    return dialog
