"""From a file of either sort, and the options that go with it, to a scene."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.errors import InputError, about_file, plain
from engine.models import MODELS, AnyModel
from engine.points import Points, Role
from engine.scene import Scene, SceneClass, View
from engine.scene_file import is_scene_file, load_scene
from engine.tables import choose_columns, match_columns, read_table
from engine.wording import parse_number


class Opened(NamedTuple):
    scene: Scene
    notes: tuple[str, ...] = ()  # the reader's remarks
    label_name: str | None = None  # the table's column that gave the classes


def open_file(
    path: str | Path, *, x: str | None = None, y: str | None = None, label: str | None = None
) -> Opened:
    """Open a scene or a table. A column is given by its name, or by its number from 1."""
    if is_scene_file(path):
        scene = load_scene(path)
        with about_file(path):
            if label is not None:
                raise InputError("a scene has its classes already, so it takes no label column")
            return Opened(_on_axes(scene, x, y))
    with about_file(path):
        data = choose_columns(read_table(path), x, y, label)
        points = Points(data.features, data.values, data.labels, np.zeros_like(data.labels))
        classes = tuple(map(SceneClass, data.classes))
        scene = Scene(classes, points, data.axes, view=View(equal_axes=False))
        return Opened(scene, data.notes, data.label_name)


def with_test_file(scene: Scene, path: str | Path, label_name: str | None = None) -> Opened:
    """The scene with a table's rows in place of its test points."""
    points = scene.points.take(scene.points.roles != Role.TEST)
    with about_file(path):
        data = match_columns(read_table(path), points.features, scene.axes, scene.names, label_name)
        points = points.extended(data.values, data.labels, Role.TEST)
    return Opened(replace(scene, points=points), data.notes, data.label_name)


def _on_axes(scene: Scene, *columns: str | None) -> Scene:
    features = scene.points.features
    known = {str(k + 1): k for k in range(len(features))} | {f: k for k, f in enumerate(features)}
    for column in columns:
        if column is not None and column not in known:
            raise InputError(f"there is no feature “{column}”; there are {', '.join(features)}")
    axes = tuple(known.get(new or "", old) for new, old in zip(columns, scene.axes, strict=True))
    if axes == scene.axes:
        return scene
    if any(scene.truths):
        raise InputError("the true distributions belong to the scene's axes, which cannot change")
    return replace(scene, axes=axes, start=None).viewed(bounds=None, probe=None)


def parse_model(text: str) -> AnyModel:
    """Read `KIND[,SETTING=VALUE]...`. A setting with several numbers has colons between them."""
    kind, *settings = (part.strip() for part in text.lower().split(","))
    if kind not in MODELS:
        raise InputError(f"there is no model “{kind}”; there are {', '.join(MODELS)}")
    known = MODELS[kind].__struct_fields__
    fields: dict[str, object] = {}
    for name, _, value in (map(str.strip, setting.partition("=")) for setting in settings):
        if name not in known:
            raise InputError(f"{kind} has no setting “{name}”; it has {', '.join(known) or 'none'}")
        fields[name] = None if value == "auto" else value.split(":") if ":" in value else value
    return checked_model(MODELS[kind], fields)


def checked_model(kind: type[AnyModel], fields: dict[str, object]) -> AnyModel:
    """A model whose settings are held to their types and bounds, as those in a file are."""
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(plain(error)) from None


def parse_priors(text: str) -> str | tuple[float, ...]:
    """Read `counted`, `equal`, or weights with commas or colons between them."""
    if text.lower() in ("counted", "equal"):
        return text.lower()
    return tuple(map(parse_number, text.split(":" if ":" in text else ",")))
