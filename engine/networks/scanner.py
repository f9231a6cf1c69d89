"""What the readers of BIF and Hugin share: matching at a place in a text, and naming its line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from engine.core.errors import InputError

_SPACE = re.compile(r"[\s;]*+")


class Text(NamedTuple):
    start: int
    words: str


class Scanner:
    def __init__(self, text: str, comment: re.Pattern[str]) -> None:
        """`comment` matches a comment, or in its first group a quotation, which is kept."""
        self.text = comment.sub(lambda m: m[1] or "\n" * m[0].count("\n") or " ", text)

    def skip(self, at: int) -> int:
        return self.expect(_SPACE, at, "").end()

    def expect(self, pattern: re.Pattern[str], at: int, what: str) -> re.Match[str]:
        if match := pattern.match(self.text, at):
            return match
        with self.line(at):
            raise InputError(f"expected {what}")

    @contextmanager
    def line(self, at: int) -> Iterator[None]:
        """Put this place's line number before any error."""
        try:
            yield
        except InputError as error:
            line = self.text.count("\n", 0, at) + 1
            raise InputError(f"line {line}: {error}") from None
