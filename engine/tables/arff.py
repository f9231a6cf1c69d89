"""The reader of Weka's ARFF, and of KEEL's files, which are much the same."""

import re
from dataclasses import replace
from typing import NamedTuple

from engine.core import limits
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.tables.cells import in_quotes, quoted, tidy
from engine.tables.column_guessing import LABEL_NAMES
from engine.tables.delimited import read_rows
from engine.tables.labels import declared_values
from engine.tables.layout import Layout
from engine.tables.table import Declared, Form, Table, unique_names

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(\S.*)")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
_NOT_CSV = re.compile(r"""['"{%\t]""")
_NUMERIC = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    values: tuple[str, ...]  # of a nominal attribute


def is_arff(lines: list[str]) -> bool:
    statements = (line.strip().lower() for line in lines)
    first = next((line for line in statements if line and line[0] not in "%#"), "")
    return first.startswith(("@relation", "@attribute"))


def read_arff(lines: list[str], form: Form, progress: Progress) -> Table:
    attributes, outputs, start = _header(lines)
    for index in range(start, len(lines)):
        line = lines[index]
        if _NOT_CSV.search(line) or (line and "," not in line):
            if not index % 1024:
                progress(0)
            lines[index] = _as_csv(line, attributes, index + 1)
    names = unique_names([attribute.name for attribute in attributes])
    listed = {index: each.values for index, each in enumerate(attributes) if each.values}
    layout = Layout(",", ".", names, start, (), keeps_spellings=form.keeps_spellings)
    table = read_rows(lines, layout, progress, listed)

    nominal = {names[index]: values for index, values in listed.items()}
    named = [name for name in nominal if name.casefold() in LABEL_NAMES]
    last = [name for name in names[-1:] if name in nominal]  # as Weka takes it
    label = next((name for name in (*outputs, *named, *last) if name in names), None)
    typed = zip(names, attributes, strict=True)
    aside = frozenset(name for name, each in typed if not (each.is_numeric or each.values))
    aside = aside if len(aside) < len(names) else frozenset()
    return replace(table, declared=Declared(label, nominal.get(label or "", ()), aside))


def _header(lines: list[str]) -> tuple[list[_Attribute], list[str], int]:
    """The attributes, the names of the outputs, and the number of lines above the rows."""
    attributes: list[_Attribute] = []
    outputs: list[str] = []
    for number, line in enumerate(lines, 1):
        keyword, rest, *_ = *line.strip().split(None, 1), "", ""
        keyword = keyword.lower()
        if keyword == "@data" and attributes:
            return attributes, outputs, number
        if keyword in ("@output", "@outputs"):
            outputs = _values(rest)
        elif keyword == "@attribute":
            found = _ATTRIBUTE.fullmatch(rest)
            if not found or found[2].lower().startswith("relational"):
                raise InputError(f"line {number}: an attribute needs a name and a plain type")
            values = declared_values(_values(found[2]) if found[2].startswith("{") else ())
            is_numeric = found[2].lower().startswith(_NUMERIC)
            attributes.append(_Attribute(_unquoted(found[1]), is_numeric, values))
            limits.refuse_past(limits.COLUMNS, len(attributes), "columns")
    raise InputError("an ARFF file needs @attribute lines and then @data")


def _as_csv(line: str, attributes: list[_Attribute], number: int) -> str:
    if line.lstrip().startswith("{"):  # sparse: what is not listed is 0, or the first value
        cells = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
        listed = _values(line)
        places = {str(index): index for index in range(len(cells))}
        for index, cell in zip(listed[::2], [*listed[1::2], None], strict=False):
            if index not in places or cell is None:
                raise InputError(f"line {number}: {quoted(index)} is no attribute with a value")
            cells[places[index]] = cell
    else:
        cells = _values(line)
    return ",".join(map(in_quotes, cells))


def _values(text: str) -> list[str]:
    """A line's values, up to any comment or the weight in braces that may follow a row."""
    values, previous = [], ""
    for token in _TOKEN.findall(text):
        if token[0] in "%}" or (token == "{" and previous):
            break
        if token == "," == previous:
            values.append("")
        elif token not in ("{", ","):
            values.append(_unquoted(token))
        previous = token
    return values


def _unquoted(token: str) -> str:
    if re.fullmatch(_QUOTED, token):
        token = re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], token[1:-1])
    return tidy(token)
