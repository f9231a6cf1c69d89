"""The reader of Orange's tables: a row of names, a row of types and a row of flags."""

import re
from dataclasses import replace

from engine.core import limits
from engine.core.progress import Progress
from engine.tables.cells import tidy
from engine.tables.delimited import read_rows
from engine.tables.labels import declared_classes
from engine.tables.layout import Layout
from engine.tables.records import split_records
from engine.tables.table import Declared, Table, unique_names

_NUMERIC = ("", "c", "continuous", "n", "numeric")
_TYPES = (*_NUMERIC, "d", "discrete", "categorical", "s", "string", "text", "t", "time")
_ASIDE = {"meta", "m", "ignore", "i", "weight", "w"}
_FLAG = re.compile(rf"class|c|{'|'.join(_ASIDE)}|\S+=.*")


def is_orange(lines: list[str]) -> bool:
    if len(lines) < 4:
        return False
    names, types, flags = _header(lines)
    return (
        len(names) > 1
        and 2 * sum(map(bool, types)) >= len(names)
        and any(kind in _TYPES for kind in types if kind)
        and all(kind in _TYPES or " " in kind for kind in types)  # or a list of its values
        and all(_FLAG.fullmatch(flag) for cell in flags for flag in _words(cell))
    )


def read_orange(lines: list[str], progress: Progress) -> Table:
    header, types, flags = _header(lines)
    limits.refuse_past(limits.COLUMNS, len(header), "columns")
    names, padding = unique_names(header), [""] * len(header)
    label, aside = None, set()
    classes: tuple[str, ...] = ()
    for name, kind, cell in zip(names, types + padding, flags + padding, strict=False):
        if label is None and {"class", "c"} & set(_words(cell)) and kind not in _NUMERIC[1:]:
            label, classes = name, declared_classes(() if kind in _TYPES else _words(kind))
        elif kind not in _NUMERIC or _ASIDE & set(_words(cell)):
            aside.add(name)
    table = read_rows(lines, Layout(_delimiter(lines), ".", names, 3, ()), progress)
    return replace(table, declared=Declared(label, classes, frozenset(aside)))


def _delimiter(lines: list[str]) -> str:
    return "\t" if "\t" in lines[0] else ","


def _header(lines: list[str]) -> list[list[str]]:
    rows = (split_records([line], 0, _delimiter(lines), strict=False) for line in lines[:3])
    return [[tidy(cell) for record in row for cell in record.cells] for row in rows]


def _words(cell: str) -> list[str]:
    """A space inside a word is written with a backslash."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell) if word]
