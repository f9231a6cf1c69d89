"""One attempt to make a scene of a table: the choices, and what came of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.core.wording import counted
from engine.files.opening import scene_of
from engine.scene.feature_set import set_features
from engine.scene.scene import Scene
from engine.tables.cells import write_number
from engine.tables.choosing import choose_columns
from engine.tables.column_guessing import feature_columns
from engine.tables.label_guessing import guess_label
from engine.tables.reading import read_text
from engine.tables.several_files import read_files
from engine.tables.table import GUESSED, NO_WORD, Column, Form, Table

MOST_NAMED = 10  # features in a summary; the preview shows them all
Source = Path | tuple[Path, ...] | str  # a file, files to be joined, or pasted text


@dataclass(frozen=True)
class Request:
    source: Source
    form: Form = GUESSED
    label: str | None = None
    features: tuple[str, ...] | None = None
    categorical: Mapping[str, bool] = field(default_factory=dict)  # the kinds that were chosen
    seen: str | None = None  # the axes or projection to have, if they can be had
    opening: object = field(default_factory=object)  # shared by a request and its revisions

    @property
    def title(self) -> str:
        if isinstance(self.source, tuple):
            first, second, *more = (path.stem for path in self.source)
            return f"{first} and {len(more) + 1} more" if more else f"{first} and {second}"
        return self.source.name if isinstance(self.source, Path) else "Pasted cells"


@dataclass(frozen=True, eq=False)
class Attempt:
    request: Request
    table: Table | None = None  # None if the file could not be read that way
    label: str | None = None
    features: tuple[str, ...] = ()
    scene: Scene | None = None  # None if there is an error
    notes: tuple[str, ...] = ()
    is_clear: bool = False
    error: str = ""
    left_out: Mapping[str, str] = field(default_factory=dict)  # the reason for each unused column

    def is_categorical(self, column: Column) -> bool:
        return self.request.categorical.get(column.name, column.is_text)

    @property
    def summary(self) -> str:
        assert self.scene
        scene, (x, y) = self.scene, self.scene.axis_names
        axes = f"“{x}” alone" if scene.layout == "line" else f"“{y}” against “{x}”"
        classes = f"classes from “{self.label}”" if self.label else "no class column"
        text = f"{counted(len(scene.points), 'row')}: {axes}, with {classes}."
        if others := [f"“{name}”" for name in self.features if name not in (x, y)]:
            more = f" and {len(others) - MOST_NAMED:,} more" * (len(others) > MOST_NAMED)
            text += f" Other features: {', '.join(others[:MOST_NAMED])}{more}."
        gaps = int(np.isnan(scene.points.columns(scene.axes)).any(axis=1).sum())
        return f"{text} Not drawn: {counted(gaps, 'row')} with a missing value." if gaps else text


def attempt(request: Request, earlier: Attempt | None, progress: Progress) -> Attempt:
    """The scene or the error. The table of `earlier` is reused if only the columns change."""
    source, form = request.source, request.form
    try:
        if earlier and earlier.table and earlier.request.form == form:
            table = earlier.table
        elif isinstance(source, str):
            table = read_text(source, form, progress)
        else:
            table = read_files((source,) if isinstance(source, Path) else source, form, progress)
    except InputError as error:
        return Attempt(request, error=str(error))
    except OSError as error:
        return Attempt(request, error=error.strerror or str(error))
    try:
        data = choose_columns(
            table, label=request.label, features=request.features, categorical=request.categorical
        )
        scene = scene_of(data, request.seen or table.declared.seen)
    except InputError as error:
        label = guess_label(table).label if request.label is None else table.named(request.label)
        numeric = tuple(column.name for column in feature_columns(table, label))
        features = numeric if request.features is None else request.features
        return Attempt(request, table, label.name if label else None, features, error=str(error))
    return Attempt(
        request,
        table,
        data.label_name,
        data.features,
        scene,
        data.notes,
        data.is_clear,
        left_out=data.left_out,
    )


def revised(old: Scene, new: Scene) -> Scene:
    """The new scene, with as many of the old one's settings as still apply."""
    kept = old if old.names == new.names and not any(old.truths) else replace(new, model=old.model)
    of_table = "points", "axes", "layout", "unobserved", "from_table", "maps", "label"
    plane = {name: getattr(new, name) for name in of_table}
    view = replace(kept.view, bounds=None, probe=None, probe_others=())
    scene = replace(kept, **plane, features=(), view=view, start=None)
    # Columns may have moved, so those that were fitted are found again by name.
    fitted = {old.points.features[column] for column in old.features}
    names = enumerate(scene.points.features[: scene.measured])
    was_all = len(fitted) == old.measured
    return set_features(scene, (column for column, name in names if was_all or name in fitted))


def cell_text(column: Column, row: int) -> str:
    """A cell as it was understood, or "" if it is missing."""
    if (code := column.codes[row]) != NO_WORD:
        return column.words[code]
    number = column.numbers[row]
    return "" if math.isnan(number) else write_number(number).replace("inf", "∞")
