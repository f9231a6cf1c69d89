"""The points: a class, a role, and then each feature."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from bayes_gui.style.markers import marker_icon
from bayes_gui.widgets.item_model import EDITABLE, Index, Roles, SceneTable
from engine.core.points import Role
from engine.core.wording import number, parse_number
from engine.scene import edits
from engine.scene.scene import Scene

CLASS, ROLE, FIRST_FEATURE = range(3)
CHOICES = Roles.UserRole  # of a cell that is edited by choosing; its edit role is then an index


class PointTable(SceneTable[Scene]):
    def part(self, scene: Scene) -> object:
        return scene.points, scene.classes, scene.layout

    def shape(self, scene: Scene) -> tuple[int, int]:
        return len(scene.points), FIRST_FEATURE + len(_features(scene))

    def headings(self) -> tuple[str, ...]:
        return "Class", "Role", *_features(self.scene)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Roles.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Roles.DisplayRole:
            return self.headings()[section]
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        """Without building the cell: a selection asks this of every row."""
        return EDITABLE if index.isValid() else Qt.ItemFlag.NoItemFlags

    def cell(self, row: int, column: int) -> dict[int, Any]:
        points = self.scene.points
        if column == CLASS:
            label = int(points.labels[row])
            icon = {Roles.DecorationRole: marker_icon(self.scene.classes[label])}
            return _choice(self.scene.names, label) | icon
        if column == ROLE:
            return _choice(tuple(map(str, Role)), int(points.roles[row]))
        value = float(points.values[row, column - FIRST_FEATURE])
        if words := points.categories[column - FIRST_FEATURE]:
            return _choice((*words, "?"), len(words) if math.isnan(value) else int(value))
        return {
            Roles.DisplayRole: "?" if math.isnan(value) else number(value, 6),
            Roles.EditRole: "?" if math.isnan(value) else repr(value),
            Roles.TextAlignmentRole: Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
        }

    def entered(self, row: int, column: int, value: Any) -> bool:
        def change(scene: Scene) -> Scene:
            if column == CLASS:
                return edits.relabel(scene, np.array([row]), value)
            if column == ROLE:
                return edits.set_role(scene, np.array([row]), Role(value))
            if words := scene.points.categories[column - FIRST_FEATURE]:
                typed = math.nan if value == len(words) else value
            else:
                typed = math.nan if value.strip() in ("", "?") else parse_number(value)
            return edits.set_value(scene, row, column - FIRST_FEATURE, typed)

        return self.document.edit("Edit point", change)


def _features(scene: Scene) -> tuple[str, ...]:
    """Without the column that only spreads the points of one feature out."""
    return scene.points.features[: scene.measured if scene.dimensions == 1 else None]


def _choice(names: tuple[str, ...], index: int) -> dict[int, Any]:
    return {Roles.DisplayRole: names[index], Roles.EditRole: index, CHOICES: list(names)}
