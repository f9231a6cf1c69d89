"""Picking a table's label, features and axes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.core.arrays import Integers
from engine.core.errors import InputError
from engine.tables.categories import categories_of, with_case_slips_mended
from engine.tables.cells import quoted
from engine.tables.column_guessing import (
    LONG_COUNT,
    counts_rows,
    feature_columns,
    reason_to_leave_out,
)
from engine.tables.dataset import Dataset, describe_stray, gather_rows, refuse_huge_numbers
from engine.tables.label_guessing import guess_label
from engine.tables.labels import ONLY_CLASS, UNLABELLED, case_notes, find_classes
from engine.tables.split_flags import is_split_flag, roles_of
from engine.tables.table import Column, Table, default_name

NO_LABEL = ""


def choose_columns(
    table: Table,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    features: Sequence[str] | None = None,
    categorical: Mapping[str, bool] | None = None,
) -> Dataset:
    """The table's points. A choice is a column's name or number from 1; None is guessed.

    `categorical` makes the columns that it names categorical (True) or numeric (False).
    """
    table, case_slips = _with_words_mended(table)
    table = _with_kinds(table, categorical or {})
    x_column, y_column = (None if choice is None else table.column(choice) for choice in (x, y))
    label_column = table.column(label) if label else None
    chosen_axes = [column for column in (x_column, y_column) if column]
    _refuse_bad_axes(chosen_axes, label_column)
    listed = [*map(table.column, table.declared.features if features is None else features)]
    table = _with_split_flag(table, taken=[label_column, *chosen_axes, *listed])
    doubts: tuple[str, ...] = ()
    if label is None:
        label_column, doubts = guess_label(table, taken=chosen_axes)

    if features is None and not listed:
        listed = _guess_features(table, label_column)
    used = [c for c in table.columns if c is not label_column and c in (*listed, *chosen_axes)]
    left_out = _left_out(table, [*used, label_column], are_chosen=features is not None)
    if not used:
        raise InputError(_too_few_features(table, used, label_column))
    if len(used) == 1 and features is None and _unused_text(table, [*used, label_column]):
        doubts += (_too_few_features(table, used, label_column),)
    words = {c: categories_of(c)[0] if c.is_text else () for c in used}
    spare = iter(sorted((c for c in used if c not in chosen_axes), key=lambda c: bool(words[c])))
    on_axes = x_column or next(spare, None), y_column or next(spare, None)
    axes = tuple(used.index(column) for column in on_axes if column)

    classes, labels = _classes(table, label_column, is_guess=label is None)
    role = table.declared.role
    roles = roles_of(table.column(role)) if role else np.zeros(len(table.lines), np.int8)
    roles, categories = roles[labels != UNLABELLED], tuple(words.values())
    values, labels, row_doubts, row_notes = gather_rows(table, used, axes, labels, categories)
    doubts = (*table.doubts, *doubts, *row_doubts)
    slips = (note for c in (label_column, *used) if c for note in case_slips.get(c.name, ()))
    notes = (*doubts, *table.notes, *_left_out_notes(left_out), *row_notes, *slips)
    return Dataset(
        features=tuple(column.name for column in used),
        values=values,
        classes=classes,
        labels=labels,
        roles=roles,
        axes=axes,
        label_name=label_column.name if label_column else None,
        notes=tuple(dict.fromkeys((*notes, *case_notes(classes)))),
        is_clear=not doubts,
        categories=categories,
        left_out=left_out,
    )


def _with_words_mended(table: Table) -> tuple[Table, dict[str, list[str]]]:
    """The table without slips of case, and the remarks by column. Declared words stay as given."""
    declared = {table.declared.label, *table.declared.features}
    mended = [
        with_case_slips_mended(c)
        if c.is_text and not c.is_nominal and c.name not in declared
        else (c, [])
        for c in table.columns
    ]
    columns = tuple(column for column, _ in mended)
    return replace(table, columns=columns), {column.name: notes for column, notes in mended}


def _with_kinds(table: Table, categorical: Mapping[str, bool]) -> Table:
    """The table as if it had declared these kinds. Words in a numeric column become gaps."""
    columns, notes = list(table.columns), list(table.notes)
    for name, is_nominal in categorical.items():
        column = table.column(name)
        made = column.as_nominal() if is_nominal else column.as_numeric()
        columns[table.columns.index(column)] = made
        if made.filled_count < column.filled_count:
            notes.append(f"the words in column {quoted(column.name)} count as missing")
    return replace(table, columns=tuple(columns), notes=tuple(notes))


def _with_split_flag(table: Table, taken: Sequence[Column | None]) -> Table:
    """The table with the column that sets the roles declared, if it has one."""
    spare = (c for c in table.columns if c not in taken and c.name != table.declared.label)
    flags = (column.name for column in spare if is_split_flag(table, column))
    role = table.declared.role or next(flags, None)
    return replace(table, declared=replace(table.declared, role=role))


def _guess_features(table: Table, label: Column | None) -> list[Column]:
    columns = [c for c in feature_columns(table, label) if c.name != table.declared.role]
    can_spare = len(columns) > (1 if len(table.lines) >= LONG_COUNT and label else 2)
    return columns[1:] if can_spare and counts_rows(table, columns[0]) else columns


def _left_out(table: Table, used: Sequence[Column | None], *, are_chosen: bool) -> dict[str, str]:
    """The reason for each column that is not used. Padding, with no name or value, is no column."""
    reasons = {}
    for index, column in enumerate(table.columns):
        is_padding = column.is_empty and table.has_header and column.name == default_name(index)
        if column in used or is_padding or (table.parts and column.name == table.declared.role):
            continue
        if column.name == table.declared.role:
            reasons[column.name] = "it marks the training and test rows"
        elif reason := reason_to_leave_out(table, column):
            reasons[column.name] = reason
        else:
            is_count = not are_chosen and counts_rows(table, column)
            reasons[column.name] = "it numbers the rows" if is_count else "not chosen"
    return reasons


def _left_out_notes(left_out: Mapping[str, str]) -> list[str]:
    names = defaultdict(list)
    for name, reason in left_out.items():
        names[reason].append(quoted(name))
    groups = [f"{', '.join(each)} ({reason})" for reason, each in names.items()]
    return [f"left out: {'; '.join(groups)}"] if groups else []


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


def _refuse_bad_axes(axes: list[Column], label: Column | None) -> None:
    for column in axes:
        if column is label or axes.count(column) > 1:
            raise InputError(f"column {quoted(column.name)} is chosen twice")
        if column.is_empty:
            raise InputError(f"column {quoted(column.name)} is empty")


def _unused_text(table: Table, used: Sequence[Column | None]) -> Column | None:
    aside = {*table.declared.aside, table.declared.role}
    return next(
        (c for c in table.columns if c.is_text and c.name not in aside and c not in used), None
    )


def _too_few_features(table: Table, features: list[Column], label: Column | None) -> str:
    message = f"{quoted(features[0].name)} is the only" if features else "there is no"
    message += " feature" + (f" besides the label {quoted(label.name)}" if label else "")
    text = _unused_text(table, [*features, label])
    stray = describe_stray(table, text) if text else None
    return f"{message} ({stray})" if stray else message
