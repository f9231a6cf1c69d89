"""A lesson's text: words, *emphasis*, $formulas$ and {numbers}. Nothing else has any meaning."""

import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

MOST_LETTERS = 2000  # that are shown of one text

_NUMBER = r"\{(?P<name>[^{}@|]+)(?:@(?P<step>\d{1,3}))?(?:\|(?P<style>[^{}]*))?\}"
_PIECES = re.compile(
    rf"\\(?P<escaped>[$*{{])|\$(?P<formula>[^$]*[^$\s])\$(?!\d)|\*(?P<strong>\w[^*]*)\*|{_NUMBER}"
)


class Quote(NamedTuple):
    """`{name@step|style}`: a number from the engine."""

    name: str
    step: int | None  # from 1: that step's scene as it was written. None is the live scene.
    style: str


class Piece(NamedTuple):
    kind: Literal["words", "strong", "formula", "number"]
    text: str


def pieces(text: str, value_of: Callable[[Quote], str]) -> list[Piece]:
    result, done = [], 0
    if len(text) > MOST_LETTERS:
        text = f"{text[:MOST_LETTERS]}…"
    for match in _PIECES.finditer(text):
        result.append(Piece("words", text[done : match.start()] + (match["escaped"] or "")))
        if match["formula"]:
            result.append(Piece("formula", match["formula"]))
        elif match["strong"]:
            result.append(Piece("strong", match["strong"]))
        elif match["name"]:
            step = int(match["step"]) if match["step"] else None
            quote = Quote(match["name"].strip(), step, match["style"] or "")
            result.append(Piece("number", value_of(quote)))
        done = match.end()
    return [piece for piece in (*result, Piece("words", text[done:])) if piece.text]


def quoted_steps(text: str) -> dict[str, int]:
    """The step that each quote names, by the quote as it is written."""
    matches = _PIECES.finditer(text[:MOST_LETTERS])
    return {match[0]: int(match["step"]) for match in matches if match["step"]}


def renumbered(text: str, numbers: Mapping[int, int]) -> str:
    """The text with each quote's step replaced, if `numbers` has it."""

    def moved(match: re.Match[str]) -> str:
        if not match["step"] or int(match["step"]) not in numbers:
            return match[0]
        return match[0].replace(f"@{match['step']}", f"@{numbers[int(match['step'])]}", 1)

    return _PIECES.sub(moved, text)
