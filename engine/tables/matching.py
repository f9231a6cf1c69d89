"""Matching a second table's columns and classes to a first's, so that it can be the test set."""

import re

import numpy as np

from engine.core.arrays import Integers
from engine.core.errors import InputError
from engine.core.points import Categories, Role
from engine.tables.cells import quoted, tidy
from engine.tables.column_guessing import (
    could_number_rows,
    counts_rows,
    feature_columns,
)
from engine.tables.dataset import Dataset, gather_rows
from engine.tables.label_guessing import guess_label
from engine.tables.labels import ONLY_CLASS, find_classes, index_by_spelling, renumber
from engine.tables.libsvm import with_unlisted_features
from engine.tables.table import Column, Table


def match_columns(
    table: Table,
    features: tuple[str, ...],
    axes: tuple[int, ...],
    classes: tuple[str, ...],
    label_name: str | None = None,
    categories: Categories = (),
) -> Dataset:
    """The table's rows with the given features, categories and classes, in the given order."""
    table = with_unlisted_features(table, features)
    has_label = label_name is not None or classes != (ONLY_CLASS,)
    notes = [*table.notes, *table.doubts]
    if table.has_header and not _has_made_up_names(table, features):
        columns = _by_name(table, features, axes)
        label = table.named(label_name) if label_name else None
        if has_label and not label:
            label = _find_label(table, classes, [c for c in table.columns if c not in columns])
    else:
        label = _label_by_position(table, features, classes, label_name) if has_label else None
        columns = _by_position(table, features, axes, label, categories)
    if absent := [name for name, column in zip(features, columns, strict=True) if not column]:
        more = f" and {len(absent) - 1} more" if absent[1:] else ""
        notes.append(f"no column for {quoted(absent[0])}{more}")

    labels = _match_labels(table, label, classes) if label else np.zeros(len(table.lines), int)
    values, labels, row_doubts, row_notes = gather_rows(table, columns, axes, labels, categories)
    notes += row_doubts
    name = label.name if label else None
    roles = np.full(len(labels), Role.TEST)
    said = (*notes, *row_notes)
    return Dataset(
        features, values, classes, labels, roles, axes, name, said, categories=categories
    )


def _has_made_up_names(table: Table, features: tuple[str, ...]) -> bool:
    """Whether a reader invented the names, such as `column 1`, or `X 1` for a matrix."""
    if all(re.fullmatch(r"column \d+", name) for name in features):
        return not table.declared.features
    is_matrix = all(re.fullmatch(rf"\S+ {k}", name) for k, name in enumerate(features, 1))
    return is_matrix and not any(map(table.named, features))


def _by_name(table: Table, features: tuple[str, ...], axes: tuple[int, ...]) -> list[Column | None]:
    columns = [table.named(name) for name in features]
    for index, column in enumerate(columns):
        if column and column.name != features[index] and column.name in features:
            columns[index] = None  # "x" must not stand in for "X" when both are features
    for index in axes:
        if not columns[index]:
            raise InputError(f"no column {quoted(features[index])}, which is on an axis")
    return columns


def _by_position(
    table: Table,
    features: tuple[str, ...],
    axes: tuple[int, ...],
    label: Column | None,
    categories: Categories,
) -> list[Column | None]:
    if any(categories):
        # A few rows cannot show which words repeat, so go by the names that the places gave.
        named = [table.named(name) for name in features]
        others: list[Column | None] = [c for c in table.columns if c is not label]
        if all(named) or len(others) == len(features):
            return named if all(named) else others
    numeric = [c for c in feature_columns(table, label) if any(categories) or c.is_numeric]
    if len(numeric) < len(features):  # a column of gaps keeps its place
        numeric = [column for column in table.columns if column in numeric or column.is_empty]
    if len(numeric) == len(features) + 1 and _numbers_rows(table, numeric[0], features):
        numeric = numeric[1:]
    if not max(axes) < len(numeric) <= len(features):
        raise InputError(
            f"cannot match {len(numeric)} columns to {len(features)} features by position; "
            "give both files a header"
        )
    return [*numeric, *[None] * (len(features) - len(numeric))]


def _numbers_rows(table: Table, column: Column, features: tuple[str, ...]) -> bool:
    """Whether the column holds row numbers, perhaps continuing those of the first file."""
    carries_on = features[0] == "column 2" and could_number_rows(column)
    return carries_on or counts_rows(table, column)


def _label_by_position(
    table: Table, features: tuple[str, ...], classes: tuple[str, ...], label_name: str | None
) -> Column:
    if label_name and (label := table.named(label_name)):
        return label
    filled = [column for column in table.columns if not column.is_empty]
    numeric = [column for column in feature_columns(table, None) if column.is_numeric]
    if len(numeric) <= len(features) and len(filled) != len(features) + 1:  # no number to spare
        filled = [column for column in filled if column.is_text]
    return _find_label(table, classes, filled)


def _find_label(table: Table, classes: tuple[str, ...], spare: list[Column]) -> Column:
    """The label column. One that holds known classes wins, since a test set may be tiny."""
    named = (column for column in spare if set(column.words) & set(classes))
    guess = guess_label(table, taken=[c for c in table.columns if c not in spare]).label
    last = table.columns[-1] if table.columns[-1] in spare else None
    if label := next(named, None) or guess or last:
        return label
    raise InputError("no label column was found, and test points need their classes")


def _match_labels(table: Table, label: Column, classes: tuple[str, ...]) -> Integers:
    names, labels = find_classes(label, [name for name in classes if name in label.words])
    places = []
    for index, name in enumerate(names):
        if (place := index_by_spelling(classes, name)) is None:
            row = int(np.argmax(labels == index))
            raise InputError(
                f"{table.place(row)}: unknown class {quoted(name)} "
                f"in column {quoted(label.name)}; "
                f"the classes are {', '.join(quoted(tidy(name)) for name in classes)}"
            )
        places.append(place)
    return renumber(labels, places)
