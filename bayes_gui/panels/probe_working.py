"""Bayes' rule at the probe, as tables of text. It runs on the worker."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bayes_gui.widgets.readout import Cell, class_cell, heading
from engine.analysis import Analysis
from engine.arrays import Floats, log, log_sum_exp
from engine.nearness import Nearness, nearness
from engine.probe import Probe
from engine.scene import Scene
from engine.wording import exponential, fixed, fraction, number

MOST_WORKED_LETTERS = 18

Column = list[Cell]


class Working(NamedTuple):
    bayes: list[list[Cell]]
    risks: list[list[Cell]]
    verdict: str
    ink: str
    filled_in: str = ""  # what the mean in place of an unobserved feature would have said
    near: Nearness | None = None
    rows: tuple[int, int] = 0, 0  # of the likeliest class in one table, and the action in the other


def working(analysis: Analysis) -> Working | None:
    scene = analysis.scene
    if not (place := scene.view.probe) or not analysis.fit.present.any():
        return None
    inputs = analysis.fit, analysis.rule, analysis.training.sample, scene.classes, scene.actions
    shown = place, scene.view.probe_table
    return analysis.memo("working", lambda *_: _worked(analysis, place), inputs, shown)


def _worked(analysis: Analysis, place: tuple[float, float]) -> Working:
    scene = analysis.scene
    probe, near = analysis.probe(place), nearness(analysis, place)
    return Working(
        _bayes_cells(analysis, probe, near),
        [_risk_cells(scene, probe, action) for action in analysis.bayes_rule.options],
        verdict_of(scene, probe, by_threshold=analysis.cut is not None),
        (*scene.action_colours, "muted")[probe.action],
        _filled_in(analysis, place),
        near,
        (1 + probe.likeliest, int(analysis.bayes_rule.options.searchsorted(probe.action))),
    )


def _bayes_cells(analysis: Analysis, probe: Probe, near: Nearness | None) -> list[list[Cell]]:
    scene, table, has_density = (
        analysis.scene,
        analysis.scene.view.probe_table,
        analysis.has_density,
    )
    shift = (
        0.0 if has_density else float(np.nan_to_num(log_sum_exp(probe.log_likelihoods), neginf=0))
    )
    likelihood = "p(x|ω)" if has_density else "∝ p(x|ω)"
    about = (
        "The likelihood: the class's density at the probe. It may exceed 1."
        if has_density
        else "This model has no density. Only the ratios of these numbers mean anything."
    )
    prior = _column(
        "× P(ω)", "The prior.", (fixed(p) if p >= 5e-4 else number(p, 1) for p in probe.priors)
    )
    discriminant = _column(
        "= g(x)", "The discriminant: the largest is the likeliest.", _logs(probe.log_joint)
    )
    footer = []
    if table == "discriminants":
        columns = [
            _column("ln p(x|ω)", about, _logs(probe.log_likelihoods)),
            _column("+ ln P", "The log of the prior.", _logs(log(probe.priors))),
            discriminant,
        ]
    elif near and near.votes is not None:
        sizes = (f"{size:,}" for size in analysis.training.sample.counts)
        votes = _column("votes", "Of the nearest training points.", map(number, near.votes))
        columns = [votes, _column("÷ N", "The class's training points.", sizes), prior]
    elif near and near.distances is not None and near.straight is not None:
        columns = [
            _column(
                "distance",
                "From the class's mean, under the model's metric.",
                _logs(near.distances),
            ),
            _column("ruler", "The Euclidean distance from the mean.", _logs(near.straight)),
            [heading("g(x)", discriminant[0].tip), *discriminant[1:]],
        ]
    else:
        joint = "Likelihood times prior. The joints sum to the evidence, p(x)."
        columns = [
            _column(likelihood, about, map(exponential, probe.log_likelihoods - shift)),
            prior,
            _column("= joint", joint, map(exponential, probe.log_joint - shift)),
        ]
        evidence = Cell(exponential(probe.log_evidence), "muted", 0.95)
        total = heading("p(x) =", "The evidence: the sum of the joints.")
        footer = [[Cell(""), Cell(""), total, evidence, Cell("")]] if has_density else []
    posterior = [heading("P(ω|x)", "The posterior: the joint divided by the evidence.")]
    posterior += [
        Cell(f"{each:.3f}", bold=True, tip=number(each) if each < 5e-4 else "")
        for each in probe.posterior
    ]
    names = [Cell(""), *map(class_cell, scene.classes)]
    return [*map(list, zip(names, *columns, posterior, strict=True)), *footer]


def _column(title: str, tip: str, texts: Iterable[str]) -> Column:
    return [heading(title, tip), *(Cell(text, scale=0.95) for text in texts)]


def _logs(values: Floats) -> list[str]:
    return [
        (fixed(v, 3 if abs(v) < 10 else 1) if math.isfinite(v) else "–").replace("-", "−")
        for v in values
    ]


def _risk_cells(scene: Scene, probe: Probe, action: int) -> list[Cell]:
    """The sum in full if it fits, else without its zero terms, else only its total."""
    pairs = list(zip(scene.loss_rows[action], probe.posterior, strict=True))
    sums = (
        " + ".join(f"{fraction(cost)}×{p:.3f}" for cost, p in pairs),
        " + ".join(
            f"{p:.3f}" if cost == 1 else f"{fraction(cost)}×{p:.3f}" for cost, p in pairs if cost
        ),
    )
    worked = next((f"{text} = " for text in sums if 0 < len(text) <= MOST_WORKED_LETTERS), "")
    name, risk = scene.actions[action], fixed(round(probe.risks[action], 3))
    return [
        heading(
            f"Risk of {name}",
            f"The risk of “{name}”: each loss times its class's posterior.",
            left=True,
        ),
        Cell(worked + risk, scale=0.95, bold=action == probe.action),
    ]


def verdict_of(scene: Scene, probe: Probe, *, by_threshold: bool = False) -> str:
    name, names_class = scene.actions[probe.action], probe.action < len(scene.classes)
    act = f"Say {name}" if names_class else name[:1].upper() + name[1:]
    if probe.log_evidence == -math.inf:
        return f"{act}: no evidence, so priors decide"
    if probe.tied:
        return f"A tie. {act}, which is listed first"
    if not names_class:
        return f"{act}: any answer would risk more"
    if by_threshold:
        return f"{act}, by the threshold"
    likeliest = scene.names[probe.likeliest]
    return act if probe.action == probe.likeliest else f"{act}, though {likeliest} is likelier"


def _filled_in(analysis: Analysis, place: tuple[float, float]) -> str:
    if not (filled := analysis.filled_in()):
        return ""
    probe, scene = filled.probe(place), analysis.scene
    belief = (
        f" ({fixed(probe.posterior[probe.action])})" if probe.action < len(scene.classes) else ""
    )
    return f"Filling in the mean says {scene.actions[probe.action]}{belief}"
