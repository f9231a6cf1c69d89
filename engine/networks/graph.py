"""Reachability and d-separation in a graph given as each node's parents, numbered from 0."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

Links = Sequence[Sequence[int]]
Vertex = TypeVar("Vertex")


def children_of(parents: Links) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parents]
    for child, above in enumerate(parents):
        for parent in above:
            children[parent].append(child)
    return children


def reached(starts: Iterable[Vertex], steps: Callable[[Vertex], Iterable[Vertex]]) -> set[Vertex]:
    """The starts, and every vertex that can be reached from them by `steps`."""
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        new = set(steps(waiting.pop())) - seen
        seen |= new
        waiting += new
    return seen


def independent_of(parents: Links, node: int, observed: Collection[int]) -> set[int]:
    """The unobserved nodes that the other observations d-separate from a node (Bayes ball)."""
    children, given = children_of(parents), set(observed) - {node}

    def steps(visit: tuple[int, bool]) -> list[tuple[int, bool]]:
        """The next visits. An observed node blocks a trail, unless it is a common effect."""
        here, from_parent = visit
        down = [] if here in given else children[here]
        up = parents[here] if (here in given) == from_parent else []
        return [*((child, True) for child in down), *((parent, False) for parent in up)]

    connected = {here for here, _ in reached([(node, False)], steps)}
    return set(range(len(parents))) - connected - given


def evidence_below(parents: Links, node: int, observed: Collection[int]) -> set[int] | None:
    """The observations that reach a node through its children.

    None if a trail leads round the node from its children to its parents. Only ancestors of the
    node and of the observations count, since all other nodes sum out of the joint.
    """
    relevant = reached([node, *observed], parents.__getitem__) - {node}
    children = children_of(parents)
    below = reached(
        relevant.intersection(children[node]),
        lambda here: relevant.intersection([*parents[here], *children[here]]),
    )
    return None if below.intersection(parents[node]) else below.intersection(observed)
