"""Changes to a network. Each keeps as much of every table as still makes sense."""

from collections.abc import Callable, Collection
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, as_matrix, as_vector
from engine.core.errors import InputError
from engine.networks.beliefs import Beliefs
from engine.networks.elimination_order import is_tractable, plan_of
from engine.networks.graph import reached
from engine.networks.network import Network, check_entries
from engine.networks.node import FARTHEST, Node

Place = tuple[float, float]


def change_node(network: Network, name: str, /, **fields: Any) -> Network:
    return _with(network, replace(network.node(name), **fields))


def add_node(network: Network, at: Place | None = None) -> Network:
    node = Node(_unused("Node", network.names), at=at and _bounded(at))
    return replace(network, nodes=(*network.nodes, node)).viewed(selected=node.name)


def move_node(network: Network, name: str, to: Place) -> Network:
    return change_node(network, name, at=_bounded(to))


def rename_node(network: Network, name: str, new: str) -> Network:
    def renamed(each: str) -> str:
        return new.strip() if each == name else each

    nodes = tuple(
        replace(node, name=renamed(node.name), parents=tuple(map(renamed, node.parents)))
        for node in network.nodes
    )
    evidence = {renamed(each): state for each, state in network.evidence.items()}
    selected = network.view.selected and renamed(network.view.selected)
    return replace(network, nodes=nodes, evidence=evidence).viewed(selected=selected)


def remove_node(network: Network, name: str) -> Network:
    weights = _prior(network, name)
    nodes = tuple(
        _without_parent(network, node, name, weights) if name in node.parents else node
        for node in network.nodes
        if node.name != name
    )
    return replace(observe(network, name, None), nodes=nodes)


def link(network: Network, parent: str, child: str) -> Network:
    """The network with a new link. The child's rows are repeated, so no belief changes yet."""
    node, states = network.node(child), len(network.node(parent).states)
    if parent in node.parents:
        raise InputError(f"“{parent}” is already a parent of “{child}”")
    check_entries([(*network.shapes[network.index(child)], states)])
    rows = tuple(row for row in node.rows for _ in range(states))
    return _tractable(change_node(network, child, parents=(*node.parents, parent), table=rows))


def unlink(network: Network, parent: str, child: str) -> Network:
    """The network without a link. The child's rows are averaged over the parent's prior."""
    weights = _prior(network, parent)
    return _with(network, _without_parent(network, network.node(child), parent, weights))


def add_state(network: Network, name: str) -> Network:
    """The network with a new state: of probability 0, unless the table is uniform."""
    node = network.node(name)
    size = len(node.states)
    table = np.pad(node.probabilities, ((0, 0), (0, 1)))
    if np.ptp(node.probabilities) < 1e-9:
        table[:] = 1
    loss = 1 - np.eye(size + 1)
    loss[:size, :size] = node.loss_rows[:size]
    # A child's rows for the new state are the mean of its rows for the others.
    grown = replace(
        node,
        states=(*node.states, _unused("state", node.states)),
        table=_rows(table),
        loss=node.loss and as_matrix(loss),
        reject=(*node.reject, max(node.reject)) if isinstance(node.reject, tuple) else node.reject,
    )
    return _tractable(
        _with_new_states(
            network, grown, lambda t, a: np.concatenate([t, t.mean(a, keepdims=True)], a)
        )
    )


def remove_state(network: Network, name: str, state: str) -> Network:
    """The network without a state, whose probability the others share in proportion."""
    node = network.node(name)
    if len(node.states) <= 2:
        raise InputError("a node needs two states")
    kept, reject = np.delete(np.arange(len(node.states)), node.state_index(state)), node.reject
    shrunk = replace(
        node,
        states=tuple(node.states[k] for k in kept),
        table=_rows(node.probabilities[:, kept]),
        loss=node.loss and as_matrix(np.array(node.loss)[np.ix_(kept, kept)]),
        reject=as_vector(np.take(reject, kept)) if isinstance(reject, tuple) else reject,
    )
    if network.evidence.get(name) == state:
        network = observe(network, name, None)
    return _with_new_states(network, shrunk, lambda table, axis: table.take(kept, axis))


