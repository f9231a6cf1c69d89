"""Holding points out: stratified splits and cross-validation.

Both depend only on the seed and the labels, so they stay put while points are dragged.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.analysis import Analysis
from engine.arrays import Floats, Integers
from engine.edits import set_role
from engine.errors import InputError
from engine.evaluation import Evaluation
from engine.memo import Memo
from engine.points import Role
from engine.projection import PROJECTIONS, refitted_if_able, refreshed
from engine.scene import Scene

FOLDS = 5


def shuffled_ranks(labels: Integers, seed: int) -> Integers:
    """Each point's place, from 0, in a shuffle of its own class."""
    ranks = np.empty(len(labels), int)
    for label, count in enumerate(np.bincount(labels)):
        ranks[labels == label] = np.random.default_rng([seed, label]).permutation(count)
    return ranks


def split(scene: Scene, test: float, validation: float = 0.0) -> Scene:
    """Give these shares of each class to testing and validation, and the rest to training."""
    if min(test, validation) < 0 or test + validation >= 1:
        raise InputError("the held-out shares must be at least 0, and together below 100%")
    labels = scene.points.labels
    place = (shuffled_ranks(labels, scene.seed) + 0.5) / np.bincount(labels)[labels]
    roles = np.select([place < test, place < test + validation], [Role.TEST, Role.VALIDATION])
    return refreshed(scene, set_role(scene, np.arange(len(labels)), roles))


def held_out_shares(scene: Scene) -> dict[Role, float]:
    shares = np.bincount(scene.points.roles, minlength=len(Role)) / max(len(scene.points), 1)
    return {role: float(shares[role]) for role in (Role.TEST, Role.VALIDATION)}


class CrossValidation(NamedTuple):
    method: str
    evaluation: Evaluation


def cross_validate(analysis: Analysis) -> CrossValidation | None:
    """Each training point judged by a fit that never saw it. None if a class has but one point."""
    fit, sample = analysis.fit, analysis.sample(Role.TRAINING)
    if not fit.present.any() or sample.counts[fit.present].min() < 2:
        return None
    method, log_likelihoods = analysis.memo("cross-validation", lambda _: _unseen(analysis), fit)
    return CrossValidation(
        method, Evaluation(sample, log_likelihoods, analysis.rule, analysis.scoring_priors)
    )


def _unseen(analysis: Analysis) -> tuple[str, Floats]:
    scene, sample = analysis.scene, analysis.training.sample
    is_projected = scene.layout in PROJECTIONS and analysis.columns == scene.axes
    if not is_projected and (alone := analysis.fit.leave_one_out(analysis.progress)) is not None:
        return "leave-one-out", alone
    # A warm start has seen the held-out points, so each fold starts from the seed.
    training = replace(analysis.training, start=None, pause_at=None, memo=Memo())
    folds, rows = shuffled_ranks(sample.labels, scene.seed) % FOLDS, analysis.rows(Role.TRAINING)
    result = np.empty((sample.classes, len(folds)))
    for fold in np.unique(folds):
        analysis.progress(fold / FOLDS)
        is_held = folds == fold
        if is_projected:  # and so has the projection
            blind = refitted_if_able(set_role(scene, rows[is_held], Role.TEST))
            sample = sample._replace(values=blind.points.take(rows).columns(scene.axes))
        fit = analysis.refit(replace(training, sample=sample.where(~is_held)))
        result[:, is_held] = fit.log_likelihoods(sample.values[is_held])
    return f"{FOLDS}-fold", result
