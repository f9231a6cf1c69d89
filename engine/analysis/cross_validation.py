"""Scoring each training point by a fit that never saw it."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.points import Role, Sample, shuffled_ranks
from engine.models import Fit
from engine.models.learner import Learner
from engine.scene.projection import PROJECTIONS, Projection, numeric_columns
from engine.scene.scene import Layout

if TYPE_CHECKING:
    from engine.analysis.analysis import Analysis

FOLDS = 5


class OutOfFold(NamedTuple):
    method: str
    log_likelihoods: Floats  # (classes, training points)


def folds_of(labels: Integers, seed: int) -> Integers:
    """Each point's fold. They are stratified, and stay put while points are dragged."""
    return shuffled_ranks(labels, seed) % FOLDS


def out_of_fold(analysis: "Analysis") -> OutOfFold | None:
    """Each training point's log-likelihoods under a fit that never saw it."""
    scene, projected = analysis.scene, None
    if scene.layout in PROJECTIONS and analysis.is_planar:
        columns = numeric_columns(scene.points)[:-2]
        features = scene.points.values[analysis.rows(Role.TRAINING)[:, None], columns]
        projected = scene.layout, features
    inputs = analysis.learner, analysis.fit, scene.seed, projected
    return analysis.memo("cross-validation", _out_of_fold, *inputs)


def _out_of_fold(
    learner: Learner, fit: Fit, seed: int, projected: tuple[Layout, Floats] | None
) -> OutOfFold | None:
    """The log-likelihoods, or None if a class has one point. `projected` holds the raw features."""
    sample, progress = learner.training.sample, learner.training.progress
    if not fit.present.any() or sample.counts[fit.present].min() < 2:
        return None
    if not projected and (alone := fit.leave_one_out(progress)) is not None:
        return OutOfFold("leave-one-out", alone)
    folds = folds_of(sample.labels, seed)
    result = np.empty((sample.classes, len(folds)))
    for fold in np.unique(folds):
        progress(fold / FOLDS)
        is_held = folds == fold
        if projected:  # Refit PCA or Fisher without this fold, to avoid leakage.
            layout, features = projected
            rest = Sample(features, sample.labels, sample.counts).where(~is_held)
            sample = sample._replace(values=Projection.fitted(layout, *rest[:2]).places(features))
        result[:, is_held] = _fold_log_likelihoods(
            learner.afresh(sample.where(~is_held)), sample.values[is_held]
        )
    return OutOfFold(f"{FOLDS}-fold", result)


def _fold_log_likelihoods(learner: Learner, points: Floats) -> Floats:
    """The points' log-likelihoods under a new fit, which is freed before the next is made."""
    learnt = learner.learn()
    result = learner.log_likelihoods(learnt, learner.blinded(learnt), points)
    learner.training.memo.forget()
    return result
