"""Menus: an entry for every action, and with it every shortcut."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget
from shiboken6 import isValid

from bayes_gui.state.document import Document

Key = QKeySequence.StandardKey


class Menus:
    """One workspace's menus. Only those in the menu bar answer to their shortcuts."""

    def __init__(self, owner: QWidget) -> None:
        self._owner = owner
        self.file, self.edit, self.view = (QMenu(t, owner) for t in ("&File", "&Edit", "&View"))
        self.all = [self.file, self.edit, self.view]

    def add(self, title: str) -> QMenu:
        """A new menu, placed just before View."""
        menu = QMenu(title, self._owner)
        self.all.insert(self.all.index(self.view), menu)
        return menu


def entry(
    menu: QMenu,
    text: str,
    act: Callable[[], object],
    *keys: str | Key,
    ticked: Callable[[], bool] | None = None,
) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    bindings = [
        QKeySequence.keyBindings(k) if isinstance(k, Key) else [QKeySequence(k)] for k in keys
    ]
    action.setShortcuts(
        list({each.toString(): each for group in bindings for each in group}.values())
    )
    if ticked:
        action.setCheckable(True)
        action.setChecked(ticked())
        menu.aboutToShow.connect(partial(_tick, action, ticked))
    return action


def one_of(
    menu: QMenu,
    captions: Mapping[Any, str],
    act: Callable[[Any], object],
    present: Callable[[], object],
    keys: Sequence[str] = (),
) -> list[QAction]:
    def is_present(value: object) -> bool:
        return present() == value

    return [
        entry(
            menu, caption, partial(act, value), *keys[k : k + 1], ticked=partial(is_present, value)
        )
        for k, (value, caption) in enumerate(captions.items())
    ]


def view_choices(
    menu: QMenu, document: Document[Any], setting: str, captions: Mapping[Any, str], *keys: str
) -> None:
    """Add an entry for each value of a setting of the view."""
    present = partial(_view_setting, document, setting)
    one_of(menu, captions, lambda value: document.look(**{setting: value}), present, keys)


def switch(menu: QMenu, text: str, document: Document[Any], setting: str, *keys: str) -> QAction:
    """An entry for a yes-or-no setting of the view."""
    is_on = partial(_view_setting, document, setting)
    return entry(menu, text, lambda: document.look(**{setting: not is_on()}), *keys, ticked=is_on)


def _view_setting(document: Document[Any], setting: str) -> Any:
    return getattr(document.scene.view, setting)


def _tick(action: QAction, ticked: Callable[[], bool]) -> None:
    if isValid(action):  # a menu that is filled afresh has dropped its old entries
        action.setChecked(ticked())
