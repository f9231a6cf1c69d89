"""The table that every reader gives, whatever the format of the file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.core import limits
from engine.core.arrays import Floats, Integers, Mask
from engine.core.errors import InputError
from engine.tables.cells import (
    PLACEHOLDERS,
    is_number,
    parse_number,
    quoted,
    resembles_number,
    tidy,
    write_number,
)

NO_WORD = -1
FIRST_CELLS = 1000  # most questions about a long column are settled by these
FEW_GRADES = 8  # so few values make a scale, if a common word is among them
MOST_WORDS = 1000  # past these a column is free text, such as names, and the rest are not kept


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell holds a number, a word or nothing."""

    name: str
    numbers: Floats  # (n,), NaN where there is no number
    codes: Integers  # (n,), an index into `words`, or NO_WORD
    words: tuple[str, ...]
    is_nominal: bool = False  # the file says that its cells are text, whatever they look like
    spellings: tuple[str, ...] | None = None  # each cell as it was written, if the form asked

    @cached_property
    def distinct_numbers(self) -> Floats:
        return np.unique(self.numbers[~np.isnan(self.numbers)])

    @cached_property
    def has_word(self) -> Mask:
        """(n,) The cells with a word other than a stand-in for a missing number."""
        real = [self.is_nominal or word.casefold() not in PLACEHOLDERS for word in self.words]
        return np.array([*real, False])[self.codes] if real else np.zeros(len(self.codes), bool)

    @property
    def value_count(self) -> int:
        return len(self.distinct_numbers) + len(self.words)

    @cached_property
    def filled_count(self) -> int:
        word_cells = np.count_nonzero(self.codes != NO_WORD) if self.words else 0
        return int(len(self.numbers) - np.count_nonzero(np.isnan(self.numbers)) + word_cells)

    @property
    def is_free_text(self) -> bool:
        """Whether it holds a name or a remark for each row, and not groups."""
        hardly_repeats = len(self.words) > max(limits.CLASSES, len(self.codes) / 2)
        return self.is_text and (hardly_repeats or len(self.words) > MOST_WORDS)

    @cached_property
    def is_empty(self) -> bool:
        parts = np.split(self.numbers, [FIRST_CELLS])
        return not self.words and all(np.isnan(part).all() for part in parts)

    @cached_property
    def is_whole(self) -> bool:
        parts = np.split(self.numbers, [FIRST_CELLS])
        return not any((np.floor(part) < part).any() for part in parts)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, even if some cells are malformed."""
        if not self.words:
            return not self.is_empty
        if self.is_nominal:
            return False
        word_cells = np.count_nonzero(self.has_word)
        if number_cells := np.count_nonzero(np.isfinite(self.numbers)):
            is_common = word_cells >= max(3 * len(self.words), 0.05 * number_cells)
            most_values = limits.CLASSES if len(self.words) > 2 else FEW_GRADES
            if is_common and self.is_whole and self.value_count <= most_values:
                return False  # grades, such as 1, 2 and "more"
            if number_cells >= word_cells or len(self.distinct_numbers) > len(self.words):
                return True
        elif 2 * len(self.words) <= word_cells or not word_cells:
            return False  # groups, such as "5 mg" and "10 mg"
        return 2 * sum(map(resembles_number, self.words[:100])) > len(self.words[:100])

    @property
    def is_text(self) -> bool:
        return bool(self.words) and not self.is_numeric

    @cached_property
    def can_be_either_kind(self) -> bool:
        """Whether it has few enough values to be categorical, and numbers among them."""
        if len(np.unique(self.numbers[:FIRST_CELLS])) > limits.CATEGORIES + 1:
            return False  # spares sorting a million measurements
        has_numbers = len(self.distinct_numbers) > 0 or any(map(is_number, self.words))
        return has_numbers and self.value_count <= limits.CATEGORIES

    def as_nominal(self) -> "Column":
        """The column with its numbers as words."""
        if self.value_count > limits.CATEGORIES:
            raise InputError(
                f"column {quoted(self.name)} has too many different values to be categorical; "
                f"the limit is {limits.CATEGORIES}"
            )
        numbers = self.distinct_numbers
        if not len(numbers):
            return replace(self, is_nominal=True)
        number_codes = len(self.words) + numbers.searchsorted(self.numbers)
        codes = np.where(np.isnan(self.numbers), self.codes, number_codes)
        words = (*self.words, *map(write_number, numbers))
        return Column(self.name, np.full(len(codes), np.nan), codes, words, is_nominal=True)

    def as_numeric(self) -> "Column":
        """The column without words. One that spells a number, as a declared `01` does, is read."""
        spelt = np.array([*map(parse_number, self.words), None], float)[self.codes]
        numbers = np.where(self.codes == NO_WORD, self.numbers, spelt)
        return Column(self.name, numbers, np.full_like(self.codes, NO_WORD), ())


@dataclass(frozen=True)
class Form:
    """How a file is laid out. None asks a reader to guess; in a table, it means not applicable."""

    sheet: str | None = None  # a name, or a number from 1
    encoding: str | None = None
    delimiter: str | None = None
    decimal_mark: str | None = None
    header: int | None = None  # the line of the columns' names, or 0 if there is none
    joining: str | None = None  # how sheets, matrices, files or groups of columns make one table
    transposed: bool | None = None  # whether a point is a column of the file, and not a row
    keeps_spellings: bool = False  # so that identifiers such as 007 can be written back
    features: tuple[str, ...] = ()  # that the table is expected to have, if that is known


GUESSED = Form()


@dataclass(frozen=True)
class Declared:
    """What a file itself says about its columns."""

    label: str | None = None
    classes: tuple[str, ...] = ()
    aside: frozenset[str] = frozenset()  # columns that are not features, even if they hold numbers
    features: tuple[str, ...] = ()  # columns that are features, whatever they look like
    role: str | None = None  # tells training rows from validation and test rows
    seen: str | None = None  # the axes or the projection on which it was exported
    is_sparse: bool = False  # a feature that has no column is 0 throughout


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]  # with unique names
    lines: Integers  # (n,), where each row stands in the file, from 1
    has_header: bool
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # guesses that the user should look at
    declared: Declared = Declared()
    form: Form = GUESSED
    sheets: tuple[str, ...] = ()
    top: tuple[tuple[int, str], ...] = ()  # the first lines, any of which might be the header
    parts: tuple[tuple[int, str], ...] = ()  # if joined: each part's first row, and its name

    def doubting(self, *doubts: str) -> "Table":
        return replace(self, doubts=(*doubts, *self.doubts))

    def place(self, row: int | np.integer) -> str:
        """Where a row stands, for a message: `line 7`, or `sheet 'cod', line 7`."""
        part = [f"{name}, " for start, name in self.parts if start <= row][-1:]
        return f"{''.join(part)}{'column' if self.form.transposed else 'line'} {self.lines[row]}"

    def named(self, name: str) -> Column | None:
        """The column of that name, or else the only one that differs from it just by case."""
        name = tidy(name)
        exact = [column for column in self.columns if column.name == name]
        found = exact or [c for c in self.columns if c.name.casefold() == name.casefold()]
        return found[0] if len(found) == 1 else None

    def column(self, name_or_number: str) -> Column:
        if found := self.named(name_or_number):
            return found
        numbered = {str(number): column for number, column in enumerate(self.columns, 1)}
        if found := numbered.get(name_or_number.strip()):
            return found
        names = ", ".join(quoted(column.name) for column in self.columns[:12])
        more = f" and {len(self.columns) - 12} more" if len(self.columns) > 12 else ""
        raise InputError(f"no column {quoted(tidy(name_or_number))}; there are {names}{more}")


def default_name(index: int) -> str:
    return f"column {index + 1}"


def unique_names(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for index, given in enumerate(header):
        name = stem = given or default_name(index)
        copy = 1
        while name in names or (name != given and name in header):
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    return names
