"""Finding the controls in the widget tree, so that a new one is tried without being listed."""

import re
from collections import Counter
from functools import cache

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

FIELDS = QLineEdit, QPlainTextEdit, QTextEdit
STANDARD = *FIELDS, QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QTabBar


@cache
def is_canvas(kind):
    """A widget that makes its own sense of the mouse."""
    return not issubclass(kind, STANDARD) and any(
        "mousePressEvent" in vars(base) and not base.__module__.startswith("PySide6")
        for base in kind.__mro__
    )


def shown_in(holder):
    for each in holder.children():
        if isinstance(each, QWidget) and each.isVisible() and not each.isWindow():
            yield each
            yield from shown_in(each)


def controls_in(top):
    return [
        each
        for each in shown_in(top)
        if (isinstance(each, STANDARD) or is_canvas(type(each))) and each.isEnabled()
    ]


def name_of(control):
    caption = control.text() if isinstance(control, QAbstractButton) else ""
    return f"{type(control).__name__} “{control.accessibleName() or caption}”"


class Curiosity:
    """Prefers what has been tried least, and so knows what has never been."""

    def __init__(self):
        self.tries = Counter()

    def pick(self, random, things, name, weight=lambda thing: 1):
        names = [re.sub(r"\d+", "#", name(thing)) for thing in things]
        self.tries.update(dict.fromkeys(names, 0))
        alike = Counter(names)
        weights = [
            weight(thing) * (1 + 20 / (1 + self.tries[each]) ** 2) / alike[each]
            for thing, each in zip(things, names, strict=True)
        ]
        [chosen] = random.choices(range(len(things)), weights)
        self.tries[names[chosen]] += 1
        return things[chosen]
