"""The loss over two of a model's weights, and the path that the descent takes across it."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.core.arrays import CACHED, Floats, Integers, log_sum_exp
from engine.core.errors import InputError
from engine.core.points import Role, Sample
from engine.core.polylines import NO_CURVES
from engine.core.progress import Progress
from engine.models import Fit
from engine.models.softmax import one_hot
from engine.models.workings import WeightPath
from engine.scene.scene import Bounds

NO_DESCENT = "Only logistic regression has its loss drawn over its weights."
NEEDS_TWO = "There is nothing to learn until two classes have training points."
ROUGH_WORK, FINE_WORK = 6e5, 1e8  # scores computed for one grid
FEWEST_NODES, MOST_NODES = 8, 80  # along a side
MARGIN = 0.45  # round the path, in its own extent
CONTOURS = 7
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class LossLandscape(NamedTuple):
    """Weights act on standardised features. Those off the axes are held at their final values."""

    names: tuple[str, ...]  # of every weight that is learnt
    weights: Floats  # (steps + 1, weights): the whole descent, wherever it is held
    objective: tuple[float, ...]  # the loss at each of those
    pair: tuple[int, int]  # the weights on the axes
    bounds: Bounds
    xs: Floats
    ys: Floats  # the nodes, which overhang the bounds by half a cell
    losses: Floats  # (ys, xs)
    contours: dict[float, Floats]  # the curves at each level
    step: int = 0  # the one on screen

    @property
    def path(self) -> Floats:
        """(step + 1, 2): the two weights, from the start to the step on screen."""
        return self.weights[: self.step + 1, self.pair]

    @property
    def held(self) -> dict[str, float]:
        last = enumerate(self.weights[-1].tolist())
        return {self.names[k]: value for k, value in last if k not in self.pair}


def loss_landscape(analysis: Analysis, *, fine: bool = True) -> LossLandscape:
    scene = analysis.scene
    if not scene.model.descents():
        raise InputError(NO_DESCENT)
    if analysis.learnt.present.sum() < 2:
        raise InputError(NEEDS_TWO)
    whole = analysis
    if scene.pause_at is not None:
        whole = analysis.beside("whole descent", replace(scene, pause_at=None))
    elif scene.start:  # a drag's warm start leaves no path to speak of
        whole = analysis.beside("whole descent", replace(scene, start=None))
    features = analysis.feature_names[: 1 if scene.dimensions == 1 else None]
    inputs = whole.learnt, analysis.sample(Role.TRAINING), features, scene.names
    found = analysis.memo.rough_or_fine(
        "loss landscape",
        _landscape,
        fine,
        *inputs,
        scene.view.fitting.weights,
        progress=analysis.progress,
    )
    last = len(found.objective) - 1
    step = last if scene.pause_at is None else min(scene.pause_at, last)
    return found._replace(step=step)


def _landscape(
    fine: bool,
    learnt: Fit,
    sample: Sample,
    features: tuple[str, ...],
    classes: tuple[str, ...],
    pair: tuple[int, int],
    *,
    progress: Progress,
) -> LossLandscape:
    fit, points = learnt.numeric(sample.values[:, : len(features)])
    if not (descent := fit.weight_path(points)):
        raise InputError(NO_DESCENT)
    columns = learnt.numeric_names(features)
    descent = _by_degree(descent, len(columns))
    terms = [_term_name(each, columns) for each in descent.factors]
    owners = [f"{classes[label]}: " for label in np.flatnonzero(fit.present)]
    fixed = len(terms) * (len(owners) == 2)  # of two classes, the first keeps a score of 0
    names = tuple(owner + term for owner in ([""] if fixed else owners) for term in terms)
    if pair[0] == pair[1] or max(pair) >= len(names):
        pair = 0, 1

    weights = descent.weights.reshape(len(descent.weights), -1)[:, fixed:]
    low, high = weights[:, pair].min(axis=0), weights[:, pair].max(axis=0)
    spans = np.maximum(high - low, max(0.5 * (high - low).max(), 1))
    spans *= 1 + 2 * MARGIN
    low = (low + high - spans) / 2
    work = (FINE_WORK if fine else ROUGH_WORK) / (len(owners) * len(points))
    nodes = int(np.clip(math.sqrt(work), FEWEST_NODES, MOST_NODES))
    xs, ys = low[:, None] + np.outer(spans, (np.arange(nodes) - 0.5) / (nodes - 2))
    places = [divmod(fixed + each, len(terms)) for each in pair]
    losses = _losses(descent, one_hot(sample), places, xs, ys, progress)
    (left, bottom), (right, top) = low.tolist(), (low + spans).tolist()
    bounds = (left, right), (bottom, top)
    contours = _contours(xs, ys, losses, learnt.objective[-1])
    return LossLandscape(names, weights, learnt.objective, pair, bounds, xs, ys, losses, contours)


def _by_degree(descent: WeightPath, features: int) -> WeightPath:
    """With the linear terms first. The bias stays last."""
    degrees = np.count_nonzero(descent.factors[:-1] < features, axis=1)
    order = np.append(degrees.argsort(kind="stable"), -1)
    weights, terms, factors, penalty = descent
    return WeightPath(weights[..., order], terms[order], factors[order], penalty)


def _term_name(factors: Integers, features: tuple[str, ...]) -> str:
    powers = Counter(features[k] for k in factors if k < len(features))
    product = " · ".join(name + str(n).translate(RAISED) * (n > 1) for name, n in powers.items())
    return f"weight of {product}" if product else "bias"


def _losses(
    descent: WeightPath,
    targets: Floats,
    places: list[tuple[int, int]],
    xs: Floats,
    ys: Floats,
    progress: Progress,
) -> Floats:
    """The penalised cross-entropy, with the weights at two (class, term) places set to x and y."""
    held, grids = descent.weights[-1].copy(), [each.ravel() for each in np.meshgrid(xs, ys)]
    held[tuple(zip(*places, strict=True))] = 0
    varied = list(zip(places, grids, strict=True))
    squares = sum(grid**2 for (_, term), grid in varied if term < held.shape[1] - 1)
    total = np.zeros(len(grids[0])) + descent.penalty / 2 * (np.sum(held[:, :-1] ** 2) + squares)
    count, size = targets.shape[1], CACHED // (len(held) * len(total)) + 1
    for begin in range(0, count, size):
        progress(begin / count)
        terms, own = descent.terms[:, begin : begin + size], targets[:, begin : begin + size]
        scores = (held @ terms)[:, :, None].repeat(len(total), axis=2)
        for (label, term), grid in varied:
            scores[label] += np.outer(terms[term], grid)
        total -= np.tensordot(own, scores)
        total += log_sum_exp(scores, overwrite=True).sum(axis=0)
    return total.reshape(len(ys), len(xs))


def _contours(xs: Floats, ys: Floats, losses: Floats, final: float) -> dict[float, Floats]:
    """Each level is half as far above the final loss as the one before, and a round number.

    Near its floor the loss is quadratic, so its root is what interpolates well.
    """
    from contourpy import LineType, contour_generator

    floor = min(float(losses.min()), final)
    rises = (losses.max() - floor) / 2.0 ** np.arange(1, CONTOURS + 1)
    levels = [round(floor + rise, 1 - math.ceil(math.log10(rise / 3))) for rise in rises if rise]
    tracer = contour_generator(xs, ys, np.sqrt(losses - floor), line_type=LineType.ChunkCombinedNan)
    lines = {float(level): tracer.lines(math.sqrt(level - floor))[0][0] for level in levels}
    return {level: NO_CURVES if each is None else np.asarray(each) for level, each in lines.items()}
