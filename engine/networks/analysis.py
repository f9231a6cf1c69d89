"""What the window shows of a network. A move or a pan computes nothing again."""

from typing import Any

from engine.memo import Memo
from engine.models.model import Progress, unwatched
from engine.networks.beliefs import Beliefs, Support
from engine.networks.network import Network
from engine.networks.node import Node


class NetworkAnalysis:
    def __init__(
        self, network: Network, memo: Memo | None = None, progress: Progress = unwatched
    ) -> None:
        self.network, self._memo = network, memo or Memo()
        nodes = tuple(
            (n.name, n.states, n.parents, n.table, n.loss, n.reject) for n in network.nodes
        )
        self.before = self._memo("before", _beliefs, nodes, {}, progress=progress)
        self.beliefs = self._memo("beliefs", _beliefs, nodes, network.evidence, progress=progress)

    @property
    def support(self) -> Support | None:
        """At the selected node."""
        node = self.network.selected
        return self._memo("support", Beliefs.support, self.beliefs, node.name) if node else None


def _beliefs(nodes: tuple[Any, ...], evidence: dict[str, str], progress: Progress) -> Beliefs:
    """Of the network without its layout."""
    unplaced = (Node(*table, loss=loss, reject=reject) for *table, loss, reject in nodes)
    return Beliefs(Network(tuple(unplaced), evidence), progress)
