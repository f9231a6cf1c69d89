"""The boundary of two classes in closed form, where their log-likelihoods are quadratic."""

import math
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.points import Role
from engine.decision.conic import Conic, ConicName, Equation
from engine.decision.rule import TIE, Rule
from engine.densities import Gaussian
from engine.models import DensityFit, Fit


class Edge(NamedTuple):
    """A curve between two regions, with the action taken on each side of it."""

    equation: Equation
    greater: str  # where the equation's left side is the greater
    less: str

    @property
    def sides(self) -> str:
        return f"“{self.greater}” where left > right, “{self.less}” where left < right"


def boundary_name(analysis: Analysis) -> ConicName | None:
    """The boundary's shape. None unless two classes have linear or quadratic discriminants."""
    conics = _boundaries(analysis)
    if conics is None:
        return None
    return next((name for conic in conics.values() if (name := conic.name) != "none"), "none")


def boundary_edges(analysis: Analysis) -> list[Edge]:
    """The curves at which the action changes, where they have a closed form."""
    scene, conics = analysis.scene, _boundaries(analysis)
    if not conics:
        return []
    # One log-likelihood ratio in each region: above the first level, between two, below the last.
    levels = np.array(list(conics))
    beyond = 1 + abs(levels).max()
    ratios = [levels[0] + beyond, *(levels[1:] + levels[:-1]) / 2, levels[-1] - beyond]
    logs = np.full((len(scene.classes), len(ratios)), -np.inf)
    logs[analysis.fit.present] = ratios, np.zeros(len(ratios))
    actions = [scene.actions[action] for action in analysis.rule.decide(logs).actions]
    edges = []
    for conic, sides in zip(conics.values(), pairwise(actions), strict=True):
        if conic.name != "none":
            equation = conic.equation(scene.axis_names)
            edges.append(Edge(equation, *(sides if equation.keeps_sign else sides[::-1])))
    return edges


def _boundaries(analysis: Analysis) -> dict[float, Conic] | None:
    """For each of the rule's thresholds, the curve on which the log-likelihood ratio is at it."""
    labels = analysis.fit.present.nonzero()[0].tolist()
    if len(labels) != 2 or not analysis.is_planar:
        return None

    fit, origin = analysis.fit, _within_data(analysis, labels[0])
    if not (conic := analysis.memo("log-ratio conic", _log_ratio, fit, labels, origin)):
        return None
    levels = _thresholds(analysis.rule.deciding, labels)
    return {level: conic._replace(f=conic.f - level) for level in levels}


def _within_data(analysis: Analysis, label: int) -> Floats:
    fit = analysis.fit
    if isinstance(fit, DensityFit) and isinstance(density := fit.densities[label], Gaussian):
        return np.array(density.mean)
    points = analysis.sample(Role.TRAINING).complete().values
    return points[0] if len(points) else np.zeros(2)


def _log_ratio(fit: Fit, labels: list[int], origin: Floats) -> Conic | None:
    """ln p(x | first) - ln p(x | second), expanded about a point. None unless it is quadratic."""
    if (quadrics := fit.quadrics()) is None:
        return None
    x, y = origin.tolist()

    def expansion(label: int) -> tuple[float, ...]:
        (a, b, d), (_, c, e), (_, _, f) = quadrics[label].tolist()
        slope_x, slope_y = a * x + b * y + d, b * x + c * y + e
        if abs(f) < 1e4:
            value = (slope_x + d) * x + (slope_y + e) * y + f
        else:  # far from 0 that sum would lose its digits
            value = float(fit.log_likelihoods(origin[None])[label, 0])
        return a, b, c, slope_x, slope_y, value

    pairs = list(zip(*map(expansion, labels), strict=True))
    a, b, c, d, e, f = (first - second for first, second in pairs)
    size_a, _, size_c, size_d, size_e, _ = (abs(first) + abs(second) for first, second in pairs)
    # A unit is the distance over which the log-likelihoods change by about 1.
    across, up = 1 / (size_a**0.5 or size_d or 1), 1 / (size_c**0.5 or size_e or 1)
    scaled = a * across * across, b * across * up, c * up * up, d * across, e * up
    return Conic(*scaled, f, (x, y), (across, up))


def _thresholds(rule: Rule, labels: list[int]) -> list[float]:
    """The log-likelihood ratios at which the best action changes.

    In the posterior odds r an action's risk is proportional to the line r loss1 + loss2. The best
    action changes where two lines cross with none below them.
    """
    first, second = rule.log_priors[labels].tolist()
    if not math.isfinite(log_odds := first - second):
        return []
    lines = set(map(tuple, rule.regret[:, labels].tolist()))
    crossings = set()
    for pair in combinations(sorted(lines), 2):
        (gentle, high), (steep, low) = pair
        run, rise = steep - gentle, high - low  # they cross at r = rise / run
        if run > 0 and rise > 0:
            risk = (gentle * rise + high * run) * (1 - TIE)
            if all(slope * rise + start * run >= risk for slope, start in lines):
                crossings.add(round(math.log(rise) - math.log(run) - log_odds, 12))
    return sorted(crossings, reverse=True)
