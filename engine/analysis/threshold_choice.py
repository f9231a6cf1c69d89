"""Choosing the threshold that a scene's criterion asks for, on points that the fit has not seen."""

from typing import TYPE_CHECKING

import numpy as np

from engine.analysis.cross_validation import out_of_fold
from engine.core.points import Role
from engine.decision.criteria import MinimumRisk, NeymanPearson, Threshold
from engine.decision.roc import Roc, one_against_rest
from engine.decision.thresholds import Cut, Tuning, TwoClassLoss, minimax, neyman_pearson

if TYPE_CHECKING:
    from engine.analysis.analysis import Analysis


def chosen_cut(analysis: "Analysis") -> Cut | None:
    """The threshold in force. None under minimum risk, and where the criterion cannot be met."""
    criterion, negative = analysis.scene.rule, analysis.negative
    if isinstance(criterion, MinimumRisk) or negative is None:
        return None
    if isinstance(criterion, Threshold):
        return Cut(criterion.log_ratio)
    on, curve = tuning_curve(analysis, criterion.on)
    return cut_on(analysis, curve, on) if curve else None


def cut_on(analysis: "Analysis", curve: Roc, on: Tuning) -> Cut:
    """The threshold that the scene's criterion, Neyman–Pearson or minimax, picks on a curve."""
    scene = analysis.scene
    if isinstance(scene.rule, NeymanPearson):
        return neyman_pearson(curve, on, scene.rule.false_alarms)
    assert analysis.negative is not None
    stakes = TwoClassLoss.of(
        np.array(scene.loss, dtype=float), analysis.positive, analysis.negative
    )
    return minimax(curve, on, stakes)


def tuning_curve(analysis: "Analysis", wanted: Tuning | None) -> tuple[Tuning, Roc | None]:
    order: list[Tuning] = ["validation", "training", "true"]
    first = wanted or ("true" if analysis.scene.model.reads_truth else order[0])
    for on in first, *order:
        if curve := _curve_on(analysis, on):
            return on, curve
    return first, None


def _curve_on(analysis: "Analysis", on: Tuning) -> Roc | None:
    """A source's ROC. On training points it is cross-validated, or it would flatter the fit."""
    from engine.analysis.integration import true_roc  # which is built on `Analysis`

    if on == "true":
        return true_roc(analysis)
    if on == "training" and (unseen := out_of_fold(analysis)):
        inputs = unseen.log_likelihoods, analysis.sample(Role.TRAINING), analysis.contrast()
        return analysis.memo("cross-validated roc", one_against_rest, *inputs)
    return analysis.roc(Role[on.upper()])
