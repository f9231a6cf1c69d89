"""A network's beliefs for the window, cached so that moving a node or panning computes nothing."""

from typing import Any

from engine.core.memo import Memo
from engine.core.progress import Progress, unwatched
from engine.networks.beliefs import Beliefs, Support
from engine.networks.network import Network
from engine.networks.node import Node


class NetworkAnalysis:
    def __init__(
        self, network: Network, memo: Memo | None = None, progress: Progress = unwatched
    ) -> None:
        self.network, self._memo = network, memo or Memo()
        nodes = tuple(
            (n.name, n.states, n.parents, n.table, None, n.loss, n.reject) for n in network.nodes
        )
        unplaced = self._memo("unplaced", _without_layout, nodes)
        self.before = self._memo("before", _beliefs, unplaced, {}, progress=progress)
        self.beliefs = self._memo("after", _beliefs, unplaced, network.evidence, progress=progress)

    @property
    def support(self) -> Support | None:
        """The support from causes and from effects at the selected node."""
        node = self.network.selected
        return self._memo("support", Beliefs.support, self.beliefs, node.name) if node else None


def _without_layout(nodes: tuple[Any, ...]) -> Network:
    """The network without its layout or its evidence."""
    return Network(tuple(Node(*fields) for fields in nodes))


def _beliefs(network: Network, evidence: dict[str, str], progress: Progress) -> Beliefs:
    return Beliefs(network.given(evidence), progress)
