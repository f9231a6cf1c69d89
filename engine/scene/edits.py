"""Edits: each takes a scene and returns another, or raises `InputError`."""

import dataclasses
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, Integers, Vector, as_matrix, as_vector
from engine.core.errors import InputError
from engine.core.limits import MAGNITUDE
from engine.core.points import Role
from engine.decision.criteria import Threshold
from engine.models import AnyModel
from engine.scene.bands import axis_words, band_at, snapped
from engine.scene.feature_set import probe_value
from engine.scene.scene import Scene, SceneClass, unused_name
from engine.scene.useless_features import with_useless_filled

Item = TypeVar("Item")

FIRST_COST = 0.2  # of reject


def add_points(scene: Scene, places: Floats, label: int) -> Scene:
    rows = scene.rows_at(snapped(places, axis_words(scene)))
    for column in scene.fitted[2:] if scene.layout == "features" else ():  # on the slice in view
        rows[:, column] = np.array(probe_value(scene, column), float)
    points = scene.points.extended(rows, label, Role.TRAINING)
    return replace(scene, points=with_useless_filled(points, scene.seed))


def remove_points(scene: Scene, rows: Integers) -> Scene:
    if not len(rows):
        return scene
    keep = np.ones(len(scene.points), bool)
    keep[rows] = False
    return replace(scene, points=scene.points.take(keep))


def clear_points(scene: Scene) -> Scene:
    return remove_points(scene, np.arange(len(scene.points)))


def move_points(scene: Scene, rows: Integers, shift: Floats) -> Scene:
    cells = rows[:, None], scene.axes
    moved = snapped(scene.points.values[cells] + shift, axis_words(scene))
    return _with_cells(scene, "values", cells, moved)


def set_value(scene: Scene, row: int, feature: int, value: float) -> Scene:
    return _with_cells(
        scene, "values", (row, feature), band_at(value, scene.points.categories[feature])
    )


def relabel(scene: Scene, rows: Integers, label: int) -> Scene:
    return _with_cells(scene, "labels", rows, label)


def set_role(scene: Scene, rows: Integers, role: Role | Integers) -> Scene:
    """Give rows a role. Any warm start is dropped, since it may have learnt from those rows."""
    changed = _with_cells(scene, "roles", rows, role)
    return scene if changed is scene else replace(changed, start=None)


def _with_cells(scene: Scene, array: str, where: Any, value: Any) -> Scene:
    changed = getattr(scene.points, array).copy()
    if np.array_equiv(changed[where], value):
        return scene
    changed[where] = value
    changed.flags.writeable = False
    return replace(scene, points=dataclasses.replace(scene.points, **{array: changed}))


def rename_feature(scene: Scene, feature: int, name: str) -> Scene:
    features = _with_item(scene.points.features, feature, name.strip())
    if features == scene.points.features:
        return scene
    return replace(scene, points=dataclasses.replace(scene.points, features=features))


def add_class(scene: Scene) -> Scene:
    """Add a class with an average prior and reject cost, and a loss of 1 for its mistakes."""
    size = len(scene.classes)
    loss = np.insert(np.array(scene.loss), size, 1, axis=0)
    loss = np.column_stack([loss, np.ones(len(loss))])
    loss[size, size], loss[size + 1 :, size] = 0, loss[size + 1 :, :size].mean(axis=1)
    priors, reject = scene.priors, scene.reject
    return replace(
        scene,
        classes=(*scene.classes, SceneClass(unused_name(f"class {size + 1}", scene.actions))),
        loss=as_matrix(loss),
        priors=(*priors, sum(priors) / size) if isinstance(priors, tuple) else priors,
        reject=(*reject, sum(reject) / size) if isinstance(reject, tuple) else reject,
    )


def remove_class(scene: Scene, label: int) -> Scene:
    """Remove a class and its points. The other classes keep their colours and markers."""
    points = scene.points.take(scene.points.labels != label)
    priors, reject, positive = scene.priors, scene.reject, scene.positive
    if isinstance(priors, tuple):
        priors = _without_item(priors, label)
    return replace(
        scene,
        classes=_without_item(scene.classes, label),
        points=dataclasses.replace(points, labels=points.labels - (points.labels > label)),
        loss=tuple(_without_item(row, label) for row in _without_item(scene.loss, label)),
        priors=priors if any(priors) else "equal",
        reject=_without_item(reject, label) if isinstance(reject, tuple) else reject,
        positive=None if positive is None or positive == label else positive - (positive > label),
        start=None,
    )


def change_class(scene: Scene, label: int, /, **fields: object) -> Scene:
    changed = replace(scene.classes[label], **fields)
    return replace(scene, classes=_with_item(scene.classes, label, changed))


def add_action(scene: Scene) -> Scene:
    """Add an action, with uneven costs so that it gets a region beside any other action."""
    name = unused_name(f"action {len(scene.further_actions) + 1}", scene.actions)
    costs = np.roll(np.linspace(0.1, 0.5, len(scene.classes)), len(scene.further_actions))
    loss = (*scene.loss, as_vector(costs.round(2)))
    return replace(scene, further_actions=(*scene.further_actions, name), loss=loss)


def rename_action(scene: Scene, action: int, name: str) -> Scene:
    names = _with_item(scene.further_actions, action - len(scene.classes), name.strip())
    return replace(scene, further_actions=names)


def remove_action(scene: Scene, action: int) -> Scene:
    names = _without_item(scene.further_actions, action - len(scene.classes))
    return replace(scene, further_actions=names, loss=_without_item(scene.loss, action))


def set_threshold(scene: Scene, log_ratio: float) -> Scene:
    """Say "positive" above this log-likelihood ratio, whatever the priors and the loss."""
    return replace(scene, rule=Threshold(float(np.clip(log_ratio, -MAGNITUDE, MAGNITUDE))))


def set_unobserved(scene: Scene, axis: int, unobserved: bool) -> Scene:
    return replace(scene, unobserved=_with_item(scene.unobserved, axis, unobserved))


def set_model(scene: Scene, model: AnyModel) -> Scene:
    if model == scene.model:
        return scene
    return replace(scene, model=model, start=None, pause_at=None, estimator=None)


def set_prior(
    scene: Scene, priors: Sequence[float], label: int, prior: float, *, keep_earlier: bool = False
) -> Scene:
    """Change one of `priors`; the others share what is left, in their present proportions.

    With `keep_earlier` only later classes give way while they can, so that a column of priors
    can be typed from the top down.
    """
    if not 0 <= prior <= 1:
        raise InputError("a prior lies between 0 and 1; for weights, type them all, as in 2:1")
    result = np.array(priors) / sum(priors)
    yielding = np.arange(len(result)) != label
    if keep_earlier and label < len(result) - 1 and result[:label].sum() + prior <= 1 + 1e-12:
        yielding[:label] = False
    result[label] = prior
    shares = result[yielding] if result[yielding].any() else np.ones(yielding.sum())
    result[yielding] = max(0, 1 - result[~yielding].sum()) * shares / shares.sum()
    return replace(scene, priors=as_vector(result))


def set_loss(scene: Scene, action: int, label: int, cost: float) -> Scene:
    row: Vector = _with_item(scene.loss_rows[action], label, cost)
    if action < len(scene.loss):
        return replace(scene, loss=_with_item(scene.loss, action, row))
    return replace(scene, reject=cost if len(set(row)) == 1 else row)


def _with_item(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _without_item(items: tuple[Item, ...], index: int) -> tuple[Item, ...]:
    return items[:index] + items[index + 1 :]
