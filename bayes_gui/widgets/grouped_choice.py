"""A drop-down list whose values stand under headings."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel

from bayes_gui.style.theme import SMALL_TYPE, colour, font
from bayes_gui.widgets.choices import Choice


class GroupedChoice(Choice):
    """The mouse and the keys pass over its headings."""

    def __init__(self, name: str, tip: str, groups: Mapping[str, Mapping[Any, str]]) -> None:
        super().__init__(name, tip)
        rows = QStandardItemModel(self)
        for title, captions in groups.items():
            heading = QStandardItem(title)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(font(SMALL_TYPE, bold=True))
            heading.setForeground(colour("muted"))
            heading.setBackground(colour("desk"))
            for item in heading, *map(QStandardItem, captions.values()):
                rows.appendRow(item)
            self.values += [heading, *captions]
        self.setModel(rows)
        self.setMaxVisibleItems(len(self.values))
