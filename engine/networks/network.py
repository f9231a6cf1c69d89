"""A network: one frozen value that holds everything its workspace shows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from operator import getitem
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from msgspec import Meta, field
from msgspec.structs import force_setattr, replace

from engine.core import limits
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.record import Record
from engine.core.reprs import summary
from engine.core.saved import Saved
from engine.networks.node import Node, Position, check_names, listed

MOST_NODES = 500
MOST_TABLE_ENTRIES = 2**22  # in all the nodes' own tables together

Page = Literal["independence", "joint", "decide"]
Extent = Annotated[float, Meta(ge=1, le=1e7)]
Parents = tuple[tuple[int, ...], ...]


class NetworkView(Record, frozen=True):
    selected: str | None = None
    page: Page = "independence"
    tables: bool = False  # draw each node's table under its bars
    independence: bool = False  # fade the nodes that are independent of the selected one
    most_probable: bool = False  # mark the most probable joint assignment
    window: tuple[Position, Position, Extent, Extent] | None = None  # centre and size; None fits


class Network(Saved, frozen=True, dict=True):
    kind: ClassVar[str] = "network"

    nodes: tuple[Node, ...] = ()
    evidence: dict[str, str] = field(default_factory=dict)  # the observed state, by node
    name: str = ""
    view: NetworkView = field(default_factory=NetworkView)

    def __post_init__(self) -> None:
        limits.refuse_past(MOST_NODES, len(self.nodes), "nodes")
        check_names(self.names, "nodes")
        for node in self.nodes:
            for parent in set(node.parents).difference(self._indices):
                raise InputError(f"node “{node.name}”: its parent “{parent}” is not a node")
        _ = self.order
        check_entries(self.shapes)
        force_setattr(self, "nodes", tuple(map(self._with_table, self.nodes, self.shapes)))
        _ = self.observed

    def __repr__(self) -> str:
        arrows = sum(map(len, self.parents))
        return summary(
            self,
            name=self.name or None,
            nodes=self.names,
            arrows=arrows,
            evidence=self.evidence or None,
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes)

    @cached_property
    def parents(self) -> Parents:
        return tuple(tuple(map(self.index, node.parents)) for node in self.nodes)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(node.states) for node in self.nodes)

    @cached_property
    def shapes(self) -> tuple[tuple[int, ...], ...]:
        """The shape of each node's table: an axis for each parent, then the node's own."""
        families = ((*parents, own) for own, parents in enumerate(self.parents))
        return tuple(tuple(self.sizes[k] for k in family) for family in families)

    @property
    def order(self) -> tuple[int, ...]:
        """The nodes in topological order: parents before their children."""
        return _ordered(self.names, self.parents)

    @cached_property
    def observed(self) -> dict[int, int]:
        """The evidence, as the index of each observed node's state by the node's index."""
        return {
            self.index(name): self.node(name).state_index(state)
            for name, state in self.evidence.items()
        }

    @property
    def selected(self) -> Node | None:
        name = self.view.selected
        return self.node(name) if name is not None and name in self._indices else None

    @property
    def arrays(self) -> tuple[Floats, ...]:
        return tuple(a for node in self.nodes for a in (node.probabilities, node.log_probabilities))

    @property
    def fit_inputs(self) -> object:
        return tuple((node.name, node.states, node.parents, node.table) for node in self.nodes)

    @property
    def parameters(self) -> int:
        """The free numbers in the tables: each row's last follows from the others."""
        return sum(len(node.rows) * (len(node.states) - 1) for node in self.nodes)

    @property
    def joint_parameters(self) -> int:
        return math.prod(self.sizes) - 1

    def index(self, name: str) -> int:
        if name not in self._indices:
            raise InputError(f"there is no node “{name}”; there are {listed(self.names)}")
        return self._indices[name]

    def node(self, name: str) -> Node:
        return self.nodes[self.index(name)]

    def given(self, evidence: Mapping[str, str]) -> "Network":
        """The network with this evidence in place of its own."""
        return replace(self, evidence=dict(evidence))

    def setting(self, node: Node, row: int) -> tuple[str, ...]:
        """The parents' states that a row of a node's table is for."""
        states = [self.node(parent).states for parent in node.parents]
        return tuple(map(getitem, states, np.unravel_index(row, tuple(map(len, states)))))

    def entry_in_use(self, node: Node) -> tuple[int | None, int | None]:
        """The row and the column of a node's table that the evidence picks, if it does."""
        column = self.observed.get(self.index(node.name))
        row = 0
        for parent in map(self.index, node.parents):
            if parent not in self.observed:
                return None, column
            row = row * self.sizes[parent] + self.observed[parent]
        return row, column

    def row_name(self, node: Node, row: int) -> str:
        pairs = zip(node.parents, self.setting(node, row), strict=True)
        return ", ".join(f"{parent} = {state}" for parent, state in pairs)

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    def _with_table(self, node: Node, shape: tuple[int, ...]) -> Node:
        rows, states = math.prod(shape[:-1]), shape[-1]
        if not node.table:
            return replace(node, table=((1 / states,) * states,) * rows)
        if len(node.table) != rows:
            raise InputError(
                f"node “{node.name}”: its table needs a row for each setting of its parents, "
                f"which makes {rows:,}, but has {len(node.table):,}"
            )
        if node.fault:
            row, cause = node.fault
            setting = f" ({self.row_name(node, row)})" if node.parents else ""
            raise InputError(f"node “{node.name}”, row {row + 1}{setting}: {cause}")
        return node


class NotedNetwork(NamedTuple):
    """A network made from data or from a model."""

    network: Network
    notes: tuple[str, ...]  # on what was used and what was left out


def check_entries(shapes: Iterable[Sequence[int]]) -> None:
    """Refuse tables of these shapes before they are made."""
    if sum(map(entries, shapes)) > MOST_TABLE_ENTRIES:
        raise InputError(
            f"the network is too dense: its tables pass the limit of {MOST_TABLE_ENTRIES:,} entries"
        )


def entries(shape: Iterable[int]) -> int:
    """A table's size, counting an axis of one state as two so that a limit bounds the axes too."""
    return math.prod(max(size, 2) for size in shape)


@lru_cache(maxsize=8)
def _ordered(names: tuple[str, ...], parents: Parents) -> tuple[int, ...]:
    try:
        return tuple(TopologicalSorter(dict(enumerate(parents))).static_order())
    except CycleError as error:
        cycle = " → ".join(names[k] for k in error.args[1])
        raise InputError(f"links may not form a cycle: {cycle}") from None
