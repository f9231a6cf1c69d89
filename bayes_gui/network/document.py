"""The open network, and the commands that panels, menus and the canvas share."""

from msgspec.structs import replace

from bayes_gui.state.document import Document
from engine.networks import edits
from engine.networks.examples import NETWORKS
from engine.networks.layout import arranged, placed
from engine.networks.network import Network
from engine.scene.edits import FIRST_COST


class NetworkDocument(Document[Network]):
    def opened(self, scene: Network) -> Network:
        return placed(scene)

    def keeps_view(self, scene: Network) -> bool:
        """The selection is a name, so it goes back with the names."""
        return scene.names == self.scene.names

    def select(self, name: str | None) -> None:
        self.look(selected=name)

    def select_next(self, step: int) -> None:
        names, node = self.scene.names, self.scene.selected
        if names:
            self.select(names[(names.index(node.name) + step) % len(names) if node else 0])

    def choose_example(self, name: str) -> None:
        view = replace(self.scene.view, selected=NETWORKS[name].view.selected, window=None)
        self.load("Choose network", replace(NETWORKS[name], view=view), name)

    def toggle(self, name: str, state: str) -> None:
        """Observe a state, or retract it if it is observed."""
        if self.scene.evidence.get(name) == state:
            self.edit("Retract evidence", edits.observe, name, None)
        else:
            self.edit("Observe", edits.observe, name, state)

    def clear_evidence(self) -> None:
        self.edit("Clear evidence", Network.given, {})

    def toggle_link(self, parent: str, child: str) -> None:
        if parent in self.scene.node(child).parents:
            self.edit("Remove link", edits.unlink, parent, child)
        else:
            self.edit("Add link", edits.link, parent, child)

    def add_node(self) -> None:
        """Below the others, with the view fitted to show it."""
        if self.edit("Add node", edits.add_node):
            self.fit_view()

    def delete(self, name: str) -> None:
        self.edit("Delete node", edits.remove_node, name)

    def add_state(self, name: str) -> None:
        self.edit("Add state", edits.add_state, name)

    def toggle_reject(self, name: str) -> None:
        cost = FIRST_COST if self.scene.node(name).reject is None else None
        self.edit("Change reject", edits.change_node, name, reject=cost)

    def arrange(self) -> None:
        self.edit("Arrange", arranged)

    def fit_view(self) -> None:
        self.look(window=None)
