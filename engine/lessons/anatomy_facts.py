"""The numbers of the views that show what a model is made of."""

import math

from engine.anatomy.kernels import ClassKernels, kernels_of
from engine.anatomy.marginals import marginals_of
from engine.anatomy.weights import weights_of
from engine.lessons.fact import Fact, known
from engine.lessons.plane_analysis import PlaneAnalysis


def _entry(plane: PlaneAnalysis, vector: str, axis: int) -> float:
    values = known(getattr(weights_of(plane.analysis), vector))
    return float(known(values[axis] if axis < len(values) else None))


def _factor(plane: PlaneAnalysis, label: int, axis: int) -> float:
    by_axis = {each.axis: each for each in marginals_of(plane.analysis)}
    return math.exp(known(by_axis.get(axis)).log_factors[label])


def _kernels(plane: PlaneAnalysis, label: int) -> ClassKernels:
    return known(kernels_of(plane.analysis).classes.get(label))


FACTS = {
    "pair.w.AXIS": Fact(
        "An entry of w, for the pair of Gaussians in the view `weights`.",
        lambda p, axis: _entry(p, "w", axis),
    ),
    "pair.x0.AXIS": Fact("A coordinate of their x0.", lambda p, axis: _entry(p, "x0", axis)),
    "pair.angle": Fact(
        "The degrees between w and the line that joins their means.",
        lambda p: weights_of(p.analysis).angle,
    ),
    "marginal.CLASS.AXIS": Fact("Naive Bayes' factor for an axis, at the probe.", _factor),
    "kernels.CLASS.largest": Fact(
        "The share of a Parzen density at the probe that its largest kernel gives.",
        lambda p, k: float(_kernels(p, k).shares[0]),
    ),
    "kernels.CLASS.needed": Fact(
        "The fewest kernels that give 90% of it.", lambda p, k: _kernels(p, k).needed_for(0.9)
    ),
}
