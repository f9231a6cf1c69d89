"""Choosing the priors that do best on the validation points."""

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats, as_vector
from engine.core.errors import InputError
from engine.core.points import Role
from engine.decision.criteria import MinimumRisk
from engine.scene.scene import Scene

MOST_VALUES = 40_000  # of log-likelihoods; past this an even spread of the points is used
SEARCH_RADII = 8.0, 2.0, 0.5, 0.1  # in log-odds, for each pass over the classes


def tuned_priors(scene: Scene, analysis: Analysis) -> Scene:
    """The scene with the priors of least validation loss, found by coordinate search."""
    labels, counts = analysis.sample(Role.VALIDATION)[1:]
    present = analysis.fit.present
    if not len(labels) or not counts[present].all() or present.sum() < 2:
        raise InputError(
            "tuning needs validation points of every class: hold some out under Scores"
        )
    if not scene.model.uses_priors:
        raise InputError("priors decide nothing until “Correct for the priors” is on")
    some = slice(None, None, len(labels) * len(counts) // MOST_VALUES + 1)
    log_likelihoods = analysis.log_likelihoods_of(Role.VALIDATION)[:, some]
    rule = analysis.bayes_rule

    def total_loss(weights: Floats) -> float:
        actions = rule.under(weights / weights.sum()).decide(log_likelihoods).actions
        return float(rule.loss[actions, labels[some]].sum())

    weights = (counts * present).astype(float)
    for radius in SEARCH_RADII:
        steps = np.array(sorted(np.linspace(-radius, radius, 17), key=abs))  # ties: move least
        for label in np.flatnonzero(present):
            tries = weights * np.exp(np.outer(steps, np.arange(len(weights)) == label))
            weights = min(tries, key=total_loss)
    return replace(scene, priors=as_vector(weights / weights.sum()), rule=MinimumRisk())


def validation_loss(analysis: Analysis) -> float:
    """The mean loss over the validation points. Unlike a risk, it is not weighted by priors."""
    confusion = analysis.evaluation(Role.VALIDATION).confusion
    return float((confusion * analysis.rule.loss).sum() / confusion.sum())
