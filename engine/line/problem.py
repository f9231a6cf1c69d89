"""A scene as a problem in one dimension: its projection on a line, or its slice along it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.memo import Memo
from engine.core.points import Role, Sample
from engine.core.progress import Progress
from engine.line.axis import Axis
from engine.line.marginal import Interval, LogDensity, projected, slice_intervals
from engine.models import DensityFit, Fit, Model, Training
from engine.models.fast.warm_start import WarmStart
from engine.models.logistic import LogisticModel
from engine.scene.scene import Scene

MOST_LIVE_POINTS = 10_000  # past this, a refit waits until a drag pauses
MOST_INTERVALS = 24_000  # times the classes, each of which is sampled all along each
NEAR = 0.25  # a slice shows the points within this many standard deviations of its line


@dataclass(frozen=True, eq=False)
class Problem:
    log_likelihoods: Callable[[Floats], Floats]  # from places (n,) to (classes, n)
    intervals: list[Interval]  # where the densities have their mass; none if they have no area
    has_density: bool
    rough: Callable[[Floats], Floats] | None = None  # quicker log-likelihoods, for a drag

    def at(self, places: Floats, fine: bool) -> Floats:
        return self.rough(places) if self.rough and not fine else self.log_likelihoods(places)


def uses_plane_rule(scene: Scene) -> bool:
    """Whether the line shows the plane's rule, and not a rule of its own."""
    return scene.view.line.kind == "slice" or scene.layout == "line"


def line_problem(analysis: Analysis, axis: Axis, patient: bool = True) -> Problem | None:
    """The problem along an axis. None if that takes a slow refit and one is not `patient`."""
    memo, learnt = analysis.memo, analysis.learnt
    if uses_plane_rule(analysis.scene):
        return memo("slice", _sliced, analysis.fit, learnt, analysis.observed, axis)
    axis = Axis(axis.direction)  # where the line lies makes no difference to a projection
    if isinstance(learnt, DensityFit):
        return memo("projection", _projected, learnt, axis)

    scene, sample = analysis.scene, line_sample(analysis, axis)
    model = LogisticModel() if scene.model.plane_only else scene.model
    if scene.model.plane_only:  # a hand-set line parts the first two classes only
        sample = sample.where(sample.labels < 2)
    inputs = model, sample, scene.names, scene.fit_seed
    is_slow = model.fits_slowly or len(sample.labels) > MOST_LIVE_POINTS
    if is_slow and not patient and not memo.has("line refit", *inputs):
        return None
    return memo("line refit", _refitted, *inputs, memo=memo, progress=analysis.progress)


def _refitted(
    model: Model, sample: Sample, names: tuple[str, ...], seed: int, memo: Memo, progress: Progress
) -> Problem:
    """The problem of a model with no density to project, which is fitted again on the line."""
    training = Training(sample, names, seed=seed, progress=progress)
    fit = memo.incremental("line start", WarmStart).fit(model, training)
    return Problem(lambda places: fit.log_likelihoods(places[:, None]), [], False)


def line_sample(analysis: Analysis, axis: Axis) -> Sample:
    """The places (n, 1) of the training points. Of a slice, only of those near its line."""
    thickness = slice_thickness(analysis, axis)
    axis = Axis(axis.direction) if thickness is None else axis
    return analysis.memo(
        "line sample", _placed, analysis.sample(Role.TRAINING).complete(), axis, thickness
    )


def _placed(sample: Sample, axis: Axis, thickness: float | None) -> Sample:
    if thickness is not None:
        sample = sample.where(abs(sample.values @ axis.normal - axis.offset) <= thickness / 2)
    return sample._replace(values=(sample.values @ axis.direction)[:, None])


def slice_thickness(analysis: Analysis, axis: Axis) -> float | None:
    """The width of the strip whose points count as on a slice. None if all points count."""
    scene, values = analysis.scene, analysis.sample(Role.TRAINING).complete().values
    if scene.view.line.kind != "slice" or scene.layout == "line" or not len(values):
        return None
    return 2 * NEAR * float((values @ axis.normal).std()) or None


def _projected(fit: DensityFit, axis: Axis) -> Problem:
    marginals = [projected(density, axis) if density else None for density in fit.densities]
    intervals = [interval for each in marginals if each for interval in each.intervals]
    exact = [each.log_density if each else None for each in marginals]
    rough = [each.rough or each.log_density if each else None for each in marginals]
    intervals = _affordable(intervals, fit)
    return Problem(partial(_log_densities, exact), intervals, True, partial(_log_densities, rough))


def _log_densities(marginals: list[LogDensity | None], places: Floats) -> Floats:
    result = np.full((len(marginals), len(places)), -np.inf)
    for label, each in enumerate(marginals):
        if each:
            result[label] = each(places)
    return result


def _sliced(fit: Fit, learnt: Fit, observed: tuple[int, ...], axis: Axis) -> Problem:
    densities = [d for d in learnt.densities if d] if isinstance(learnt, DensityFit) else []
    intervals: list[Interval] = []
    if len(observed) == 2:
        intervals = [each for density in densities for each in slice_intervals(density, axis)]
    elif observed and (pace := axis.direction[observed[0]]):
        # The likelihoods are those of one feature, which changes at this pace along the line.
        feature, start = Axis((1.0 - observed[0], 0.0 + observed[0])), axis.origin[observed[0]]
        ends = [each for density in densities for each in projected(density, feature).intervals]
        intervals = [((low - start) / pace, (high - start) / pace) for low, high in ends]
    intervals = _affordable(intervals, fit)
    return Problem(lambda at: fit.log_likelihoods(axis.points(at)), intervals, bool(densities))


def _affordable(intervals: list[Interval], fit: Fit) -> list[Interval]:
    """The distinct intervals, or none if they are too many to integrate over."""
    distinct = list(dict.fromkeys(intervals))
    return distinct if len(distinct) * len(fit.present) <= MOST_INTERVALS else []
