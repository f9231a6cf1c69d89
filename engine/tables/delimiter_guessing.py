"""Finding what separates the cells of a text table."""

import re
from collections import Counter
from itertools import islice

from engine.core import limits
from engine.core.errors import InputError
from engine.tables.cells import is_number, tidy
from engine.tables.records import WHITESPACE, CsvRecord, split_records

DELIMITERS = ("\t", ";", "|", ",", WHITESPACE)  # the less likely inside a cell, the earlier
SAMPLE_ROWS = 200
SAMPLE_CELLS = 20_000

_TWO_NUMBERS = re.compile(r"\d+ [+-]?\d+")


def find_delimiter(lines: list[str], chosen: str | None) -> tuple[str, list[CsvRecord]]:
    """The delimiter, and the first records as it splits them, with tidy cells."""
    samples = {delimiter: _sample(lines, delimiter) for delimiter in chosen or DELIMITERS}
    best = max(samples, key=lambda delimiter: _score(samples[delimiter], delimiter))
    if not usual_rows(samples[best]):
        raise InputError("no rows of numbers were found")
    return best, samples[best]


def usual_rows(sample: list[CsvRecord]) -> list[list[str]]:
    """The rows with numbers that have the commonest length."""
    rows = [record.cells for record in sample if any(map(is_number, record.cells))]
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
    """How nearly the rows have one length and two numbers each.

    More numbers earn no more, or spaces would win by cutting up labels such as "group 1".
    """
    score = 0
    for row in usual_rows(sample):
        score += len(list(islice(filter(is_number, row), 2)))
        if delimiter == "," and any(map(_TWO_NUMBERS.fullmatch, row)):
            score -= 1  # "1,5 2,5" cut at its decimal commas
    return score / max(len(sample), 1)
