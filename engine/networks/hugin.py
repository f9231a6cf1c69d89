"""Reading Hugin's NET language, which SamIam, GeNIe, bnlearn and pgmpy also write."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engine.core.errors import InputError
from engine.networks.declarations import Declarations, Pixel, numbers, other_kind, pixels
from engine.networks.network import Network
from engine.networks.node import MOST_STATES
from engine.networks.scanner import Scanner, Text

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_STRING = re.compile(_QUOTED, re.DOTALL)
_COMMENT = re.compile(rf'({_QUOTED}|".*)|%[^\n]*', re.DOTALL)  # a quotation may never end
_BEGINNING = re.compile(r"(?:\s|%[^\n]*+)*+(?:net|class|node|discrete|continuous|potential)\b")
_CLASS = re.compile(r"class\s++(\w++)\s*+\{")
_OPENING = re.compile(
    r"(net|potential|instance|(?:discrete\s++|continuous\s++)?(?:node|decision|utility|function))"
    r'\b([^{}"=]*+)\{'
)
_ATTRIBUTE = re.compile(rf'(\w++)\s*+=((?:{_QUOTED}|[^;{{}}"=]++|(?<=[=<>!])=|==)*+);', re.DOTALL)
_FAMILY = re.compile(r"\(\s*+([^|()]*+)\|?([^|()]*+)\)")
_NO_BRACKETS = str.maketrans("()", "  ")


class Block(NamedTuple):
    keyword: str
    head: Text
    attributes: dict[str, Text]

    def value(self, name: str) -> str:
        return self.attributes[name].words if name in self.attributes else ""

    def items(self, name: str) -> list[str]:
        """The items of a list that holds no strings."""
        return self.value(name).translate(_NO_BRACKETS).split(None, MOST_STATES + 1)

    def strings(self, name: str) -> list[str]:
        quoted = (each[1:-1].replace("\\n", " ") for each in _STRING.findall(self.value(name)))
        return [re.sub(r"\\(.)", r"\1", each) for each in quoted]


def is_hugin(text: str) -> bool:
    return bool(_BEGINNING.match(text))


def parse_hugin(text: str) -> Network:
    scanner, declared = Scanner(text, _COMMENT), Declarations()
    name, potentials, places = "", [], {}
    for block in _blocks(scanner):
        if block.keyword in ("net", "class"):
            name = "".join(block.strings("name")) or block.head.words
        elif block.keyword == "potential":
            potentials.append(block)
        else:
            with scanner.line(block.head.start):
                _declare(declared, block)
            if len(at := pixels(block.items("position"))) == 2:
                places[block.head.words] = at[0], at[1]
    for block in potentials:
        with scanner.line(block.attributes.get("data", block.head).start):
            _set_table(declared, block)
    for node, place in _upright(declared, places).items():
        declared.place(node, place)
    return declared.network(name)


def _blocks(scanner: Scanner) -> Iterator[Block]:
    at, end = scanner.skip(0), len(scanner.text)
    if enclosing := _CLASS.match(scanner.text, at):  # its own attributes come before its nodes
        attributes, after = _attributes(scanner, enclosing.end())
        yield Block("class", Text(at, enclosing[1]), attributes)
        at, end = after, scanner.text.rfind("}")
    while at < end:
        opening = scanner.expect(_OPENING, at, "“net”, “node” or “potential”, and “{”")
        attributes, after = _attributes(scanner, opening.end())
        scanner.expect(re.compile("}"), after, "“name = value;” or “}”")
        yield Block(" ".join(opening[1].split()), Text(at, opening[2].strip()), attributes)
        at = scanner.skip(after + 1)


def _attributes(scanner: Scanner, at: int) -> tuple[dict[str, Text], int]:
    """The attributes that start here, and the place after them."""
    attributes, at = {}, scanner.skip(at)
    while found := _ATTRIBUTE.match(scanner.text, at):
        attributes[found[1]] = Text(at, found[2])
        at = scanner.skip(found.end())
    return attributes, at


def _declare(declared: Declarations, block: Block) -> None:
    name, kind = block.head.words, block.keyword.removeprefix("discrete ")
    if kind != "node":
        raise other_kind(name.partition(":")[0].strip(), kind.removesuffix(" node"))
    states = [state.strip() for state in block.strings("states") or block.items("states")]
    if not any(states):  # numbered, interval and Boolean nodes need no labels
        values, subtype = block.items("state_values"), block.value("subtype").strip()
        if subtype == "interval":
            values = [f"{low} to {high}" for low, high in pairwise(values)]
        elif subtype == "boolean":
            values = ["false", "true"]
        states = values or [f"state {k + 1}" for k in range(len(states))]
    declared.declare(name, states)
    declared.label(name, "".join(block.strings("label")))


def _set_table(declared: Declarations, block: Block) -> None:
    family = _FAMILY.fullmatch(block.head.words)
    if not family or len(family[1].split()) != 1:
        raise InputError("expected “potential ( node | parents )”")
    name = family[1].strip()
    rows, size = declared.begin_table(name, family[2].split())
    if "data" in block.attributes:
        flat = numbers(block.value("data").translate(_NO_BRACKETS), rows * size, name)
    elif "model_data" in block.attributes:
        raise InputError(
            f"node “{name}” has an expression in place of a table; generate its table in Hugin"
        )
    else:
        flat = (1 / size,) * (rows * size)
    declared.set_rows(name, flat)


def _upright(declared: Declarations, places: dict[str, Pixel]) -> dict[str, Pixel]:
    """Programs differ on whether y points up or down, so take the way that puts parents on top."""
    descent = sum(
        y - places[parent][1]
        for name, (_, y) in places.items()
        for parent in declared.node(name).parents
        if parent in places
    )
    return places if descent > 0 else {name: (x, -y) for name, (x, y) in places.items()}
