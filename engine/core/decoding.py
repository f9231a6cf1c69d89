"""From a file's bytes to its text."""

import codecs
from typing import NamedTuple

from engine.core.errors import InputError


class Decoded(NamedTuple):
    text: str
    encoding: str  # Python's name for it
    confidence: float  # from 0 to 1


def decoded(data: bytes, encoding: str | None = None, expected: str = "a text file") -> Decoded:
    """The text in the given encoding, or else in the one that chardet finds."""
    import chardet

    confidence = 1.0
    if encoding is None:
        guess = chardet.detect(data, max_bytes=len(data) + 1)
        encoding, confidence = guess["encoding"], guess["confidence"]
    if encoding is None:
        raise InputError(f"this is not {expected}")
    try:
        return Decoded(data.decode(encoding), codecs.lookup(encoding).name, confidence)
    except (UnicodeError, LookupError) as error:
        raise InputError(f"the text is not valid {encoding}; save it as UTF-8") from error
