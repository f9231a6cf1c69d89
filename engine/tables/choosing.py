"""Picking a table's label, features and axes."""

import numpy as np

from engine.errors import InputError
from engine.tables.cells import quoted
from engine.tables.dataset import Dataset, describe_stray, gather_rows, refuse_huge_numbers
from engine.tables.labels import ONLY_CLASS, case_notes, find_classes
from engine.tables.roles import counts_rows, feature_columns, guess_label
from engine.tables.table import Column, Table, default_name


def choose_columns(
    table: Table, x: str | None = None, y: str | None = None, label: str | None = None
) -> Dataset:
    """Each choice is a column's name or its number from 1. Those not given are guessed."""
    x_column, y_column, label_column = (
        None if choice is None else table.column(choice) for choice in (x, y, label)
    )
    chosen_axes = [column for column in (x_column, y_column) if column]
    _refuse_bad_axes(chosen_axes, label_column)
    label_column = label_column or guess_label(table, taken=chosen_axes)
    notes = [*table.notes, *_empty_column_notes(table)]

    numeric = feature_columns(table, label_column)
    if len(numeric) > 2 and numeric[0] not in chosen_axes and counts_rows(table, numeric[0]):
        notes.append(f"{quoted(numeric.pop(0).name)} numbers the rows, so it is not a feature")
    features = [column for column in table.columns if column in numeric or column in chosen_axes]
    if len(features) < 2:
        raise InputError(_too_few_features(table, features, label_column))
    spare = (column for column in features if column not in chosen_axes)
    axes = features.index(x_column or next(spare)), features.index(y_column or next(spare))

    classes: tuple[str, ...] = (ONLY_CLASS,)
    labels = np.zeros(len(table.lines), int)
    if label_column:
        if label_column.is_numeric:
            refuse_huge_numbers(table, label_column)
            if label is None and (stray := describe_stray(table, label_column)):
                raise InputError(f"{stray}; if it is a class, choose this column as the label")
        classes, labels = find_classes(label_column)
        if label is None and len(classes) == 1:
            notes.append(f"{quoted(label_column.name)} is taken as the label, but has one value")
    values, labels, row_notes = gather_rows(table, features, axes, labels)
    return Dataset(
        features=tuple(column.name for column in features),
        values=values,
        classes=classes,
        labels=labels,
        axes=axes,
        label_name=label_column.name if label_column else None,
        notes=(*notes, *row_notes, *case_notes(classes)),
    )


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


def _too_few_features(table: Table, features: list[Column], label: Column | None) -> str:
    found = f"only {quoted(features[0].name)}" if features else "none"
    message = f"two numeric columns are needed, but there is {found}"
    if label:
        message += f" besides the label {quoted(label.name)}"
    texts = (column for column in table.columns if column.is_text and column is not label)
    stray = next((describe_stray(table, column) for column in texts), None)
    return f"{message} ({stray})" if stray else message
