"""Choosing among, or joining, the tables of one file: a workbook's sheets, or a file's matrices."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.core.errors import InputError
from engine.tables.cells import quoted
from engine.tables.joining import PLAIN, Parts, guess_joining, joined
from engine.tables.table import Form, Table


def read_sheets(
    names: Sequence[str], form: Form, read: Callable[[str], Table], noun: str = "sheet"
) -> Table:
    """The wanted sheet; else all of them joined, if they belong together; else the first table."""
    tables, errors = {}, []
    for name in names if form.sheet is None else [_named(names, form.sheet)]:
        try:
            tables[name] = read(name)
        except InputError as error:
            errors.append(f"{noun} {quoted(name)}: {error}" if names[1:] else str(error))
            continue
        if form.joining is None or form.joining == PLAIN:
            full = _full(tables)
            if full and (form.joining or (len(full) > 1 and not _may_join(full))):
                break  # the rest need not be read
    if not tables:
        raise InputError(errors[0] if errors else "no rows of numbers were found")
    parts = _full(tables) or tables
    joining = form.joining or guess_joining(parts)
    if joining != PLAIN and names[1:] and form.sheet is None:
        table = replace(joined(parts, joining, noun), sheets=tuple(names))
        small = (f"{noun} {quoted(name)} is left out" for name in tables if name not in parts)
        return table.doubting(*small, *errors)
    sizes = {name: len(table.lines) * len(table.columns) for name, table in tables.items()}
    name = next(iter(_full(tables)), None) or max(sizes, key=sizes.__getitem__)
    table = _alone(names, name, tables[name])
    if form.sheet is not None or len(names) == 1:
        return table
    return table.doubting(f"of {len(names)} sheets, {quoted(name)} is read", *errors)


def _alone(names: Sequence[str], name: str, table: Table) -> Table:
    form = replace(table.form, sheet=name, joining=table.form.joining or PLAIN)
    return replace(table, sheets=tuple(names), form=form)


def _full(tables: Parts) -> Parts:
    """Those with at least two rows and two columns."""
    return {name: t for name, t in tables.items() if len(t.columns) > 1 and len(t.lines) > 1}


def _may_join(parts: Parts) -> bool:
    return len({len(table.columns) for table in parts.values()}) == 1


def _named(names: Sequence[str], wanted: str) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.casefold(): name for name in names}
    if name := wanted if wanted in names else known.get(wanted.strip().casefold()):
        return name
    raise InputError(f"no sheet {quoted(wanted)}; there are {', '.join(map(quoted, names))}")
