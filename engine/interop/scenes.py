"""A scene from data that a program holds."""

from typing import Any

import numpy as np

from engine.core.arrays import Integers
from engine.core.errors import InputError
from engine.core.wording import counted
from engine.files.opening import scene_of
from engine.scene.feature_set import set_features
from engine.scene.scene import Scene
from engine.tables import Dataset
from engine.tables.in_memory import (
    Features,
    classes_of,
    column_named,
    columns_of,
    features_of,
    word_for,
)


def scene_from(X: Any, y: Any) -> Scene:
    """A scene whose model is fitted on every column of X, with the first two on the axes.

    X is an array, a list of rows, a dict of columns or a DataFrame. A flat list is one feature.
    Words make a feature categorical, and NaN or None is a gap. y has a label for each row, or is
    the name of X's column of labels. The classes are sorted, or in a Categorical's own order.
    """
    label = getattr(y, "name", None)
    if isinstance(y, str | int):
        X, label = columns_of(X), str(y)
        y = column_named(X, label)
        del X[label]
    return labelled_scene(features_of(X), *classes_of(y), label if isinstance(label, str) else None)


def labelled_scene(
    features: Features, classes: list[Any], labels: Integers, label_name: str | None = None
) -> Scene:
    names, values, categories = features
    if not len(values):
        raise InputError("X has no rows")
    if len(labels) != len(values):
        rows, given = counted(len(values), "row"), counted(len(labels), "label")
        raise InputError(f"X has {rows}, but y has {given}")
    data = Dataset(
        features=names,
        values=values,
        classes=tuple(map(word_for, classes)),
        labels=labels,
        roles=np.zeros(len(labels), np.int8),
        axes=(0, 1)[: len(names)],
        label_name=label_name,
        notes=(),
        categories=categories,
    )
    return set_features(scene_of(data), range(len(names)))
