"""Picking a table's label, features and axes."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Integers
from engine.core.errors import InputError
from engine.core.points import Role
from engine.tables.cells import quoted
from engine.tables.column_guessing import counts_rows, feature_columns, guess_label, label_doubts
from engine.tables.dataset import Dataset, describe_stray, gather_rows, refuse_huge_numbers
from engine.tables.labels import ONLY_CLASS, UNLABELLED, case_notes, find_classes
from engine.tables.table import Column, Table, default_name

NO_LABEL = ""
LONG_COUNT = 10  # a first column that counts this far is no feature, even if only one is left


def choose_columns(
    table: Table,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    features: Sequence[str] | None = None,
) -> Dataset:
    """The table's points. A choice is a column's name or number from 1; None is guessed."""
    x_column, y_column = (None if choice is None else table.column(choice) for choice in (x, y))
    label_column = table.column(label) if label else None
    chosen_axes = [column for column in (x_column, y_column) if column]
    _refuse_bad_axes(chosen_axes, label_column)
    notes, doubts = [*table.notes, *_empty_column_notes(table)], list(table.doubts)
    if label is None:
        label_column = guess_label(table, taken=chosen_axes)
        doubts += label_doubts(table, label_column)

    if features is None and not table.declared.features:
        numeric = feature_columns(table, label_column)
        can_spare = len(numeric) > (1 if len(table.lines) >= LONG_COUNT and label_column else 2)
        if can_spare and numeric[0] not in chosen_axes and counts_rows(table, numeric[0]):
            notes.append(f"{quoted(numeric.pop(0).name)} numbers the rows, so it is not a feature")
    else:
        listed = map(table.column, table.declared.features if features is None else features)
        numeric = [column for column in listed if column is not label_column]
    used = [column for column in table.columns if column in numeric or column in chosen_axes]
    if not used:
        raise InputError(_too_few_features(table, used, label_column))
    if len(used) == 1 and features is None and _unused_text(table, label_column):
        doubts.append(_too_few_features(table, used, label_column))
    spare = (column for column in used if column not in chosen_axes)
    on_axes = x_column or next(spare, None), y_column or next(spare, None)
    axes = tuple(used.index(column) for column in on_axes if column)

    classes, labels = _classes(table, label_column, is_guess=label is None)
    roles = _roles(table)[labels != UNLABELLED]
    values, labels, row_doubts, row_notes = gather_rows(table, used, axes, labels)
    doubts += row_doubts
    return Dataset(
        features=tuple(column.name for column in used),
        values=values,
        classes=classes,
        labels=labels,
        roles=roles,
        axes=axes,
        label_name=label_column.name if label_column else None,
        notes=tuple(dict.fromkeys((*notes, *doubts, *row_notes, *case_notes(classes)))),
        is_clear=not doubts,
    )


def _classes(
    table: Table, label: Column | None, *, is_guess: bool
) -> tuple[tuple[str, ...], Integers]:
    if not label:
        return (ONLY_CLASS,), np.zeros(len(table.lines), int)
    is_declared = label.name == table.declared.label
    if label.is_numeric:
        refuse_huge_numbers(table, label)
        if is_guess and not is_declared and (stray := describe_stray(table, label)):
            raise InputError(f"{stray}; if it is a class, choose this column as the label")
    return find_classes(label, table.declared.classes if is_declared else ())


def _roles(table: Table) -> Integers:
    """Each row's role: training, unless the file declares otherwise."""
    if not table.declared.role:
        return np.zeros(len(table.lines), np.int8)
    column, known = table.column(table.declared.role), {str(role): role for role in Role}
    roles = [known.get(word.casefold(), Role.TRAINING) for word in column.words]
    return np.array([*roles, Role.TRAINING], np.int8)[column.codes]


def _refuse_bad_axes(axes: list[Column], label: Column | None) -> None:
    for column in axes:
        if column is label or axes.count(column) > 1:
            raise InputError(f"column {quoted(column.name)} is chosen twice")
        if column.is_empty:
            raise InputError(f"column {quoted(column.name)} is empty")


def _empty_column_notes(table: Table) -> list[str]:
    names = [
        quoted(column.name)
        for index, column in enumerate(table.columns)
        if column.is_empty and not (table.has_header and column.name == default_name(index))
    ]
    return [f"no values in {', '.join(names)}"] if names else []


def _unused_text(table: Table, label: Column | None) -> Column | None:
    texts = (c for c in table.columns if c.is_text and c.name not in table.declared.aside)
    return next((column for column in texts if column is not label), None)


def _too_few_features(table: Table, features: list[Column], label: Column | None) -> str:
    message = f"{quoted(features[0].name)} is the only" if features else "there is no"
    message += " numeric feature" + (f" besides the label {quoted(label.name)}" if label else "")
    text = _unused_text(table, label)
    stray = describe_stray(table, text) if text else None
    return f"{message} ({stray})" if stray else message
