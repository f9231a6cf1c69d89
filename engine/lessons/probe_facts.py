"""The numbers at a plane's probe, on its line, and of its regression."""

import numpy as np

from engine.decision.probe import Probe
from engine.lessons.fact import Fact, Value, known, path, printed
from engine.lessons.plane_analysis import PlaneAnalysis

MOST_PLACES = 4


def _line_probe(plane: PlaneAnalysis) -> Probe:
    return known(plane.section.probe if plane.section.problem.has_density else None)


def _crossing(plane: PlaneAnalysis, index: int) -> Value:
    edges = plane.section.regions.edges
    return plane.integral(edges[index] if index < len(edges) else None)


def _places(plane: PlaneAnalysis) -> str:
    edges = plane.section.regions.edges.tolist()
    more = " and more" if len(edges) > MOST_PLACES else ""
    return (" and ".join(printed(edge, "3") for edge in edges[:MOST_PLACES]) or "none") + more


def _least_prior(plane: PlaneAnalysis, label: int) -> Value:
    """The prior at which the prior odds times the class's best likelihood ratio equal 1."""
    logs = plane.section.tabulation.log_likelihoods
    return plane.integral(1 / (1 + np.exp((logs[label] - logs[plane.other(label)]).max())))


def _entropy(plane: PlaneAnalysis, label: int) -> Value:
    table = plane.section.tabulation
    if not table.has_areas or not np.isfinite(table.log_areas[label]):
        return None
    density = table.densities[label]
    entropy = -table.area_under(density * np.log(density.clip(1e-300)))
    return plane.integral(float(entropy), rough=True)


FACTS = {
    "probe.AXIS": path("Where the probe is.", "place"),
    "likelihood.CLASS": Fact(
        "The class's density at the probe.", lambda p, k: np.exp(p.density_probe.log_likelihoods[k])
    ),
    "joint.CLASS": Fact(
        "Likelihood times prior at the probe.", lambda p, k: np.exp(p.density_probe.log_joint[k])
    ),
    "evidence": Fact("p(x) at the probe.", lambda p: np.exp(p.density_probe.log_evidence)),
    "posterior.CLASS": path("The posterior at the probe.", "probe.posterior"),
    "discriminant.CLASS": path("ln likelihood + ln prior at the probe.", "probe.log_joint"),
    "ratio.CLASS": Fact(
        "One class's likelihood over the other's, at the probe.",
        lambda p, k: np.exp(p.log_ratio(p.probe.log_likelihoods, k)),
    ),
    "log-ratio.CLASS": Fact(
        "The log-likelihood ratio at the probe.",
        lambda p, k: p.log_ratio(p.probe.log_likelihoods, k),
    ),
    "log-odds.CLASS": Fact(
        "The log of one class's posterior over the other's, at the probe.",
        lambda p, k: p.log_ratio(p.probe.log_joint, k),
    ),
    "risk.ACTION": path("The conditional risk at the probe.", "probe.risks"),
    "action": Fact("The action taken at the probe.", lambda p: p.scene.actions[p.probe.action]),
    "doubt": Fact("1 − the largest posterior at the probe.", lambda p: 1 - p.probe.posterior.max()),
    "votes.CLASS": Fact(
        "The votes of the probe's neighbours.", lambda p, k: known(p.near.votes)[k]
    ),
    "distance.CLASS": Fact(
        "The model's distance from probe to mean. Gaussians need the probe's table of distances.",
        lambda p, k: known(p.near.distances)[k],
    ),
    "ruler.CLASS": Fact(
        "The Euclidean distance, likewise.", lambda p, k: known(p.near.straight)[k]
    ),
    "filled.posterior.CLASS": path(
        "The posterior with the mean in place of an unobserved feature.", "filled_probe.posterior"
    ),
    "filled.action": Fact(
        "The action with the mean filled in.", lambda p: p.scene.actions[p.filled_probe.action]
    ),
    "line.likelihood.CLASS": Fact(
        "The class's density on the line, at the probe's place.",
        lambda p, k: np.exp(_line_probe(p).log_likelihoods.item(k)),
    ),
    "line.evidence": Fact(
        "p(x) on the line, at the probe's place.", lambda p: np.exp(_line_probe(p).log_evidence)
    ),
    "line.crossings": Fact(
        "How often the action changes along the line.", lambda p: len(p.section.regions.edges)
    ),
    "line.crossing.N": Fact("The place of a change, counted from the left.", _crossing),
    "line.places": Fact("The places of the changes, or “none”.", _places),
    "line.excess": Fact(
        "What the line's threshold adds to the least error.",
        lambda p: p.integral(p.section.excess if p.section.has_threshold else 0),
    ),
    "line.least-prior.CLASS": Fact(
        "The prior below which a class is likelier nowhere on the line.", _least_prior
    ),
    "line.mean.CLASS": Fact(
        "The class's mean along the line.", lambda p, k: p.integral(p.section.moments[0][k])
    ),
    "line.variance.CLASS": Fact(
        "The class's variance along the line.", lambda p, k: p.integral(p.section.moments[1][k])
    ),
    "line.entropy.CLASS": Fact("The class's entropy along the line, in nats.", _entropy),
    "line.d-prime": Fact(
        "The gap between two means along the line, over the root of the mean variance.",
        lambda p: p.integral(known(p.section.separation).value),
    ),
    "window.ones": Fact(
        "The positive points in the sliding window.", lambda p: known(p.section.window).counts[0]
    ),
    "window.count": Fact(
        "All the points in the sliding window.", lambda p: known(p.section.window).counts[1]
    ),
    "regression.mode": path("The likeliest prediction.", "prediction.mode.value"),
    "regression.mean": path("The prediction of least squared error.", "prediction.mean.value"),
    "regression.median": path("The prediction of least absolute error.", "prediction.median.value"),
    "regression.variance": path("The variance of the predicted coordinate.", "prediction.variance"),
    "regression.slope": path("The slope of a single Gaussian's regression.", "prediction.slope"),
    "regression.mode.density": path("The density at the mode.", "prediction.mode.density"),
    "regression.mean.density": path("The density at the mean.", "prediction.mean.density"),
}
