"""Parzen windows at one point: what each single kernel adds to its class's density."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.anatomy.place import CURVE_POINTS, probed, require_fit
from engine.core.arrays import Floats, log_sum_exp
from engine.core.errors import InputError
from engine.densities.kernel_sum import FARTHEST, KernelSum
from engine.scene.extent import NARROWEST

MOST_CURVES = 40  # single kernels of each class
REACH = 3  # bandwidths on each side of the probe


class ClassKernels(NamedTuple):
    """A class's kernels, from the one that adds most at the probe to the one that adds least."""

    centres: Floats  # (n, d)
    bandwidths: Floats  # (d,)
    log_terms: Floats  # (n,): ln of N(x; x_n, h²) / n
    curves: Floats  # (at most MOST_CURVES, places): the first terms, along the line
    total: Floats  # (places,): the sum of all terms, along the line

    @property
    def log_density(self) -> float:
        return float(log_sum_exp(self.log_terms[:, None])[0])

    @property
    def shares(self) -> Floats:
        relative = np.exp(self.log_terms - self.log_terms[0])
        return relative / relative.sum()

    def needed_for(self, share: float) -> int:
        """The fewest kernels that make up this share of the density."""
        return min(int(self.shares.cumsum().searchsorted(share)) + 1, len(self.centres))


class Kernels(NamedTuple):
    """The line runs through the probe, along the first feature that is known there."""

    classes: dict[int, ClassKernels]
    columns: tuple[int, ...]  # of the table: the features that are known
    probe: Floats  # (d,)
    places: Floats


def kernels_of(analysis: Analysis, place: Sequence[float] | None = None) -> Kernels:
    """The kernels of each class that has points, as seen from `place` or the probe."""
    if not analysis.scene.model.has_kernels:
        raise InputError("Only Parzen windows put a kernel on each point.")
    require_fit(analysis)
    if any(analysis.categories):
        raise InputError("Kernels are drawn on numeric features, and one of these is a category.")
    point = probed(analysis, place)
    if not (keep := tuple(k for k in analysis.observed if not np.isnan(point[k]))):
        raise InputError("No feature is known at the probe.")
    sums, point = analysis.restricted(keep).kernel_sums(), point[list(keep)]
    columns = tuple(analysis.columns[k] for k in keep)
    reach = max(
        REACH * max(each.bandwidths[0] for each in sums.values()), NARROWEST * abs(point[0])
    )
    places = point[0] + np.linspace(-reach, reach, CURVE_POINTS)
    classes: dict[int, ClassKernels] = {}
    for label, each in sums.items():
        analysis.progress(len(classes) / len(sums))
        classes[label] = _seen_from(each, point, places)
    return Kernels(classes, columns, point, places)


def _seen_from(kernels: KernelSum, point: Floats, places: Floats) -> ClassKernels:
    def halved_squares(offsets: Floats, bandwidths: Floats) -> Floats:
        return np.square((offsets / bandwidths).clip(-FARTHEST, FARTHEST)) / 2

    drops = halved_squares(kernels.points - point, kernels.bandwidths)
    order = np.argsort(drops.sum(axis=1), kind="stable")
    centres, drops = kernels.points[order], drops[order]
    along = halved_squares(places - centres[:MOST_CURVES, :1], kernels.bandwidths[:1])
    logs = kernels.log_height - along - drops[:MOST_CURVES, 1:].sum(axis=1, keepdims=True)
    line = np.column_stack([places, np.tile(point[1:], (len(places), 1))])
    with np.errstate(over="ignore"):
        curves, total = np.exp(logs), np.exp(kernels.log_density(line))
    log_terms = kernels.log_height - drops.sum(axis=1)
    return ClassKernels(centres, kernels.bandwidths, log_terms, curves, total)
