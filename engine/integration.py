"""Scores that are integrals over distributions, where those of `Analysis` count points.

Each is None where it cannot be known. With `precise` off they are quick enough for a drag.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis import Analysis
from engine.arrays import Floats, Integers, as_vector
from engine.criteria import MinimumRisk
from engine.decision import Rule
from engine.densities import Density
from engine.missing import Features, PartialFit
from engine.models import DensityFit, Fit
from engine.models.truth import TruthModel
from engine.points import Points
from engine.quadrature import Quadrature, in_batches
from engine.roc import Contrast, Roc, log_likelihood_ratio, roc_curve
from engine.scores import Scores

COARSE_NODES = 3_200
PRECISE_NODES = 150_000

Densities = tuple[Density | None, ...]


class BayesFloor(NamedTuple):
    error: float  # the least of any rule that always names a class
    risk: float  # the least under the scene's loss and reject
    rule_error: float  # the error of the rule that has that risk


@dataclass(frozen=True, eq=False, kw_only=True)
class IntegratedScores(Scores):
    """No rule beats the floor, so neither may the noise in the integral of one that reaches it."""

    floor: BayesFloor  # of the densities that were integrated over
    monte_carlo: bool  # from random draws, and so good to about 0.001 only

    @property
    def risk(self) -> float:
        return max(super().risk, self.floor.risk)

    @property
    def error(self) -> float:
        can_decline = len(self.loss) > len(self.priors)
        return max(super().error, 0 if can_decline else self.floor.error)


def true_scores(analysis: Analysis, precise: bool = True) -> IntegratedScores | None:
    """How this rule does on the true distributions."""
    truths = known_truths(analysis)
    if not truths or not _decides_on_plane(analysis):
        return None
    return integrated_scores(analysis, truths, "truth", precise)


def model_scores(analysis: Analysis, precise: bool = True) -> IntegratedScores | None:
    """How this rule would do if its own densities were true. That can be below the Bayes floor."""
    learnt = analysis.learnt
    if not isinstance(learnt, DensityFit) or not _decides_on_plane(analysis):
        return None
    if analysis.is_one_dimensional:
        return None
    return integrated_scores(analysis, learnt.densities, "model", precise)


def bayes_floor(analysis: Analysis, precise: bool = True) -> BayesFloor | None:
    """The best that any rule can do on the true distributions."""
    truths = known_truths(analysis)
    return _floor(analysis, truths, "truth", precise) if truths else None


def true_roc(
    analysis: Analysis, precise: bool = True, contrast: Contrast | None = None
) -> Roc | None:
    """The ROC of this model's likelihood ratio on the true distributions."""

    def curve(nodes: Quadrature, log_likelihoods: Floats, positive: int, rest: Floats) -> Roc:
        scores = log_likelihood_ratio(log_likelihoods, positive, rest)
        return roc_curve(scores, nodes.masses[positive], rest @ nodes.masses).thinned

    truths = known_truths(analysis)
    if not truths or not _decides_on_plane(analysis):
        return None
    positive, rest = contrast or analysis.contrast()
    if not rest.any() or not all(truths[k] for k in (positive, *np.flatnonzero(rest))):
        return None
    inputs = _evaluated(analysis, truths, "truth", precise)
    return analysis.memo(("true roc", positive, precise), curve, *inputs, positive, rest)


def truth_analysis(analysis: Analysis) -> Analysis | None:
    """The Bayes rule: the same priors and loss, under the true distributions.

    It has no points, so that editing them leaves its fit and its rule the same objects.
    """
    if not known_truths(analysis):
        return None
    scene = replace(
        analysis.scene,
        model=TruthModel(),
        points=analysis.memo("no points", _no_points, analysis.scene.points.features),
        priors=as_vector(analysis.shares),
        rule=MinimumRisk(),
        seed=0,
        start=None,
        pause_at=None,
    )
    return analysis.beside("truth", scene)


