"""One frame of regression: its curves on the plane, and the conditional density at the probe."""

from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.line.regression import Curves, Regression, places_for, regression_of
from engine.scene.bands import why_not_numeric
from engine.scene.scene import Bounds

CURVE_PLACES = 121, 481  # during a drag, and at rest
MODE_STEPS = 5, 20  # of the search for the mode, likewise
DENSITY_PLACES = 200


class PointEstimate(NamedTuple):
    value: float
    density: float  # of the predicted coordinate there


class Prediction(NamedTuple):
    predicted: int  # the index of the predicted axis
    given: float  # the probe's other coordinate
    mode: PointEstimate
    mean: PointEstimate
    median: PointEstimate
    variance: float
    slope: float | None  # of the straight line that a single Gaussian gives
    weights: Floats  # of the components, once the probe's coordinate is seen
    places: Floats  # across the view
    density: Floats  # the conditional density at those places
    curves: Curves
    fitted_gaussians: bool  # the model has no Gaussians, so one was fitted to each class


def predict(analysis: Analysis, bounds: Bounds, *, fine: bool = True) -> Prediction:
    if reason := why_not_numeric(analysis.scene, "Regression"):
        raise InputError(reason)
    regression, fitted_gaussians = regression_of(analysis)
    predicted = regression.predicted
    seen = (analysis.scene.view.probe or (0.0, 0.0))[1 - predicted]
    span = bounds[1 - predicted]
    curves = analysis.memo.rough_or_fine("regression curves", _curves, fine, regression, span)
    given = regression.given(np.array([seen]))
    places = places_for(given, bounds[predicted], DENSITY_PLACES)
    values = given.mode(3 * MODE_STEPS[fine])[0], given.mean[0], given.median()
    densities = given.density(np.array(values)[:, None])[:, 0].tolist()
    mode, mean, median = map(PointEstimate, map(float, values), densities)
    return Prediction(
        predicted,
        seen,
        mode,
        mean,
        median,
        float(given.variance[0]),
        regression.slopes.item() if len(regression.slopes) == 1 else None,
        given.weights[:, 0],
        places,
        given.density(places[:, None])[:, 0],
        curves,
        fitted_gaussians,
    )


def _curves(fine: bool, regression: Regression, span: tuple[float, float]) -> Curves:
    count = CURVE_PLACES[fine] if len(regression.slopes) > 1 else 2
    return regression.curves(np.linspace(*span, count), MODE_STEPS[fine])
