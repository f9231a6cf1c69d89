"""From a column to the values of a categorical feature."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.wording import counted
from engine.tables.cells import parse_number, quoted
from engine.tables.labels import index_by_spelling
from engine.tables.table import NO_WORD, Column

RARE_SHARE = 0.02  # of a word's cells; fewer in another case are typing slips


def categories_of(column: Column) -> tuple[tuple[str, ...], Integers]:
    """The values as words, and each row's index among them or NO_WORD. Numbers sort by value."""
    column = column.as_nominal()
    words = tuple(sorted(column.words, key=_sort_key))
    return words, np.array([*map(words.index, column.words), NO_WORD])[column.codes]


def _sort_key(word: str) -> tuple[float, str]:
    number = parse_number(word)
    return math.inf if number is None or math.isnan(number) else number, word


def coded(column: Column, categories: Sequence[str]) -> tuple[Floats, list[str]]:
    """Each row's index among the categories, or NaN; and a remark on any other values."""
    words, codes = categories_of(column)
    places = [index_by_spelling(categories, word) for word in words]
    values = np.array([*places, None], float)[codes]
    unseen = [quoted(word) for word, place in zip(words, places, strict=True) if place is None]
    if not unseen:
        return values, []
    rows = counted(int(np.count_nonzero(np.isnan(values) & (codes != NO_WORD))), "row")
    listed = ", ".join(unseen[:3]) + ", …" * (len(unseen) > 3)
    note = f"not seen in training, so missing in {rows}: {listed} in column {quoted(column.name)}"
    return values, [note]


def with_case_slips_mended(column: Column) -> tuple[Column, list[str]]:
    """The column with a rare `PERCH` joined to a common `perch`, and a remark for each."""
    if len({word.casefold() for word in column.words}) == len(column.words):
        return column, []
    counts = np.bincount(column.codes + 1, minlength=len(column.words) + 1)[1:]
    commonest = {column.words[code].casefold(): code for code in counts.argsort().tolist()}
    spellings, notes = list(column.words), []
    for code, word in enumerate(column.words):
        usual = commonest[word.casefold()]
        if counts[code] <= min(max(2, RARE_SHARE * counts[usual]), counts[usual] / 3):
            spellings[code] = column.words[usual]
            slip = f"{quoted(word)} in column {quoted(column.name)}"
            notes.append(f"{slip} is read as {quoted(spellings[code])}")
    places = {word: place for place, word in enumerate(dict.fromkeys(spellings))}
    codes = np.array([*map(places.get, spellings), NO_WORD], np.int32)[column.codes]
    return replace(column, codes=codes, words=tuple(places)), notes
