"""Labels, buttons and menus, each with its accessible name, tooltip and focus policy."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPixmap
from PySide6.QtWidgets import QCheckBox, QLabel, QMenu, QPushButton, QWidget

from bayes_gui.style.theme import em

Control = TypeVar("Control", bound=QWidget)


def tooltip(text: str) -> str:
    """The text escaped for a tooltip, which Qt reads as HTML. The tags let it wrap."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    """The text escaped for a menu or a button, which read & as the mark of a shortcut."""
    return text.replace("&", "&&")


def described(control: Control, name: str, tip: str = "") -> Control:
    control.setAccessibleName(name)
    control.setToolTip(tooltip(tip or name))
    return control


def styled(control: Control, style: str) -> Control:
    """The control, given a name that the style sheet knows."""
    control.setObjectName(style)
    return control


def set_opaque(widget: QWidget) -> None:
    """Promise that the widget fills its background, so that Qt need not paint what is behind."""
    widget.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
    widget.setAutoFillBackground(False)


def label(
    text: str = "",
    *,
    muted: bool = False,
    wrap: bool = False,
    shrinks: bool = False,
    face: QFont | None = None,
) -> QLabel:
    """A label of plain text. One that `shrinks` is cut off rather than widen its card."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if shrinks:
        result.setMinimumWidth(1)
    if face:
        result.setFont(face)
    return styled(result, "muted") if muted else result


def button(text: str, tip: str, act: Callable[[], object], *, flat: bool = False) -> QPushButton:
    result = described(QPushButton(text, flat=flat), text, tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: act())
    return result


def menu_button(text: str, tip: str, menu: QMenu) -> QPushButton:
    result = described(styled(QPushButton(text), "menu"), text, tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setMenu(menu)
    indent = QPixmap(1, 1)  # Qt ignores the padding of a button that has a menu
    indent.fill(Qt.GlobalColor.transparent)
    result.setIcon(indent)
    result.setIconSize(QSize(em(0.3), 1))
    return result


def live_menu(title: str, parent: QWidget, fill: Callable[[QMenu], object]) -> QMenu:
    """A menu that is filled afresh each time it opens."""

    def refill() -> None:
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        fill(menu)

    menu = QMenu(title, parent)
    menu.aboutToShow.connect(refill)
    return menu


def check_box(text: str, tip: str, act: Callable[[bool], object]) -> QCheckBox:
    result = described(QCheckBox(text), text, tip)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: act(result.isChecked()))
    return result


def enable(control: QWidget, tip: str, *, unless: str = "") -> None:
    """Enable a control, unless there is a reason not to, which then becomes its tooltip."""
    control.setEnabled(not unless)
    control.setToolTip(tooltip(unless or tip))
