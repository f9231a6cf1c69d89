"""Gathering a column from its cells, a block of rows at a time."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.tables.cells import MISSING, parse_number, tidy
from engine.tables.table import MOST_WORDS, NO_WORD, Column

_NOT_PLAIN = re.compile("[_nN]")  # float() would take "1_2" and "Nan" for numbers
_IN_APOSTROPHES = re.compile(r"'([\w?<>]|-\d)[^']*'")  # as Weka quotes its cells


class ColumnBuilder(dict[str, int]):
    """Builds a `Column`. As a dict it numbers the distinct cells, so each is parsed once."""

    def __init__(self, decimal_mark: str, declared: Sequence[str] | None = None) -> None:
        """`declared` makes the column text, and lists words that might pass for gaps or numbers."""
        self.has_gaps = False
        self.words = {word: code for code, word in enumerate(dict.fromkeys(declared or ()))}
        self._is_nominal = declared is not None
        self._by_number = {parse_number(word): word for word in reversed(self.words)}
        self._decimal_mark = decimal_mark
        self._numbers: list[float] = []  # by spelling
        self._codes: list[int] = []
        self.blocks: list[Floats | Integers] = []  # of numbers, or of indices of spellings

    def __missing__(self, spelling: str) -> int:
        cell = tidy(spelling)
        if not self._is_nominal and _IN_APOSTROPHES.fullmatch(cell):
            cell = cell[1:-1].strip()
        number = parse_number(cell, self._decimal_mark)
        if self._is_nominal and (cell in self.words or cell not in MISSING):
            if number is not None and cell not in self.words:
                cell = self._by_number.get(number, cell)  # 1.0 for a declared 1
            number = None
        self.has_gaps |= cell in MISSING
        code = self.words.setdefault(cell, len(self.words)) if number is None else NO_WORD
        self._numbers.append(math.nan if number is None else number)
        self._codes.append(code)
        index = self[spelling] = len(self)
        return index

    @property
    def is_free_text(self) -> bool:
        """Whether it can be neither a label nor a feature, so that its cells need not be read."""
        return len(self.words) > max(MOST_WORDS, 0.9 * len(self))

    def add_unread(self, count: int) -> None:
        self.blocks.append(np.full(count, self["…"], np.int32))

    def add_cells(self, cells: Sequence[str]) -> None:
        if self.is_free_text:
            self.add_unread(len(cells))
            return
        is_numeric = not (self.words or self._is_nominal)
        if is_numeric and self._decimal_mark == "." and not _NOT_PLAIN.search("".join(cells)):
            with suppress(ValueError):  # far quicker, where every cell is a plain number
                self.blocks.append(np.array(cells, float))
                return
        self.blocks.append(np.fromiter(map(self.__getitem__, cells), np.int32, len(cells)))

    def build(self, name: str) -> Column:
        number_of, code_of = np.array(self._numbers), np.array(self._codes, np.int32)
        numbers = np.empty(sum(map(len, self.blocks)))
        codes = np.full(len(numbers), NO_WORD, np.int32)
        start = 0
        for block in self.blocks:
            rows = slice(start, start := start + len(block))
            if block.dtype.kind == "f":
                numbers[rows] = block
            else:
                spellings = np.asarray(block, np.intp)
                numbers[rows], codes[rows] = number_of[spellings], code_of[spellings]
        if not self.words:
            return Column(name, numbers, codes, ())
        # A block that NumPy gave up on may have left words that no cell holds.
        used = np.bincount(codes + 1, minlength=len(self.words) + 1)[1:] > 0
        if not used.all():
            codes = np.append(used.cumsum() - 1, NO_WORD)[codes]
        return Column(name, numbers, codes, tuple(compress(self.words, used)), self._is_nominal)
