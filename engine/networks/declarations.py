"""What all the formats have in common: variables are declared, and then given tables."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.core import limits
from engine.core.arrays import Matrix, Vector
from engine.core.errors import InputError
from engine.networks.layout import uncrowded
from engine.networks.network import MOST_NODES, MOST_TABLE_ENTRIES, Network, check_entries
from engine.networks.node import Node, one_line

PIXELS = 16  # pixels in an em, for positions in other programs' files
_POSITION = re.compile(r"position\s*=\s*\(\s*(-?\d{1,7})\.?\d*\s*,\s*(-?\d{1,7})\.?\d*\s*\)")
_COORDINATE = re.compile(r"-?\d{1,7}(\.\d*)?")

Pixel = tuple[float, float]


class Declarations:
    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self._shapes: list[list[int]] = []
        self._labels: dict[str, str] = {}

    def declare(self, name: str, states: Sequence[str], properties: Iterable[str] = ()) -> None:
        if name in self._nodes:
            raise InputError(f"node “{name}” is declared twice")
        limits.refuse_past(MOST_NODES, len(self._nodes) + 1, "nodes")
        self._nodes[name] = Node(name, tuple(states))
        if found := _POSITION.search(" ".join(properties)):
            self.place(name, (int(found[1]), int(found[2])))

    def place(self, name: str, at: Pixel) -> None:
        self._nodes[name] = replace(self.node(name), at=(at[0] / PIXELS, at[1] / PIXELS))

    def label(self, name: str, label: str) -> None:
        """The label becomes the node's name, unless it would then be taken for another node."""
        if label := one_line(label):
            self._labels[name] = label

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

    def set_rows(self, name: str, flat: Vector) -> None:
        """Set a table whose rows are given one after another."""
        size = len(self.node(name).states)
        self.set_table(name, tuple(flat[k : k + size] for k in range(0, len(flat), size)))

    def network(self, name: str) -> Network:
        if not self._nodes:
            raise InputError("it declares no nodes")
        for node in self._nodes.values():
            if not node.table:
                raise InputError(f"node “{node.name}” has no table")
        return uncrowded(Network(self._labelled(), name=one_line(name)))

    def _labelled(self) -> tuple[Node, ...]:
        uses = Counter([*self._labels.values(), *self._nodes])
        labels = {name: label for name, label in self._labels.items() if uses[label] == 1}
        return tuple(
            replace(
                node,
                name=labels.get(name, name),
                parents=tuple(labels.get(parent, parent) for parent in node.parents),
                identifier=name if name in labels else "",
            )
            for name, node in self._nodes.items()
        )


def other_kind(node: str, kind: str) -> InputError:
    article = "an" if kind.startswith(tuple("aeio")) else "a"
    return InputError(
        f"node “{node}” is {article} {kind} node; only discrete chance nodes with tables are read"
    )


def pixels(words: Sequence[str]) -> list[float]:
    """A position's coordinates. A malformed one gives none, and its node is laid out instead."""
    return list(map(float, words)) if all(map(_COORDINATE.fullmatch, words)) else []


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
