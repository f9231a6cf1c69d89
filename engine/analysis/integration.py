"""Scores that are integrals over distributions, where those of `Analysis` count points.

Each is None where it cannot be known. With `precise` off they are quick enough for a drag.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.line_quadrature import LineQuadrature
from engine.analysis.quadrature import Quadrature
from engine.core.arrays import Floats, Integers, as_vector
from engine.core.memo import Memo, StageInputs
from engine.core.points import Points
from engine.core.progress import Progress, in_batches
from engine.core.reprs import summary
from engine.decision.criteria import MinimumRisk
from engine.decision.roc import Contrast, Roc, log_likelihood_ratio, roc_curve
from engine.decision.rule import Rule
from engine.decision.scores import Scores
from engine.densities import Density
from engine.models import DensityFit, Fit
from engine.models.missing import Features, PartialFit
from engine.models.truth import TruthModel

COARSE_NODES = 3_200
PRECISE_NODES = 150_000

Densities = tuple[Density | None, ...]


class BayesFloor(NamedTuple):
    error: float  # the least of any rule that always names a class
    risk: float  # the least under the scene's loss and reject
    rule_error: float  # the error of the rule that has that risk

    def __repr__(self) -> str:
        return summary(self, *self._fields)


@dataclass(frozen=True, eq=False, kw_only=True)
class IntegratedScores(Scores):
    """Scores from an integral, kept from dipping below the Bayes floor by numerical error."""

    floor: BayesFloor  # of the densities that were integrated over
    monte_carlo: bool  # from random draws, and so good to about 0.001 only

    def __repr__(self) -> str:
        marks = {"rejected": self.rejected or None, "monte_carlo": self.monte_carlo or None}
        return summary(self, "error", "risk", **marks)

    @property
    def risk(self) -> float:
        return max(super().risk, self.floor.risk)

    @property
    def error(self) -> float:
        can_decline = len(self.loss) > len(self.priors)
        return max(super().error, 0 if can_decline else self.floor.error)


@dataclass(frozen=True, eq=False)
class Population(StageInputs):
    """Class densities to integrate over. Their stages are remembered under `name`."""

    densities: Densities
    name: str
    memo: Memo = field(compare=False)
    progress: Progress = field(compare=False)

    def nodes(self, precise: bool) -> Quadrature | LineQuadrature:
        inputs = self.densities, PRECISE_NODES if precise else COARSE_NODES
        return self.memo(
            ("nodes", self.name, precise), _quadrature, *inputs, progress=self.progress
        )

    def at_nodes(self, fit: Fit, precise: bool) -> Floats:
        """A fit's log-likelihoods at the nodes."""
        key, points = ("at nodes", self.name, precise), self.nodes(precise).points
        return self.memo(key, type(fit).evaluate, fit, points, progress=self.progress)


def true_scores(analysis: Analysis, precise: bool = True) -> IntegratedScores | None:
    """How this rule does on the true distributions."""
    truth = _truth(analysis)
    return _scores(analysis, truth, precise) if truth and _decides_on_plane(analysis) else None


def model_scores(analysis: Analysis, precise: bool = True) -> IntegratedScores | None:
    """How this rule would do if its own densities were true. That can be below the Bayes floor."""
    learnt = analysis.learnt
    if not isinstance(learnt, DensityFit) or not _decides_on_plane(analysis):
        return None
    own = Population(learnt.densities, "model", analysis.memo, analysis.progress)
    return _scores(analysis, own, precise)


def bayes_floor(analysis: Analysis, precise: bool = True) -> BayesFloor | None:
    """The best that any rule can do on the true distributions."""
    if not (truth := _truth(analysis)):
        return None
    inputs = truth, analysis.scoring_priors, analysis.bayes_rule.loss, analysis.observed
    return analysis.memo.rough_or_fine("Bayes floor", _bayes_floor, precise, *inputs)


def true_roc(
    analysis: Analysis, precise: bool = True, contrast: Contrast | None = None
) -> Roc | None:
    """The ROC of this model's likelihood ratio on the true distributions."""
    truth = _truth(analysis)
    if not truth or not _decides_on_plane(analysis):
        return None
    positive, rest = contrast or analysis.contrast()
    if not rest.any() or not all(truth.densities[k] for k in (positive, *np.flatnonzero(rest))):
        return None
    inputs = truth, analysis.fit, positive, rest
    return analysis.memo.rough_or_fine(("true roc", positive), _curve, precise, *inputs)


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
        priors=as_vector(analysis.scoring_priors),
        rule=MinimumRisk(),
        seed=0,
        start=None,
        pause_at=None,
    )
    return analysis.beside("truth", scene)


def known_truths(analysis: Analysis) -> Densities | None:
    """The classes' true distributions, if every class that can occur has one."""
    scene, truths = analysis.scene, analysis.scene.truths
    if any(scene.points.categories[axis] for axis in scene.axes):  # a truth is continuous
        return None
    is_known = any(truths) and all(truths[k] for k in np.flatnonzero(analysis.scoring_priors))
    return truths if is_known else None


