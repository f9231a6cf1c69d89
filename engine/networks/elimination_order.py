"""The order in which variables are eliminated, worked out once for each structure."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.core.errors import InputError
from engine.networks.network import Network, Parents, entries

MOST_ENTRIES = 2**26  # in one table
MOST_ENTRIES_IN_ALL = 3 * MOST_ENTRIES

Scope = tuple[int, ...]


class Bucket(NamedTuple):
    """Where one variable is summed out. Axes are always in the order of elimination."""

    scope: Scope  # that variable, then the others in its table
    tables: tuple[int, ...]  # the nodes whose own tables are multiplied in here


def is_tractable(network: Network) -> bool:
    return len(_plan(network.parents, network.sizes, network.order)) == len(network.nodes)


def plan_of(network: Network) -> tuple[Bucket, ...]:
    """The buckets in order of elimination. Too dense a network is refused from its sizes alone."""
    if not is_tractable(network):
        raise InputError(
            "the network is too dense for exact inference: it would pass the limit of "
            f"{MOST_ENTRIES:,} entries in one table, or {MOST_ENTRIES_IN_ALL:,} in all"
        )
    return _plan(network.parents, network.sizes, network.order)


@lru_cache(maxsize=8)
def _plan(parents: Parents, sizes: tuple[int, ...], downward: Scope) -> tuple[Bucket, ...]:
    """The cheapest of three orders, or () if none fits: min-fill, or a sweep, which suits grids."""
    families = [(*above, node) for node, above in enumerate(parents)]
    best: list[Scope] = []
    least = MOST_ENTRIES_IN_ALL + 1
    for order in None, downward[::-1], range(len(sizes)):
        scopes, total = [], 0
        for scope in _eliminated(families, sizes, order):
            size = entries(sizes[k] for k in scope)
            total += size
            if size > MOST_ENTRIES or total >= least:
                break
            scopes.append(scope)
        else:
            best, least = scopes, total
    if not best:
        return ()
    position = {scope[0]: index for index, scope in enumerate(best)}.__getitem__
    tables: list[list[int]] = [[] for _ in best]
    for family in families:
        tables[min(map(position, family))].append(family[-1])
    return tuple(
        Bucket(tuple(sorted(scope, key=position)), tuple(own))
        for scope, own in zip(best, tables, strict=True)
    )


def _eliminated(
    families: list[Scope], sizes: tuple[int, ...], order: Iterable[int] | None
) -> Iterator[Scope]:
    """Each variable with its neighbours in the moral graph when it goes. No order is min-fill."""
    neighbours = {node: {node} for node in range(len(sizes))}
    for family in families:
        for member in family:
            neighbours[member].update(family)

    def cost(node: int) -> tuple[int, int]:
        around = neighbours[node]
        if len(around) > MOST_ENTRIES.bit_length():
            return len(sizes) ** 2, len(around)
        return sum(len(around - neighbours[k]) for k in around), entries(sizes[k] for k in around)

    costs = {node: cost(node) for node in neighbours} if order is None else {}
    for node in order or (min(costs, key=costs.__getitem__) for _ in sizes):
        others = neighbours.pop(node) - {node}
        yield node, *others
        for other in others:
            neighbours[other] |= others
            neighbours[other].remove(node)
        if costs.pop(node, None):
            costs.update({other: cost(other) for other in others})
