"""Choosing the features that the model is fitted on."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from engine.core.errors import InputError
from engine.scene.projection import set_axes
from engine.scene.scene import Scene


def set_features(scene: Scene, features: Iterable[int]) -> Scene:
    """Fit the model on these features besides those on the axes. None leaves the axes alone."""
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
