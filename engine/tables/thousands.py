"""Reading `1,234` as thousands, where the rest of the table settles that it is."""

from dataclasses import replace

import numpy as np

from engine.tables.cells import PLACEHOLDERS, is_ambiguous, quoted
from engine.tables.table import NO_WORD, Column, Table


def with_thousands(table: Table, *, is_mark_chosen: bool) -> Table:
    """The table with `1,234` as 1234, if the user or other columns settle the decimal mark."""
    doubtful = [column for column in table.columns if _has_only_doubtful_words(column)]
    if doubtful and not is_mark_chosen:
        shows_mark = not all(column.is_whole for column in table.columns)
        doubtful = [column for column in doubtful if shows_mark and column.is_whole]
    notes = [
        f"{quoted(next(filter(is_ambiguous, column.words)))} in column {quoted(column.name)} "
        "is read as thousands"
        for column in doubtful
    ]
    columns = (_as_numbers(column) if column in doubtful else column for column in table.columns)
    return replace(table, columns=tuple(columns), notes=(*table.notes, *notes))


def _has_only_doubtful_words(column: Column) -> bool:
    fits = (is_ambiguous(word) or word.casefold() in PLACEHOLDERS for word in column.words)
    return not column.is_nominal and all(fits) and any(map(is_ambiguous, column.words))


def _as_numbers(column: Column) -> Column:
    values = [float(w[:-4] + w[-3:]) if is_ambiguous(w) else np.nan for w in column.words]
    numbers = np.where(column.codes == NO_WORD, column.numbers, np.array(values)[column.codes])
    return Column(column.name, numbers, np.full_like(column.codes, NO_WORD), ())
