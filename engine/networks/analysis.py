"""What the window shows of a network. A move or a pan computes nothing again."""

from engine.memo import Memo
from engine.models.model import Progress, unwatched
from engine.networks.beliefs import Beliefs, Support
from engine.networks.network import Network


class NetworkAnalysis:
    def __init__(
        self, network: Network, memo: Memo | None = None, progress: Progress = unwatched
    ) -> None:
        self.network, self._memo = network, memo or Memo()
        tables, losses = network.fit_inputs, tuple((n.loss, n.reject) for n in network.nodes)
        self.before = self._memo("before", lambda _: Beliefs(network.given({}), progress), tables)
        self.beliefs = self._memo(
            "beliefs", lambda *_: Beliefs(network, progress), tables, network.evidence, losses
        )

    @property
    def support(self) -> Support | None:
        """At the selected node."""
        node = self.network.selected
        return self._memo("support", Beliefs.support, self.beliefs, node.name) if node else None
