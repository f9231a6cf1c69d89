"""From a file to its lines of text."""

import io
from pathlib import Path

from engine import limits
from engine.errors import InputError


def read_lines(path: str | Path) -> list[str]:
    import chardet

    limits.refuse_past(limits.FILE_BYTES, Path(path).stat().st_size, "bytes")
    data = Path(path).read_bytes()
    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError("this is not a text file; save the table as CSV")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except (UnicodeError, LookupError) as error:
        raise InputError(f"the text is not valid {encoding}; save it as UTF-8") from error
    most_lines = 3 * limits.ROWS  # leaves room for comments and double spacing
    lines = text.split("\n", most_lines)
    if len(lines) > most_lines:
        limits.refuse_past(limits.ROWS, text.count("\n"), "rows")
    return lines if lines[-1] else lines[:-1]
