"""The table of points as a `.bayes` file holds it."""

import base64
from typing import Any, Literal

import numpy as np

from engine.errors import InputError
from engine.points import Points, Role
from engine.record import Record

READABLE_CELLS = 20_000  # a larger table is saved as base64 arrays

RoleName = Literal["training", "validation", "test"]


class StoredPoints(Record, frozen=True):
    """Each array is a list, or base64: of little-endian float64 rows, or of one-byte codes."""

    features: tuple[str, ...]
    values: list[list[float | None]] | str
    labels: list[int] | str
    roles: list[RoleName] | str | None = None


def stored(points: Points) -> StoredPoints:
    if points.values.size > READABLE_CELLS:
        arrays = points.values.astype("<f8", copy=False), points.labels, points.roles
        values, labels, roles = (base64.b64encode(each.tobytes()).decode() for each in arrays)
        return StoredPoints(points.features, values, labels, roles)
    names: list[Any] = [str(Role(code)) for code in points.roles.tolist()]
    return StoredPoints(points.features, points.values.tolist(), points.labels.tolist(), names)


def restored(stored: StoredPoints) -> Points:
    width = len(stored.features)
    if isinstance(stored.values, list) and any(len(row) != width for row in stored.values):
        raise InputError(f"each row of values needs {width} numbers, one for each feature")

    def array(entries: list[Any] | str, dtype: str) -> Any:
        if isinstance(entries, str):
            return np.frombuffer(base64.b64decode(entries, validate=True), dtype)
        return np.array(entries, float if dtype == "<f8" else int)

    labels, roles = array(stored.labels, "i1"), stored.roles
    codes = [Role[name.upper()] for name in roles] if isinstance(roles, list) else roles
    return Points(
        stored.features,
        array(stored.values, "<f8").reshape(-1, max(width, 1)),
        labels,
        np.zeros_like(labels) if codes is None else array(codes, "i1"),
    )
