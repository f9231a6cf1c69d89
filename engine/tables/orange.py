"""The reader of Orange's tables, whose header gives each column's type and role.

It has three rows (names, types, flags), two (names, letters such as `cD`) or one (`cD#name`).
"""

import re
from dataclasses import replace
from typing import NamedTuple

from engine.core import limits
from engine.core.progress import Progress
from engine.tables.cells import is_number, tidy
from engine.tables.delimited import read_rows
from engine.tables.labels import declared_values
from engine.tables.layout import Layout
from engine.tables.records import split_records
from engine.tables.table import Declared, Form, Table, unique_names

# The header of three rows spells out what the others say in a letter.
_TYPES = {
    "": "",
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "C"),
    **dict.fromkeys(("d", "discrete", "categorical"), "D"),
    **dict.fromkeys(("s", "string", "text"), "S"),
    **dict.fromkeys(("t", "time"), "T"),
}
_FLAGS = {word: word[0] for word in ("class", "meta", "ignore", "weight", *"cmiw")}
_LETTERS = re.compile(r"[cmiw]?[CDST]?|[CDST][cmiw]")
_NOT_FEATURE = frozenset("miwST")
SAMPLE_ROWS = 20


class _Heading(NamedTuple):
    name: str
    letters: str
    values: tuple[str, ...] = ()  # of a discrete column that lists them


def is_orange(lines: list[str]) -> bool:
    return bool(_header(lines)[0])


def read_orange(lines: list[str], form: Form, progress: Progress) -> Table:
    headings, start = _header(lines)
    limits.refuse_past(limits.COLUMNS, len(headings), "columns")
    names = unique_names([heading.name for heading in headings])
    nominal = {index: each.values for index, each in enumerate(headings) if "D" in each.letters}
    layout = Layout(_delimiter(lines), ".", names, start, (), keeps_spellings=form.keeps_spellings)
    table = read_rows(lines, layout, progress, nominal)

    named = dict(zip(names, headings, strict=True))
    targets = [name for name, each in named.items() if "c" in each.letters]
    label = next((name for name in targets if "C" not in named[name].letters), None)
    aside = {name for name, each in named.items() if _NOT_FEATURE & set(each.letters)}
    aside |= {name for name in targets if label and name != label}
    classes = named[label].values if label else ()
    return replace(table, declared=Declared(label, classes, frozenset(aside)))


def _header(lines: list[str]) -> tuple[list[_Heading], int]:
    """A heading for each column, and the lines that they take. Empty if the header is plain."""
    rows = [_cells(line, _delimiter(lines)) for line in lines[: 3 + SAMPLE_ROWS]]
    if len(rows) < 2 or len(rows[0]) < 2:
        return [], 0
    rows = [(row + [""] * len(rows[0]))[: len(rows[0])] for row in rows]
    if headings := _of_three_rows(*rows[:3]) if rows[3:] else []:
        return headings, 3
    if headings := _of_two_rows(rows[0], rows[1], rows[2:]):
        return headings, 2
    return _of_one_row(rows[0]), 1


def _of_three_rows(names: list[str], types: list[str], flags: list[str]) -> list[_Heading]:
    if not (
        2 * sum(map(bool, types)) >= len(names)
        and any(_TYPES.get(kind) for kind in types)
        and all(kind in _TYPES or " " in kind for kind in types)  # or a list of its values
        and all(flag in _FLAGS or "=" in flag[1:] for cell in flags for flag in _words(cell))
    ):
        return []
    return [
        _Heading(
            name,
            _TYPES.get(kind, "D") + "".join(_FLAGS.get(flag, "") for flag in _words(cell)),
            declared_values(() if kind in _TYPES else _words(kind)),
        )
        for name, kind, cell in zip(names, types, flags, strict=True)
    ]


def _of_two_rows(names: list[str], letters: list[str], below: list[list[str]]) -> list[_Heading]:
    """Grades such as C and D are rows, so some letters must stand above numbers or be a pair."""
    if not below or not all(map(_LETTERS.fullmatch, letters)):
        return []
    columns = zip(letters, zip(*below, strict=True), strict=True)
    is_sure = any(cell[1:] or (cell and any(map(is_number, column))) for cell, column in columns)
    return list(map(_Heading, names, letters)) if is_sure else []


def _of_one_row(cells: list[str]) -> list[_Heading]:
    headings = []
    for cell in cells:
        letters, _, name = cell.partition("#")
        is_flagged = letters and name[:1].strip() and _LETTERS.fullmatch(letters)  # not “C# mark”
        headings.append(_Heading(name, letters) if is_flagged else _Heading(cell, ""))
    return headings if any(heading.letters for heading in headings) else []


def _delimiter(lines: list[str]) -> str:
    return "\t" if "\t" in lines[0] else ","


def _cells(line: str, delimiter: str) -> list[str]:
    records = split_records([line], 0, delimiter, strict=False)
    return [tidy(cell) for record in records for cell in record.cells]


def _words(cell: str) -> list[str]:
    """A space inside a word is written with a backslash."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell) if word]