def _quadrature(
    densities: Densities, count: int, progress: Progress
) -> Quadrature | LineQuadrature:
    is_line = any(each.dimensions == 1 for each in densities if each)
    return (LineQuadrature if is_line else Quadrature)(densities, count, progress)


def _truth(analysis: Analysis) -> Population | None:
    truths = known_truths(analysis)
    return Population(truths, "truth", analysis.memo, analysis.progress) if truths else None


def _scores(analysis: Analysis, over: Population, precise: bool) -> IntegratedScores:
    inputs = over, analysis.fit, analysis.rule, _weights(analysis, over.densities)
    key = "scores", over.name
    return analysis.memo.rough_or_fine(key, _integrated, precise, *inputs, analysis.observed)


def _integrated(
    precise: bool, over: Population, fit: Fit, rule: Rule, priors: Floats, seen: Features
) -> IntegratedScores:
    return IntegratedScores(
        _rates(over, fit, rule, over.at_nodes(fit, precise), precise),
        priors,
        rule.loss,
        floor=_least_risks(precise, over, priors, rule.loss, seen),
        monte_carlo=over.nodes(precise).monte_carlo,
    )


def _rates(over: Population, fit: Fit, rule: Rule, at_nodes: Floats, precise: bool) -> Floats:
    """P(action | class): the integral of p(x | class) over the region where the action is taken."""

    def best(log_likelihoods: Floats) -> Integers:
        return rule.decide(log_likelihoods).actions

    nodes, size = over.nodes(precise), len(rule.loss)
    actions = in_batches(lambda batch: best(batch.T), at_nodes.T, over.progress)
    if not precise:
        return nodes.in_regions(actions, size)
    return nodes.in_traced_regions(
        actions, size, lambda points: best(fit.log_likelihoods(points)), over.progress
    )


def _curve(precise: bool, over: Population, fit: Fit, positive: int, rest: Floats) -> Roc:
    scores = log_likelihood_ratio(over.at_nodes(fit, precise), positive, rest)
    masses = over.nodes(precise).masses
    return roc_curve(scores, masses[positive], rest @ masses).thinned


def _bayes_floor(
    precise: bool, over: Population, priors: Floats, loss: Floats, seen: Features
) -> BayesFloor:
    """The floor, with the rule's error refined along its boundary, across which the error jumps."""
    floor = _least_risks(precise, over, priors, loss, seen)
    rule = Rule(priors, loss, np.arange(len(loss)))
    if not precise or rule.names_likeliest:
        return floor
    fit = _as_seen(over.densities, seen)
    at_nodes = fit.evaluate(over.nodes(precise).points, over.progress)
    scores = Scores(_rates(over, fit, rule, at_nodes, precise), priors, loss)
    return floor._replace(rule_error=scores.error)


def _least_risks(
    precise: bool, over: Population, priors: Floats, loss: Floats, seen: Features
) -> BayesFloor:
    inputs = over.nodes(precise), over.densities, priors, loss, seen
    key = "floor", over.name, precise
    return over.memo(key, _least_risks_at_nodes, *inputs, progress=over.progress)


def _least_risks_at_nodes(
    nodes: Quadrature | LineQuadrature,
    densities: Densities,
    priors: Floats,
    loss: Floats,
    seen: Features,
    progress: Progress,
) -> BayesFloor:
    """The integral of the least conditional risk. It has no jumps, so it needs no tracing."""
    joint = priors[:, None] * nodes.masses
    if len(seen) < nodes.points.shape[1]:  # share out each node's mass by the features seen
        evidence = _as_seen(densities, seen).evaluate(nodes.points, progress)
        joint = joint.sum(axis=0) * Rule(priors, loss, np.arange(len(loss))).posterior(evidence)
    errors, risks = (1 - np.eye(len(priors))) @ joint, loss @ joint
    error, risk = float(errors.min(axis=0).sum()), float(risks.min(axis=0).sum())
    if np.array_equal(loss, 1 - np.eye(len(priors))):
        return BayesFloor(error, risk, error)
    is_named = risks.argmin(axis=0) == np.arange(len(priors))[:, None]
    return BayesFloor(error, risk, float(errors[is_named].sum()))


def _as_seen(densities: Densities, seen: Features) -> Fit:
    whole = DensityFit(densities=densities)
    if len(seen) >= 2:
        return whole
    return PartialFit.of(whole, seen, whole.marginal(seen) if seen else None)


def _weights(analysis: Analysis, densities: Densities) -> Floats:
    """The priors for an integral over these densities, which may lack a class that was left out."""
    has_all = all(densities[label] for label in np.flatnonzero(analysis.scoring_priors))
    return analysis.scoring_priors if has_all else analysis.priors


def _decides_on_plane(analysis: Analysis) -> bool:
    return analysis.is_planar and bool(analysis.fit.present.any())


def _no_points(features: tuple[str, ...]) -> Points:
    return Points(features, np.empty((0, len(features))))
