"""What a sweep can vary, and the values that it tries unless it is told others."""

from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import inspect

from engine.analysis.analysis import Analysis
from engine.analysis.sweep_scenes import (
    FEATURES,
    POINTS,
    PRIOR,
    Value,
    can_draw,
    occurring,
    prior_class,
    real_features,
    training_counts,
    with_value,
)
from engine.core import limits
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.wording import number
from engine.models import Model
from engine.scene.scene import Scene

VALUES = 15  # of a number, at most
MOST_DRAWN = 1000  # points, unless the scene has more
USELESS = 48  # features that are added to the real ones


class Variable(NamedTuple):
    name: str  # as `with_value` takes it
    title: str
    scale: Literal["log", "linear", "choice"]
    is_whole: bool = False
    is_settable: bool = True  # False if setting it would lose the user's points, or the truth
    is_rare: bool = False
    labels: tuple[tuple[Value, str], ...] = ()  # of a choice

    def text(self, value: Value) -> str:
        if isinstance(value, int | float) and not self.labels:
            return f"{value:,.0f}" if self.is_whole else number(value, 3)
        return dict(self.labels).get(value, "auto" if value is None else str(value))


def why_no_sweep(scene: Scene) -> str:
    if occurring(scene).sum() < 2:
        return "a sweep needs training points of at least two classes"
    return ""


def variables(scene: Scene) -> list[Variable]:
    """What has an effect in this scene: the model's numbers, its choices, then the data's."""
    categories = tuple(scene.points.categories[column] for column in scene.fitted)
    own = [v for v, _ in _settings(type(scene.model)) if scene.model.uses_on(v.name, categories)]
    own.sort(key=lambda each: (each.scale == "choice", each.is_rare))
    return own + [
        each
        for each in _of_the_data(scene)
        if not (each.name == POINTS and scene.model.reads_truth)
        and not (each.name == FEATURES and scene.model.plane_only)
    ]


def variable_named(scene: Scene, name: str) -> Variable:
    known = {
        v.name: v for v in (*(v for v, _ in _settings(type(scene.model))), *_of_the_data(scene))
    }
    if name not in known:
        raise InputError(
            f"“{name}” cannot be varied under {scene.model.kind}; these can: {', '.join(known)}"
        )
    return known[name]


def _of_the_data(scene: Scene) -> list[Variable]:
    keeps_axes = scene.layout == "features"
    return [
        Variable(POINTS, "Training points", "log", is_whole=True, is_settable=can_draw(scene)),
        Variable(FEATURES, "Features", "log", is_whole=True, is_settable=keeps_axes),
        Variable(PRIOR, f"Prior of {scene.names[prior_class(scene)]}", "linear"),
    ]


@cache
def _settings(model: type[Model]) -> list[tuple[Variable, Any]]:
    """Each setting that is one number or one choice, with its type."""
    record, result = inspect.type_info(model), []
    assert isinstance(record, inspect.StructType)
    for field in record.fields:
        assert isinstance(field.type, inspect.Metadata)
        kind: Any = field.type
        while isinstance(kind, inspect.Metadata | inspect.UnionType):
            kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
        title, extra = (field.type.extra_json_schema or {})["title"], field.type.extra or {}
        variable = Variable(field.name, title, "choice", is_rare=bool(extra.get("rare")))
        if isinstance(kind, inspect.BoolType):
            variable = variable._replace(labels=((False, "Off"), (True, "On")))
        elif isinstance(kind, inspect.LiteralType):
            labels = extra.get("labels") or {v: str(v).capitalize() for v in kind.values}
            variable = variable._replace(labels=tuple(labels.items()))
        elif isinstance(kind, inspect.IntType | inspect.FloatType):
            low, high = _bounds(kind)
            is_narrow = low < 0 or high - low < VALUES
            is_whole = isinstance(kind, inspect.IntType)
            variable = variable._replace(scale="linear" if is_narrow else "log", is_whole=is_whole)
        else:
            continue
        result.append((variable, kind))
    return result


def _bounds(kind: Any) -> tuple[float, float]:
    low = next(x for x in (kind.ge, kind.gt, -limits.MAGNITUDE) if x is not None)
    return low, next(x for x in (kind.le, kind.lt, limits.MAGNITUDE) if x is not None)


def default_values(scene: Scene, name: str) -> tuple[Value, ...]:
    """Values that span what is of interest. They stay put while a setting itself changes."""
    variable, size = variable_named(scene, name), int(training_counts(scene).sum())
    if name == POINTS:
        most = max(size, MOST_DRAWN * can_draw(scene))
        return _whole_numbers(min(most, 4 * int(occurring(scene).sum())), most)
    if name == FEATURES:
        real, rows = len(real_features(scene)), len(scene.points)
        most = max(real, min(real + USELESS, limits.COLUMNS - 2, limits.CELLS // (rows + 1) - 2))
        return tuple(sorted({real, *_whole_numbers(1, most)}))
    if name == PRIOR:
        return tuple(k / 20 for k in range(1, 20))
    if variable.labels:
        return tuple(value for value, _ in variable.labels)
    low, high = _bounds(dict(_settings(type(scene.model)))[variable])
    if variable.is_whole:
        if variable.scale == "linear":
            return tuple(range(int(low), int(high) + 1))
        values = _whole_numbers(int(low), int(np.clip(size * 3 // 4, low + 1, high)))
        is_vote = scene.model.scored_by_leave_one_out  # an even number of votes can tie
        return tuple(sorted({v - 1 + v % 2 for v in values})) if is_vote else values
    if high < limits.MAGNITUDE:  # a share, or a weight such as a penalty
        is_share = variable.scale == "linear"
        spaced = np.linspace(low, high, 11) if is_share else np.logspace(-3, 4, VALUES)
        return _rounded(spaced.clip(low, high), 2)
    return _in_data_units(scene, name, is_place=low < 0)


def _in_data_units(scene: Scene, name: str, is_place: bool) -> tuple[Value, ...]:
    """Values of a setting that has no bound: a place among the points, or a length."""
    analysis = Analysis(with_value(scene, name, 1.0))
    numeric = [k for k in analysis.observed if not analysis.categories[k]]
    values = analysis.sample(Role.TRAINING).complete().values[:, numeric]
    if not values.size:
        return (1.0,)
    if is_place:
        low, high = np.percentile(values, [2, 98])
        return _rounded(np.linspace(low, high, VALUES), 4)
    spread = 1 if analysis.learnt.units is not None else values.std(axis=0).mean() or 1
    return _rounded(spread * np.geomspace(0.02, 3, VALUES), 2)


def _whole_numbers(low: int, high: int) -> tuple[int, ...]:
    inner = (round(float(f"{x:.2g}")) for x in np.geomspace(low, high, VALUES)[1:-1])
    return tuple(sorted({low, high, *(x for x in inner if low < x < high)}))


def _rounded(values: Any, digits: int) -> tuple[float, ...]:
    return tuple(sorted({float(f"{x:.{digits}g}") for x in values}))
