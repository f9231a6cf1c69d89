"""Telling the totals and remarks under a table from its rows."""

import re

from engine.tables.cells import is_number, is_word, tidy
from engine.tables.records import WHITESPACE, split_records

MOST_LINES = 12

_TOTAL = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average):?", re.I)


def find_footer(lines: list[str], start: int, delimiter: str, width: int) -> int | None:
    """The number of lines above the footer, if there is one. The first row is never part of it."""
    stop = None
    for index in range(len(lines) - 1, max(start, len(lines) - MOST_LINES), -1):
        if lines[index].count('"') % 2:
            break
        for record in split_records([lines[index]], 0, delimiter, strict=False):
            cells = list(map(tidy, record.cells))
            word = _footer_word(cells, width, delimiter, not lines[index - 1].strip(" ,;\t"))
            if not word or any(word in line for line in lines[start:index]):
                return stop  # a word that other rows have is a label
            stop = index
    return stop


def _footer_word(cells: list[str], width: int, delimiter: str, is_apart: bool) -> str | None:
    filled = [cell for cell in cells if cell]
    words = list(filter(is_word, filled))
    if len(words) == 1 < len(filled) and _TOTAL.fullmatch(words[0]):
        return words[0]
    if width < 2 or not is_word(cells[0]):
        return None
    is_misshapen = delimiter == WHITESPACE and len(cells) != width
    is_prose = is_misshapen and not any(map(is_number, cells[:2]))
    return cells[0] if len(filled) == 1 or is_prose or (is_apart and len(filled) < width) else None
