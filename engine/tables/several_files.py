"""One table from several files: a class each, features with labels, or training with test rows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.core import limits
from engine.core.decoding import decoded
from engine.core.errors import InputError, about_file
from engine.core.file_bytes import GZIP, read_bytes
from engine.core.progress import Progress, unwatched
from engine.tables.cells import is_word, quoted, tidy
from engine.tables.column_builder import ColumnBuilder
from engine.tables.delimiter_guessing import OneRowOfWords
from engine.tables.joining import (
    CLASSES,
    JOININGS,
    LABELS,
    PLAIN,
    TRAIN_TEST,
    guess_joining,
    joined,
    label_column,
    role_in,
    with_labels,
)
from engine.tables.label_guessing import guess_label
from engine.tables.reading import read_table
from engine.tables.records import SAMPLE_ROWS, WHITESPACE, split_records
from engine.tables.table import GUESSED, Form, Table

_SEPARATOR = re.compile(r"[,;\t]|(?<=\d) +(?=[-+]?\d)")


def read_files(
    paths: Sequence[Path], form: Form = GUESSED, progress: Progress = unwatched
) -> Table:
    """The files joined as `form` says, or as seems right. An error names which of several."""
    if form.joining not in (None, *JOININGS):
        raise InputError(f"no layout {quoted(form.joining or '')}; there are {', '.join(JOININGS)}")
    if not paths:
        raise InputError("no file is given")
    if len(paths) == 1:
        return _read_one(paths[0], form, progress)
    names = _distinct_names(paths)
    within = replace(form, joining=None if form.joining in (None, LABELS) else PLAIN)
    tables: dict[Path, Table] = {}
    errors: dict[Path, InputError] = {}
    for path in paths[:1] if form.joining == PLAIN else paths:
        try:
            with about_file(path.name):
                tables[path] = read_table(path, within, progress)
        except InputError as error:
            errors[path] = error  # it may yet be read as labels
    has_labels = form.joining == LABELS or (
        form.joining in (None, TRAIN_TEST) and _half_are_labels(paths, tables)
    )
    if has_labels:
        tables = _labelled(paths, tables, within, progress)
    elif errors:
        raise next(iter(errors.values()))
    parts = {names[path]: table for path, table in tables.items()}
    if len(parts) == 1 and form.joining != TRAIN_TEST:
        (table,) = parts.values()
        alone = () if has_labels else (f"only {quoted(paths[0].name)} is read",)
        form = replace(table.form, joining=LABELS if has_labels else PLAIN)
        return replace(table, form=form, notes=(*alone, *table.notes))
    joining = TRAIN_TEST if has_labels else form.joining or guess_joining(parts)
    if joining == PLAIN:  # they were opened together, so some joining is wanted
        labels = (guess_label(table).label for table in parts.values())
        joining = TRAIN_TEST if any(c and c.value_count > 1 for c in labels) else CLASSES
    return joined(parts, joining, "file")


def _read_one(path: Path, form: Form, progress: Progress) -> Table:
    table = read_table(path, form, progress)
    if form.joining not in (None, PLAIN, table.form.joining):
        raise InputError(f"this file has no parts to join as {quoted(form.joining or '')}")
    if form.transposed and not table.form.transposed:
        raise InputError("this file cannot be read with a point in each column")
    return table


def read_second_table(
    path: Path, features: tuple[str, ...], progress: Progress = unwatched
) -> Table:
    """Test rows, or rows to classify. So few may look transposed, but their features are known."""
    try:
        table, widths = read_table(path, GUESSED, progress), (len(features), len(features) + 1)
    except OneRowOfWords:
        return read_table(path, Form(features=features), progress)
    is_other_way = len(table.lines) in widths and len(table.columns) not in widths
    if is_other_way and table.form.transposed and not table.parts:
        return read_table(path, Form(transposed=False), progress)
    return table


def read_labelled(
    paths: Sequence[Path],
    labels: Path,
    form: Form = GUESSED,
    column: str | None = None,
    progress: Progress = unwatched,
) -> Table:
    """Features with a file of labels. If those are as many as the columns, each is a point."""
    table = read_files(paths, form, progress)
    try:
        return with_label_file(table, labels, column, progress)
    except InputError:
        if form.transposed is None:
            with suppress(InputError):
                other = replace(form, transposed=not table.form.transposed)
                return with_label_file(read_files(paths, other, progress), labels, column, progress)
        raise


def with_label_file(
    table: Table, path: Path, column: str | None = None, progress: Progress = unwatched
) -> Table:
    """The table with the labels in another file, which lists them down a column or along a row."""
    with about_file(path.name):
        labels = _read_list(path, len(table.lines)) or read_table(path, GUESSED, progress)
    return with_labels(table, labels, path.name, column)


def _read_list(path: Path, count: int) -> Table | None:
    """A text file of one column or one row. One cell more than `count` is taken as its name."""
    if (data := read_bytes(path)).startswith(GZIP):
        return None
    try:
        lines = decoded(data).text.strip().splitlines()
    except InputError:  # another format
        return None
    separator = next(filter(None, map(_SEPARATOR.search, lines[:SAMPLE_ROWS])), None)
    if separator and lines[1:]:
        return None
    delimiter = "\t" if lines[1:] else separator[0][0] if separator else WHITESPACE
    cells = [cell for record in split_records(lines, 0, delimiter) for cell in record.cells]
    has_name = len(cells) == count + 1 and is_word(tidy(cells[0])) and cells[0] not in cells[1:]
    limits.check_table_size(len(cells) - has_name, 1)
    builder = ColumnBuilder(".")
    builder.add_cells(cells[has_name:])
    column = builder.build(tidy(cells[0]) if has_name else "class")
    return Table((column,), np.arange(1, len(column.codes) + 1), has_name)


def _half_are_labels(paths: Sequence[Path], tables: dict[Path, Table]) -> bool:
    lists = [path for path in paths if path not in tables or _is_label_list(tables[path])]
    return 2 * len(lists) == len(paths)


def _is_label_list(table: Table) -> bool:
    """Whether it is one row, one-hot, or a label with at most an identifier beside it."""
    label = label_column(table)
    others = [c for c in table.columns if c is not label and label in table.columns]
    is_few = label.is_whole and label.value_count <= limits.CLASSES
    is_keyed = all(c.is_whole and c.value_count == len(table.lines) for c in others)
    return len(table.lines) == 1 or (is_few and len(others) < 2 and is_keyed)


def _labelled(
    paths: Sequence[Path], tables: dict[Path, Table], form: Form, progress: Progress
) -> dict[Path, Table]:
    """The wider half of the files, each with the labels of its own role from the other half."""
    if len(paths) % 2:
        raise InputError("each file of features needs one file of labels")

    def breadth(path: Path) -> int:
        table = tables.get(path)
        return 0 if not table or _is_label_list(table) else len(table.columns)

    ordered, half = sorted(paths, key=breadth, reverse=True), len(paths) // 2
    features, labels = (
        sorted(some, key=lambda path: (role_in(path.stem), path.name))
        for some in (ordered[:half], ordered[half:])
    )
    labelled = {}
    for path, label_path in zip(features, labels, strict=True):
        with about_file(path.name):
            labelled[path] = read_labelled([path], label_path, form, None, progress)
    return labelled


def _distinct_names(paths: Sequence[Path]) -> dict[Path, str]:
    """The files' stems; or their names or their folders' names, if only those differ."""
    for names in zip(*((p.stem, p.name, p.parent.name, str(p)) for p in paths), strict=True):
        if len(set(names)) == len(paths):
            return dict(zip(paths, names, strict=True))
    raise InputError("the same file is given twice")
