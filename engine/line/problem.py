"""A scene as a problem in one dimension: its projection on a line, or its slice along it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats, Matrix
from engine.core.points import Role, Sample
from engine.line.axis import Axis
from engine.line.projection import LogDensity, Stretch, projected, slice_stretches
from engine.models import DensityFit, Fit, Training
from engine.models.logistic import LogisticModel
from engine.models.neural import NeuralModel
from engine.scene.scene import Scene

MOST_LIVE_POINTS = 10_000  # past this, a refit waits until a drag pauses
MOST_STRETCHES = 24_000  # times the classes, each of which is sampled all along each
NEAR = 0.25  # a slice shows the points within this many standard deviations of its line


@dataclass(frozen=True, eq=False)
class Problem:
    log_likelihoods: Callable[[Floats], Floats]  # from places (n,) to (classes, n)
    stretches: list[Stretch]  # where the densities have their mass; none if they have no area
    has_density: bool
    rough: Callable[[Floats], Floats] | None = None  # quicker log-likelihoods, for a drag

    def at(self, places: Floats, fine: bool) -> Floats:
        return self.rough(places) if self.rough and not fine else self.log_likelihoods(places)


def is_planes_own(scene: Scene) -> bool:
    """Whether the line shows the plane's rule, and not a rule of its own."""
    return scene.view.line.kind == "slice" or scene.layout == "line"


def line_problem(analysis: Analysis, axis: Axis, patient: bool = True) -> Problem | None:
    """None if it would take a slow refit, and the caller is not `patient`."""
    memo, learnt = analysis.memo, analysis.learnt
    if is_planes_own(analysis.scene):
        return memo("slice", _sliced, analysis.fit, learnt, analysis.observed, axis)
    axis = Axis(axis.direction)  # where the line lies makes no difference to a projection
    if isinstance(learnt, DensityFit):
        return memo("projection", _projected, learnt, axis)

    scene, sample = analysis.scene, line_sample(analysis, axis)
    model = LogisticModel() if scene.model.plane_only else scene.model
    done: deque[Problem] = memo("line refit", _slot, model, sample, scene.fit_seed)
    is_slow = isinstance(model, NeuralModel) or len(sample.labels) > MOST_LIVE_POINTS
    if not done and (patient or not is_slow):
        if scene.model.plane_only:  # a hand-set line parts the first two classes only
            sample = sample.where(sample.labels < 2)
        # A logistic fit has one answer, so the last one is only a shorter way there.
        starts: deque[Matrix | None] = memo("line start", _slot, model)
        start = starts[0] if starts else None
        training = Training(
            sample, scene.names, seed=scene.fit_seed, start=start, progress=analysis.progress
        )
        fit = model.fit(training)
        starts.append(fit.start if isinstance(model, LogisticModel) else None)
        done.append(Problem(lambda places: fit.log_likelihoods(places[:, None]), [], False))
    return done[0] if done else None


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


def _slot(*_: object) -> deque[Any]:
    """A place for one result, which is empty again whenever the stage's inputs change."""
    return deque(maxlen=1)


def slice_thickness(analysis: Analysis, axis: Axis) -> float | None:
    """The width of the strip whose points count as on a slice. None if all points count."""
    scene, values = analysis.scene, analysis.sample(Role.TRAINING).complete().values
    if scene.view.line.kind != "slice" or scene.layout == "line" or not len(values):
        return None
    return 2 * NEAR * float((values @ axis.normal).std()) or None


def _projected(fit: DensityFit, axis: Axis) -> Problem:
    shadows = [projected(density, axis) if density else None for density in fit.densities]
    stretches = [stretch for each in shadows if each for stretch in each.stretches]
    exact = [each.log_density if each else None for each in shadows]
    rough = [each.rough or each.log_density if each else None for each in shadows]
    stretches = _affordable(stretches, fit)
    return Problem(partial(_log_densities, exact), stretches, True, partial(_log_densities, rough))


def _log_densities(shadows: list[LogDensity | None], places: Floats) -> Floats:
    result = np.full((len(shadows), len(places)), -np.inf)
    for label, each in enumerate(shadows):
        if each:
            result[label] = each(places)
    return result


def _sliced(fit: Fit, learnt: Fit, observed: tuple[int, ...], axis: Axis) -> Problem:
    densities = [d for d in learnt.densities if d] if isinstance(learnt, DensityFit) else []
    stretches: list[Stretch] = []
    if len(observed) == 2:
        stretches = [each for density in densities for each in slice_stretches(density, axis)]
    elif observed and (pace := axis.direction[observed[0]]):
        # The likelihoods are those of one feature, which changes at this pace along the line.
        feature, start = Axis((1.0 - observed[0], 0.0 + observed[0])), axis.origin[observed[0]]
        ends = [each for density in densities for each in projected(density, feature).stretches]
        stretches = [((low - start) / pace, (high - start) / pace) for low, high in ends]
    stretches = _affordable(stretches, fit)
    return Problem(lambda at: fit.log_likelihoods(axis.points(at)), stretches, bool(densities))


def _affordable(stretches: list[Stretch], fit: Fit) -> list[Stretch]:
    """Each stretch once. Thousands of needle-thin kernels get none: curves, but no areas."""
    distinct = list(dict.fromkeys(stretches))
    return distinct if len(distinct) * len(fit.present) <= MOST_STRETCHES else []
