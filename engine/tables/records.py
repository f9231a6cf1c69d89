"""Splitting lines of text into cells, leaving out comments and empty rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engine.core.errors import InputError
from engine.tables.cells import is_word

WHITESPACE = " "
SAMPLE_ROWS = 200
COMMENT_SIGNS = ("#", "%", "//", "`", "@")  # for a quick test of many lines at once

_COMMENT_LINE = re.compile(
    r"\s*(#(?!N/A|NAME\?|[A-Z/0]+!|##+[,;\t])|%|//|```"  # a spreadsheet's error is a cell
    r"|@(?i:relation|attribute|inputs?|outputs?|data)\b)"
)
_TRAILING_COMMENT = re.compile(r'(?<=[^\s,;]) +# [^\d"][^"]*$')


class CsvRecord(NamedTuple):
    line: int  # its first line, from 1
    last_line: int  # later than the first if a quoted cell holds a line break
    cells: list[str]


def is_comment(line: str) -> bool:
    return bool(_COMMENT_LINE.match(line))


def _has_signs_in_cells(lines: list[str]) -> bool:
    """Whether cells such as `Lot # A` repeat, and their first part never stands alone."""
    cells = Counter(cell.strip() for line in lines for cell in re.split("[,;\t|]", line))
    starts = (cell.partition(" # ")[0] for cell in cells if " # " in cell and cells[cell] > 1)
    return any(is_word(start.split()[-1]) and start not in cells for start in starts)


def split_records(
    lines: list[str], start: int, delimiter: str, *, strict: bool = True
) -> Iterator[CsvRecord]:
    """The records from `lines[start]` on. If strict, a misplaced quote is an error."""
    first = last = 0
    padding_after_quote = re.compile(f'" +(?={re.escape(delimiter)})')

    cuts_comments = cache(lambda: not _has_signs_in_cells(lines[:SAMPLE_ROWS]))

    def feed() -> Iterator[str]:
        nonlocal first, last
        for last in range(start + 1, len(lines) + 1):
            line = lines[last - 1]
            if not first:  # not inside a quoted cell
                if is_comment(line):
                    continue
                first = last
                if "# " in line and cuts_comments():
                    line = _TRAILING_COMMENT.sub("", line)
            if delimiter == WHITESPACE:
                line = " ".join(line.split())
            elif '" ' in line:
                line = padding_after_quote.sub('"', line.rstrip(" "))
            yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=strict):
            if "".join(cells).strip():
                yield CsvRecord(first, last, cells)
            first = 0
    except csv.Error as error:
        if strict:
            cause = "a quote is misplaced or not closed, or a cell is far too long"
            raise InputError(f"line {first}: {cause}") from error
