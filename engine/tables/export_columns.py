"""The header of exported points: writing it, and recognising it when the file is read back.

The features come first, then the class, the role, each class's posterior and the decision.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.tables.cells import is_word, parse_number, write_number
from engine.tables.table import Declared, Table, unique_names

_TEXT_MARK = "'"
_RISKY_STARTS = (*"=+-@'#%/`＝＋－＠", *"\t\r\n ")  # of a formula, or of a comment
_POSTERIOR = re.compile(r"P\((.*) \| x\)")
_DECISION = re.compile(r"decision \(from (.*)\)")


def header(features: Sequence[str], classes: Sequence[str], seen: str) -> list[str]:
    """The columns' names. `seen` names the features that the model decided from."""
    names = [_TEXT_MARK * _needs_mark(name) + name for name in features]
    posteriors = [f"P({name} | x)" for name in classes]
    return unique_names([*names, "class", "role", *posteriors, f"decision (from {seen})"])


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
    label = replace(label, words=tuple(word.removeprefix(_TEXT_MARK) for word in label.words))
    columns = [*features, label, *table.columns[len(features) + 1 :]]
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


def _needs_mark(name: str) -> bool:
    return name.startswith(_RISKY_STARTS) or not is_word(name)