def rename_state(network: Network, name: str, state: str, new: str) -> Network:
    states = tuple(new.strip() if each == state else each for each in network.node(name).states)
    seen = {name: new.strip()} if network.evidence.get(name) == state else {}
    return change_node(network.given({}), name, states=states).given(network.evidence | seen)


def set_probability(network: Network, name: str, row: int, column: int, value: float) -> Network:
    """The network with one entry set. Later entries adjust first, so rows can be typed."""
    node = network.node(name)
    if not 0 <= value <= 1:
        raise InputError(f"a probability must lie between 0 and 1, and {value:g} does not")
    if len(node.states) == 1:
        raise InputError("a node’s only state has probability 1")
    before, after = node.probabilities[row, :column], node.probabilities[row, column + 1 :]
    earlier = min(before.sum(), 1 - value) if after.size else 1 - value
    new = (*_scaled_to(before, earlier), value, *_scaled_to(after, round(1 - value - earlier, 15)))
    return change_node(network, name, table=(*node.rows[:row], new, *node.rows[row + 1 :]))


def set_loss(network: Network, name: str, action: int, state: int, cost: float) -> Network:
    node = network.node(name)
    loss, size = np.array(node.loss_rows, float), len(node.states)
    loss[action, state] = cost
    if action == size:
        return change_node(network, name, reject=as_vector(loss[size]))
    return change_node(network, name, loss=as_matrix(loss[:size]))


def observe(network: Network, name: str, state: str | None) -> Network:
    """The network with a node observed in this state, or unobserved if that is None."""
    others = {each: seen for each, seen in network.evidence.items() if each != name}
    return network.given(others if state is None else network.evidence | {name: state})


def _with(network: Network, *changed: Node) -> Network:
    by_name = {node.name: node for node in changed}
    return replace(network, nodes=tuple(by_name.get(node.name, node) for node in network.nodes))


def _with_new_states(
    network: Network, node: Node, resize: Callable[[Floats, int], Floats]
) -> Network:
    """The network with this node. `resize` adapts a child's table on that parent's axis."""
    children = (
        replace(child, table=_rows(resize(_table(network, child), child.parents.index(node.name))))
        for child in network.nodes
        if node.name in child.parents
    )
    return _with(network, node, *children)


def _without_parent(network: Network, node: Node, parent: str, weights: Floats) -> Node:
    table = np.average(_table(network, node), node.parents.index(parent), weights)
    return replace(node, parents=tuple(p for p in node.parents if p != parent), table=_rows(table))


def _prior(network: Network, name: str) -> Floats:
    """A node's belief without evidence. Uniform if intractable, so links can still be removed."""
    # All but its ancestors sum out, which keeps this quick enough for the window's own thread.
    above = reached([network.index(name)], network.parents.__getitem__)
    if is_tractable(part := Network(tuple(network.nodes[k] for k in sorted(above)))):
        return np.exp(Beliefs(part).log_belief(name))
    return np.ones(len(network.node(name).states))


def _tractable(network: Network) -> Network:
    plan_of(network)
    return network


def _table(network: Network, node: Node) -> Floats:
    return node.probabilities.reshape(network.shapes[network.index(node.name)])


def _rows(weights: Floats) -> tuple[tuple[float, ...], ...]:
    return tuple(_scaled_to(row, 1) for row in weights.reshape(-1, weights.shape[-1]).tolist())


def _scaled_to(weights: Collection[float], total: float) -> tuple[float, ...]:
    """The weights scaled to a total (equal if all 0), and rounded so that 0.3 stays 0.3."""
    whole = sum(weights)
    shares = (weight / whole if whole else 1 / len(weights) for weight in weights)
    return tuple(float(f"{share * max(0.0, total):.14g}") for share in shares)


def _bounded(place: Place) -> Place:
    x, y = np.round(place, 2).clip(-FARTHEST, FARTHEST).tolist()
    return x, y


def _unused(stem: str, names: Collection[str]) -> str:
    return next(name for k in count(len(names) + 1) if (name := f"{stem} {k}") not in names)
