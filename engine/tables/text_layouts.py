"""Text whose points are not simply its rows: a point in each column, or classes side by side."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from engine.core import limits
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.tables.cells import in_quotes, is_number, is_word, parse_number, quoted, tidy
from engine.tables.delimited import read_rows
from engine.tables.delimiter_guessing import DELIMITERS
from engine.tables.joining import CLASSES, PLAIN, Parts, joined, take_rows
from engine.tables.layout import Layout, find_layout
from engine.tables.records import WHITESPACE, split_records
from engine.tables.table import NO_WORD, Column, Form, Table

MOST_FEATURE_ROWS = 20  # in a file that is guessed to have a point in each column
WIDE = 10  # with no row of labels, it takes this many times more columns than rows
TRANSPOSED = "each column is read as a point, and each row as a feature"

Grid = list[list[str]]


def read_lines(
    lines: list[str], form: Form, progress: Progress, decimal_mark: str | None = None
) -> Table:
    """The table in lines of delimited text. `decimal_mark` is given if the format fixes it."""
    grid = _transposed_grid(lines, form)
    if grid:
        lines = ["\t".join(map(in_quotes, cells)) for cells in zip(*grid, strict=True)]
    layout = find_layout(lines, replace(form, delimiter="\t") if grid else form)
    layout = replace(layout, decimal_mark=decimal_mark or layout.decimal_mark)
    table = read_rows(lines, layout, progress)
    if grid:
        table = replace(table, form=replace(table.form, delimiter=None), top=())
        table = replace(table, notes=(TRANSPOSED, *table.notes))
    table = replace(table, form=replace(table.form, joining=PLAIN, transposed=bool(grid)))
    if form.joining == PLAIN:
        return table
    groups = _column_groups(table, layout, _titles(lines, layout), is_chosen=bool(form.joining))
    if not groups and not form.joining:
        return table
    whole = joined(groups, form.joining or CLASSES, "group of columns")
    notes = (note for note in table.notes if "left out: neither" not in note)
    return replace(whole, notes=(*notes, *whole.notes)).doubting(*table.doubts)


def _transposed_grid(lines: list[str], form: Form) -> Grid:
    """The cells, if each column is a point. Otherwise empty."""
    if form.transposed is False or (not form.transposed and len(lines) > 3 * MOST_FEATURE_ROWS):
        return []
    grids = (_grid(lines, delimiter) for delimiter in form.delimiter or DELIMITERS)
    grid = next((grid for grid in grids if _is_even(grid)), [])
    if form.transposed and not grid:
        raise InputError("with a point in each column, every row needs the same number of cells")
    return grid if form.transposed or (grid and _looks_transposed(grid)) else []


def _grid(lines: list[str], delimiter: str) -> Grid:
    if delimiter != WHITESPACE and not any(delimiter in line for line in lines[:100]):
        return []
    records = islice(split_records(lines, 0, delimiter, strict=False), limits.COLUMNS + 1)
    return [record.cells for record in records]  # one too many is enough to be refused


def _is_even(grid: Grid) -> bool:
    return len(set(map(len, grid))) == 1 and len(grid[0]) > 1


def _looks_transposed(grid: Grid) -> bool:
    """Whether a few long rows of measurements have a row of labels, or no column of them."""
    step = len(grid[0]) // 200 + 1
    rows = [[tidy(cell) for cell in cells[1:-1:step] + cells[-1:]] for cells in grid]
    height, width = len(grid), len(grid[0])
    if not 2 <= height <= MOST_FEATURE_ROWS or width < max(2 * height, 6):
        return False
    labels = [k for k in (0, height - 1) if _are_labels(rows[k])][-1:]
    features = [row for k, row in enumerate(rows) if k not in labels]
    if not all(is_number(row[-1]) and not any(map(is_word, row)) for row in features):
        return False
    if labels:  # words on top may be a header that repeats for each class
        return not any(map(_are_labels, features)) and not _is_periodic(rows[labels[0]], labels[0])
    ends = [row[-1] for row in rows], [tidy(cells[0]) for cells in grid]
    return width > WIDE * height and not any(all(map(_is_whole, end)) for end in ends)


def _are_labels(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    is_few = 2 <= len(set(filled)) <= min(limits.CLASSES, len(cells) / 2)
    return is_few and (all(map(is_word, filled)) or all(map(_is_whole, filled)))


def _is_periodic(cells: list[str], row: int) -> bool:
    names = [cell for cell in cells if cell]
    period = len(set(names))
    return row == 0 and is_word(names[0]) and names[period:] == names[:-period]


def _is_whole(cell: str) -> bool:
    return (parse_number(cell) or 0.0).is_integer() and is_number(cell)


def _titles(lines: list[str], layout: Layout) -> list[str]:
    """The cells of the line above the header, which may name groups of columns."""
    above = lines[: max((layout.header_line or 0) - 1, 0)][-1:]
    records = split_records(above, 0, layout.delimiter, strict=False)
    cells = [tidy(cell) for record in records for cell in record.cells]
    return cells if len(cells) <= len(layout.header) + 1 else []


def _column_groups(table: Table, layout: Layout, titles: list[str], *, is_chosen: bool) -> Parts:
    """A table for each group of columns with the same names. If chosen, they need not repeat."""
    header = layout.header
    used = [k for k, column in enumerate(table.columns) if not column.is_empty]
    starts = next(
        (same for k in used if len(same := [j for j in used if header[j] == header[k] != ""]) > 1),
        [],
    )
    if not starts and is_chosen:
        starts = [k for k in used if "".join(titles[k : k + 1])]
        starts = starts if starts[1:] else used
    stops = [*starts[1:], len(header)] if starts else []
    spans = [[k for k in used if a <= k < b] for a, b in zip(starts, stops, strict=True)]
    names = {tuple(header[k] for k in span) for span in spans}
    leading = [table.columns[k] for k in used if starts and k < starts[0]]
    is_plain = (
        len(names) != 1
        or len(spans[0]) == 1 > sum(map(bool, titles))
        or any(column.value_count < len(table.lines) for column in leading)
        or not all(table.columns[k].is_numeric for span in spans for k in span)
    )
    if not spans or (is_plain and not is_chosen):
        return {}
    if len(spans) == 1 or len(names) == 1:
        shared = [header[k] for k in spans[0]]
    else:
        shared = ["value"] if len(spans[0]) == 1 else [f"x{k + 1}" for k in range(len(spans[0]))]
    if not titles or len(spans[0]) == 1 < len(names):
        titles = header if len(spans[0]) == 1 else []
    groups = {}
    for name, span in zip(_group_names(titles, spans), spans, strict=True):
        if len(span) != len(shared):
            raise InputError(f"{quoted(name)} has {len(span)} columns, and not {len(shared)}")
        groups[name] = _part(table, [table.columns[k] for k in span], shared)
    return groups


def _group_names(titles: list[str], spans: list[list[int]]) -> list[str]:
    """The title that stands over each group, or else each one in turn, or else numbers."""
    over = [next(filter(None, titles[span[0] : span[-1] + 1]), "") for span in spans]
    for names in over, list(filter(None, titles)):
        if len(set(filter(None, names))) == len(names) == len(spans):
            return names
    return [f"class {k + 1}" for k in range(len(spans))]


def _part(table: Table, columns: Sequence[Column], names: Sequence[str]) -> Table:
    """These columns, without the empty rows under a class that is smaller than the others."""
    filled = np.any([~np.isnan(c.numbers) | (c.codes != NO_WORD) for c in columns], axis=0)
    named = (replace(c, name=name or "value") for c, name in zip(columns, names, strict=True))
    own = take_rows(named, filled)
    return Table(own, table.lines[filled], True, form=table.form, top=table.top)
