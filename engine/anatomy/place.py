"""Where a model is looked at."""

from collections.abc import Sequence

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import probe_point
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Bounds

CURVE_POINTS = 241


def require_fit(analysis: Analysis) -> None:
    if not analysis.learnt.present.any():
        raise InputError("There are no training points yet.")
    if not analysis.observed:
        raise InputError("No feature is observed, so the priors alone decide.")


def shown_bounds(analysis: Analysis) -> Bounds:
    return analysis.scene.view.bounds or fitted_bounds(analysis.scene)


def probed(analysis: Analysis, place: Sequence[float] | None) -> Floats:
    """Each fitted feature's value at a place on the plane, by default the probe's."""
    if place is None:
        place = analysis.scene.view.probe or np.mean(shown_bounds(analysis), axis=1).tolist()
    return probe_point(analysis, np.resize(np.array(place, float), 2).tolist())
