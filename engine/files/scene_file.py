"""The `.bayes` file: a scene of any workspace, or a lesson, as plain JSON."""

import json
import math
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from engine.core import limits
from engine.core.arrays import Floats
from engine.core.atomic import write_atomically
from engine.core.errors import InputError, about_file, plain
from engine.core.file_bytes import read_bytes
from engine.core.points import Points, Role
from engine.core.record import Index
from engine.core.saved import Saved
from engine.core.wording import counted
from engine.files.stored_points import StoredPoints, base64_pieces, restored, stored
from engine.files.workspaces import SCENE_KINDS
from engine.lessons.lesson import MOST_STEPS, Lesson
from engine.models.gaussian import GaussianModel
from engine.scene.projection import PROJECTIONS, measured_points
from engine.scene.sampling import draws
from engine.scene.scene import AffineMap, Layout, Scene
from engine.scene.spread import ONE_FEATURE, with_spread

FORMAT = 1
SUFFIX = ".bayes"
KINDS = {kind: each.scene for kind, each in SCENE_KINDS.items()} | {Lesson.kind: Lesson}

Place = tuple[float | None, ...] | float | None  # a lone coordinate needs no list
Places = tuple[Place, ...]


class _Header(msgspec.Struct):
    format: int


class _Kind(msgspec.Struct):
    kind: str = "plane"


class _ClassPoints(msgspec.Struct):
    points: Places = ()
    test: Places = ()
    truth: Any = None
    # So many training, test and validation points, drawn from the truth.
    sample: Annotated[tuple[Index, ...], msgspec.Meta(max_length=3)] = ()


class _StepFields(msgspec.Struct):
    scene: dict[str, Any] | None = None
    changes: dict[str, Any] = {}
    pinned: dict[str, Any] | None = None


class _LessonFields(msgspec.Struct):
    steps: list[_StepFields]


class _Rows(msgspec.Struct):
    """The table, and the further rows that a hand-written file lists under each class."""

    classes: list[_ClassPoints]
    points: StoredPoints | None = None
    axes: Annotated[tuple[Index, ...], msgspec.Meta(min_length=1, max_length=2)] = (0, 1)
    layout: Layout = "features"
    maps: tuple[AffineMap, ...] = ()

    @property
    def has_lone_coordinates(self) -> bool:
        """Whether every listed point has one coordinate, with no truth to settle the features."""
        sizes = {len(_place(p)) for each in self.classes for p in each.points + each.test}
        return sizes == {1} and not any(each.truth for each in self.classes)

    @property
    def shape(self) -> tuple[int, int]:
        """The whole table's rows and columns, before any of it is drawn or decoded."""
        rows = sum(len(each.points) + len(each.test) + sum(each.sample) for each in self.classes)
        return (rows + self.points.rows, len(self.points.features)) if self.points else (rows, 2)


def is_scene_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (SUFFIX, ".json")


def load(path: str | Path) -> Saved:
    """The scene or lesson in a `.bayes` file."""
    with about_file(path):
        return decode_scene(read_bytes(Path(path)))


def load_scene(path: str | Path) -> Scene:
    """The plane in a `.bayes` file. Any other kind is refused."""
    if isinstance(saved := load(path), Scene):
        return saved
    raise InputError(f"{path}: this file's kind is “{saved.kind}”, where a plane is needed")


def save_scene(scene: Saved, path: str | Path) -> None:
    with about_file(path):
        write_atomically(Path(path), _pieces(scene))


def encode_scene(scene: Saved) -> bytes:
    """The file's bytes. They hold every setting, so a change of defaults alters no saved scene."""
    return b"".join(_pieces(scene))


def decode_scene(data: bytes) -> Saved:
    try:
        fields = json.loads(data)
        msgspec.json.encode(fields)  # refuses half a surrogate pair, which could not be saved again
        version = msgspec.convert(fields, _Header).format
        if version != FORMAT:
            newer = "; a newer Bayes Explorer saved it" if version > FORMAT else ""
            raise InputError(f"format {version} is not known{newer}")
        return _saved(_without(fields, "format"))
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError("this is not a scene file: it must be JSON text in UTF-8") from None
    except (ValueError, OverflowError) as error:
        raise InputError(plain(error)) from None


