"""The table of points as a `.bayes` file holds it."""

import base64
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from engine.core.categories import UNKNOWN, Categories, Words
from engine.core.errors import InputError
from engine.core.points import Points, Role
from engine.core.record import Record

READABLE_CELLS = 20_000  # a larger table is saved as base64 arrays
PIECE_CELLS = 30_000
PIECE_LETTERS = 400_000  # base64 comes in fours

RoleName = Literal["training", "validation", "test"]


class StoredPoints(Record, frozen=True):
    """Each array is a list, or base64: of little-endian float64 rows, or of one-byte codes."""

    features: tuple[str, ...]
    values: list[list[float | str | None]] | str
    labels: list[int] | str
    roles: list[RoleName] | str | None = None
    categories: Categories = ()  # without it, any column of words gets its words in sorted order

    @property
    def rows(self) -> int:
        labels = self.labels
        return len(labels.rstrip("=")) * 3 // 4 if isinstance(labels, str) else len(labels)


def stored(points: Points) -> StoredPoints:
    """The points as they are saved. A large table keeps its arrays, for `base64_pieces`."""
    categories = points.categories if any(points.categories) else ()
    if points.values.size > READABLE_CELLS:
        arrays: Any = points.values.astype("<f8", copy=False), points.labels, points.roles
    else:
        names = [str(Role(code)) for code in points.roles.tolist()]
        arrays = points.values.tolist(), points.labels.tolist(), names
    values, labels, roles = arrays
    return StoredPoints(points.features, values, labels, roles, categories)


def base64_pieces(array: NDArray[Any]) -> Iterator[bytes]:
    rows = 3 * max(1, PIECE_CELLS // (3 * array[0].size))  # whole triples of bytes need no padding
    for first in range(0, len(array), rows):
        yield base64.b64encode(array[first : first + rows].tobytes())


def restored(stored: StoredPoints) -> Points:
    width = len(stored.features)
    if isinstance(stored.values, list) and any(len(row) != width for row in stored.values):
        raise InputError(f"each row of values needs {width} numbers, one for each feature")
    if len(stored.categories) not in (0, width):
        raise InputError(f"categories needs {width} lists of words, one for each feature")
    values, categories = stored.values, stored.categories or ((),) * width
    if isinstance(values, list) and values:
        columns = map(_coded, stored.features, zip(*values, strict=True), categories)
        codes, categories = zip(*columns, strict=True) if width else ((), ())
        values = list(map(list, zip(*codes, strict=True)))

    def array(entries: list[Any] | str, dtype: str) -> Any:
        if isinstance(entries, str):
            return np.frombuffer(_from_base64(entries), dtype)
        return np.array(entries, float if dtype == "<f8" else int)

    labels, roles = array(stored.labels, "i1"), stored.roles
    places = [Role[name.upper()] for name in roles] if isinstance(roles, list) else roles
    return Points(
        stored.features,
        array(values, "<f8").reshape(-1, max(width, 1)),
        labels,
        np.zeros_like(labels) if places is None else array(places, "i1"),
        categories,
    )


def _coded(feature: str, cells: tuple[Any, ...], words: Words) -> tuple[list[Any], Words]:
    """A column with a code in place of each word, and its words."""
    cells = cells if UNKNOWN in words else tuple(None if c == UNKNOWN else c for c in cells)
    given = {cell for cell in cells if isinstance(cell, str)}
    if given and not words and any(isinstance(cell, float) for cell in cells):
        raise InputError(f"“{feature}” has both numbers and words, such as “{min(given)}”")
    words = words or tuple(sorted(given))
    if strays := given - set(words):
        raise InputError(f"“{min(strays)}” is not among the categories of “{feature}”")
    codes = {word: code for code, word in enumerate(words)}
    return [codes.get(cell, cell) for cell in cells], words


def _from_base64(text: str) -> bytes:
    """The bytes, decoded in pieces so that other threads can run in between."""
    pieces = (text[first : first + PIECE_LETTERS] for first in range(0, len(text), PIECE_LETTERS))
    return b"".join(base64.b64decode(piece, validate=True) for piece in pieces)
