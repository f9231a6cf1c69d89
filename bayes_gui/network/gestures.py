"""What a press, a drag and a release do on the canvas."""

from typing import NamedTuple

from PySide6.QtCore import QPointF

from bayes_gui.network.document import NetworkDocument
from bayes_gui.network.layout import Box, NetworkLayout
from engine.networks import edits
from engine.networks.layout import HEAD


class Tool(NamedTuple):
    key: str
    hint: str


TOOLS = {
    "Observe": Tool(
        "V",
        "click a state, again to retract. Drag a node to move it, or its ring to link it.",
    ),
    "Node": Tool("N", "click an empty place to add a node."),
    "Link": Tool("L", "drag from a parent to its child."),
    "Erase": Tool("E", "click a node or a link to delete it."),
}


class Gesture:
    """One press, drag and release, in the layout as it was at the press. This one pans."""

    def __init__(self, document: NetworkDocument, sheet: NetworkLayout, start: QPointF) -> None:
        self.document, self.sheet, self.start = document, sheet, start
        self.has_moved = False

    def click(self) -> None:
        """Released where it was pressed."""

    def drag(self, to: QPointF) -> None:
        self.document.look(window=self.sheet.panned(to - self.start))

    def drop(self, at: QPointF) -> None:
        """Released after a drag."""

    def _hold_view(self) -> None:
        """Fix the view: one that fits itself to the nodes would slide away under the mouse."""
        self.document.look(window=self.sheet.window)


class Deselect(Gesture):
    def click(self) -> None:
        self.document.select(None)


class AddNode(Gesture):
    def click(self) -> None:
        x, y = self.sheet.place(self.start)
        self._hold_view()
        self.document.edit("Add node", edits.add_node, (x, y - HEAD / 2))


class Erase(Gesture):
    def click(self) -> None:
        if box := self.sheet.box_at(self.start):
            self._hold_view()
            self.document.delete(box.node.name)
        elif link := self.sheet.link_at(self.start):
            self.document.toggle_link(*link)


class OnCard(Gesture):
    def __init__(
        self, document: NetworkDocument, sheet: NetworkLayout, start: QPointF, box: Box
    ) -> None:
        super().__init__(document, sheet, start)
        self.box, self.name = box, box.node.name

    def click(self) -> None:
        """Observing leaves the selection alone, so that one node can be watched throughout."""
        if state := self.box.state_at(self.start):
            self.document.toggle(self.name, state)
        else:
            self.document.select(self.name)


class Move(OnCard):
    def drag(self, to: QPointF) -> None:
        (x, y), (x0, y0) = self.sheet.place(to), self.sheet.place(self.start)
        left, top = self.box.node.at or (0, 0)
        self._hold_view()
        self.document.begin("Move node")
        self.document.edit("Move node", edits.move_node, self.name, (left + x - x0, top + y - y0))

    def drop(self, at: QPointF) -> None:
        self.document.end()


class Link(OnCard):
    def drag(self, to: QPointF) -> None:
        """The canvas draws the loose arrow."""

    def drop(self, at: QPointF) -> None:
        child = self.sheet.box_at(at)
        if child and child.node.name != self.name:
            name = child.node.name
            if self.document.edit("Add link", edits.link, self.name, name):
                self.document.select(name)  # whose table has grown


def gesture_at(
    tool: str, document: NetworkDocument, sheet: NetworkLayout, point: QPointF
) -> Gesture:
    if tool == "Erase":
        return Erase(document, sheet, point)
    if box := sheet.port_at(point):
        return Link(document, sheet, point, box)
    if box := sheet.box_at(point):
        return (Link if tool == "Link" else Move)(document, sheet, point, box)
    return (AddNode if tool == "Node" else Deselect)(document, sheet, point)
