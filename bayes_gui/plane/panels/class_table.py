"""The classes: a marker and a name, and how many training points each has."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from bayes_gui.style.lettering import TextStyle
from bayes_gui.style.markers import marker_icon
from bayes_gui.style.short_names import cut_apart
from bayes_gui.style.theme import colour, em
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.item_model import Index, Roles, SceneTable
from engine.core.points import Role
from engine.core.wording import counted
from engine.scene import edits
from engine.scene.scene import Scene


class ClassTable(SceneTable[Scene]):
    def part(self, scene: Scene) -> object:
        looks = tuple((each.name, each.colour, each.marker) for each in scene.classes)
        return looks, scene.points.labels, scene.points.roles

    def shape(self, scene: Scene) -> tuple[int, int]:
        return len(scene.classes), 2

    def cell(self, row: int, column: int) -> dict[int, Any]:
        each, points = self.scene.classes[row], self.scene.points
        if column == 0:
            return {
                Roles.DisplayRole: each.name,
                Roles.EditRole: each.name,
                Roles.DecorationRole: marker_icon(each),
                Roles.ToolTipRole: tooltip(
                    f"{each.name}. Double-click to rename; right-click for more."
                ),
            }
        roles = points.roles[points.labels == row]
        counts = {role: int(np.count_nonzero(roles == role.value)) for role in Role}
        return {
            Roles.DisplayRole: counted(counts[Role.TRAINING], "point"),
            Roles.ToolTipRole: ", ".join(f"{n:,} {role!s}" for role, n in counts.items()),
            Roles.ForegroundRole: colour("muted"),
            Roles.TextAlignmentRole: Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
        }

    def entered(self, row: int, column: int, value: Any) -> bool:
        return self.document.edit("Rename class", edits.change_class, row, name=value.strip())


class NameDelegate(QStyledItemDelegate):
    """Shortens the names in the list of classes so that they still differ."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        names = (index.sibling(row, 0).data() for row in range(index.model().rowCount()))
        option.text = cut_apart(TextStyle(), option.text, names, option.rect.width() - em(2.3))
