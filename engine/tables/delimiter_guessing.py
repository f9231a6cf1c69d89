"""Finding what separates the cells of a text table."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from engine.core import limits
from engine.core.errors import InputError
from engine.tables.cells import is_number, is_word, tidy
from engine.tables.records import SAMPLE_ROWS, WHITESPACE, CsvRecord, split_records

DELIMITERS = ("\t", ";", "|", ",", WHITESPACE)  # the less likely inside a cell, the earlier
SAMPLE_CELLS = 20_000
MOST = 0.8  # of the rows

_ONE_WORD = re.compile(r"[\w?<>=+-]*")
_TWO_NUMBERS = re.compile(r"\d+ [+-]?\d+")


class OneRowOfWords(InputError):
    """A header and one row, with no number. Only a reader that knows the features can take it."""


def is_one_row_of_words(sample: list[CsvRecord], delimiter: str) -> bool:
    is_even = len(sample) == 2 and len(sample[0].cells) == len(sample[1].cells) > 1
    return is_even and delimiter != WHITESPACE


def find_delimiter(lines: list[str], chosen: str | None) -> tuple[str, list[CsvRecord]]:
    """The delimiter, and the first records as it splits them, with tidy cells."""
    samples = {delimiter: _sample(lines, delimiter) for delimiter in chosen or DELIMITERS}
    best = max(samples, key=lambda delimiter: _score(samples[delimiter], delimiter))
    if not usual_rows(samples[best]):
        if any(is_one_row_of_words(sample, each) for each, sample in samples.items()):
            raise OneRowOfWords(
                "one row of words is too few to learn from, "
                "but a model can classify it or be tested on it"
            )
        raise InputError("no rows of numbers were found")
    return best, samples[best]


def usual_rows(sample: list[CsvRecord]) -> list[list[str]]:
    """The rows with numbers that have the commonest length, or those of a table of words."""
    of_numbers, of_words = _rows_of_numbers(sample), _rows_of_words(sample)
    return of_words if len(of_numbers) < MOST * (len(of_words) - 1) else of_numbers


def repeats_words(cells: Sequence[str]) -> bool:
    """Whether a column's cells hold a few values, some of them words, over and over."""
    counts = Counter(cells)
    is_few = 2 * len(counts) <= len(cells) + 3  # a header may be among them
    return is_few and any(count > 1 and is_word(cell) for cell, count in counts.items())


def _rows_of_numbers(sample: list[CsvRecord]) -> list[list[str]]:
    return _of_usual_length(
        [record.cells for record in sample if any(map(is_number, record.cells))]
    )


def _rows_of_words(sample: list[CsvRecord]) -> list[list[str]]:
    """Rows of one length, with two columns that repeat their words or with short words alone."""
    rows = _of_usual_length([record.cells for record in sample])
    repeating = islice(filter(repeats_words, zip(*rows, strict=True)), 2)
    is_even = len(rows) >= max(4, MOST * (len(sample) - 2))
    if is_even and len(list(repeating)) == 2:
        return rows
    is_terse = all(
        _ONE_WORD.fullmatch(cell) and not is_number(cell) for row in rows for cell in row
    )
    return rows if is_terse and len(rows) == len(sample) > 2 else []


def _of_usual_length(rows: list[list[str]]) -> list[list[str]]:
    lengths = Counter(map(len, rows))
    usual = max(lengths, key=lambda length: (length > 1, lengths[length], length), default=0)
    return [row for row in rows if len(row) == usual]


def _sample(lines: list[str], delimiter: str) -> list[CsvRecord]:
    sample: list[CsvRecord] = []
    cell_count = 0
    for record in islice(split_records(lines, 0, delimiter, strict=False), SAMPLE_ROWS):
        if delimiter != WHITESPACE or any(map(is_number, record.cells[:2])):  # not a long text
            limits.refuse_past(limits.COLUMNS, len(record.cells), "columns")
        sample.append(record._replace(cells=list(map(tidy, record.cells))))
        cell_count += len(record.cells)
        if cell_count > SAMPLE_CELLS:
            break
    return sample


def _score(sample: list[CsvRecord], delimiter: str) -> float:
    """How nearly the rows have one length and two numbers each. Words alone count as one.

    More numbers earn no more, or spaces would win by cutting up labels such as "group 1".
    """
    score = 0
    for row in _rows_of_numbers(sample):
        score += len(list(islice(filter(is_number, row), 2)))
        if delimiter == "," and any(map(_TWO_NUMBERS.fullmatch, row)):
            score -= 1  # "1,5 2,5" cut at its decimal commas
    return max(score, len(_rows_of_words(sample))) / max(len(sample), 1)
