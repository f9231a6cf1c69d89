"""The `.bayes` file: a scene as JSON that a person can write."""

import base64
import json
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec.structs import replace

from engine import limits
from engine.atomic import write_atomically
from engine.errors import InputError, about_file, plain
from engine.points import Points, Role
from engine.record import Record
from engine.scene import Index, Scene

FORMAT = 1
SUFFIX = ".bayes"
READABLE_CELLS = 20_000  # a larger table is saved as base64 arrays

RoleName = Literal["training", "validation", "test"]
Pairs = tuple[tuple[float | None, float | None], ...]


class _Header(msgspec.Struct):
    format: int
    kind: str = "plane"


class _StoredPoints(Record, frozen=True):
    """Each array is a list, or base64: of little-endian float64 rows, or of one-byte codes."""

    features: tuple[str, ...]
    values: list[list[float | None]] | str
    labels: list[int] | str
    roles: list[RoleName] | str | None = None


class _ClassPoints(msgspec.Struct):
    points: Pairs = ()
    test: Pairs = ()


class _Rows(msgspec.Struct):
    """The table, and the further rows that a hand-written file lists under each class."""

    classes: list[_ClassPoints]
    points: _StoredPoints | None = None
    axes: tuple[Index, Index] = (0, 1)


def is_scene_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (SUFFIX, ".json")


def load_scene(path: str | Path) -> Scene:
    with about_file(path):
        limits.refuse_past(limits.FILE_BYTES, Path(path).stat().st_size, "bytes")
        return decode_scene(Path(path).read_bytes())


def save_scene(scene: Scene, path: str | Path) -> None:
    with about_file(path):
        write_atomically(Path(path), encode_scene(scene))


def encode_scene(scene: Scene) -> bytes:
    """Every setting is written, so that a change of defaults alters no saved scene."""
    fields = {"format": FORMAT, "kind": "plane", **msgspec.structs.asdict(scene)}
    fields["points"] = _stored(fields.pop("points"))  # last, since it is long
    lines = (b'  "%b": %b' % (key.encode(), msgspec.json.encode(v)) for key, v in fields.items())
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def decode_scene(data: bytes) -> Scene:
    try:
        return _scene(json.loads(data))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError("this is not a scene file: it must be JSON text in UTF-8") from None
    except (ValueError, OverflowError) as error:
        raise InputError(plain(error)) from None


def _scene(fields: Any) -> Scene:
    msgspec.json.encode(fields)  # refuses half of a surrogate pair, which could not be saved again
    header = msgspec.convert(fields, _Header)
    if header.format != FORMAT:
        newer = "; a newer Bayes Explorer saved it" if header.format > FORMAT else ""
        raise InputError(f"format {header.format} is not known{newer}")
    if header.kind != "plane":
        raise InputError(f"kind “{header.kind}” is not known")
    rows = msgspec.convert(fields, _Rows)
    fields = _without(fields, "format", "kind", "points", "axes")
    fields["classes"] = [_without(each, "points", "test") for each in fields["classes"]]
    if isinstance(fields.get("model"), dict):
        fields["model"].setdefault("kind", "gaussian")
    scene = msgspec.convert(fields, Scene)

    points = _points(rows.points) if rows.points else Points()
    scene = replace(scene, points=points, axes=rows.axes)
    for label, listed in enumerate(rows.classes):
        for role, pairs in (Role.TRAINING, listed.points), (Role.TEST, listed.test):
            if pairs:
                points = points.extended(scene.rows_at(np.array(pairs, float)), label, role)
    return replace(scene, points=points)


def _without(fields: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}


def _stored(points: Points) -> _StoredPoints:
    if points.values.size > READABLE_CELLS:
        arrays = points.values.astype("<f8", copy=False), points.labels, points.roles
        values, labels, roles = (base64.b64encode(each.tobytes()).decode() for each in arrays)
        return _StoredPoints(points.features, values, labels, roles)
    names: list[Any] = [str(Role(code)) for code in points.roles.tolist()]
    return _StoredPoints(points.features, points.values.tolist(), points.labels.tolist(), names)


def _points(stored: _StoredPoints) -> Points:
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
