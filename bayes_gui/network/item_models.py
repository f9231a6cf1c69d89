"""The selected node's states, probabilities and losses, as tables over the document."""

from typing import Any

from PySide6.QtCore import Qt

from bayes_gui.network.painting import state_colour
from bayes_gui.style.theme import colour, font
from bayes_gui.widgets.controls import tooltip
from bayes_gui.widgets.item_model import CENTRED, Roles, SceneTable, editable_number
from engine.core.wording import fraction, number, parse_number
from engine.networks import edits
from engine.networks.network import Network
from engine.networks.node import Node


class NodeTable(SceneTable[Network]):
    """A table about the selected node, empty while there is none."""

    def size(self, node: Node) -> tuple[int, int]:
        raise NotImplementedError

    @property
    def node(self) -> Node:
        assert self.scene.selected
        return self.scene.selected

    def refresh(self) -> None:
        """Another node's table starts afresh, so that no open editor writes into it."""
        is_other = self.scene.view.selected != self.document.scene.view.selected
        super().refresh()
        if is_other:
            self.beginResetModel()
            self.endResetModel()

    def part(self, scene: Network) -> object:
        return scene.view.selected, scene.fit_inputs, scene.evidence

    def shape(self, scene: Network) -> tuple[int, int]:
        return self.size(scene.selected) if scene.selected else (0, 0)


class StateTable(NodeTable):
    def size(self, node: Node) -> tuple[int, int]:
        return len(node.states), 1

    def cell(self, row: int, column: int) -> dict[int, Any]:
        state = self.node.states[row]
        return {
            Roles.DisplayRole: state,
            Roles.EditRole: state,
            Roles.DecorationRole: colour(state_colour(row)),
            Roles.ToolTipRole: tooltip(f"{state}. Click to rename."),
        }

    def entered(self, row: int, column: int, value: Any) -> bool:
        node = self.node
        return self.document.edit(
            "Rename state", edits.rename_state, node.name, node.states[row], value
        )


class NumberTable(NodeTable):
    """Columns that label the rows, then a column of numbers for each of the node's states."""

    step_name: str

    def labels(self, node: Node) -> tuple[str, ...]:
        """The headings of the columns that label the rows."""
        raise NotImplementedError

    def changed(self, network: Network, row: int, state: int, value: float) -> Network:
        raise NotImplementedError

    def headings(self) -> tuple[str, ...]:
        return (*self.labels(node), *node.states) if (node := self.scene.selected) else ()

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Roles.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        text, state = self.headings()[section], section - len(self.labels(self.node))
        roles: dict[int, Any] = {
            Roles.DisplayRole: text,
            Roles.ToolTipRole: tooltip(text),
            Roles.FontRole: font(0.92, bold=state >= 0),
            Roles.ForegroundRole: colour(state_colour(state) if state >= 0 else "muted"),
        }
        return roles.get(role)

    def entered(self, row: int, column: int, value: Any) -> bool:
        """A scrub starts each time from the table at its press, so going back restores the row."""
        gesture, state = self.document.gesture, column - len(self.labels(self.node))
        return self.document.edit(
            self.step_name,
            lambda now: self.changed(
                gesture.before if gesture else now, row, state, parse_number(value)
            ),
        )


class ProbabilityTable(NumberTable):
    step_name = "Change probability"

    def labels(self, node: Node) -> tuple[str, ...]:
        return node.parents

    def size(self, node: Node) -> tuple[int, int]:
        return len(node.rows), len(node.parents + node.states)

    def cell(self, row: int, column: int) -> dict[int, Any]:
        network, node = self.scene, self.node
        state, in_use = column - len(node.parents), network.entry_in_use(node)
        given = network.row_name(node, row)
        if state < 0:
            return CENTRED | {
                Roles.DisplayRole: network.setting(node, row)[column],
                Roles.ToolTipRole: tooltip(given),
                Roles.FontRole: font(0.92 if len(node.parents) < 3 else 0.8, bold=row == in_use[0]),
            }
        value = node.rows[row][state]
        meaning = f"P({node.name} = {node.states[state]}{given and ' | '}{given})"
        cell = editable_number(value, number(value, 4), meaning, meaning)
        if (row, state) == in_use:
            cell |= {Roles.BackgroundRole: colour("warning_paper"), Roles.FontRole: font(bold=True)}
        return cell

    def changed(self, network: Network, row: int, state: int, value: float) -> Network:
        return edits.set_probability(network, self.node.name, row, state, value)


class NodeLossTable(NumberTable):
    step_name = "Change loss"

    def part(self, scene: Network) -> object:
        node = scene.selected
        return node and (node.name, node.states, node.loss, node.reject)

    def labels(self, node: Node) -> tuple[str, ...]:
        return ("Loss if really",)

    def size(self, node: Node) -> tuple[int, int]:
        return len(node.actions), len(node.states) + 1

    def cell(self, row: int, column: int) -> dict[int, Any]:
        node, action = self.node, self.node.actions[row]
        if not column:
            return {Roles.DisplayRole: action, Roles.ToolTipRole: tooltip(action)}
        cost, truth = node.loss_rows[row][column - 1], node.states[column - 1]
        meaning = f"The loss for “{action}, really {truth}”"
        return editable_number(cost, fraction(cost), meaning, meaning)

    def changed(self, network: Network, row: int, state: int, value: float) -> Network:
        return edits.set_loss(network, self.node.name, row, state, value)
