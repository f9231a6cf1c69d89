"""Choosing the features that the model is fitted on."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.core.errors import InputError
from engine.scene.projection import set_axes
from engine.scene.scene import Scene

MOST_NAMED = 4


def set_features(scene: Scene, features: Iterable[int]) -> Scene:
    """Fit the model on these features besides those on the axes. With none, on the axes alone."""
    chosen = tuple(dict.fromkeys(features))
    chosen = () if set(chosen) <= set(scene.axes) else chosen
    return scene if chosen == scene.features else replace(scene, features=chosen, start=None)


def fit_exactly(
    scene: Scene, features: Sequence[int], x: int | None = None, y: int | None = None
) -> Scene:
    """Fit the model on just these features. The axes are the first two of them, unless chosen."""
    names = scene.points.features
    if not features:
        raise InputError("choose at least one feature")
    if len(set(features)) < len(features):
        raise InputError(f"“{names[max(features, key=features.count)]}” is chosen twice")
    for axis in x, y:
        if axis is not None and axis not in features:
            raise InputError(f"“{names[axis]}” is on an axis, so it must be one of the features")
    if len(features) == 1:
        return set_axes(set_features(scene, ()), features[0], None)
    spare = (each for each in features if each not in (x, y))
    first, second = (next(spare) if axis is None else axis for axis in (x, y))
    return set_features(set_axes(scene, first, second), features)


def features_in_words(scene: Scene, columns: Sequence[int]) -> str:
    """`all 4 features`, `a, b and c`, or `a, b, c, d and 5 more`."""
    if 2 < len(columns) == scene.measured:
        return f"all {len(columns):,} features"
    names = [scene.points.features[column] for column in columns]
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def fitted_on(scene: Scene) -> str:
    """`Fitted on a and b`, or "" if the table leaves no choice."""
    if scene.measured <= 2 and scene.fitted == scene.axes:
        return ""
    columns = scene.fitted[: 1 if scene.layout == "line" else None]
    return f"Fitted on {features_in_words(scene, columns)}"


def probe_value(scene: Scene, column: int) -> float | None:
    """The probe's value of one of the table's columns. None if it is unknown."""
    if column in scene.axes:
        side = scene.axes.index(column)
        return scene.view.probe[side] if scene.view.probe and not scene.unobserved[side] else None
    others, words = scene.view.probe_others, scene.points.categories[column]
    value = others[column] if column < len(others) else None
    return None if words and value not in range(len(words)) else value


def probe_others_with(scene: Scene, column: int, value: float | None) -> tuple[float | None, ...]:
    """The view's `probe_others`, with one feature's value changed."""
    others = [*scene.view.probe_others, *[None] * (column + 1 - len(scene.view.probe_others))]
    others[column] = None if value is None else float(value)
    return tuple(others)
