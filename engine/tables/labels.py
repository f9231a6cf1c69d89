"""From a label column to classes."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.core import limits
from engine.core.arrays import Integers
from engine.core.errors import InputError
from engine.tables.cells import parse_number, quoted, tidy, write_number
from engine.tables.table import MOST_WORDS, NO_WORD, Column

UNLABELLED = NO_WORD
ONLY_CLASS = "points"


def find_classes(column: Column, declared: Sequence[str] = ()) -> tuple[tuple[str, ...], Integers]:
    """The classes, and each row's index among them or UNLABELLED. Those declared come first."""
    names, labels = _classes_in(column, declared)
    if not declared:
        return names, labels
    ordered = tuple(dict.fromkeys((*declared, *names)))
    if len(ordered) > limits.CLASSES:
        ordered = tuple(name for name in ordered if name in names)
    return ordered, renumber(labels, list(map(ordered.index, names)))


def declared_values(values: Iterable[str]) -> tuple[str, ...]:
    """A header's list of values, less the marks of a gap that such formats reserve."""
    return tuple(dict.fromkeys(value for value in values if value not in ("", "?")))


def canonical(name: str) -> str:
    number = parse_number(tidy(name))
    return tidy(name) if number is None else write_number(number)


def index_by_spelling(names: Sequence[str], word: str) -> int | None:
    """The index of the word, or else of the only name that is the same but for case or notation."""
    if word in names:
        return names.index(word)
    wanted = canonical(word).casefold()
    alike = [index for index, name in enumerate(names) if canonical(name).casefold() == wanted]
    return alike[0] if len(alike) == 1 else None


def _classes_in(column: Column, declared: Sequence[str]) -> tuple[tuple[str, ...], Integers]:
    numbers = column.distinct_numbers
    has_words = column.has_word.any() or not set(declared).isdisjoint(column.words)
    only_numbers = column.is_numeric and not has_words
    words = () if only_numbers else column.words
    if (count := len(numbers) + len(words)) > limits.CLASSES:
        many = f"over {MOST_WORDS:,}" if len(words) > MOST_WORDS else f"{count:,}"
        raise InputError(
            f"column {quoted(column.name)} has {many} different values, past the limit of "
            f"{limits.CLASSES} classes; choose another label"
        )
    if not count:
        raise InputError(f"the label column {quoted(column.name)} is empty")
    names = (*words, *map(write_number, numbers))
    labels = np.full(len(column.codes), UNLABELLED) if only_numbers else column.codes.astype(int)
    for index, number in enumerate(numbers, len(words)):
        labels[column.numbers == number] = index
    if only_numbers:
        return names, labels
    order = np.argsort([np.argmax(labels == index) for index in range(count)])
    return tuple(names[index] for index in order), renumber(labels, np.argsort(order).tolist())


def renumber(labels: Integers, new_indices: list[int]) -> Integers:
    return np.array([*new_indices, UNLABELLED])[labels]


def case_notes(classes: tuple[str, ...]) -> list[str]:
    spellings: dict[str, list[str]] = {}
    for name in classes:
        spellings.setdefault(name.casefold(), []).append(quoted(name))
    alike = ", ".join(" and ".join(names) for names in spellings.values() if len(names) > 1)
    return [f"labels that differ only by case are kept apart: {alike}"] if alike else []
