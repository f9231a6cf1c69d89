"""The reader of LIBSVM's format: a label, then `index:value` for each feature that is not 0."""

import io
import re
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from engine.core import limits
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.tables.cells import quoted
from engine.tables.table import NO_WORD, Column, Declared, Table

LABEL = "class"
SAMPLE_LINES = 20
BLOCK_LETTERS = 100_000  # the parser holds every other thread for as long as a block takes

_FEATURE = re.compile(r"feature \d+")
_ROW = re.compile(r"\s*[+-]?\d[\d.,e+-]*(\s+qid:\d+)?((?:\s+\d+:[^\s:,;]+)*)\s*")


def is_libsvm(lines: list[str]) -> bool:
    """Whether most of the first rows have its form. `3 10:45` alone is likelier a time of day."""
    rows = list(islice(filter(None, map(_content, lines)), SAMPLE_LINES))
    found = [match for row in rows if (match := _ROW.fullmatch(row))]
    pairs = [match[2].strip() for match in found if match[2]]
    are_times = all(re.fullmatch(r"\d\d?:[0-5]\d", text) for text in pairs)
    return 2 * len(found) > len(rows) and not are_times


def read_libsvm(lines: list[str], progress: Progress) -> Table:
    numbers = np.array([number for number, line in enumerate(lines, 1) if _content(line)])
    limits.refuse_past(limits.ROWS, len(numbers), "rows")
    letters = np.cumsum([len(lines[number - 1]) for number in numbers.tolist()])
    blocks, width = [], 0
    for block in np.split(numbers, np.flatnonzero(np.diff(letters // BLOCK_LETTERS)) + 1):
        progress(block[0] / len(lines))
        blocks.append(_parsed({number: _content(lines[number - 1]) for number in block.tolist()}))
        width = max(width, blocks[-1][0].shape[1])
        limits.check_table_size(len(numbers), width)  # the label stands in for index 0

    first = 0 if any(0 in matrix.indices for matrix, _ in blocks) else 1
    values, start = np.zeros((width, len(numbers))), 0
    for matrix, labels in blocks:
        values[: matrix.shape[1], start : (start := start + len(labels))] = matrix.toarray().T
    named = {f"feature {index}": values[index] for index in range(first, width)}
    declared = Declared(LABEL, features=tuple(named), is_sparse=True)
    named[LABEL] = np.concatenate([labels for _, labels in blocks])
    codes = np.full(len(numbers), NO_WORD, np.int32)
    columns = tuple(Column(name, cells, codes, ()) for name, cells in named.items())
    return Table(columns, numbers, has_header=True, declared=declared)


def with_unlisted_features(table: Table, features: tuple[str, ...]) -> Table:
    """A sparse table with zeros for these features, where none of its rows lists them."""
    if not table.declared.is_sparse:
        return table
    names = {column.name for column in table.columns}
    unlisted = [name for name in features if name not in names and _FEATURE.fullmatch(name)]
    zeros, codes = np.zeros(len(table.lines)), table.columns[-1].codes
    added = (Column(name, zeros, codes, ()) for name in unlisted)
    return replace(table, columns=(*table.columns[:-1], *added, table.columns[-1]))


def _content(line: str) -> str:
    return line.partition("#")[0].strip()


def _parsed(rows: dict[int, str]) -> tuple[Any, Floats]:
    """The sparse matrix and the labels of these lines, which are keyed by their numbers."""
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO("\n".join(rows.values()).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        if len(rows) > 1:  # the parser names no line, so halve the block until one is left
            listed, half = list(rows.items()), len(rows) // 2
            _parsed(dict(listed[:half]))
            _parsed(dict(listed[half:]))
        number, row = next(iter(rows.items()))
        raise InputError(
            f"line {number}: {quoted(row)} is not a row of LIBSVM: one numeric label, "
            "then index:value pairs with the indices rising"
        ) from error
