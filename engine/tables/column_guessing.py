"""Guessing which column is the label, and which only number the rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from engine.core import limits
from engine.tables.cells import quoted
from engine.tables.table import Column, Table, default_name

LABEL_NAMES = frozenset({"class", "classes", "label", "labels", "target", "targets", "species"})
ROW_NAMES = "rownames"
USUAL_CLASSES = 10

_ALWAYS_ROW_NAMES = frozenset({ROW_NAMES, "row.names", "unnamed: 0", "id"})
_OFTEN_ROW_NAMES = frozenset({"#", "row", "index", "idx", "no", "no.", "nr", "nr.", "obs"})


def guess_label(table: Table, taken: Sequence[Column] = ()) -> Column | None:
    declared = [column for column in table.columns if column.name == table.declared.label]
    columns = [c for c in table.columns if not c.is_empty and not _names_rows(table, c)]
    candidates = chain(declared, _label_candidates(columns) if columns[1:] else ())
    return next((column for column in candidates if column not in taken), None)


def label_doubts(table: Table, label: Column | None) -> list[str]:
    """Why a guessed label may be the wrong one, if it may."""
    if not label or label.name == table.declared.label or _mentions_label(label.name):
        return []
    taken = f"{quoted(label.name)} is taken as the label"
    if label.value_count == 1:
        return [f"{taken}, but has one value"]
    if label is not table.columns[-1]:
        texts = (c for c in table.columns if c is not label and c.is_text and _has_few_values(c))
        if rival := next(texts, None):
            return [f"{taken}, but {quoted(rival.name)} could be"]
    if not label.is_text and label.value_count > USUAL_CLASSES:
        return [f"{taken}, but its {label.value_count} values may be measurements"]
    return []


def feature_columns(table: Table, label: Column | None) -> list[Column]:
    """The numeric columns, without the label and those whose header says they number the rows."""
    return [
        column
        for column in table.columns
        if column.is_numeric
        and column is not label
        and column.name not in table.declared.aside
        and not _names_rows(table, column)
    ]


def counts_rows(table: Table, column: Column) -> bool:
    """Whether it is the first column and runs 1, 2, 3 or 0, 1, 2, without being a coordinate."""
    names = [other.name for other in table.columns]
    is_coordinate = column.name in ("x", "x1") or (column.name == "X" and "Y" in names)
    return (
        column is table.columns[0]
        and not is_coordinate
        and len(column.numbers) > 2
        and column.numbers[0] in (0, 1)
        and np.array_equal(column.numbers, column.numbers[0] + np.arange(len(column.numbers)))
    )


def could_number_rows(column: Column) -> bool:
    return column.is_whole and column.value_count == len(column.numbers)


def _names_rows(table: Table, column: Column) -> bool:
    name = column.name.casefold()
    if name in _ALWAYS_ROW_NAMES:
        return column.is_whole
    if table.has_header and name == default_name(0):
        return could_number_rows(column) or (column.is_numeric and column.is_whole)
    return name in _OFTEN_ROW_NAMES and could_number_rows(column)


def _label_candidates(columns: list[Column]) -> Iterator[Column]:
    """From the likeliest down."""
    yield from (column for column in columns if column.name.casefold() in LABEL_NAMES)
    yield from (c for c in columns if _mentions_label(c.name) and c.is_whole and _has_few_values(c))
    last = [column for column in columns[-1:] if column.is_text and not column.is_free_text]
    yield from (column for column in last if column.value_count > 1)
    yield from (column for column in columns if column.is_text and _has_few_values(column))
    yield from last  # one word throughout
    others = [column for column in columns if not column.is_free_text]
    yield from filter(_has_repeating_whole_numbers, others[-1:] + others[:1])
    yield from (column for column in columns[-1:] if column.is_text)


def _mentions_label(name: str) -> bool:
    return any(word.casefold() in LABEL_NAMES for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name))


def _has_few_values(column: Column) -> bool:
    return 2 <= column.value_count <= limits.CLASSES


def _has_repeating_whole_numbers(column: Column) -> bool:
    if column.is_text or not column.is_whole:
        return False
    count = len(column.distinct_numbers)
    # A stray word may be what stops a short column from repeating.
    cells = int(np.count_nonzero(~np.isnan(column.numbers) | column.has_word))
    return 2 <= count <= limits.CLASSES and count < cells
