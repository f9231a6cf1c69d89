"""Sweeps: error and risk against a model setting, the number of points or features, or a prior."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from engine.analysis.cross_validation import FOLDS
from engine.analysis.scoreboard import is_zero_one
from engine.analysis.sources import Source
from engine.analysis.sweep_scenes import (
    POINTS,
    PRIOR,
    Value,
    can_draw,
    starting_point,
    value_in,
    with_value,
)
from engine.analysis.sweep_scores import (
    Found,
    Scored,
    Trial,
    fresh_scores,
    limit_scores,
    many_points,
    own_scores,
    precise_scores,
)
from engine.analysis.sweep_variables import Variable, default_values, variable_named, why_no_sweep
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.progress import Progress, part_of, unwatched
from engine.core.reprs import summary
from engine.scene.scene import Scene

Measure = Literal["error", "risk"]

SOURCES: tuple[Source, ...] = ("training", "cross_validated", "validation", "test", "true")
REPEATS = 10  # fresh samples


class Excess(NamedTuple):
    """The true error or risk above the Bayes floor, in two parts that add up to it."""

    estimation: Floats  # what more training points would remove
    approximation: Floats  # what they would not


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep so far. Each array has a number for each value, or NaN where it is not known."""

    variable: Variable
    values: tuple[Value, ...]
    has_risk: bool  # whether the risk differs from the error
    repeated_on: Literal["fresh samples", "folds"]
    many_points: int  # that stand for unlimited data in `excess`
    own: tuple[Scored, ...]  # for each value
    repeats: tuple[tuple[Scored, ...], ...]  # for each repeat, and in that for each value
    problems: tuple[str, ...]  # for each value: why it has no scores, or ""
    done: float = 0.0  # the share of the work

    def __repr__(self) -> str:
        errors = {source: self.curve(source) for source in self.sources}
        return summary(
            self, variable=self.variable.name, values=self.values, error=errors, best=self.best
        )

    @property
    def sources(self) -> list[Source]:
        """Those that have a curve."""
        return [source for source in SOURCES if any(source in each for each in self.own)]

    def curve(self, source: Source, measure: Measure = "error") -> Floats:
        """The scores of the model that learns from the scene's own points."""
        return _numbers(self.own, source, measure)

    def floor(self, measure: Measure = "error") -> Floats:
        """The least that any rule can reach on the true distributions."""
        return _numbers(self.own, "floor", measure)

    def samples(self, source: Source, measure: Measure = "error") -> Floats:
        """The scores in each repeat, as (repeats, values)."""
        rows = [_numbers(each, source, measure) for each in self.repeats]
        return np.reshape(rows, (len(rows), len(self.values)))

    def band(self, source: Source, measure: Measure = "error") -> tuple[Floats, Floats]:
        """The mean over the repeats, less and plus their standard deviation."""
        samples = np.ma.masked_invalid(self.samples(source, measure))
        if len(samples) < 2:
            return np.full(len(self.values), np.nan), np.full(len(self.values), np.nan)
        mean, deviation = samples.mean(axis=0), samples.std(axis=0, ddof=1)
        low, high = (np.ma.filled(mean + sign * deviation, np.nan) for sign in (-1, 1))
        return (low.clip(0), high.clip(max=1)) if measure == "error" else (low, high)

    def excess(self, measure: Measure = "error") -> Excess:
        true, floor = self.curve("true", measure), self.floor(measure)
        # A lucky sample can beat the limit, and numerical error can put either below the floor.
        total = (true - floor).clip(0)
        lasting = (_numbers(self.own, "limit", measure) - floor).clip(0, total)
        return Excess(total - lasting, lasting)

    @property
    def chosen_on(self) -> Source:
        """What `best` goes by. It is never the test points, nor the truth."""
        return "validation" if "validation" in self.sources else "cross_validated"

    @property
    def best(self) -> Value:
        """The value of least held-out risk; of several, the middle one.

        None until every value has been tried, and for the points and the prior, which are facts
        of the problem and not choices.
        """
        is_whole = all(own or why for own, why in zip(self.own, self.problems, strict=True))
        place = best_place(self.variable.name, self.curve(self.chosen_on, "risk").tolist())
        return self.values[place] if is_whole and place is not None else None


