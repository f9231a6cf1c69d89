"""The picture of a mean being learnt: curves along one feature, or ellipses on two."""

import math
from functools import partial

import numpy as np

from engine.core.arrays import Floats
from engine.core.wording import counted, number
from engine.densities import Gaussian
from engine.densities.gaussian import RADIUS_95, UNIT_CIRCLE
from engine.learning.mean import MeanLearning
from engine.learning.picture import (
    CURVES,
    NO_CURVE,
    Curve,
    Handle,
    Mark,
    Picture,
    density_top,
    rounded,
)
from engine.learning.settings import with_entries
from engine.scene.extent import bounds_between
from engine.scene.learning_view import LEAST_SD, MOST_CORRELATION, MOST_SD
from engine.scene.scene import Scene

REACH = 3.0  # the axes show so many standard deviations of the class and of the prior
STEPS = np.linspace(-5, 5, 161)[:, None]  # of a curve, in standard deviations
NARROWEST = 0.01  # of a dragged prior, as a share of the class's standard deviation
SPREADS = {
    "truth": "The class’s spread is taken as known, from its true distribution.",
    "class": "The class’s spread is taken as known, from all of its points.",
    "all": "The class has too few points for a spread, so that of all classes is taken as known.",
    "typed": "The class’s spread is taken as known.",
}


def deviations(gaussian: Gaussian) -> Floats:
    return np.sqrt(np.diagonal(gaussian.covariance))


def mean_picture(scene: Scene, learnt: MeanLearning) -> Picture:
    of_class, is_planar = scene.classes[learnt.label], len(learnt.columns) == 2
    names = [scene.points.features[column] for column in learnt.columns]
    densities = learnt.prior, learnt.likelihood, learnt.posterior, learnt.predictive
    estimates = {"MAP": learnt.map, "ML": learnt.ml, "True mean": learnt.true_mean}
    low, high = _extent(learnt)
    scale, points = np.sqrt(learnt.covariance.diagonal()), learnt.points[: learnt.n]
    if not is_planar:
        top = density_top(*(math.exp(each.log_peak) for each in densities if each))
        low, high = np.append(low, 0), np.append(high, top)
        points = np.pad(points, ((0, 0), (0, 1)))
    curves = {name: _curve(each) for name, each in zip(CURVES, densities, strict=True)}
    if not is_planar:  # the other curves' means are marked as ML and MAP
        places, numbers = curves["Prior"]
        curves["Prior"] = Curve(places, f"{_stated(np.array(learnt.prior.mean), scale)} {numbers}")
    scaling = "Each ellipse holds 95%." if is_planar else "Each curve has an area of 1."
    return Picture(
        f"Mean of {of_class.name}, after {learnt.n:,} of {counted(learnt.total, 'point')}",
        f"{SPREADS[learnt.spread]} {scaling}",
        of_class,
        bounds_between(low, high),
        (names[0], names[1] if is_planar else "density"),
        is_planar,
        curves,
        [
            Mark(name, np.pad(at, (0, 2 - len(at))), _stated(at, scale))
            for name, at in estimates.items()
            if at is not None
        ],
        points,
        _handles(scene, learnt),
    )


def _extent(learnt: MeanLearning) -> tuple[Floats, Floats]:
    """Room for the prior and the whole class, however many points have arrived."""
    mean, prior_sd = np.array(learnt.prior.mean), deviations(learnt.prior)
    class_sd = np.sqrt(learnt.covariance.diagonal())
    reach = REACH * np.hypot(prior_sd, class_sd)  # of the first predictive
    places = [mean - reach, mean + reach]
    centres = [learnt.points.mean(axis=0)] if learnt.total else []
    for centre in centres + ([] if learnt.true_mean is None else [learnt.true_mean]):
        places += [centre - REACH * class_sd, centre + REACH * class_sd]
    every = np.vstack([*places, learnt.points])
    low, high = every.min(axis=0), every.max(axis=0)
    return low - 0.02 * (high - low), high + 0.02 * (high - low)


def _stated(place: Floats, scale: Floats) -> str:
    """With enough digits to show a hundredth of the class's spread."""
    text = ", ".join(number(rounded(x, sd), 12) for x, sd in zip(place, scale, strict=True))
    return f"({text})" if len(place) > 1 else text


def _curve(gaussian: Gaussian | None) -> Curve:
    if not gaussian:
        return Curve(NO_CURVE)
    if gaussian.dimensions == 2:
        return Curve(gaussian.place(RADIUS_95 * UNIT_CIRCLE))
    places = np.hstack([gaussian.place(STEPS), np.exp(gaussian.log_peak - STEPS**2 / 2)])
    return Curve(places, f"± {number(deviations(gaussian)[0])}")


def _handles(scene: Scene, learnt: MeanLearning) -> list[Handle]:
    """On a curve, its peak and one deviation out. On an ellipse, its centre, right end and top."""
    view, columns, prior = scene.view.learning, learnt.columns, learnt.prior
    mean, sds, scale = np.array(prior.mean), deviations(prior), learnt.covariance.diagonal() ** 0.5
    radius = RADIUS_95 if len(columns) == 2 else 1

    def moved(to: Floats) -> dict[str, object]:
        entries = {column: rounded(to[k], scale[k]) for k, column in enumerate(columns)}
        return {"prior_mean": with_entries(view.prior_mean, entries)}

    def widened(side: int, to: Floats) -> dict[str, object]:
        arm = (to[: len(mean)] - mean) / radius
        sd = np.clip(max(abs(arm[side]), NARROWEST * scale[side]), LEAST_SD, MOST_SD)
        entry = {columns[side]: rounded(sd, sd)}
        settings: dict[str, object] = {"prior_sd": with_entries(view.prior_sd, entry)}
        if len(columns) == 2:  # the ellipse reaches furthest along x at (sd_x, correlation sd_y)
            correlation = np.sign(arm[side]) * arm[1 - side] / sds[1 - side]
            limited = np.clip(correlation, -MOST_CORRELATION, MOST_CORRELATION)
            settings["prior_correlation"] = rounded(limited, 1)
        return settings

    if len(columns) == 2:
        places = [mean, *(mean + radius * np.array(prior.covariance) / sds[:, None])]
    else:
        peak = math.exp(prior.log_peak)
        places = [np.append(mean, peak), np.append(mean + sds, peak * math.exp(-1 / 2))]
    widths = (Handle(place, partial(widened, side)) for side, place in enumerate(places[1:]))
    return [Handle(places[0], moved), *widths]
