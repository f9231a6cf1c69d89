"""Holding points out: stratified splits and cross-validation.

Both depend only on the seed and the labels, so they stay put while points are dragged.
"""

from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.cross_validation import folds_of, out_of_fold
from engine.analysis.threshold_choice import cut_on
from engine.core.arrays import Floats, Integers, Mask
from engine.core.errors import InputError
from engine.core.points import Role, shuffled_ranks
from engine.decision.evaluation import Evaluation
from engine.decision.roc import one_against_rest
from engine.scene.edits import set_role
from engine.scene.projection import refreshed
from engine.scene.scene import Scene


def split(scene: Scene, test: float | None = None, validation: float = 0.0) -> Scene:
    """The scene with these shares of its points held out, in the proportions of the classes.

    As few rows as possible change their role. Validation rows come from the training rows alone,
    and the test rows stay as they are unless `test` asks for another share.
    """
    points, present = scene.points, held_out_shares(scene)[Role.TEST]
    test = present if test is None else test
    if not (min(test, validation) >= 0 and test + validation < 1):
        raise InputError("the held-out shares must be at least 0, and together below 100%")
    ranks = shuffled_ranks(points.labels, scene.seed)
    is_test = _stratified(points.labels, ranks, points.roles == Role.TEST, test)
    roles, rest = np.full(len(points), Role.TEST), ~is_test
    is_validation = _stratified(
        points.labels[rest],
        ranks[rest],
        points.roles[rest] == Role.VALIDATION,
        validation / (1 - test),
    )
    roles[rest] = np.where(is_validation, Role.VALIDATION, Role.TRAINING)
    return refreshed(scene, set_role(scene, np.arange(len(points)), roles))


def _stratified(labels: Integers, ranks: Integers, is_held: Mask, share: float) -> Mask:
    """That share of each class: the rows that are held already, then others by their rank."""
    if is_held.any() and share and abs(is_held.sum() - share * len(labels)) < 0.5:
        return is_held
    counts, place = np.bincount(labels), np.empty(len(labels))
    place[np.lexsort((ranks, ~is_held, labels))] = np.arange(len(labels))
    place -= (counts.cumsum() - counts)[labels]
    return (place + 0.5) / counts[labels] < share


def held_out_shares(scene: Scene) -> dict[Role, float]:
    shares = np.bincount(scene.points.roles, minlength=len(Role)) / max(len(scene.points), 1)
    return {role: float(shares[role]) for role in (Role.TEST, Role.VALIDATION)}


class CrossValidation(NamedTuple):
    method: str
    evaluation: Evaluation


def cross_validate(analysis: Analysis) -> CrossValidation | None:
    """Each training point judged by a fit that never saw it. None if a class has but one point."""
    if not (unseen := out_of_fold(analysis)):
        return None
    method, log_likelihoods = unseen
    if analysis.cut and analysis.cut.on == "training":
        log_likelihoods = _under_other_folds_thresholds(analysis, log_likelihoods)
    inputs = analysis.sample(Role.TRAINING), log_likelihoods, analysis.rule
    return CrossValidation(method, Evaluation(*inputs, analysis.priors_on_points))


def _under_other_folds_thresholds(analysis: Analysis, log_likelihoods: Floats) -> Floats:
    """Log-likelihoods, shifted so that each fold meets the threshold that the other folds pick."""
    assert analysis.cut
    sample, shifted = analysis.sample(Role.TRAINING), log_likelihoods.copy()
    folds = folds_of(sample.labels, analysis.scene.seed)
    for fold in np.unique(folds):
        others = folds != fold
        inputs = log_likelihoods[:, others], sample.where(others), analysis.contrast()
        if curve := one_against_rest(*inputs):
            own = cut_on(analysis, curve, "training").log_ratio
            ratio = shifted[analysis.positive, ~others] - own
            shifted[analysis.positive, ~others] = ratio + analysis.cut.log_ratio
    return shifted
