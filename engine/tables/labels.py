"""From a label column to classes."""

import numpy as np

from engine import limits
from engine.arrays import Integers
from engine.errors import InputError
from engine.tables.cells import quoted, write_number
from engine.tables.table import NO_WORD, Column

UNLABELLED = NO_WORD
ONLY_CLASS = "points"


def find_classes(column: Column) -> tuple[tuple[str, ...], Integers]:
    """The classes, and each row's index among them or UNLABELLED."""
    numbers = column.distinct_numbers
    only_numbers = column.is_numeric and not column.has_word.any()
    words = () if only_numbers else column.words
    if (count := len(numbers) + len(words)) > limits.CLASSES:
        raise InputError(
            f"column {quoted(column.name)} has {count:,} different values, past the limit of "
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
