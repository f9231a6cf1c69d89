"""The reader of `.xlsx`, `.xls` and `.ods`. A sheet becomes lines, to be read as any others."""

import io
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from engine.core import limits
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.tables.cells import in_quotes, tidy, write_number
from engine.tables.joining import PLAIN
from engine.tables.sheets import read_sheets
from engine.tables.table import Form, Table
from engine.tables.text_layouts import read_lines

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def read_workbook(data: bytes, form: Form, progress: Progress) -> Table:
    """A sheet's table. Formulas give their saved values, and hidden sheets are tried last."""
    import python_calamine as calamine

    def read(name: str) -> Table:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        except calamine.CalamineError as error:
            too_large = f"its range is past the limit of {limits.CELLS:,} cells"
            is_too_large = "limit" in str(error)  # calamine has no class for this error
            raise InputError(too_large if is_too_large else "the sheet is damaged") from error
        return _read(sheet, has_merges, within, progress)

    try:
        book = calamine.load_workbook(io.BytesIO(data))
    except calamine.CalamineError as error:
        raise InputError("this is no workbook, or it is damaged or has a password") from error
    has_merges = b"content.xml" not in data  # calamine does not tell those of an .ods
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
    is_across = form.joining is not None and form.sheet is None and len(sheets) > 1
    within = replace(form, joining=PLAIN) if is_across else form
    return read_sheets([sheet.name for sheet in sheets], form, read)


def _read(sheet: "CalamineSheet", has_merges: bool, form: Form, progress: Progress) -> Table:
    limits.check_table_size(sheet.height, sheet.width)
    top, left = sheet.start or (0, 0)
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    for (first, column), (last, _) in (has_merges and sheet.merged_cell_ranges) or ():
        if first >= top and 0 <= column - left < sheet.width:
            merged = rows[first - top : last - top + 1]
            for row in merged[1:]:  # one label beside several rows
                row[column - left] = merged[0][column - left]
    lines = [""] * top  # so that a line's number is its row's
    for index, row in enumerate(rows):
        if not index % 4096:
            progress(0.7 * index / len(rows))
        lines.append(_line(row))
    is_split = sheet.width > 1 or not any(isinstance(row[0], str) for row in rows[1:])
    has_fractions = any(isinstance(cell, float) and cell % 1 for row in rows for cell in row)
    form = replace(form, delimiter="\t" if is_split else None)
    mark = "." if has_fractions else None
    table = read_lines(lines, form, lambda fraction: progress(0.7 + 0.3 * fraction), mark)
    mark = None if has_fractions else table.form.decimal_mark  # only text leaves a choice
    return replace(table, form=replace(table.form, delimiter=None, decimal_mark=mark))


def _line(row: list[Any]) -> str:
    """A row as a line. A lone text cell is not quoted: it may be a comment, or a line of CSV."""
    if isinstance(row[0], str) and row[1:].count("") == len(row) - 1 and '"' not in row[0]:
        return tidy(row[0]) + "\t" * (len(row) - 1)
    return "\t".join(map(_cell, row)) if row[1:] else str(getattr(row[0], "value", row[0]))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return write_number(value)
    text = tidy(str(getattr(value, "value", value)))  # an error such as #DIV/0! has a `value`
    return in_quotes(text) if text else ""
