"""Reading BIF, both as the bnlearn repository writes it and in its older, quoted form."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from engine.core.arrays import Vector
from engine.core.errors import InputError
from engine.networks.declarations import Declarations, numbers
from engine.networks.network import Network
from engine.networks.scanner import Scanner, Text

_QUOTED = r'"[^"\n]*+"'
_COMMENT = re.compile(rf"({_QUOTED})|(?<![^\s;{{}},])//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_OPENING = re.compile(rf'(network|variable|probability)\b((?:{_QUOTED}|[^{{}};"])*+)\{{', re.I)
_STATEMENT = re.compile(rf'((?:{_QUOTED}|\{{(?:{_QUOTED}|[^{{}}"])*+\}}|[^;{{}}"]++)++);')
_TYPE = re.compile(r"type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{(.*)\}", re.DOTALL)
_LISTED = re.compile(rf"\s*+({_QUOTED}|[(\[][-+.\w ]*+,[-+.\w ]*+[)\]]|[^,]++)")  # (0,5] is one
_SPACED = re.compile(rf"{_QUOTED}|\S+")


class Block(NamedTuple):
    keyword: str
    head: Text
    statements: list[Text]


def parse_bif(text: str) -> Network:
    return _Reader(text).network()


class _Reader(Scanner):
    def __init__(self, text: str) -> None:
        super().__init__(text, _COMMENT)
        self._declared = Declarations()

    def network(self) -> Network:
        name, tables = "", []
        for block in self._blocks():
            if block.keyword == "variable":
                self._variable(block)
            elif block.keyword == "probability":
                tables.append(block)
            else:
                name = block.head.words.strip('"')
        for block in tables:
            self._table(block)
        return self._declared.network("" if name == "unknown" else name)

    def _blocks(self) -> Iterator[Block]:
        at = self.skip(0)
        while at < len(self.text):
            opening = self.expect(_OPENING, at, "“network”, “variable” or “probability”, and “{”")
            block = Block(opening[1].lower(), Text(at, opening[2].strip()), [])
            at = self.skip(opening.end())
            while not self.text.startswith("}", at):
                statement = self.expect(_STATEMENT, at, "a statement that ends in “;”, or “}”")
                block.statements.append(Text(at, statement[1].strip()))
                at = self.skip(statement.end())
            yield block
            at = self.skip(at + 1)

    def _variable(self, block: Block) -> None:
        name, states = block.head.words.strip('"'), []
        for start, words in _without_properties(block):
            with self.line(start):
                if not (declared := _TYPE.fullmatch(words)):
                    raise InputError(f"node “{name}”: expected “type discrete [ n ] {{ states }}”")
                if len(states := _names(declared[2], int(declared[1]))) != int(declared[1]):
                    raise InputError(f"node “{name}” lists {len(states)} states, not {declared[1]}")
        with self.line(block.head.start):
            self._declared.declare(name, states, (each.words for each in block.statements))

    def _table(self, block: Block) -> None:
        with self.line(block.head.start):
            name, parents = _family(block.head.words)
            count, size = self._declared.begin_table(name, parents)
        above = [self._declared.node(parent) for parent in parents]
        rows: dict[tuple[str, ...], Vector] = {}
        default = None
        for start, words in _without_properties(block):
            with self.line(start):
                if words.startswith("("):
                    listed, _, values = words[1:].rpartition(")")
                    setting = tuple(_names(listed, len(parents)))
                    if len(setting) != len(parents):
                        raise InputError(f"node “{name}”: a row must name a state of each parent")
                    for parent, state in zip(above, setting, strict=True):
                        parent.state_index(state)
                    if setting in rows:
                        raise InputError(f"node “{name}” has two rows for ({', '.join(setting)})")
                    rows[setting] = numbers(values, size, name)
                elif words.startswith("default"):
                    default = numbers(words.removeprefix("default"), size, name)
                else:  # the whole table, in which the node's own state changes slowest
                    flat = numbers(words.removeprefix("table"), count * size, name)
                    settings = enumerate(product(*(parent.states for parent in above)))
                    rows |= {setting: flat[row::count] for row, setting in settings}
        with self.line(block.head.start):
            table = []
            for setting in product(*(parent.states for parent in above)):
                if not (row := rows.get(setting, default)):
                    raise InputError(f"node “{name}” has no row for ({', '.join(setting)})")
                table.append(row)
            self._declared.set_table(name, tuple(table))


def _without_properties(block: Block) -> list[Text]:
    return [each for each in block.statements if not each.words.startswith("property")]


def _family(head: str) -> tuple[str, list[str]]:
    """The node and parents in `( child | parent, parent )`. Bar and commas may be missing."""
    child, bar, parents = head.removeprefix("(").removesuffix(")").partition("|")
    names = [*_names(child, 1), *_names(parents)] if bar else _names(child)
    if not names or head[0] + head[-1] != "()":
        raise InputError("expected “probability ( node | parents )”")
    return names[0], names[1:]


def _names(text: str, expected: int | None = None) -> list[str]:
    """The names in a list, split at commas if any, else at spaces unless one is expected."""
    is_listed = expected == 1 or "," in re.sub(_QUOTED, "", text)
    found = (_LISTED if is_listed else _SPACED).findall(text.strip())
    return [name.strip().strip('"') for name in found]
