"""The marginal density of w · x for a unit vector w, and the intervals that hold its mass."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, log, log_sum_exp
from engine.densities import Density, Gaussian, Mixture, PiecewiseLinear
from engine.densities.affine import AffineDensity
from engine.densities.histogram import Histogram
from engine.densities.kernel_sum import KernelSum
from engine.densities.student import IndependentT, StudentT
from engine.line.axis import Axis
from engine.line.binned_kde import BinnedKDE

REACH = 8.0  # standard deviations of a Gaussian; the mass beyond is 1e-15
AFFINE_REACH = 16.0  # in the units of a shape's own axes: enough for a Laplace tail
TAIL_BINS = 4  # a histogram has faded by e^-16 there
MOST_EXACT_KERNELS = 50  # summed one by one at rest; more are binned
RESOLUTION = 12, 64  # grid nodes to a bandwidth: during a drag, and at rest
STUDENT_RADIUS = 5.0  # a t is followed until as little is left as this radius leaves of a Gaussian
CONVOLUTION_NODES = 200
LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2

Interval = tuple[float, float]
LogDensity = Callable[[Floats], Floats]  # of places (n,)


class Marginal(NamedTuple):
    log_density: LogDensity
    intervals: list[Interval]  # intervals that hold its mass; each gets equally many nodes
    rough: LogDensity | None = None  # a quicker approximation, for use during a drag


def projected(density: Density, axis: Axis) -> Marginal:
    """The density of x · direction. A 1-D density is that of the first axis, and is unchanged."""
    direction = np.array(axis.direction[: density.dimensions])
    if isinstance(density, Gaussian | Mixture):
        return _of_gaussians(density, direction)
    if isinstance(density, StudentT):
        return _of_student(density, direction)
    if isinstance(density, KernelSum):
        return _of_kernels(density, direction)
    if isinstance(density, Histogram):
        return _of_histogram(density, direction)
    if isinstance(density, PiecewiseLinear):
        return Marginal(partial(_on_line, density), [(density.places[0], density.places[-1])])
    assert isinstance(density, AffineDensity)
    middle = float(direction @ density.centre)
    reach = AFFINE_REACH * float(np.linalg.norm(direction @ density.matrix))
    if density.dimensions == 2:
        turn = np.array([direction, axis.normal])
        turned = density if axis.feature is not None else density.transformed(turn, np.zeros(2))
        density = turned.marginal((axis.feature or 0,))
    intervals = [(middle - r, middle + r) for r in (reach, reach / 4)]
    return Marginal(partial(_on_line, density), intervals)


def slice_intervals(density: Density, axis: Axis) -> list[Interval]:
    """The intervals of the line itself in which a 2-D density has its mass.

    Those of the marginal serve, except for a Gaussian, whose slice on a far line peaks elsewhere.
    """
    if not isinstance(density, Gaussian | Mixture):
        return projected(density, axis).intervals
    intervals = []
    for _, each in weighted_components(density):
        slope, start = each.whitening @ axis.direction, each.whitening @ (axis.origin - each.mean)
        deviation = 1 / math.hypot(*slope)
        middle = -float(start @ (slope * deviation)) * deviation
        intervals.append((middle - REACH * deviation, middle + REACH * deviation))
    return intervals


def weighted_components(density: Gaussian | Mixture) -> list[tuple[float, Gaussian]]:
    """(weight, Gaussian) for each component whose weight is above 0."""
    if isinstance(density, Gaussian):
        return [(1.0, density)]
    parts = zip(density.shares.tolist(), density.components, strict=True)
    return [(share, each) for share, each in parts if share]


def log_normal(places: Floats, mean: Floats | float, deviation: Floats | float) -> Floats:
    z = ((places - mean) / deviation).clip(-1e150, 1e150)
    return z * z / -2 - (np.log(deviation) + LOG_ROOT_TWO_PI)


def _on_line(density: Density, places: Floats) -> Floats:
    return density.log_density(places[:, None])


def _of_gaussians(density: Gaussian | Mixture, direction: Floats) -> Marginal:
    """w · x ~ N(w · mean, w' covariance w), for each component."""
    normals = [
        (math.log(share), float(direction @ each.mean), math.hypot(*(direction @ each.root)))
        for share, each in weighted_components(density)
    ]
    intervals = [(mean - REACH * width, mean + REACH * width) for _, mean, width in normals]
    if len(normals) == 1:
        return Marginal(lambda places: log_normal(places, *normals[0][1:]), intervals)
    log_shares, means, widths = np.array(normals).T[:, :, None]
    return Marginal(lambda at: log_sum_exp(log_shares + log_normal(at, means, widths)), intervals)


def _of_student(density: StudentT, direction: Floats) -> Marginal:
    """w · x is a t again. With independent features it is a sum of two, found by convolution."""
    line = density.along(direction)
    (middle,), width = line.core.mean, line.core.root.item()
    count = 1 + math.ceil(math.log(max(float(line.radius(STUDENT_RADIUS)) / REACH, 1), 4))
    reaches = (REACH * width * 4**k for k in range(count))
    intervals = [(middle - reach, middle + reach) for reach in reaches]
    if not isinstance(density, IndependentT) or (abs(direction) > 1e-12).sum() == 1:
        return Marginal(partial(_on_line, line), intervals)
    terms = (each.along(w) for each, w in zip(density.factors, direction[:, None], strict=True))
    narrow, wide = sorted(terms, key=lambda term: term.core.covariance)
    ((shifts, masses, _),) = narrow.nodes(CONVOLUTION_NODES)

    def log_density(places: Floats) -> Floats:
        shifted = _on_line(wide, (places - shifts).ravel()).reshape(len(shifts), -1)
        return log_sum_exp(shifted + log(masses)[:, None])

    return Marginal(log_density, intervals)


def _of_kernels(density: KernelSum, direction: Floats) -> Marginal:
    centres, width = density.points @ direction, math.hypot(*(direction * density.bandwidths))
    # The intervals skip gaps, and are short enough for their nodes to resolve a kernel.
    margin, low, high = REACH * width, float(centres.min()), float(centres.max())
    intervals, length = [(low - margin, high + margin)], 8 * margin
    if high - low > 6 * margin:  # cells of one grid, which classes of one bandwidth can share
        cells = np.unique(np.floor(np.add.outer([-margin, margin], centres) / length)).tolist()
        intervals = [(cell * length, (cell + 1) * length) for cell in cells]

    @cache
    def summed(fine: bool) -> LogDensity:
        is_exact = fine and len(centres) <= MOST_EXACT_KERNELS
        if is_exact or not BinnedKDE.suits(centres, width, RESOLUTION[fine]):
            return partial(_on_line, KernelSum(centres[:, None], np.array([width])))
        return BinnedKDE(centres, width, RESOLUTION[fine]).log_density

    return Marginal(lambda at: summed(True)(at), intervals, lambda at: summed(False)(at))


def _of_histogram(density: Histogram, direction: Floats) -> Marginal:
    ends = np.array(
        [bins.edges[[0, -1]] + TAIL_BINS * bins.width * np.array([-1, 1]) for bins in density.bins]
    )
    low, high = np.sort(direction[:, None] * ends, axis=1).sum(axis=0).tolist()
    used = np.flatnonzero(direction).tolist()
    if len(used) == 1:
        line, sign = density.marginal((used[0],)), direction[used[0]]
        return Marginal(lambda places: _on_line(line, sign * places), [(low, high)])

    # The features are independent, so the sum's density is a convolution. The narrower term is
    # cut into thin even strips, and the wider one's distribution function averages over each.
    widths = [abs(w) * bins.width for w, bins in zip(direction, density.bins, strict=True)]
    narrow, wide = (_cumulative(density, k, direction[k]) for k in np.argsort(widths).tolist())
    masses, strips = np.diff(narrow[1]), np.diff(narrow[0])

    def log_density(places: Floats) -> Floats:
        below = np.interp(places[:, None] - narrow[0], *wide)
        return log((np.diff(-below, axis=1) @ (masses / strips)).clip(0))

    return Marginal(log_density, [(low, high)])


def _cumulative(density: Histogram, feature: int, weight: float) -> tuple[Floats, Floats]:
    """The CDF of weight x feature, as rising values and the mass below each."""
    bins = density.bins[feature]
    tail = bins.width * TAIL_BINS * np.linspace(0, 1, 33)[1:] ** 2
    cuts = np.concatenate([bins.edges[0] - tail[::-1], bins.edges, bins.edges[-1] + tail])
    heights = np.exp(bins.log_density(density.probabilities[feature], (cuts[1:] + cuts[:-1]) / 2))
    below = np.append(0, np.cumsum(heights * np.diff(cuts)))
    below /= below[-1]
    return (weight * cuts, below) if weight > 0 else (weight * cuts[::-1], 1 - below[::-1])