def _pieces(scene: Saved) -> Iterator[bytes]:
    """The file's bytes in pieces, so that large arrays need no copy and other threads can run."""
    arrays, mark = [], secrets.token_hex()

    def set_aside(array: Any) -> str:
        arrays.append(array)
        return mark

    encode = msgspec.json.Encoder(enc_hook=set_aside).encode
    fields = {"format": FORMAT, **_fields(scene)}
    lines = (b'  "%b": %b' % (key.encode(), encode(value)) for key, value in fields.items())
    *heads, tail = (b"{\n" + b",\n".join(lines) + b"\n}\n").split(mark.encode())
    for head, array in zip(heads, arrays, strict=True):
        yield head
        yield from base64_pieces(array)
    yield tail


def _fields(saved: Saved) -> dict[str, Any]:
    fields = {"kind": saved.kind, **asdict(saved)}
    if isinstance(saved, Scene):
        if not saved.model.can_be_saved:
            fields |= {"model": GaussianModel(), "estimator": saved.model.name}
        points = fields.pop("points")
        if saved.dimensions == 1:  # the jitter is no data, and is made again on opening
            points, fields["axes"] = measured_points(saved), saved.axes[:1]
        fields["points"] = stored(points)  # last, since it is long
    if isinstance(saved, Lesson):
        fields["steps"] = [
            replace(step, scene=_fields(step.scene), pinned=step.pinned and _fields(step.pinned))
            for step in fields.pop("steps")
        ]
    return fields


def _saved(fields: Any) -> Saved:
    kind = msgspec.convert(fields, _Kind).kind
    if kind not in KINDS:
        raise InputError(f"kind “{kind}” is not known; there are {', '.join(KINDS)}")
    fields = _without(fields, "kind")
    for key, default in ("model", "gaussian"), ("rule", "minimum-risk"):
        if isinstance(fields.get(key), dict):
            fields[key].setdefault("kind", default)
    if kind == Lesson.kind:
        return _lesson(fields)
    return _plane(fields) if kind == Scene.kind else msgspec.convert(fields, KINDS[kind])


def _lesson(fields: dict[str, Any]) -> Lesson:
    """In place of a `scene`, a step may give its `changes` to the keys of the scene before."""
    listed = msgspec.convert(fields, _LessonFields).steps
    limits.refuse_past(MOST_STEPS, len(listed), "steps")
    scenes: list[dict[str, Any]] = [{}]
    for step in listed:
        scenes.append(_changed(step.scene or scenes[-1], step.changes))
    pins = [step.pinned for step in listed]
    cells = sum(_for_each_step(_cells, scenes[1:]))
    cells += sum(_for_each_step(lambda pin: _cells(pin) if pin else 0, pins))
    limits.refuse_past(limits.CELLS, cells, "cells in all the steps")
    read = _for_each_step(_step, scenes[1:]), _for_each_step(_pinned, pins)
    steps = [
        _without(rest, "changes") | {"scene": scene, "pinned": pinned}
        for rest, scene, pinned in zip(fields["steps"], *read, strict=True)
    ]
    return msgspec.convert(fields | {"steps": steps}, Lesson)


def _for_each_step(read: Callable[[Any], Any], scenes: list[Any]) -> Iterator[Any]:
    for number, fields in enumerate(scenes, 1):
        try:
            yield read(fields)
        except ValueError as error:
            raise InputError(f"step {number}: {plain(error)}") from None


def _cells(fields: dict[str, Any]) -> int:
    is_plane = fields.get("kind", Scene.kind) == Scene.kind
    return math.prod(msgspec.convert(fields, _Rows).shape) if is_plane else 0


