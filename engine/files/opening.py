"""Opening a scene file or a table as a scene, and adding a table of test points."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.transforms import original_names, through_maps
from engine.core.errors import InputError, about_file
from engine.core.points import Points, Role
from engine.core.wording import parse_number
from engine.files.scene_file import is_scene_file, load_scene
from engine.models.text import parse_model
from engine.scene.feature_set import fit_exactly, fitted_as, set_features
from engine.scene.projection import refitted, set_axes
from engine.scene.scene import Scene, SceneClass, View
from engine.scene.spread import with_spread
from engine.tables import Dataset, Form, Table, choose_columns, match_columns
from engine.tables.joining import PLAIN, without_training_rows
from engine.tables.labels import index_by_spelling
from engine.tables.several_files import (
    read_files,
    read_labelled,
    read_second_table,
    with_label_file,
)


class Opened(NamedTuple):
    scene: Scene
    notes: tuple[str, ...] = ()  # the reader's remarks
    label_name: str | None = None  # the table's column that gave the classes


def open_file(
    path: str | Path | Sequence[str | Path],
    *,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    sheet: str | None = None,
    features: Sequence[str] | None = None,
    labels: str | Path | None = None,
    layout: str | None = None,
    transposed: bool | None = None,
) -> Opened:
    """Open a scene or a table. A column or sheet is given by its name, or its number from 1.

    With `features`, the model is fitted on exactly those columns. `labels` is a file of labels.
    `layout` says how several files, or a file's sheets, matrices or groups of columns, are joined:
    "classes", "train-test", "labels" (files only) or "plain" (not at all). `transposed` says
    whether each column is a point. Both are guessed unless given.
    """
    paths = [path] if isinstance(path, str | Path) else list(path)
    path = ", ".join(map(str, paths)) if len(paths) != 1 else paths[0]
    if len(paths) == 1 and is_scene_file(path):
        scene = load_scene(path)
        with about_file(path):
            if (layout, transposed) != (None, None):
                raise InputError("a scene is no table, so it has no layout to choose")
            if label is not None or labels is not None:
                raise InputError("a scene has its classes already, so it takes no label column")
            if sheet is not None:
                raise InputError("a scene has no sheets to choose from")
            if features is not None:
                return Opened(_fitted_on(scene, features, x, y))
            return Opened(_on_axes(scene, x, y))
    form = Form(sheet, joining=layout, transposed=transposed)
    with about_file(path):
        if labels is None:
            table = read_files([*map(Path, paths)], form)
        else:
            table, label = read_labelled([*map(Path, paths)], Path(labels), form, label), None
        table = _naming_other_layouts(table, form) if len(paths) == 1 else table
        if features is not None:
            return _table_fitted_on(table, features, x, y, label)
        data = choose_columns(table, x, y, label)
        seen = table.declared.seen if x is y is None else None
        return Opened(scene_of(data, seen), data.notes, data.label_name)


def _naming_other_layouts(table: Table, wanted: Form) -> Table:
    """The table with a remark on how to decline each layout that was guessed."""
    notes = table.notes
    if wanted.joining is None and table.form.joining not in (None, PLAIN):
        notes += ("--layout plain reads the file without joining its parts",)
    if wanted.transposed is None and table.form.transposed:
        notes += ("--points-in rows reads each row as a point",)
    return dataclasses.replace(table, notes=notes)


def scene_of(data: Dataset, seen: str | None = None) -> Scene:
    """A table's scene. `seen` asks for axes or a projection, as `what_is_fitted` names them."""
    points = Points(data.features, data.values, data.labels, data.roles, data.categories)
    classes, view = tuple(map(SceneClass, data.classes)), View(equal_axes=False)
    of_table = partial(Scene, classes, view=view, from_table=True, label=data.label_name)
    if is_words := all(points.categories):  # words alone are counted, on all the features
        of_table = partial(of_table, model=parse_model("naive-bayes"))
    if len(data.axes) == 1:
        return of_table(with_spread(points), layout="line")
    scene = of_table(points, (data.axes[0], data.axes[1]))
    if is_words:
        scene = set_features(scene, range(scene.measured))
    return fitted_as(scene, seen) if seen else scene


def with_test_file(
    scene: Scene, path: str | Path, label_name: str | None = None, labels: str | Path | None = None
) -> Opened:
    """The scene with a table's rows in place of its test points. `labels` is a file of labels."""
    with about_file(path):
        table = read_second_table(Path(path), scene.points.features[: scene.measured])
        if labels is not None:
            table = with_label_file(table, Path(labels))
            label_name = table.declared.label
        return with_test_table(scene, table, label_name)


