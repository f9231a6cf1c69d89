"""The reader of delimited text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from engine.core import limits
from engine.core.arrays import Integers
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.core.wording import counted
from engine.tables.cells import is_number, tidy
from engine.tables.column_builder import ColumnBuilder
from engine.tables.layout import Layout
from engine.tables.plain_blocks import add_plain_block
from engine.tables.records import SAMPLE_ROWS, WHITESPACE, is_comment, split_records
from engine.tables.table import Form, Table, unique_names
from engine.tables.thousands import with_thousands

FIRST_BLOCK_LINES = 100
BLOCK_CELLS = 16_000
TOP_LINES = 12


def read_rows(
    lines: list[str], layout: Layout, progress: Progress, nominal: Mapping[int, Sequence[str]] = {}
) -> Table:
    """`nominal` gives, by index, the columns that are text, each with any values it declares."""
    lines, width = lines[: layout.stop] if layout.stop else lines, len(layout.header)
    _check_size(lines, layout)
    builders = [ColumnBuilder(layout.decimal_mark, nominal.get(k)) for k in range(width)]

    # The first block is read cell by cell, which shows the columns that hold words or gaps.
    row_lines, start = _add_block(lines, layout.start, FIRST_BLOCK_LINES, layout, builders)
    blocks = [row_lines]
    size = max(BLOCK_CELLS // width, FIRST_BLOCK_LINES)
    while block := lines[start : start + size]:
        progress(start / len(lines))
        if add_plain_block(filled := list(filter(None, block)), layout, builders):
            offsets = np.arange(len(block))
            if len(filled) < len(block):
                offsets = offsets[list(map(bool, block))]
            row_lines, start = start + 1 + offsets, start + len(block)
        else:
            row_lines, start = _add_block(lines, start, size, layout, builders)
        blocks.append(row_lines)

    columns = tuple(map(ColumnBuilder.build, builders, unique_names(layout.header)))
    row_lines = np.concatenate(blocks)
    if not len(row_lines):
        raise InputError("no rows of numbers were found")
    doubts = (*layout.doubts, *_commented_row_notes(lines, row_lines, layout))
    table = Table(columns, row_lines, any(layout.header), layout.notes, doubts)
    table = with_thousands(table, is_mark_chosen=layout.is_mark_chosen)
    if layout.keeps_spellings:
        table = _with_spellings(table, lines, layout, progress)
    if layout.header_line is None:
        return table
    above = enumerate(lines[: row_lines[0]], 1)
    top = [(k, tidy(line[:200].replace('"', ""))) for k, line in above if line.strip()]
    form = Form(None, None, layout.delimiter, layout.decimal_mark, layout.header_line)
    return replace(table, form=form, top=tuple(top[-TOP_LINES:]))


def _with_spellings(table: Table, lines: list[str], layout: Layout, progress: Progress) -> Table:
    wanted, spellings = set(table.lines.tolist()), [list[str]() for _ in table.columns]
    skipped = np.arange(len(lines)) >= layout.start
    for line, last, cells in split_records(lines, layout.start, layout.delimiter, strict=False):
        skipped[line - 1 : last] = False
        if not line % 1024:
            progress(line / len(lines))
        if line in wanted:
            for column, cell in zip(spellings, cells, strict=False):
                column.append(cell)
    pairs = zip(table.columns, spellings, strict=True)
    columns = tuple(replace(c, spellings=tuple(cells)) for c, cells in pairs)
    notes = _blank_row_notes(lines, np.flatnonzero(skipped).tolist(), table.lines)
    return replace(table, columns=columns, notes=(*table.notes, *notes))


def _blank_row_notes(lines: list[str], skipped: list[int], row_lines: Integers) -> list[str]:
    """Rows of empty cells, and empty lines between the rows. Those around the table are no rows."""
    blank = [
        index + 1
        for index in skipped
        if not is_comment(lines[index])
        and (lines[index].strip() or row_lines[0] <= index < row_lines[-1])
    ]
    first = "the first " * (len(blank) > 1)
    return [f"{counted(len(blank), 'blank row')} skipped, {first}on line {k}" for k in blank[:1]]


def _commented_row_notes(lines: list[str], row_lines: Integers, layout: Layout) -> list[str]:
    """A comment in the shape of a row may be a row that starts with `#`."""
    skipped = np.ones(len(lines), bool)
    skipped[: layout.start] = skipped[row_lines - 1] = False
    comments = (index for index in np.flatnonzero(skipped).tolist() if lines[index])
    for index in islice(comments, SAMPLE_ROWS):
        cells = lines[index].lstrip("#%/ ").split(layout.delimiter.strip(WHITESPACE) or None)
        like_row = len(cells) == len(layout.header) and any(map(is_number, map(tidy, cells)))
        if like_row and is_comment(lines[index]):
            return [f"rows marked as comments are left out, the first on line {index + 1}"]
    return []


def _check_size(lines: list[str], layout: Layout) -> None:
    rows, width = len(lines) - layout.start, len(layout.header)
    if rows > min(limits.ROWS, limits.CELLS // width):  # only then are empty lines worth counting
        rows -= lines[layout.start :].count("")
    limits.check_table_size(rows, width)


def _add_block(
    lines: list[str], start: int, size: int, layout: Layout, builders: list[ColumnBuilder]
) -> tuple[Integers, int]:
    """Add about `size` lines of any kind. Gives the rows' line numbers and where to go on."""
    width = len(builders)
    rows, row_lines, stop = [], [], len(lines)
    for line, last_line, cells in split_records(lines, start, layout.delimiter):
        if len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
            raise InputError(f"line {line}: expected {width} cells, found {len(cells)}")
        rows.append(cells)
        row_lines.append(line)
        if last_line >= start + size:
            stop = last_line
            break
    for builder, column in zip(builders, zip(*rows, strict=False), strict=False):
        builder.add_cells(column)
    return np.array(row_lines, int), stop
