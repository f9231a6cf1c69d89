"""The picture of a proportion being learnt, and what it has to do with smoothing."""

import math

import numpy as np

from engine.core.arrays import Floats
from engine.core.wording import counted, fixed, number
from engine.learning.conjugate import Beta, proportion_posterior, smoothing_prior
from engine.learning.picture import NO_CURVE, Curve, Handle, Mark, Picture, density_top, rounded
from engine.learning.proportion import ProportionLearning
from engine.scene.scene import Scene

EDGE = 0.01  # a dragged mean stays so far from 0 and 1, and an endless peak is measured there
LEAST_WORTH, MOST_WORTH = 0.2, 10_000  # of a dragged prior, in points
ACROSS, NEAR = np.linspace(0, 1, 301), np.linspace(-6, 6, 121)


def proportion_picture(scene: Scene, learnt: ProportionLearning) -> Picture:
    of_class, prior, posterior = scene.classes[learnt.label], learnt.prior, learnt.posterior
    event = of_class.name
    if learnt.feature is not None:
        feature, value = scene.points.features[learnt.feature], learnt.values[learnt.value]
        is_word = scene.points.categories[learnt.feature]
        event = f"{feature} {'= ' if is_word else ''}{value} | {of_class.name}"
    estimates = {"MAP": learnt.map, "ML": learnt.ml, "Predictive": learnt.predictive}
    top = density_top(*map(_peak, (prior, learnt.likelihood, posterior)))
    return Picture(
        f"{learnt.k:,} yes and {learnt.n - learnt.k:,} no, "
        f"after {learnt.n:,} of {counted(learnt.total, 'point')}",
        smoothing_remark(learnt),
        of_class,
        ((-EDGE, 1 + EDGE), (0.0, top)),
        (f"P({event})", "density"),
        False,
        {
            "Prior": Curve(_curve(prior), _stated(prior, "improper")),
            "Likelihood": Curve(_curve(learnt.likelihood)),
            "Posterior": Curve(_curve(posterior), _stated(posterior, "improper")),
        },
        [Mark(name, np.array([x, 0]), fixed(x)) for name, x in estimates.items() if x is not None],
        np.pad(learnt.trials[: learnt.n, None].astype(float), ((0, 0), (0, 1))),
        _handles(prior),
    )


def smoothing_remark(learnt: ProportionLearning) -> str:
    """How a prior amounts to naive Bayes' smoothing, worked out on all the points."""
    if learnt.feature is None:
        return (
            "The prior Beta(α, β) counts as α earlier points of this class and β of the others. "
            "The predictive, (yes + α) / (n + α + β), is the chance that the next is of this class."
        )
    values, k, n = len(learnt.values), int(learnt.trials.sum()), learnt.total
    prior, a = smoothing_prior(learnt.smoothing, values), number(learnt.smoothing, 6)
    remark = (
        f"Naive Bayes’ smoothing a = {a}, over V = {values} values, "
        f"is the prior Beta(a, a(V − 1)) = {_stated(prior)}."
    )
    if (share := proportion_posterior(prior, k, n).mean) is None:
        return remark
    whose = ", which the model uses" if learnt.is_models else ""
    return (
        f"{remark} With all the points, its predictive is "
        f"({k:,} + {a}) / ({n:,} + {a} × {values}) = {fixed(share)}{whose}."
    )


def _stated(beta: Beta, if_improper: str = "") -> str:
    text = f"Beta({number(beta.a, 5)}, {number(beta.b, 5)})"
    return f"{text}, {if_improper}" if if_improper and not beta.is_proper else text


def _mean_and_sd(beta: Beta) -> tuple[float, float]:
    """Beta(0, 0) has neither, and gets those of the limit of Beta(a, a)."""
    if beta.mean is None or beta.variance is None:
        return 0.5, 0.5
    return beta.mean, math.sqrt(beta.variance)


def _curve(beta: Beta | None) -> Floats:
    if not beta or not beta.is_proper:
        return NO_CURVE
    mean, sd = _mean_and_sd(beta)
    thetas = np.unique(np.append(ACROSS, mean + sd * NEAR).clip(1e-12, 1 - 1e-12))
    return np.column_stack([thetas, beta.density(thetas)])


def _height(beta: Beta, theta: float) -> float:
    return float(beta.density(np.clip(theta, 1e-12, 1 - 1e-12))) if beta.is_proper else 0.0


def _peak(beta: Beta | None) -> float:
    """At least 1. Where the density rises without end, its height near that end."""
    if not beta or (mode := beta.mode) is None:
        return 1.0
    is_endless = min(beta.a, beta.b) < 1
    return max(1.0, _height(beta, abs(mode - EDGE) if is_endless else mode))


def _handles(prior: Beta) -> list[Handle]:
    """The mean, and one standard deviation from it towards the middle."""
    (mean, sd), worth = _mean_and_sd(prior), prior.a + prior.b

    def settings(mean: float, worth: float) -> dict[str, object]:
        mean, worth = min(max(mean, EDGE), 1 - EDGE), min(max(worth, LEAST_WORTH), MOST_WORTH)
        return {"beta": tuple(rounded(each, each) for each in (mean * worth, (1 - mean) * worth))}

    def widened(to: Floats) -> dict[str, object]:
        variance = max((to[0] - mean) ** 2, 1e-12)
        return settings(mean, mean * (1 - mean) / variance - 1)  # from the beta's variance

    side = mean + (sd if mean <= 0.5 else -sd)
    return [
        Handle(np.array([mean, _height(prior, mean)]), lambda to: settings(to[0], worth)),
        Handle(np.array([side, _height(prior, side)]), widened),
    ]
