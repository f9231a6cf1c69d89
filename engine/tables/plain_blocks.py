"""The fast path: NumPy parses a block of lines if nothing in it is unusual."""

from collections.abc import Callable

import numpy as np

from engine.tables.cells import MISSING
from engine.tables.column_builder import ColumnBuilder
from engine.tables.layout import Layout
from engine.tables.records import COMMENT_SIGNS, WHITESPACE

_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_GAPS = dict.fromkeys(MISSING, "nan")


def add_plain_block(block: list[str], layout: Layout, builders: list[ColumnBuilder]) -> bool:
    """Whether the block could be parsed. If so all its rows were added; if not, none."""
    if block and block[0].split(layout.delimiter)[len(builders) :] == [""]:
        block = [line.removesuffix(layout.delimiter) for line in block]
    text = "\n".join(block)
    # A search for one character is far quicker than for two.
    has_comment = any(sign[0] in text and sign in text for sign in COMMENT_SIGNS)
    if has_comment or not text.strip() or block[-1].count('"') % 2:
        return False
    swapped = layout.decimal_mark == ","  # NumPy knows only the decimal point
    delimiter = _swap_marks(layout.delimiter) if swapped else layout.delimiter
    converters: dict[int | str, Callable[[str], float]] = {
        index: _Spellings(builder, swapped).__getitem__ if builder.words else _number_or_gap
        for index, builder in enumerate(builders)
        if (builder.words or builder.has_gaps) and not builder.is_free_text
    }
    if all(builder.words or builder.has_gaps for builder in builders) and not all(
        line.strip(f'{layout.delimiter}" \t') for line in block
    ):
        return False  # no column would object to an empty row
    fields = [("", "U1" if b.is_free_text else np.int32 if b.words else float) for b in builders]
    try:
        rows = np.loadtxt(
            _swap_marks(text).split("\n") if swapped else block,
            dtype=fields,
            delimiter=None if delimiter == WHITESPACE else delimiter,
            converters=converters,
            comments=None,
            quotechar='"',
            ndmin=1,
        )
    except ValueError:
        return False
    if len(rows) != len(block):  # empty lines or quoted line breaks would shift the line numbers
        return False
    for index, builder in enumerate(builders):
        if fields[index][1] == "U1":
            builder.add_unread(len(rows))
        else:
            builder.blocks.append(rows[f"f{index}"])
    return True


class _Spellings(dict[str, int]):
    """A builder's indices for cells as NumPy hands them over."""

    def __init__(self, builder: ColumnBuilder, swapped: bool) -> None:
        self._builder, self._swapped = builder, swapped

    def __missing__(self, cell: str) -> int:
        if '"' in cell:
            raise ValueError("NumPy keeps quotes that follow a space")
        index = self[cell] = self._builder[_swap_marks(cell) if self._swapped else cell]
        return index


def _number_or_gap(cell: str) -> float:
    return float(_GAPS.get(cell, cell))


def _swap_marks(text: str) -> str:
    return text.encode().translate(_SWAP_MARKS).decode()
