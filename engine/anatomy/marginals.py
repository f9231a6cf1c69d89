"""Naive Bayes along each axis: the factors whose product is a class's likelihood."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.anatomy.place import CURVE_POINTS, probed, require_fit, shown_bounds
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.models import Fit
from engine.scene.scene import Bounds


class Marginal(NamedTuple):
    """Densities for a numeric feature, and probabilities for a category."""

    axis: int
    places: Floats  # (n,)
    curves: Floats  # (classes, n)
    probe: float
    log_factors: Floats  # (classes,): ln p(x_j | class) at the probe


def marginals_of(
    analysis: Analysis, place: Sequence[float] | None = None, bounds: Bounds | None = None
) -> tuple[Marginal, ...]:
    """Each class's marginal along each observed axis, with its value at `place` or the probe."""
    if not analysis.scene.model.is_naive:
        raise InputError("Only naive Bayes is the product of its marginals.")
    require_fit(analysis)
    if analysis.columns[:2] != analysis.scene.axes:
        raise InputError("The axes are a projection, and the model is fitted on other features.")
    point, found = probed(analysis, place), []
    for axis in (k for k in analysis.observed if k < 2):
        fit = analysis.restricted((axis,))
        places = np.linspace(*(bounds or shown_bounds(analysis))[axis], 2 * CURVE_POINTS)
        at_probe = fit.log_likelihoods(point[None, [axis]])[:, 0]
        found.append(Marginal(axis, places, _curves(fit, places), point[axis], at_probe))
    if not found:
        raise InputError("Neither axis is observed.")
    return tuple(found)


def _curves(fit: Fit, places: Floats) -> Floats:
    if table := fit.count_tables().get(0):
        is_in_band = (places > -0.5) & (places < len(table.words) - 0.5)
        shares = np.nan_to_num(np.exp(table.log_probabilities(places)))
        return shares * is_in_band * fit.present[:, None]
    return np.exp(fit.log_likelihoods(places[:, None]))