def known_truths(analysis: Analysis) -> Densities | None:
    """The classes' true distributions, if every class that can occur has one."""
    truths = analysis.scene.truths
    is_known = any(truths) and all(truths[k] for k in np.flatnonzero(analysis.shares))
    return truths if is_known else None


def integrated_scores(
    analysis: Analysis, densities: Densities, name: Hashable, precise: bool
) -> IntegratedScores:
    """The analysis's rule, tried on any class densities. Its stages are remembered under `name`.

    P(action | class) is the integral of p(x | class) over the region where the action is taken.
    """

    def rates(nodes: Quadrature, fit: Fit, rule: Rule) -> Floats:
        def best(log_likelihoods: Floats) -> Integers:
            return rule.decide(log_likelihoods).actions

        size, progress = len(rule.loss), analysis.progress
        actions = in_batches(lambda batch: best(batch.T), log_likelihoods.T, progress)
        if not precise:
            return nodes.in_regions(actions, size)
        return nodes.in_traced_regions(
            actions, size, lambda points: best(fit.log_likelihoods(points)), progress
        )

    nodes, log_likelihoods = _evaluated(analysis, densities, name, precise)
    return IntegratedScores(
        analysis.memo(("rates", name, precise), rates, nodes, analysis.fit, analysis.rule),
        _weights(analysis, densities),
        analysis.rule.loss,
        floor=_floor(analysis, densities, name, precise),
        monte_carlo=nodes.monte_carlo,
    )


def _floor(analysis: Analysis, densities: Densities, name: Hashable, precise: bool) -> BayesFloor:
    """The integral of the least conditional risk. It has no jumps, so it needs no tracing."""

    def least_risks(nodes: Quadrature, priors: Floats, loss: Floats, seen: Features) -> BayesFloor:
        joint = priors[:, None] * nodes.masses
        if len(seen) < 2:  # each node's mass, shared out by what can be told from the features seen
            whole = DensityFit(densities=densities)
            blind = PartialFit.of(whole, seen, whole.marginal(seen) if seen else None)
            evidence = in_batches(blind.log_likelihoods, nodes.points, analysis.progress)
            joint = joint.sum(axis=0) * analysis.bayes_rule.under(priors).posterior(evidence)
        errors, risks = (1 - np.eye(len(priors))) @ joint, loss @ joint
        named = risks.argmin(axis=0) == np.arange(len(priors))[:, None]
        return BayesFloor(*(float(x.sum()) for x in (errors.min(0), risks.min(0), errors[named])))

    inputs = (
        _nodes(analysis, densities, name, precise),
        _weights(analysis, densities),
        analysis.bayes_rule.loss,
    )
    return analysis.memo(("floor", name, precise), least_risks, *inputs, analysis.observed)


def _weights(analysis: Analysis, densities: Densities) -> Floats:
    """The model's own densities know nothing of a class that it has left out."""
    has_all = all(densities[label] for label in np.flatnonzero(analysis.shares))
    return analysis.shares if has_all else analysis.priors


def _decides_on_plane(analysis: Analysis) -> bool:
    return analysis.columns == analysis.scene.axes and bool(analysis.fit.present.any())


def _nodes(analysis: Analysis, densities: Densities, name: Hashable, precise: bool) -> Quadrature:
    def lay(densities: Densities) -> Quadrature:
        count = PRECISE_NODES if precise else COARSE_NODES
        return Quadrature(densities, count, analysis.progress)

    return analysis.memo(("nodes", name, precise), lay, densities)


def _evaluated(
    analysis: Analysis, densities: Densities, name: Hashable, precise: bool
) -> tuple[Quadrature, Floats]:
    """The densities' nodes, and the model's log-likelihoods at them."""

    def evaluate(nodes: Quadrature, fit: Fit) -> Floats:
        return fit.evaluate(nodes.points, analysis.progress)

    nodes = _nodes(analysis, densities, name, precise)
    return nodes, analysis.memo(("at nodes", name, precise), evaluate, nodes, analysis.fit)


def _no_points(features: tuple[str, ...]) -> Points:
    return Points(features, np.empty((0, len(features))))
