"""Choosing the features that the model is fitted on."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.core.errors import InputError
from engine.core.wording import number
from engine.scene.projection import seen_as, set_axes, what_is_seen
from engine.scene.scene import Scene

MOST_NAMED = 4
MOST_VALUES = 2  # of the probe, that a remark spells out
ALL = "all features"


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
    """`all 4 features`, or else their names."""
    if 2 < len(columns) == scene.measured:
        return f"all {len(columns):,} features"
    return features_by_name(scene, columns)


def features_by_name(scene: Scene, columns: Sequence[int]) -> str:
    """`a, b and c`, or `a, b, c, d and 5 more`."""
    names = [scene.points.features[column] for column in columns]
    if len(names) > MOST_NAMED + 1:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED:,} more"]
    return _listed(names)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def what_is_fitted(scene: Scene, columns: tuple[int, ...]) -> str:
    """Like `what_is_seen`, for a model of these columns: also `all features`, or `a, b, c`."""
    if columns == scene.axes:
        return what_is_seen(scene)
    names = [scene.points.features[column] for column in columns]
    return ALL if len(names) == scene.measured else ", ".join(names)


def fitted_as(scene: Scene, text: str) -> Scene:
    """The scene on the features that `what_is_fitted` gave this name, if it has them."""
    features, names = scene.points.features[: scene.measured], text.split(", ")
    if text == ALL:
        return set_features(scene, range(scene.measured))
    if 1 < len(names) == len(set(names) & set(features)):
        return fit_exactly(scene, [features.index(name) for name in names])
    return seen_as(scene, text)


def fitted_on(scene: Scene) -> str:
    """`Fitted on a and b`, or "" if the table leaves no choice."""
    if scene.measured <= 2 and scene.fitted == scene.axes:
        return ""
    columns = scene.fitted[: 1 if scene.layout == "line" else None]
    return f"Fitted on {features_in_words(scene, columns)}"


def slice_remark(scene: Scene, others: str = "rings and scores") -> str:
    """What the regions on the plane are decided from, unless the model has just the axes."""
    if scene.fitted == scene.axes:
        return ""
    values = {column: probe_value(scene, column) for column in scene.fitted[2:]}
    known = [_stated(scene, column, x) for column, x in values.items() if x is not None]
    if scene.layout != "features":
        used = "each place’s expected values"
    elif len(known) > MOST_VALUES:
        used = f"x, y and the probe’s {len(known)} other values"
    else:
        used = _listed(["x", "y", *known]) + " only" * (not known)
    return f"regions use {used}; {others} use {features_in_words(scene, scene.fitted)}"


def _stated(scene: Scene, column: int, value: float) -> str:
    words = scene.points.categories[column]
    return f"{scene.points.features[column]} = {words[int(value)] if words else number(value, 4)}"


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
