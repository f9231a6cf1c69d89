"""The plain arrays inside a MATLAB or NumPy file's structures, cells and records."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core import limits
from engine.tables.cells import quoted, tidy

Array = NDArray[Any]

_CONVERSIONS = {
    "table": "write it with writetable({0}, 'data.csv')",
    "timetable": "write it with writetimetable({0}, 'data.csv')",
    "string": "save cellstr({0}) instead",
    "categorical": "save cellstr({0}) instead",
}


def arrays_in(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Array]]:
    """Each array of numbers or text, by a name such as `fish.X` or `sets{2}`."""
    for key, value in variables.items():
        name = tidy(prefix + key)
        if hasattr(value, "toarray"):  # sparse
            limits.refuse_past(limits.CELLS, math.prod(value.shape), "cells")
            value = value.toarray()
        if isinstance(value, list) and value and all(isinstance(v, dict) for v in value):
            value = {field: _cells([each.get(field) for each in value]) for field in value[0]}
        if isinstance(value, dict):
            yield from arrays_in(value, f"{name}.")
        elif not isinstance(value, np.ndarray) or value.size < 2:
            continue
        elif fields := value.dtype.names:
            yield from arrays_in({field: value[field] for field in fields})
        elif value.dtype.kind in "biufSU" or all(map(_is_one_cell, value.flat)):
            limits.refuse_past(limits.CELLS, value.size, "cells")
            yield name, value.squeeze()
        elif value.dtype.kind == "O":
            yield from arrays_in({f"{name}{{{k}}}": v for k, v in enumerate(value.flat, 1)})


def unread_objects(variables: Mapping[str, Any]) -> Iterator[str]:
    """For each of MATLAB's own objects, such as a table: what it is, and how else to save it."""
    for key, value in variables.items():
        if isinstance(value, dict):
            yield from unread_objects({f"{key}.{field}": v for field, v in value.items()})
        elif type(value).__name__ == "MatlabOpaque" and value.size:
            fields = (f.decode("latin-1") if isinstance(f, bytes) else f for f in value.flat[0])
            words = [field for field in fields if isinstance(field, str)] or ["object"]
            name, kind = words[0] if key == "None" else key, words[-1]  # as SciPy gives them
            remedy = _CONVERSIONS.get(kind, "save it as a plain matrix").format(name)
            yield f"{quoted(name)} is a MATLAB {tidy(kind)[:40]}, which is not read; {remedy}"


def texts(cells: Array) -> list[str]:
    plain = ("" if isinstance(c, np.ndarray) else c for c in cells.tolist())
    raw = (c if isinstance(c, bytes) else str(c).encode(errors="replace") for c in plain)
    return [tidy(text.decode(errors="replace")) for text in raw]


def _cells(values: list[Any]) -> Array:
    return np.fromiter(values, object, len(values))


def _is_one_cell(value: Any) -> bool:
    is_empty = isinstance(value, np.ndarray) and not value.size
    return is_empty or isinstance(value, str | float | int | np.integer | np.floating)
