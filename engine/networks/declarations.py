"""What BIF and XMLBIF have in common: variables are declared, and then given tables."""

import math
import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.core import limits
from engine.core.arrays import Matrix, Vector
from engine.core.errors import InputError
from engine.networks.layout import uncrowded
from engine.networks.network import MOST_NODES, MOST_TABLE_ENTRIES, Network, check_entries
from engine.networks.node import Node

PIXELS = 16  # pixels in an em, for positions in other programs' files
_POSITION = re.compile(r"position\s*=\s*\(\s*(-?\d{1,7})\.?\d*\s*,\s*(-?\d{1,7})\.?\d*\s*\)")


class Declarations:
    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self._shapes: list[list[int]] = []

    def declare(self, name: str, states: Sequence[str], properties: Iterable[str]) -> None:
        if name in self._nodes:
            raise InputError(f"node “{name}” is declared twice")
        limits.refuse_past(MOST_NODES, len(self._nodes) + 1, "nodes")
        found = _POSITION.search(" ".join(properties))
        at = (int(found[1]) / PIXELS, int(found[2]) / PIXELS) if found else None
        self._nodes[name] = Node(name, tuple(states), at=at)

    def node(self, name: str) -> Node:
        if name not in self._nodes:
            raise InputError(f"node “{name}” is not declared")
        return self._nodes[name]

    def begin_table(self, name: str, parents: Sequence[str]) -> tuple[int, int]:
        """The table's numbers of rows and columns. One too large is refused before it is read."""
        if self.node(name).table:
            raise InputError(f"node “{name}” has two tables")
        self._nodes[name] = replace(self.node(name), parents=tuple(parents))
        self._shapes.append(shape := [len(self.node(each).states) for each in (*parents, name)])
        check_entries(self._shapes)
        return math.prod(shape[:-1]), shape[-1]

    def set_table(self, name: str, rows: Matrix) -> None:
        self._nodes[name] = replace(self.node(name), table=rows)

    def network(self, name: str) -> Network:
        if not self._nodes:
            raise InputError("it declares no nodes")
        for node in self._nodes.values():
            if not node.table:
                raise InputError(f"node “{node.name}” has no table")
        return uncrowded(Network(tuple(self._nodes.values()), name=name))


def numbers(text: str, count: int, node: str) -> Vector:
    words = text.replace(",", " ").split(None, MOST_TABLE_ENTRIES)
    if len(words) != count:
        raise InputError(f"node “{node}”: {count:,} numbers are needed, not {len(words):,}")
    values = []
    for word in words:
        try:
            values.append(float(word))
        except ValueError:
            raise InputError(f"node “{node}”: {word!r:.40} is not a number") from None
    return tuple(values)
