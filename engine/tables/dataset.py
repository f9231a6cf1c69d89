"""Labelled points, and the checks that a table's columns pass to become them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.core import limits
from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.core.points import Categories
from engine.tables.categories import coded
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
    is_clear: bool = True  # true if the reader made no guess that the user should check
    categories: Categories = ()
    left_out: Mapping[str, str] = field(default_factory=dict)  # the reason for each unused column


def gather_rows(
    table: Table,
    columns: Sequence[Column | None],
    axes: tuple[int, ...],
    labels: Integers,
    categories: Categories = (),
) -> tuple[Floats, Integers, list[str], list[str]]:
    """The labelled rows' values and labels, then doubts and notes. An absent column is NaN."""
    values = np.full((len(labels), len(columns)), np.nan)
    doubts, notes = [], []
    for index, column in enumerate(columns):
        if column is None:
            continue
        if index < len(categories) and categories[index]:
            values[:, index], unseen = coded(column, categories[index])
            notes += unseen
            continue
        refuse_huge_numbers(table, column)
        if stray := describe_stray(table, column):
            if index in axes:
                raise InputError(stray)
            doubts.append(f"{stray}; such cells count as missing")
        values[:, index] = column.numbers
    if unlabelled := int(np.count_nonzero(labels == UNLABELLED)):
        notes.append(f"{unlabelled:,} row{'s' * (unlabelled > 1)} without a label left out")
        values, labels = values[labels != UNLABELLED], labels[labels != UNLABELLED]
    values.flags.writeable = labels.flags.writeable = False  # so that a scene can share them
    return values, labels, doubts, notes


def describe_stray(table: Table, column: Column) -> str | None:
    """A message about the first cell of the column that is not a number, or None."""
    if not column.has_word.any():
        return None
    row = int(column.has_word.argmax())
    word = column.words[column.codes[row]]
    cause = "is not a number"
    if is_ambiguous(word):
        cause = "may be a decimal or thousands (use one decimal mark and no thousands separator)"
    return f"{table.place(row)}: {quoted(word)} in column {quoted(column.name)} {cause}"


def refuse_huge_numbers(table: Table, column: Column) -> None:
    huge = np.abs(column.numbers) > limits.MAGNITUDE
    if huge.any():
        row = int(huge.argmax())
        value = f"{column.numbers[row]:g}" if np.isfinite(column.numbers[row]) else "a number"
        raise InputError(
            f"{table.place(row)}: {value} in column {quoted(column.name)} "
            f"is past the limit of ±{limits.MAGNITUDE:g}"
        )
