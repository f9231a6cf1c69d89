"""Labelled points, and the checks that a table's columns pass to become them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core import limits
from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.tables.cells import is_ambiguous, quoted
from engine.tables.labels import UNLABELLED
from engine.tables.table import Column, Table


@dataclass(frozen=True, eq=False)
class Dataset:
    features: tuple[str, ...]
    values: Floats  # (n, d), NaN where missing
    classes: tuple[str, ...]
    labels: Integers  # (n,), indices into `classes`
    roles: Integers  # (n,)
    axes: tuple[int, ...]  # indices into `features`: two, or one if there is only one feature
    label_name: str | None
    notes: tuple[str, ...]
    is_clear: bool = True  # whether no guess is worth a look


def gather_rows(
    table: Table, columns: Sequence[Column | None], axes: tuple[int, ...], labels: Integers
) -> tuple[Floats, Integers, list[str]]:
    """The values and labels of the labelled rows, with remarks. An absent column is all NaN."""
    values = np.full((len(labels), len(columns)), np.nan)
    notes = []
    for index, column in enumerate(columns):
        if column is None:
            continue
        refuse_huge_numbers(table, column)
        if stray := describe_stray(table, column):
            if index in axes:
                raise InputError(stray)
            notes.append(f"{stray}; such cells count as missing")
        values[:, index] = column.numbers
    if unlabelled := int(np.count_nonzero(labels == UNLABELLED)):
        notes.append(f"{unlabelled:,} row{'s' * (unlabelled > 1)} without a label left out")
        values, labels = values[labels != UNLABELLED], labels[labels != UNLABELLED]
    values.flags.writeable = labels.flags.writeable = False  # so that a scene can share them
    return values, labels, notes


def describe_stray(table: Table, column: Column) -> str | None:
    """Where the column's first word is, if it has one."""
    if not column.has_word.any():
        return None
    row = column.has_word.argmax()
    word = column.words[column.codes[row]]
    cause = "is not a number"
    if is_ambiguous(word):
        cause = "may be a decimal or thousands (use one decimal mark and no thousands separator)"
    return f"line {table.lines[row]}: {quoted(word)} in column {quoted(column.name)} {cause}"


def refuse_huge_numbers(table: Table, column: Column) -> None:
    huge = np.abs(column.numbers) > limits.MAGNITUDE
    if huge.any():
        row = huge.argmax()
        value = f"{column.numbers[row]:g}" if np.isfinite(column.numbers[row]) else "a number"
        raise InputError(
            f"line {table.lines[row]}: {value} in column {quoted(column.name)} "
            f"is past the limit of ±{limits.MAGNITUDE:g}"
        )
