"""Telling a text table's rows from its header and titles."""

from collections import Counter

from engine.tables.cells import is_number, is_word
from engine.tables.column_guessing import ROW_NAMES
from engine.tables.delimiter_guessing import repeats_words


class RowPattern:
    """The usual rows' width, numbers and words, by which the top lines are judged."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        columns = list(zip(*rows, strict=True))[: max(map(filled_length, rows))]
        self.full_width = len(columns)  # a last separator adds no column
        self.width = _width_without_notes(columns)
        columns = columns[: self.width]
        self.counts = {k: Counter(cells) for k, cells in enumerate(columns) if repeats_words(cells)}
        self.numeric = [
            index
            for index, cells in enumerate(columns)
            if index not in self.counts
            and sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
        ]

    def _in_numeric_columns(self, cells: list[str]) -> list[str]:
        return [cells[index] for index in self.numeric if index < len(cells)]

    def has_words(self, cells: list[str]) -> bool:
        return any(map(is_word, self._in_numeric_columns(cells)))

    def shares_word(self, cells: list[str]) -> bool:
        pairs = (pair for row in self.rows for pair in zip(cells, row, strict=False))
        return any(cell == other and is_word(cell) for cell, other in pairs)

    def is_row(self, cells: list[str]) -> bool:
        if not self.width <= len(cells) or filled_length(cells) > len(self.rows[0]):
            return False
        if not self.numeric:
            return bool(cells[self.width - 1]) and not self._has_only_new_words(cells)
        numeric = self._in_numeric_columns(cells)
        if self.has_words(cells) and not cells[self.width - 1]:
            return False  # "Rows,150," is a title that a spreadsheet padded
        return sum(map(is_number, numeric)) >= max(1, sum(map(is_word, numeric)))

    def names_in(self, cells: list[str]) -> list[str]:
        """The cells as a name for each column; empty if they cannot be that."""
        if len(cells) == self.width - 1 > 1 and self._starts_with_row_names():
            cells = [ROW_NAMES, *cells]  # R writes no name above its row names
        fits = len(cells) >= self.width and filled_length(cells) <= len(self.rows[0])
        numeric = self._in_numeric_columns(cells)
        mostly_words = sum(map(is_word, numeric)) > sum(map(is_number, numeric))
        above_words = fits and not any(map(is_number, numeric)) and self._has_only_new_words(cells)
        return (
            cells
            if fits and (mostly_words or above_words) and 2 * sum(map(bool, cells)) >= self.width
            else []
        )

    def _has_only_new_words(self, cells: list[str]) -> bool:
        """Whether no other row has any of its cells in the columns that repeat words."""
        is_new = (cells[k] and counts[cells[k]] <= 1 for k, counts in self.counts.items())
        is_first = cells is self.rows[0] and not self.numeric
        return (len(self.counts) > 1 or is_first) and all(is_new)

    def _starts_with_row_names(self) -> bool:
        names = {row[0] for row in self.rows if row[0].isdecimal() or is_word(row[0])}
        return len(names) == len(self.rows)


def _width_without_notes(columns: list[tuple[str, ...]]) -> int:
    """The number of columns, less any that lie past an empty one and are mostly empty."""
    filled = [sum(map(bool, cells)) / len(cells) for cells in columns]
    gaps = (k for k, share in enumerate(filled) if k and not share and max(filled[k:]) <= 0.5)
    return next(gaps, len(columns))


def filled_length(cells: list[str]) -> int:
    return max((count for count, cell in enumerate(cells, 1) if cell), default=0)
