"""The table that every reader gives, whatever the format of the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Integers, Mask
from engine.errors import InputError
from engine.tables.cells import PLACEHOLDERS, quoted, resembles_number, tidy

NO_WORD = -1


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell holds a number, a word or nothing."""

    name: str
    numbers: Floats  # (n,), NaN where there is no number
    codes: Integers  # (n,), an index into `words`, or NO_WORD
    words: tuple[str, ...]

    @cached_property
    def distinct_numbers(self) -> Floats:
        return np.unique(self.numbers[~np.isnan(self.numbers)])

    @cached_property
    def has_word(self) -> Mask:
        """(n,) The cells with a word other than a stand-in for a missing number."""
        real = [word.casefold() not in PLACEHOLDERS for word in self.words]
        return np.array([*real, False])[self.codes] if real else np.zeros(len(self.codes), bool)

    @property
    def value_count(self) -> int:
        return len(self.distinct_numbers) + len(self.words)

    @property
    def is_empty(self) -> bool:
        return not self.words and bool(np.isnan(self.numbers).all())

    @property
    def is_whole(self) -> bool:
        return bool(np.all((np.floor(self.numbers) == self.numbers) | np.isnan(self.numbers)))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, even if some cells are spoilt."""
        if not self.words:
            return not self.is_empty
        word_cells = int(self.has_word.sum())
        if number_cells := int(np.isfinite(self.numbers).sum()):
            if number_cells >= word_cells or len(self.distinct_numbers) > len(self.words):
                return True
        elif 2 * len(self.words) <= word_cells or not word_cells:
            return False  # groups, such as "5 mg" and "10 mg"
        return 2 * sum(map(resembles_number, self.words[:100])) > len(self.words[:100])

    @property
    def is_text(self) -> bool:
        return bool(self.words) and not self.is_numeric


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]  # with unique names
    lines: Integers  # (n,), where each row stands in the file, from 1
    has_header: bool
    notes: tuple[str, ...] = ()

    def named(self, name: str) -> Column | None:
        """The column of that name, or else the only one that differs from it just by case."""
        name = tidy(name)
        exact = [column for column in self.columns if column.name == name]
        found = exact or [c for c in self.columns if c.name.casefold() == name.casefold()]
        return found[0] if len(found) == 1 else None

    def column(self, name_or_number: str) -> Column:
        numbered = {str(number): column for number, column in enumerate(self.columns, 1)}
        if found := self.named(name_or_number) or numbered.get(name_or_number.strip()):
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
