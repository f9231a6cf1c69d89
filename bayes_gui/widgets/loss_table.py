"""The loss matrix, labelled in words. Its first row and first column are the labels."""

from typing import Any

from bayes_gui.style.theme import colour, font
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.item_model import CENTRED, Roles, SceneTable, editable_number
from engine.core.wording import fraction, parse_number
from engine.scene import edits
from engine.scene.scene import Scene


def action_phrase(scene: Scene, action: int) -> str:
    name = scene.actions[action]
    return f"say {name}" if action < len(scene.classes) else name


class LossTable(SceneTable[Scene]):
    def part(self, scene: Scene) -> object:
        return scene.loss_rows, scene.actions, scene.action_colours

    def shape(self, scene: Scene) -> tuple[int, int]:
        return len(scene.actions) + 1, len(scene.classes) + 1

    def cell(self, row: int, column: int) -> dict[int, Any]:
        scene = self.scene
        if not row and not column:
            corner = "Loss if really" if len(scene.classes) <= 3 else "Loss if"  # for want of room
            return {Roles.DisplayRole: corner, Roles.ForegroundRole: colour("muted")}
        if not column:
            phrase = action_phrase(scene, row - 1)
            cell: dict[int, Any] = {Roles.DisplayRole: phrase, Roles.ToolTipRole: tooltip(phrase)}
            if len(scene.classes) < row <= len(scene.loss):  # an action that the user named
                cell |= {
                    Roles.EditRole: phrase,
                    Roles.ForegroundRole: colour(scene.action_colours[row - 1]),
                }
            return cell
        truth = scene.classes[column - 1]
        if not row:
            return CENTRED | {
                Roles.DisplayRole: truth.name,
                Roles.ToolTipRole: tooltip(f"really {truth.name}"),
                Roles.ForegroundRole: colour(truth.colour),
                Roles.FontRole: font(0.92, bold=True),
            }
        cost = scene.loss_rows[row - 1][column - 1]
        words = f"{action_phrase(scene, row - 1)}, really {truth.name}"
        return editable_number(cost, fraction(cost), words, f"The loss for “{words}”")

    def entered(self, row: int, column: int, value: Any) -> bool:
        if not column:
            return self.document.edit("Rename action", edits.rename_action, row - 1, value)
        return self.document.edit(
            "Change loss",
            lambda scene: edits.set_loss(scene, row - 1, column - 1, parse_number(value)),
        )
