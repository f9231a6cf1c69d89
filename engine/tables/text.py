"""From bytes to lines of text."""

import codecs

from engine.core import limits
from engine.core.errors import InputError

SURE = 0.5  # of chardet's confidence


def decoded(data: bytes, encoding: str | None) -> tuple[str, str, list[str]]:
    """The text, its encoding, and any doubt about that."""
    import chardet

    doubts = []
    if encoding is None:
        guess = chardet.detect(data, max_bytes=len(data) + 1)
        if (encoding := guess["encoding"]) is None:
            raise InputError("this is not a text file, a workbook, or a MATLAB or NumPy file")
        if guess["confidence"] < SURE and not encoding.lower().startswith(("utf", "ascii")):
            doubts.append(f"the encoding is taken to be {encoding}")
    try:
        name = codecs.lookup(encoding).name
        return data.decode(name), "utf-8" if name in ("ascii", "utf-8-sig") else name, doubts
    except (UnicodeError, LookupError) as error:
        raise InputError(f"the text is not valid {encoding}; save it as UTF-8") from error


def split_lines(text: str) -> list[str]:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    most_lines = 3 * limits.ROWS  # leaves room for comments and double spacing
    lines = text.split("\n", most_lines)
    if len(lines) > most_lines:
        limits.refuse_past(limits.ROWS, text.count("\n"), "rows")
    if not lines[-1]:
        lines.pop()
    return lines
