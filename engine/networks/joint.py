"""The joint as a product of one entry from each table."""

from typing import NamedTuple

from engine.networks.network import Network
from engine.networks.node import Node


class JointFactor(NamedTuple):
    text: str  # such as P(Alarm=yes | Burglary, Earthquake=no)
    value: float | None  # known once the node and its parents are all observed


def factors(network: Network) -> list[JointFactor]:
    """A factor for each node, with parents before their children."""
    return [_factor(network, network.nodes[k]) for k in network.order]


def _factor(network: Network, node: Node) -> JointFactor:
    def term(name: str) -> str:
        return f"{name}={network.evidence[name]}" if name in network.evidence else name

    given = f" | {', '.join(map(term, node.parents))}" if node.parents else ""
    row, column = network.entry_in_use(node)
    value = None if row is None or column is None else float(node.probabilities[row, column])
    return JointFactor(f"P({term(node.name)}{given})", value)
