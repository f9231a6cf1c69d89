"""Cutting names short so that no two read alike."""

from collections.abc import Iterable
from itertools import takewhile

from bayes_gui.style.lettering import TextStyle


def cut_apart(face: TextStyle, text: str, others: Iterable[str], room: float) -> str:
    """As much of a text as fits. Where others begin alike, the common part is what gives way."""
    short = face.cut(text, room)
    if short == text:
        return text
    rivals = [each for each in others if each != text and each.startswith(short.rstrip("…"))]
    if not rivals:
        return short
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(text, *rivals, strict=False))
    common = text[: len(list(shared))].rstrip("0123456789")  # 12 must not read as 2
    if not common:
        return text if text.isdigit() else text[:1]
    tail = text[len(common) :]
    for kept in range(len(common), -1, -1):
        if face.width(joined := f"{common[:kept].rstrip()}…{tail}") <= room:
            return joined
    tails = [each[len(common) :] for each in rivals]
    return "…" + cut_apart(face, tail, tails, room - face.width("…")).lstrip("…")