def _step(fields: dict[str, Any]) -> Saved:
    if fields.get("kind") == Lesson.kind:
        raise InputError("a step's scene cannot be a lesson")
    return _saved(_without(fields, "format"))


def _pinned(fields: dict[str, Any] | None) -> Saved | None:
    if fields and fields.get("kind", Scene.kind) != Scene.kind:
        raise InputError("only a plane can be pinned")
    return _step(fields) if fields else None


def _changed(fields: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """The fields after the changes. Each key is replaced whole, but the view is merged."""
    views = fields.get("view"), changes.get("view")
    has_both = isinstance(views[0], dict) and isinstance(views[1], dict)
    return fields | changes | ({"view": fields["view"] | changes["view"]} if has_both else {})


def _plane(fields: dict[str, Any]) -> Scene:
    rows = msgspec.convert(fields, _Rows)
    limits.check_table_size(*rows.shape)
    fields = _without(fields, "points", "axes", "layout", "maps")
    fields["classes"] = [_without(each, "points", "test", "sample") for each in fields["classes"]]
    view = fields.get("view")
    short = _short_view(view) if isinstance(view, dict) else {}
    fields |= {"view": fields["view"] | short} if short else {}
    scene = msgspec.convert(fields | _table(rows), Scene)
    if short and scene.dimensions == 2:
        raise InputError(f"the view's {' and '.join(short)} must cover both features")
    # Where the layout “line” is asked for by name, a point may also give its height.
    points, sizes = (
        scene.points,
        {scene.dimensions, 2 if rows.layout == "line" else scene.dimensions},
    )
    for label, listed in enumerate(rows.classes):
        for role, given in (Role.TRAINING, listed.points), (Role.TEST, listed.test):
            if given:
                points = points.extended(_listed_rows(scene, label, given, sizes), label, role)
        for role, size in zip(
            (Role.TRAINING, Role.TEST, Role.VALIDATION), listed.sample, strict=False
        ):
            if not (truth := scene.truths[label]):
                raise InputError(f"“{scene.names[label]}” has no truth to sample")
            places = draws(truth, label, role, size, scene.seed)
            points = points.extended(scene.rows_at(places), label, role)
    return replace(scene, points=points)


def _table(rows: _Rows) -> dict[str, Any]:
    """The scene's fields that describe its table. A lone axis gets a column of jitter beside it."""
    points, axes, layout = (
        restored(rows.points) if rows.points else Points(),
        rows.axes,
        rows.layout,
    )
    if not rows.points and (rows.has_lone_coordinates or len(axes) == 1):
        points = ONE_FEATURE
    if len(axes) == 1:
        if layout in PROJECTIONS:
            raise InputError(f"the layout “{layout}” needs two axes")
        if axes[0] >= (width := len(points.features)):
            raise InputError(f"the axis must be a feature, from 0 to {width - 1}")
        points, axes, layout = with_spread(points), (axes[0], width), "line"
    return {"points": points, "axes": axes, "layout": layout, "maps": rows.maps}


def _short_view(view: dict[str, Any]) -> dict[str, Any]:
    """The probe and the bounds, where they are given for one feature, with a height added."""
    heights = {"probe": 0.5, "bounds": [0, 1]}
    return {
        key: [*view[key], height]
        for key, height in heights.items()
        if isinstance(view.get(key), list) and len(view[key]) == 1
    }


def _listed_rows(scene: Scene, label: int, given: Places, sizes: set[int]) -> Floats:
    """Table rows for a class's listed points, which must all have one of these sizes."""
    places = list(map(_place, given))
    if set(map(len, places)) not in ({size} for size in sizes):
        needed = counted(scene.dimensions, "coordinate")
        raise InputError(f"each point of “{scene.names[label]}” needs {needed}")
    return scene.rows_at(np.array(places, float))


def _place(given: Place) -> tuple[float | None, ...]:
    return given if isinstance(given, tuple) else (given,)


def _without(fields: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in keys}
