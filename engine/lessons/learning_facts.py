"""The numbers of Bayesian learning, as the scene's view sets it up."""

import math

from engine.core.arrays import Floats
from engine.densities import Gaussian
from engine.learning.mean import MeanLearning, learn_mean
from engine.learning.proportion import ProportionLearning, learn_proportion
from engine.learning.settings import is_of_mean
from engine.lessons.fact import Fact, known
from engine.lessons.plane_analysis import PlaneAnalysis


def _mean(plane: PlaneAnalysis) -> MeanLearning:
    return learn_mean(plane.analysis.beside("quoted learning", plane.scene))


def _proportion(plane: PlaneAnalysis) -> ProportionLearning:
    return learn_proportion(plane.analysis)


def _along(plane: PlaneAnalysis, values: Floats | None, axis: int) -> float:
    by_column = dict(zip(_mean(plane).columns, known(values).tolist(), strict=True))
    return known(by_column.get(plane.scene.axes[axis]))


def _sd(plane: PlaneAnalysis, gaussian: Gaussian, axis: int) -> float:
    return math.sqrt(_along(plane, (gaussian.root**2).sum(axis=1), axis))


FACTS = {
    "learning.n": Fact(
        "In Bayesian learning, how many points have arrived.",
        lambda p: (_mean(p) if is_of_mean(p.scene) else _proportion(p)).n,
    ),
    "learning.ml.AXIS": Fact(
        "The ML estimate of the mean.", lambda p, axis: _along(p, _mean(p).ml, axis)
    ),
    "learning.map.AXIS": Fact(
        "The MAP estimate of the mean.", lambda p, axis: _along(p, _mean(p).map, axis)
    ),
    "learning.posterior-sd.AXIS": Fact(
        "The standard deviation of the mean's posterior.",
        lambda p, axis: _sd(p, _mean(p).posterior, axis),
    ),
    "learning.predictive-sd.AXIS": Fact(
        "That of the predictive.", lambda p, axis: _sd(p, _mean(p).predictive, axis)
    ),
    "proportion.yes": Fact(
        "How many of the points that have arrived count as yes.", lambda p: _proportion(p).k
    ),
    "proportion.ml": Fact("The ML estimate of the proportion.", lambda p: _proportion(p).ml),
    "proportion.map": Fact("The MAP estimate of the proportion.", lambda p: _proportion(p).map),
    "proportion.predictive": Fact(
        "The chance that the next point is a yes.", lambda p: _proportion(p).predictive
    ),
}
