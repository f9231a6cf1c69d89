"""The header of exported points: writing it, and recognising it when the file is read back.

The features come first, then the class, the role, each class's posterior and the decision.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.tables.cells import is_word, parse_number, write_number
from engine.tables.table import Column, Declared, Table, unique_names

ACTION = "action"  # the last column of the answers for unlabelled rows

_TEXT_MARK = "'"
_FORMULA_STARTS = (*"=+-@＝＋－＠",)
_RISKY_STARTS = (*_FORMULA_STARTS, *"'#%/`\t\r\n ")  # also of a comment
_SIGNED = re.compile(r"[+-][\d.,]+([eE][+-]?\d+)?")
_POSTERIOR = re.compile(r"P\((.*) \| x\)")
_DECISION = re.compile(r"decision \(from (.*)\)")


def header(features: Sequence[str], classes: Sequence[str], seen: str) -> list[str]:
    """The columns' names. `seen` names the features that the model decided from."""
    names = map(as_word, features)
    posteriors = map(posterior_name, classes)
    return unique_names([*names, "class", "role", *posteriors, f"decision (from {seen})"])


def posterior_name(name: str) -> str:
    return f"P({name} | x)"


def as_word(name: str) -> str:
    """A name as a cell that reads back as text, even if it looks like a number."""
    return _TEXT_MARK * _needs_mark(name) + name


def no_formula(cell: str) -> str:
    """A user's own cell, changed only if a spreadsheet would compute it."""
    text = cell.strip()
    is_formula = text.startswith(_FORMULA_STARTS) and len(text) > 1 and not _SIGNED.fullmatch(text)
    return _TEXT_MARK * is_formula + cell


def as_text(name: str) -> str:
    """A name as a cell that no spreadsheet computes, and that reads back as that name."""
    number = parse_number(name)
    is_plain_number = number is not None and abs(number) < 1e15 and write_number(number) == name
    return _TEXT_MARK * (_needs_mark(name) and not is_plain_number) + name


def as_exported(table: Table) -> Table:
    """The table with all that its header declares, if it is an export."""
    *others, decision = table.columns
    classes: list[str] = []
    while others and (posterior := _POSTERIOR.fullmatch(others[-1].name)):
        classes.insert(0, posterior[1])
        others.pop()
    seen = _DECISION.fullmatch(decision.name)
    if not (seen and classes and len(others) > 2 and others[-1].name.startswith("role")):
        return table
    *features, label, role = others
    features = [_as_category(each) if not len(each.distinct_numbers) else each for each in features]
    columns = [*features, _unmarked(label), *table.columns[len(features) + 1 :]]
    names = unique_names([column.name.removeprefix(_TEXT_MARK) for column in columns])
    declared = Declared(
        label=names[len(features)],
        classes=tuple(classes),
        aside=frozenset(names[len(features) :]),
        features=tuple(names[: len(features)]),
        role=role.name,
        seen=seen[1],
    )
    renamed = (replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return replace(table, columns=tuple(renamed), declared=declared)


def _unmarked(column: Column) -> Column:
    return replace(column, words=tuple(word.removeprefix(_TEXT_MARK) for word in column.words))


def _as_category(column: Column) -> Column:
    return replace(_unmarked(column), is_nominal=bool(column.words))


def _needs_mark(name: str) -> bool:
    return name.startswith(_RISKY_STARTS) or not is_word(name)