def best_place(name: str, risks: list[float]) -> int | None:
    if name in (POINTS, PRIOR) or np.isnan(risks).all():
        return None
    least = np.flatnonzero(np.isclose(risks, np.nanmin(risks), rtol=1e-9, atol=0))
    return int(least[(len(least) - 1) // 2])


def _numbers(row: Sequence[Scored], key: str, measure: Measure) -> Floats:
    if measure not in ("error", "risk"):
        raise InputError(f"there is no measure “{measure}”; there are error, risk")
    return np.array([getattr(each[key], measure) if key in each else np.nan for each in row])


def sweep(
    scene: Scene,
    name: str,
    values: Sequence[Value] | None = None,
    *,
    sources: Sequence[Source] = SOURCES,
    bands: bool = True,
    excess: bool = True,
    precise: bool = True,
) -> Sweep:
    """The scores against a model setting, "points", "features" or "prior"."""
    *_, whole = sweep_steps(
        scene, name, values, sources=sources, bands=bands, excess=excess, precise=precise
    )
    return whole


def sweep_steps(
    scene: Scene,
    name: str,
    values: Sequence[Value] | None = None,
    *,
    sources: Sequence[Source] = SOURCES,
    bands: bool = True,
    excess: bool = True,
    precise: bool = True,
    memo: Memo | None = None,
    progress: Progress = unwatched,
) -> Iterator[Sweep]:
    """The sweep, empty at first and again after each fit: curves, bands, excess, precise truth.

    With the same `memo` a cancelled sweep resumes, and one whose setting was moved costs nothing.
    """
    if why_not := why_no_sweep(scene):
        raise InputError(why_not)
    variable, memo = variable_named(scene, name), memo or Memo()
    values = default_values(scene, name) if values is None else tuple(values)
    if not values:
        raise InputError("a sweep needs at least one value")
    if unknown := set(sources) - set(SOURCES):
        raise InputError(f"a sweep has no source “{min(unknown)}”; it has {', '.join(SOURCES)}")
    if is_setting := name in scene.model.__struct_fields__:
        values = tuple(value_in(with_value(scene, name, value), name) for value in values)
    scene = starting_point(scene, name, values[0])
    repeats = 0 if not bands else REPEATS if can_draw(scene) else FOLDS
    blank: tuple[Scored, ...] = ({},) * len(values)
    result = Sweep(
        variable,
        values,
        has_risk=not is_zero_one(scene.loss_rows),
        repeated_on="fresh samples" if can_draw(scene) else "folds",
        many_points=many_points(scene),
        own=blank,
        repeats=(blank,) * repeats,
        problems=("",) * len(values),
    )
    yield result
    passes = _passes(scene, tuple(sources), repeats, excess, precise)
    total, shared = len(passes) * len(values), memo.child("sweep")
    for step, (turn, place) in enumerate(np.ndindex(len(passes), len(values))):
        (part := part_of(progress, step, total))(0)
        stage, inputs = passes[turn]
        is_common = stage is limit_scores and name == POINTS
        trial = Trial(scene, name, None if is_common else values[place], values * is_setting)
        key = "sweep", name, stage, inputs, 0 if is_common else place
        try:
            result = _entered(
                result, memo(key, stage, trial, *inputs, memo=shared, progress=part), place
            )
        except InputError as error:
            if not turn:
                result = replace(result, problems=_with(result.problems, place, str(error)))
        yield replace(result, done=(step + 1) / total)


def precise_at(sweep: Sweep, scene: Scene, place: int, memo: Memo, progress: Progress) -> Sweep:
    """A sweep of this scene, with the true scores and the floor at one value made precise."""
    if "true" not in sweep.own[place]:
        return sweep
    name, values = sweep.variable.name, sweep.values
    among = values * (name in scene.model.__struct_fields__)
    trial = Trial(starting_point(scene, name, values[0]), name, values[place], among)
    key = "sweep", name, precise_scores, (), place  # as in `sweep_steps`, whose work may serve
    found = memo(key, precise_scores, trial, memo=memo.child("sweep"), progress=progress)
    return _entered(sweep, found, place)


def _passes(
    scene: Scene, sources: tuple[Source, ...], repeats: int, excess: bool, precise: bool
) -> list[tuple[Callable[..., Found], tuple[Any, ...]]]:
    """Each pass over the values: its stage, and that stage's inputs."""
    has_truth, draws = "true" in sources and any(scene.truths), can_draw(scene)
    return [
        (own_scores, (sources, bool(repeats) and not draws)),
        *((fresh_scores, (sources, repeat)) for repeat in range(repeats * draws)),
        *[(limit_scores, ())] * (has_truth and excess and draws),
        *[(precise_scores, ())] * (has_truth and precise),
    ]


def _entered(result: Sweep, found: Found, place: int) -> Sweep:
    def filled(row: tuple[Scored, ...], repeat: int | None) -> tuple[Scored, ...]:
        return _with(row, place, row[place] | found[repeat]) if repeat in found else row

    repeats = tuple(filled(row, repeat) for repeat, row in enumerate(result.repeats))
    return replace(result, own=filled(result.own, None), repeats=repeats)


def _with(items: tuple[Any, ...], index: int, item: Any) -> tuple[Any, ...]:
    return (*items[:index], item, *items[index + 1 :])
