"""Guessing which columns are features, and why the others are not."""

import re

import numpy as np

from engine.core import limits
from engine.tables.cells import resembles_number
from engine.tables.table import Column, Table, default_name

LABEL_NAMES = frozenset({"class", "classes", "label", "labels", "target", "targets", "species"})
ROW_NAMES = "rownames"
LONG_COUNT = 10  # a column that counts this far is no feature, even if only one is left
LONG_SERIAL = 100_000  # serial numbers without a name are known by being larger than this

_ALWAYS_ROW_NAMES = frozenset({ROW_NAMES, "row.names", "unnamed: 0"})
_OFTEN_ROW_NAMES = frozenset(
    {"#", "row", "index", "idx", "obs", "case", "subject", "patient", "speaker"}
)
_SERIAL_WORDS = frozenset({"no", "nr", "num", "number", "code", "key", "serial"})


def words_of(name: str) -> list[str]:
    """The words of `Customer ID`, `customer_id` or `customerId`, in lower case."""
    return [word.casefold() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def reason_to_leave_out(table: Table, column: Column) -> str | None:
    """Why the column is no feature, whichever the label is."""
    if column.is_empty:
        return "no values"
    if column.name in table.declared.aside:
        return "set aside by the file"
    if is_side_note(table, column):
        return "a note beside the table"
    if is_identifier(table, column):
        return "an identifier"
    if not column.is_text:
        return None
    if column.value_count == 1:
        return "one value throughout"
    if column.is_nominal and column.value_count <= limits.CATEGORIES:
        return None
    return None if repeats_few_values(column) else "too many different values"


def feature_columns(table: Table, label: Column | None) -> list[Column]:
    return [c for c in table.columns if c is not label and not reason_to_leave_out(table, c)]


def repeats_few_values(column: Column) -> bool:
    count, cells = column.value_count, column.filled_count
    return 2 <= count <= limits.CLASSES and count < cells and 2 * count <= cells + 2


def is_side_note(table: Table, column: Column) -> bool:
    """Whether it is mostly empty, and either has no name or lies past a blank column."""
    if 2 * column.filled_count > len(table.lines):
        return False
    columns = table.columns[: table.columns.index(column) + 1]
    unnamed = [c for index, c in enumerate(columns) if index and c.name == default_name(index)]
    return any(each.is_empty for each in unnamed) or (table.has_header and column in unnamed)


def is_identifier(table: Table, column: Column) -> bool:
    """Whether it tells rows apart, as a row number, a customer's number or a ticket does."""
    if not column.is_whole:
        return False
    name, words = column.name.casefold(), words_of(column.name)
    if name in _ALWAYS_ROW_NAMES or words[-1:] == ["id"] or words[:1] == ["id"]:
        return column.is_numeric or not repeats_few_values(column)
    if not column.is_numeric:
        return False
    if table.has_header and name == default_name(0):
        return True
    if name in _OFTEN_ROW_NAMES:
        numbers = column.distinct_numbers
        is_count = len(numbers) > LONG_COUNT and numbers[0] <= 1 and all(np.diff(numbers) == 1)
        return is_count or could_number_rows(column)
    if _SERIAL_WORDS.intersection(words[-1:]):
        return could_number_rows(column)
    return _mixes_codes(column) or _holds_serials(table, column)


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


def _mixes_codes(column: Column) -> bool:
    """Whether the likes of `A 1234` are too common among its numbers to be typing slips."""
    codes = sum(bool(re.search(r"\d{3}", w)) and not resembles_number(w) for w in column.words)
    return codes >= max(2, 0.1 * column.value_count)


def _holds_serials(table: Table, column: Column) -> bool:
    """Whether an unnamed first column has long numbers that hardly repeat and are not rounded."""
    if table.has_header or column is not table.columns[0] or len(table.columns) < 4:
        return False
    numbers = column.distinct_numbers
    return bool(
        len(numbers) >= max(LONG_COUNT, 0.9 * len(column.numbers))
        and np.median(numbers) > LONG_SERIAL
        and np.any(numbers % 10)
    )
