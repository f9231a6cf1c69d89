"""Choosing among the tables of one file: a workbook's sheets, or a file's matrices."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.core.errors import InputError
from engine.tables.cells import quoted
from engine.tables.table import Table


def read_sheet(names: Sequence[str], wanted: str | None, read: Callable[[str], Table]) -> Table:
    """The wanted sheet, or else the first with at least two rows and two columns."""
    tables, errors = {}, []
    for name in names if wanted is None else [_named(names, wanted)]:
        try:
            tables[name] = table = read(name)
        except InputError as error:
            errors.append(f"sheet {quoted(name)}: {error}" if names[1:] else str(error))
            continue
        if len(table.columns) > 1 and len(table.lines) > 1:
            break
    if not tables:
        raise InputError(errors[0] if errors else "no rows of numbers were found")
    name = max(tables, key=lambda name: len(tables[name].lines) * len(tables[name].columns))
    table = replace(tables[name], sheets=tuple(names), form=replace(tables[name].form, sheet=name))
    if wanted is not None or len(names) == 1:
        return table
    return table.doubting(f"of {len(names)} sheets, {quoted(name)} is read", *errors)


def _named(names: Sequence[str], wanted: str) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.casefold(): name for name in names}
    if name := wanted if wanted in names else known.get(wanted.strip().casefold()):
        return name
    raise InputError(f"no sheet {quoted(wanted)}; there are {', '.join(map(quoted, names))}")
