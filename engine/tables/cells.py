"""What the text of one cell means: a number, a word or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_FAILED_FORMULAS = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}
MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", *_FAILED_FORMULAS})
# Missing among numbers, but fair names for classes.
PLACEHOLDERS = frozenset({"-", "--", "–", "—", ".", "na", "nan", "none", "null", "missing"})

_PLAIN = re.compile(r"[+-]?((\d+([.,]\d+|\.)?|[.,]\d+)(e[+-]?\d+)?|inf|infinity)", re.I | re.A)
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_DECIMAL_OR_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# As accounts write -0.5: (0.5) or 0.5-
_ACCOUNTING_NEGATIVE = re.compile(r"\(([\d.,]*[.,]\d+)\)|([\d.,]*[.,]\d+)-")
_AMOUNT = r"[+-]?\d+([ ,.]\d{3})*([.,]\d+)?"
_DECORATED = re.compile(
    rf"[(<>~'-]?[$€£¥]? ?{_AMOUNT}( ?[%)$€£¥°*-]| [^\W\d]{{1,3}}|( {_AMOUNT})+)?"
    r"|[+-]?\d+[.,]\d+[^\W\d]{1,3}"
)
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\u200b\ufeff]")


def tidy(cell: str) -> str:
    """The text without invisible characters or extra spaces, in Unicode's form NFC."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", cell).split()))


def parse_number(cell: str, decimal_mark: str = ".") -> float | None:
    """The value of a tidy cell: NaN if missing, None if a word.

    Either decimal mark is understood. Only `1,234` and `1.234` depend on the file's own mark,
    and the one with the other mark counts as a word, so that it is reported and not guessed.
    """
    if cell in MISSING:
        return math.nan
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if negative := _ACCOUNTING_NEGATIVE.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
    if is_ambiguous(cell) and decimal_mark not in cell:
        return None
    if _PLAIN.fullmatch(cell):
        return float(cell.replace(",", "."))
    if grouped := _GROUPED.fullmatch(cell):
        whole, separator, fraction = grouped.groups("")
        return float(whole.replace(separator, "") + fraction.replace(",", "."))
    return None


@lru_cache(4096)  # the guesses ask about the same first rows many times
def is_number(cell: str) -> bool:
    return cell not in MISSING and (is_ambiguous(cell) or parse_number(cell) is not None)


def is_word(cell: str) -> bool:
    return not (cell in MISSING or cell.casefold() in PLACEHOLDERS or is_number(cell))


def is_ambiguous(cell: str) -> bool:
    return bool(_DECIMAL_OR_THOUSANDS.fullmatch(cell))


def resembles_number(word: str) -> bool:
    """True for the likes of `$5`, `12%`, `(0.5)` and `3 cm`."""
    return bool(_DECORATED.fullmatch(word))


def find_decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """The decimal mark that most of the unambiguous numbers use."""
    numbers = [cell for cell in cells if is_number(cell)]
    clear = [cell for cell in numbers if not is_ambiguous(cell)]
    marks = [mark[0] for cell in clear if (mark := re.findall(r"([.,])[^.,]*$", cell))]
    if not marks and delimiter == ";" and any("," in cell for cell in numbers):
        return ","  # semicolons exist to leave the comma free for this
    return "," if marks.count(",") > marks.count(".") else "."


def write_number(value: float) -> str:
    """The shortest text that reads back as the value: `0`, `-1`, `2.5`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def in_quotes(text: str) -> str:
    """The text as a quoted cell of CSV."""
    return '"' + text.replace('"', '""') + '"'


def quoted(text: str) -> str:
    """A cell or a name, short enough for a message."""
    return f"'{text}'" if len(text) <= 40 else f"'{text[:39]}…'"
