"""A layered (Sugiyama) layout, for nodes that have no position. Lengths are in ems."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats
from engine.networks.graph import Links, children_of
from engine.networks.network import Network

WIDTH, HEAD, ROW, FOOT = 11.5, 2.1, 1.5, 0.4  # of a node's card
GAP_ACROSS, GAP_DOWN = 1.8, 2.8
ASPECT = 1.2  # of the space that a large network is laid out to fill
FEW = 12  # nodes; a network this small is not stretched to fill that space
SWEEPS = 12
MOST_SPREAD = 6


def card_height(states: int) -> float:
    return HEAD + ROW * states + FOOT


def placed(network: Network) -> Network:
    """The network with a position for every node. New positions go below the existing ones."""
    if all(node.at for node in network.nodes):
        return network
    bottoms = (node.at[1] + card_height(len(node.states)) for node in network.nodes if node.at)
    places = _layered(network) + np.array([0, max(bottoms, default=-GAP_DOWN) + GAP_DOWN])
    return _moved(network, [n.at or at for n, at in zip(network.nodes, places, strict=True)])


def arranged(network: Network) -> Network:
    """The network laid out afresh, with parents above their children."""
    return _moved(network, _layered(network)).viewed(window=None) if network.nodes else network


def uncrowded(network: Network) -> Network:
    """The network with its positions scaled up until no nodes overlap, or else laid out afresh."""
    if len(network.nodes) < 2 or not all(node.at for node in network.nodes):
        return network
    places = np.array([node.at for node in network.nodes])
    first, second = np.triu_indices(len(places), 1)
    across, down = (places[second] - places[first]).T
    upper = np.array(network.sizes)[np.where(down > 0, first, second)]
    room = np.maximum(abs(across) / (WIDTH + 1), abs(down) / (card_height(0) + ROW * upper + 2))
    if room.min() * MOST_SPREAD < 1:
        return arranged(network)
    return network if room.min() >= 1 else _moved(network, places / room.min())


def _moved(network: Network, places: Floats | Sequence[Sequence[float]]) -> Network:
    pairs = zip(network.nodes, np.round(places, 2).clip(-1e6, 1e6).tolist(), strict=True)
    return replace(network, nodes=tuple(replace(node, at=(x, y)) for node, (x, y) in pairs))


def _layered(network: Network) -> Floats:
    count, pitch = len(network.nodes), WIDTH + GAP_ACROSS
    children = children_of(network.parents)

    def heights(layers: list[list[int]]) -> list[float]:
        return [card_height(max(network.sizes[k] for k in layer)) + GAP_DOWN for layer in layers]

    def extent(layers: list[list[int]]) -> float:
        return max(max(map(len, layers)) * pitch, sum(heights(layers)) * ASPECT)

    widest = range(min(count, 2 * math.isqrt(count) + 3), min(count - 1, 3), -1)
    layers = min((_layers(network, children, most) for most in widest), key=extent)
    near = [[*above, *below] for above, below in zip(network.parents, children, strict=True)]
    across = _columns(layers, near)
    if count > FEW:
        pitch = max(pitch, min(2 * pitch, extent(layers) / float(np.ptp(across) + 1)))
    places = np.zeros((count, 2))
    places[:, 0] = across * pitch
    for layer, top in zip(layers, np.cumsum([0, *heights(layers)]), strict=False):
        places[layer, 1] = top
    return places


def _layers(network: Network, children: Links, most: int) -> list[list[int]]:
    """Rows of at most `most` nodes, by list scheduling: longest path to a leaf first."""
    height = [0] * len(children)
    for node in reversed(network.order):
        height[node] = max((height[child] + 1 for child in children[node]), default=0)
    level: dict[int, int] = {}
    row_sizes = [0] * len(children)
    for node in sorted(range(len(children)), key=lambda k: -height[k]):
        first = max((level[parent] + 1 for parent in network.parents[node]), default=0)
        level[node] = next(k for k in range(first, len(row_sizes)) if row_sizes[k] < most)
        row_sizes[level[node]] += 1
    for node in reversed(network.order):  # sink towards the children, where that shortens links
        if len(children[node]) > len(network.parents[node]):
            row_sizes[level[node]] -= 1
            last = min(level[child] for child in children[node]) - 1
            level[node] = next(k for k in range(last, -1, -1) if row_sizes[k] < most)
            row_sizes[level[node]] += 1
    return [sorted(k for k in level if level[k] == row) for row in sorted(set(level.values()))]


def _columns(layers: list[list[int]], near: Links) -> Floats:
    """Each node's column, by the barycentre heuristic, at least 1 from the next in its row."""
    across, room = [0.0] * len(near), max(map(len, layers))
    for layer in layers:
        for rank, node in enumerate(layer):
            across[node] = rank + (room - len(layer)) / 2
    for sweep in range(SWEEPS):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            targets = sorted((fmean([across[n] for n in near[k] or [k]]), k) for k in layer)
            shifts = _isotonic([target - rank for rank, (target, _) in enumerate(targets)])
            for rank, ((_, node), shift) in enumerate(zip(targets, shifts, strict=True)):
                across[node] = rank + min(max(shift, 0), room - len(layer))
    return np.array(across)


def _isotonic(values: list[float]) -> list[float]:
    """Isotonic regression (the nearest non-decreasing sequence), by pooling adjacent violators."""
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [fmean(pool) for pool in pools for _ in pool]
