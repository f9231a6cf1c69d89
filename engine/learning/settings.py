"""Changing the settings of Bayesian learning, and what both kinds of it read from them."""

import msgspec
import numpy as np

from engine.core.arrays import Integers
from engine.core.errors import InputError, plain
from engine.core.saved import as_in_a_file
from engine.scene.learning_view import LearningView
from engine.scene.scene import Scene

ByFeature = tuple[float | None, ...]

AUTOMATIC_PRIOR: dict[str, dict[str, object]] = {
    "mean": {"prior_mean": (), "prior_sd": (), "prior_correlation": 0.0, "known_sd": ()},
    "proportion": {"beta": None},
}


def with_learning(scene: Scene, /, **settings: object) -> Scene:
    """The scene with some keys of `view.learning` changed, and checked."""
    changed = {name: as_in_a_file(value) for name, value in settings.items()}
    try:
        view = msgspec.convert(msgspec.structs.asdict(scene.view.learning) | changed, LearningView)
    except msgspec.ValidationError as error:
        raise InputError(plain(error)) from None
    return scene.viewed(learning=view)


def entry_of(values: ByFeature, column: int, automatic: float) -> float:
    value = values[column] if column < len(values) else None
    return automatic if value is None else value


def with_entries(values: ByFeature, entries: dict[int, float]) -> ByFeature:
    merged = dict(enumerate(values)) | entries
    return tuple(merged.get(column) for column in range(max(merged) + 1))


def chosen_class(scene: Scene) -> int:
    return min(scene.view.learning.label, len(scene.classes) - 1)


def numeric_sides(scene: Scene) -> tuple[int, ...]:
    """The axes, as 0 and 1, that hold numbers and so have a mean."""
    words = scene.points.categories
    return tuple(side for side in range(scene.dimensions) if not words[scene.axes[side]])


def is_of_mean(scene: Scene) -> bool:
    return scene.view.learning.of == "mean" and bool(numeric_sides(scene))


def arrival_order(scene: Scene, rows: Integers) -> Integers:
    """A shuffle of these rows, since a table may be sorted. A new row leaves the rest in order."""
    return np.random.default_rng(scene.seed).random(len(scene.points))[rows].argsort()


def arrived(scene: Scene, total: int) -> int:
    seen = scene.view.learning.seen
    return total if seen is None else min(seen, total)
