"""Finding which lines of a text table are its titles, its header, its rows and its footer."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from engine.core.errors import InputError
from engine.tables.cells import find_decimal_mark, is_number, is_word, tidy
from engine.tables.column_guessing import LABEL_NAMES
from engine.tables.delimiter_guessing import (
    DELIMITERS,
    find_delimiter,
    is_one_row_of_words,
    usual_rows,
)
from engine.tables.records import SAMPLE_ROWS, WHITESPACE, CsvRecord, split_records
from engine.tables.row_pattern import RowPattern, filled_length
from engine.tables.table import Form

FOOTER_LINES = 12  # at most

_DECLARED_DELIMITER = re.compile(r'"?sep=([^\w\s".]|\t)"?[\s,;]*', re.I)  # as Excel reads it
_TOTAL = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average):?", re.I)
_UNIT = re.compile(r"[\[(].*[\])]|[kcmµμn]?(m|g|s|l|L|V|Hz)(/\w+)?|°[CF]?|%|units?|years|text")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    decimal_mark: str
    header: list[str]  # a cell for each column, all empty if the file has no header
    start: int  # the number of lines above the first row
    notes: tuple[str, ...]
    doubts: tuple[str, ...] = ()
    header_line: int | None = None  # 0 if it has none; None if the format leaves no choice
    stop: int | None = None  # the number of lines above any footer
    is_mark_chosen: bool = False
    keeps_spellings: bool = False


def find_layout(lines: list[str], form: Form) -> Layout:
    if lines and (declared := _DECLARED_DELIMITER.fullmatch(lines[0])):
        form = replace(form, delimiter=form.delimiter or declared[1])
        layout = find_layout(["", *lines[1:]], form)
        return replace(layout, start=max(layout.start, 1))
    if form.features and (expected := _layout_of_words(lines, form)):
        return expected
    delimiter, sample = find_delimiter(lines, form.delimiter)
    rows = usual_rows(sample)
    pattern = RowPattern(rows)
    first_row = next((record for record in sample if pattern.is_row(record.cells)), sample[-1])
    above = [record for record in sample if record.line < first_row.line]
    notes, doubts = [], []

    headers = [record for record in above if pattern.names_in(record.cells)]
    if form.header is not None:
        headers = [record for record in sample if record.line == form.header]
    elif not headers and _is_header_of_numbers(first_row.cells, rows[1:]):
        headers = [first_row]
        doubts.append(f"line {first_row.line} is taken as the names of the columns")
    if headers:
        # A later line that shares a label with the rows is one of them, even if malformed.
        headers[1:] = [record for record in headers[1:] if not pattern.shares_word(record.cells)]
        header = max(headers, key=_header_score)
        if header is not headers[0]:
            doubts.append(f"line {header.line} is taken as the header, not line {headers[0].line}")
        names, start = pattern.names_in(header.cells) or header.cells, header.last_line
        header_line = header.line
        if len(names) > len(header.cells) and [row[0] for row in rows[:2]] != ["1", "2"]:
            notes.append("the header is one name short, so the first column is taken as row names")
        below = [record for record in above if record.line > header.line]
        if below and pattern.has_words(below[0].cells) and not _holds_data(below, pattern):
            start = below[-1].last_line
            notes.append(f"{_span(below)} left out: text between the header and the numbers")
    else:
        titles = _titles(above, pattern)
        start = titles[-1].last_line if titles else 0
        top = lines[: first_row.line - 1 if form.header is None else form.header]
        names = _header_in_other_form(top, delimiter, pattern)
        header_line = filled_length([line.strip() for line in top]) if names else 0
        if form.header is None and not names and _stands_out(first_row.cells, rows[1:]):
            doubts.append(f"line {first_row.line} is taken as a row, but may be the header")
        if titles and not names:
            if form.header is None:
                _refuse_broken_row(titles[-1], first_row, delimiter)
            notes.append(f"{_span(titles)} left out: neither a row nor a name for each column")

    width = max(pattern.full_width, filled_length(names))
    mark = form.decimal_mark or find_decimal_mark((c for row in rows for c in row), delimiter)
    names = (names + [""] * width)[:width]
    if stop := _footer(lines, max(start, first_row.last_line - 1), delimiter, width):
        notes.append(f"left out from line {stop + 1} on: a total or a remark under the table")
    layout = Layout(delimiter, mark, names, start, (*notes,), (*doubts,), header_line, stop)
    return replace(
        layout, is_mark_chosen=bool(form.decimal_mark), keeps_spellings=form.keeps_spellings
    )


def _layout_of_words(lines: list[str], form: Form) -> Layout | None:
    """A row or two of words show no pattern, but the expected features tell how they are split."""
    features = {name.casefold() for name in form.features}
    for delimiter in form.delimiter or DELIMITERS:
        sample = list(islice(split_records(lines, 0, delimiter, strict=False), SAMPLE_ROWS))
        rows = [list(map(tidy, record.cells)) for record in sample]
        if len(set(map(len, rows))) != 1 or any(is_number(cell) for row in rows for cell in row):
            continue
        if features & {cell.casefold() for cell in rows[0]}:
            names, start = rows[0], sample[0].last_line
        elif len(rows[0]) == len(features):
            names, start = [""] * len(features), 0
        elif is_one_row_of_words(sample, delimiter):
            names, start = rows[0], sample[0].last_line
        else:
            continue
        return Layout(delimiter, ".", names, start, (), keeps_spellings=form.keeps_spellings)
    return None


def _header_score(record: CsvRecord) -> tuple[int, int]:
    """The count of distinct names that are not units, then the line, so that later wins."""
    names = set(record.cells) - {""}
    units = sum(bool(_UNIT.fullmatch(name)) for name in names)
    return len(names) - (units if 2 * units > len(names) else 0), record.line


def _is_header_of_numbers(cells: list[str], rows: list[list[str]]) -> bool:
    """Numbers as names: `2019,2020,species`, or the `0,1,2` that pandas writes."""
    words = {cell for cell in cells if is_word(cell)}
    if not rows or any(words.intersection(row) for row in rows):
        return False
    if any(word.casefold() in LABEL_NAMES for word in words):
        return True
    numbered = [index for index, cell in enumerate(cells[: len(rows[0])]) if is_number(cell)]
    names = [cells[index] for index in numbered]
    if len(names) < 2 or len(rows) < 4:
        return False
    counts_up = names == [str(count) for count in range(len(names))]
    years = all(re.fullmatch(r"(19|20)\d\d", name) for name in names)
    unlike_rows = not any(row[numbered[0]].isdecimal() for row in rows)
    return (counts_up or years) and (unlike_rows or not cells[0])


def _stands_out(cells: list[str], rows: list[list[str]]) -> bool:
    """Whether a row has a word of its own in a column whose other rows repeat a few words."""
    columns = zip(cells, map(set, zip(*rows, strict=True)), strict=False)
    return any(is_word(c) and c not in below and 3 * len(below) < len(rows) for c, below in columns)


def _titles(above: list[CsvRecord], pattern: RowPattern) -> list[CsvRecord]:
    """The records above the first row of numbers, up to any row whose numbers are all missing."""
    for count, record in enumerate(above):
        gaps = len(record.cells) == len(pattern.rows[0]) and not pattern.has_words(record.cells)
        if gaps and record.cells[pattern.width - 1]:
            return above[:count]
    return above


def _header_in_other_form(top: list[str], delimiter: str, pattern: RowPattern) -> list[str]:
    """A header in a comment, as NumPy writes it, or lined up with spaces in its names."""
    line = next((line for line in reversed(top) if line.strip()), "").lstrip("#% ")
    forms = [record.cells for record in split_records([line], 0, delimiter, strict=False)]
    if delimiter in (WHITESPACE, "\t"):
        forms += [re.split(r"\s{2,}|\t", line.strip()), line.replace(",", " ").split()]
    headers = (pattern.names_in(list(map(tidy, cells))) for cells in forms)
    return next(filter(None, headers), [])


def _refuse_broken_row(title: CsvRecord, first_row: CsvRecord, delimiter: str) -> None:
    """Raise if what looks like a title is a header or a row of the wrong length."""
    cells = [cell for cell in title.cells if cell]
    like_header = delimiter != WHITESPACE and title.last_line + 1 == first_row.line
    like_row = all(map(is_number, cells[:2]))
    if len(cells) > 1 and (like_header or like_row) and len(title.cells) != len(first_row.cells):
        raise InputError(
            f"line {title.line} has {len(title.cells)} cells, "
            f"but line {first_row.line} has {len(first_row.cells)}"
        )


def _footer(lines: list[str], start: int, delimiter: str, width: int) -> int | None:
    """The number of lines above the footer, if there is one. The first row is never part of it."""
    stop = None
    for index in range(len(lines) - 1, max(start, len(lines) - FOOTER_LINES), -1):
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


def _holds_data(records: list[CsvRecord], pattern: RowPattern) -> bool:
    return any(pattern.shares_word(cells) or any(map(is_number, cells)) for *_, cells in records)


def _span(records: list[CsvRecord]) -> str:
    first, last = records[0].line, records[-1].last_line
    return f"line {first}" if first == last else f"lines {first}-{last}"
