"""The network workspace's menus."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu

from bayes_gui.network.consequences import PAGES
from bayes_gui.network.gestures import TOOLS, AddNode
from bayes_gui.network.toolbar import LAYERS
from bayes_gui.widgets.controls import menu_text
from bayes_gui.widgets.menus import Menus, entry, one_of, view_choices
from engine.networks.examples import NETWORKS

if TYPE_CHECKING:
    from bayes_gui.network.workspace import NetworkWorkspace

ZOOM = 1.25


def fill_menus(menus: Menus, space: "NetworkWorkspace") -> None:
    document, toolbar = space.document, space.toolbar
    entry(menus.file, "Export as &XMLBIF…", space.export_xmlbif)
    entry(menus.edit, "Select ne&xt node", partial(document.select_next, 1), "]")
    entry(menus.edit, "Select pre&vious node", partial(document.select_next, -1), "[")

    network = menus.add("&Network")
    names = {name: name for name in NETWORKS}
    ready = network.addMenu("&Ready networks")
    one_of(ready, names, document.choose_example, lambda: document.scene.name)
    entry(network, "Add a &node", document.add_node)
    entry(network, "&Arrange in layers", document.arrange, "R")
    entry(network, "&Clear the evidence", document.clear_evidence, "C")
    entry(network, "&Fill the tables from data…", lambda: space.filling.choose_file())

    node_menu = menus.add("N&ode")
    _node(node_menu, space)
    space.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    space.canvas.customContextMenuRequested.connect(
        partial(_pop_up, space, node_menu, QMenu(space))
    )
    keys = [tool.key for tool in TOOLS.values()]
    tools = {name: name for name in TOOLS}
    one_of(menus.edit.addMenu("&Tool"), tools, toolbar.use_tool, lambda: space.canvas.tool, keys)

    view = menus.view
    for field, (_, key, tip) in LAYERS.items():
        entry(view, tip, partial(toolbar.toggle, field), key, ticked=partial(toolbar.is_on, field))
    view.addSeparator()
    view_choices(view, document, "page", {page: page.capitalize() for page in PAGES})
    view.addSeparator()
    entry(view, "&Fit the network", document.fit_view, "F")
    entry(view, "Zoom &in", partial(space.canvas.zoom, ZOOM), "+", "=")
    entry(view, "Zoom &out", partial(space.canvas.zoom, 1 / ZOOM), "-")


def _node(menu: QMenu, space: "NetworkWorkspace") -> None:
    document = space.document

    def observe(state: int) -> None:
        if node := document.scene.selected:
            document.toggle(node.name, node.states[state])

    def observed() -> int | None:
        network = document.scene
        return network.entry_in_use(network.selected)[1] if network.selected else None

    def follow(states: tuple[str, ...] | None) -> None:
        for action in menu.actions():
            action.setEnabled(states is not None)
        why_not.setVisible(states is None)
        why_not.setEnabled(False)
        for action, state in zip(observing, [*(states or ()), *[""] * 9], strict=False):
            action.setVisible(bool(state))
            action.setText(f"Observe {menu_text(state)}")

    why_not = menu.addAction("Select a node first")
    observing = one_of(menu, dict.fromkeys(range(9), ""), observe, observed, list("123456789"))
    menu.addSeparator()
    entry(menu, "&Rename", space.node.begin_renaming, "F2")
    menu.addMenu(space.node.states_menu)
    menu.addMenu(space.node.parents_menu)
    entry(
        menu, "Allow “re&ject”", space.explain.toggle_reject, ticked=space.explain.reject.isChecked
    )
    entry(menu, "&Delete", space.node.delete_node, "Del", "Backspace")
    document.watch(lambda scene: scene.selected.states if scene.selected else None, follow)


def _pop_up(space: "NetworkWorkspace", node_menu: QMenu, other: QMenu, at: QPoint) -> None:
    document, sheet, point = space.document, space.canvas.sheet, QPointF(at)
    box = sheet.box_at(point)
    other.clear()
    if box:
        document.select(box.node.name)
    elif link := sheet.link_at(point):
        entry(other, menu_text(f"Remove {' → '.join(link)}"), partial(document.toggle_link, *link))
    else:
        entry(other, "Add a node here", AddNode(document, sheet, point).click)
    (node_menu if box else other).popup(space.canvas.mapToGlobal(at))