def with_test_table(scene: Scene, table: Table, label_name: str | None = None) -> Opened:
    table = without_training_rows(table)
    data = matched_rows(scene, table, scene.names, label_name)
    return Opened(with_test_rows(scene, data), data.notes, data.label_name)


def matched_rows(
    scene: Scene, table: Table, classes: tuple[str, ...], label_name: str | None = None
) -> Dataset:
    """A table's rows on the scene's features, transformed as its own were unless already so."""
    features, original = scene.points.features[: scene.measured], original_names(scene)
    renamed = {features[k] for each in scene.maps for k in each.columns} - set(original)
    is_mapped = bool(renamed) and renamed <= {column.name for column in table.columns}
    if not scene.maps and not table.has_header and any(name.endswith("′") for name in features):
        raise InputError("this scene does not record its transform, so the table needs a header")
    needed = tuple(axis for axis in scene.axes if axis < len(features))
    names, needed = features if is_mapped else original, needed or (*range(len(features)),)
    data = match_columns(table, names, needed, classes, label_name, scene.points.categories)
    return data if is_mapped else dataclasses.replace(data, values=through_maps(scene, data.values))


def with_test_rows(scene: Scene, data: Dataset) -> Scene:
    """The scene with matched rows in place of its test points, and on its projection."""
    made = np.full((len(data.values), len(scene.points.features) - scene.measured), np.nan)
    points = scene.points.take(scene.points.roles != Role.TEST)
    points = points.extended(np.hstack([data.values, made]), data.labels, Role.TEST)
    return refitted(replace(scene, points=points))


def _feature(scene: Scene, column: str) -> int:
    features = scene.points.features[: scene.measured]
    known = {str(k + 1): k for k in range(len(features))} | {f: k for k, f in enumerate(features)}
    if column not in known:
        raise InputError(f"there is no feature “{column}”; there are {', '.join(features)}")
    return known[column]


def _fitted_on(scene: Scene, features: Sequence[str], x: str | None, y: str | None) -> Scene:
    axes = (None if each is None else _feature(scene, each) for each in (x, y))
    return fit_exactly(scene, [_feature(scene, each) for each in features], *axes)


def _table_fitted_on(
    table: Table, features: Sequence[str], x: str | None, y: str | None, label: str | None
) -> Opened:
    names = [table.column(each).name for each in features]
    x, y = (each and table.column(each).name for each in (x, y))
    spare = (name for name in names if name not in (x, y))
    data = choose_columns(table, x or next(spare, None), y or next(spare, None), label, names)
    if data.label_name in names:
        raise InputError(f"“{data.label_name}” is the label, so it cannot be a feature too")
    return Opened(_fitted_on(scene_of(data), names, x, y), data.notes, data.label_name)


def _on_axes(scene: Scene, x: str | None, y: str | None) -> Scene:
    if x is y is None:
        return scene
    features = scene.points.features[: scene.measured]
    first, second = (None if each is None else _feature(scene, each) for each in (x, y))
    if first is None:
        first = next((k for k in (*scene.axes, 0, 1) if k < len(features) and k != second), 0)
    if second is None and scene.layout != "line":
        second = next(k for k in (*scene.axes[::-1], 0, 1) if k < len(features) and k != first)
    return set_axes(scene, first, second)


def parse_priors(text: str, classes: tuple[str, ...]) -> str | tuple[float, ...]:
    """Read `counted`, `equal`, `NAME=W,...`, or weights with commas or colons between them."""
    if text.lower() in ("counted", "equal"):
        return text.lower()
    if "=" in text:
        return _priors_by_name(text, classes)
    return tuple(map(parse_number, text.split(":" if ":" in text else ",")))


def _priors_by_name(text: str, classes: tuple[str, ...]) -> tuple[float, ...]:
    weights: dict[int, float] = {}
    pending: list[str] = []  # a name may hold commas and equals signs
    for piece in text.split(","):
        pending.append(piece)
        name, _, weight = ",".join(pending).rpartition("=")
        index = index_by_spelling(classes, name.strip())
        if index is None:
            continue
        if index in weights:
            raise InputError(f"the prior of “{classes[index]}” is given twice")
        weights[index], pending = parse_number(weight), []
    if pending:
        unknown = pending[0].strip()
        raise InputError(f"“{unknown}” is not CLASS=WEIGHT; the classes are {', '.join(classes)}")
    if unnamed := [name for index, name in enumerate(classes) if index not in weights]:
        raise InputError(f"there is no prior for “{unnamed[0]}”; name every class")
    return tuple(weights[index] for index in range(len(classes)))
