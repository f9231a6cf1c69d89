"""The cards on the left: the network, the selected node, and its table."""

import math
from functools import partial

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtWidgets import QLineEdit, QMenu

from bayes_gui.network.document import NetworkDocument
from bayes_gui.network.item_models import ProbabilityTable, StateTable
from bayes_gui.network.number_grid import NumberGrid
from bayes_gui.style.theme import em
from bayes_gui.widgets.choices import Choice
from bayes_gui.widgets.controls import (
    button,
    described,
    enable,
    label,
    live_menu,
    menu_button,
    menu_text,
)
from bayes_gui.widgets.layout import Card, boxed, column, row
from bayes_gui.widgets.menus import entry
from bayes_gui.widgets.readout import BareTable, Cell, Readout, heading
from engine.core.wording import counted
from engine.networks import edits
from engine.networks.examples import NETWORKS
from engine.networks.network import Network
from engine.networks.wording import whole

NO_NODE = "Click a node’s name to select it."
ROWS_TIP = "Each row sums to 1: change one number, and the others make up the difference."


class StructurePanel(Card):
    def __init__(self, document: NetworkDocument) -> None:
        self.size_label = label(muted=True)
        super().__init__("1  Network", None, self.size_label)
        names = {name: name for name in NETWORKS}
        self.examples = Choice("Ready networks", "Start from a ready network.", names)
        self.examples.chosen.connect(document.choose_example)
        self.counts = Readout("Parameters", (0, 6), row_height=1.5)
        self.add(self.examples, self.counts)
        document.watch(lambda s: (s.name, s.parents, s.sizes), lambda _: self._show(document.scene))

    def _show(self, network: Network) -> None:
        self.examples.setPlaceholderText(network.name or "Ready networks")
        self.examples.show_value(network.name)
        links = sum(map(len, network.parents))
        self.size_label.setText(f"{counted(len(network.nodes), 'node')} · {counted(links, 'link')}")
        ours = "The free numbers in all the tables. The last of each row follows from the others."
        full = "One number for each joint state of all the nodes, less one."
        counts = (
            (heading("Parameters", ours, left=True), network.parameters),
            (heading("The full joint would take", full, left=True), network.joint_parameters),
        )
        self.counts.show_cells([[name, Cell(whole(count), bold=True)] for name, count in counts])


class NodePanel(Card):
    def __init__(self, document: NetworkDocument) -> None:
        self.name = described(QLineEdit(), "Node name", "The selected node’s name (F2).")
        super().__init__("2  Node", self.name)
        self.document, self._named = document, ""
        self.name.setTextMargins(em(0.3), 0, 0, 0)
        self.name.editingFinished.connect(self._finish_renaming)
        self.states = BareTable("States", 1.7, 4)
        self.states.setModel(model := StateTable(document))
        model.setParent(self)
        self.states.setIconSize(QSize(em(0.8), em(0.8)))
        self.states.horizontalHeader().setStretchLastSection(True)
        self.states.setSelectionMode(BareTable.SelectionMode.NoSelection)
        self.states.setTabKeyNavigation(False)
        self.states.clicked.connect(self.states.edit)
        self.states_menu = live_menu("&States", self, self._fill_states)
        self.parents_menu = live_menu("&Parents", self, self._fill_parents)
        self.delete = button("Delete", "Delete this node (Del).", self.delete_node)
        commands = row(
            menu_button("States", "Add or remove a state.", self.states_menu),
            menu_button("Parents", "Add or remove a link into this node.", self.parents_menu),
            self.delete,
            spacing=0.2,
        )
        self._controls = boxed(column(self.states, commands))
        self._hint = label(NO_NODE, muted=True)
        self.add(self._controls, self._hint)
        document.watch(lambda scene: scene.selected.name if scene.selected else None, self._show)

    def begin_renaming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def delete_node(self) -> None:
        if node := self.document.scene.selected:
            self.document.delete(node.name)

    def _show(self, name: str | None) -> None:
        self._named = name or ""
        self.name.setText(self._named)
        self.name.setCursorPosition(0)
        enable(self.name, "The selected node’s name (F2).", unless="" if name else NO_NODE)
        self._controls.setVisible(bool(name))
        self._hint.setVisible(not name)

    def _finish_renaming(self) -> None:
        if self.name.isModified():
            typed = self.name.text()
            self.name.setText(self._named)  # stays if the name is refused
            self.document.edit("Rename node", edits.rename_node, self._named, typed)
        if self.name.hasFocus():
            self.name.selectAll()

    def _rename_state(self, index: QModelIndex) -> None:
        self.states.setFocus()  # enters any name that is being typed; Qt opens no second editor
        if self.states.state() != BareTable.State.EditingState:
            self.states.edit(index)

    def _fill_states(self, menu: QMenu) -> None:
        document = self.document
        if node := document.scene.selected:
            entry(menu, "&Add a state", partial(document.add_state, node.name))
            renaming, removing = menu.addMenu("Re&name"), menu.addMenu("&Remove")
            for k, state in enumerate(node.states):
                index = self.states.model().index(k, 0)
                entry(renaming, menu_text(state), partial(self._rename_state, index))
                remove = partial(
                    document.edit, "Remove state", edits.remove_state, node.name, state
                )
                entry(removing, menu_text(state), remove)

    def _fill_parents(self, menu: QMenu) -> None:
        if node := self.document.scene.selected:
            for name in sorted(set(self.document.scene.names) - {node.name}, key=str.casefold):
                toggle = partial(self.document.toggle_link, name, node.name)
                action = entry(menu, menu_text(name), toggle)
                action.setCheckable(True)
                action.setChecked(name in node.parents)
        if menu.isEmpty():
            menu.addAction("There is no other node").setEnabled(False)


class TablePanel(Card):
    def __init__(self, document: NetworkDocument) -> None:
        self.count = label(muted=True)
        super().__init__("3  Table", None, self.count)
        self.formula = label(wrap=True, shrinks=True)
        self.remark = label(muted=True, wrap=True, shrinks=True)
        self.grid = NumberGrid("Probabilities", ProbabilityTable(document), 99, 0.01, 1)
        self.grid.fill_height()
        stack = column(self.formula, self.grid, self.remark)
        stack.setStretchFactor(self.grid, 1)
        stack.addStretch(0)
        self.body.addLayout(stack, 1)
        document.watch(
            lambda s: (s.view.selected, s.names, s.parents, s.sizes),
            lambda _: self._show(document.scene),
        )

    def _show(self, network: Network) -> None:
        node = network.selected
        for part in self.formula, self.grid, self.count:
            part.setVisible(node is not None)
        if not node:
            self.remark.setText(
                "Each node has one table, with a row for each setting of its parents."
            )
            return
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        self.formula.setText(f"P({node.name}{given})")
        self.count.setText(counted(len(node.rows) * (len(node.states) - 1), "parameter"))
        sizes = [len(each.states) for each in network.nodes if each.parents == (node.name,)]
        self.remark.setText(
            f"Given {node.name}, {len(sizes)} of its children are independent: they take "
            f"{sum(sizes) - len(sizes)} parameters for each of its states, where their full table "
            f"would take {whole(math.prod(sizes) - 1)}."
            if len(sizes) > 1
            else ROWS_TIP
        )
