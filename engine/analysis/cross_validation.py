"""Scoring each training point by a fit that never saw it."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.points import Sample, shuffled_ranks
from engine.models import Fit
from engine.models.learner import Learner
from engine.scene.projection import Projection
from engine.scene.scene import Layout

FOLDS = 5


class Unseen(NamedTuple):
    method: str
    log_likelihoods: Floats  # (classes, training points)


def folds_of(labels: Integers, seed: int) -> Integers:
    """Each point's fold. They are stratified, and stay put while points are dragged."""
    return shuffled_ranks(labels, seed) % FOLDS


def cross_validated(
    learner: Learner, fit: Fit, seed: int, projected: tuple[Layout, Floats] | None
) -> Unseen | None:
    """None if a class has but one point. `projected` has the features behind a projection."""
    sample, progress = learner.training.sample, learner.training.progress
    if not fit.present.any() or sample.counts[fit.present].min() < 2:
        return None
    if not projected and (alone := fit.leave_one_out(progress)) is not None:
        return Unseen("leave-one-out", alone)
    folds = folds_of(sample.labels, seed)
    result = np.empty((sample.classes, len(folds)))
    for fold in np.unique(folds):
        progress(fold / FOLDS)
        is_held = folds == fold
        if projected:  # Refit PCA or Fisher without this fold, to avoid leakage.
            layout, features = projected
            rest = Sample(features, sample.labels, sample.counts).where(~is_held)
            sample = sample._replace(values=Projection.fitted(layout, *rest[:2]).places(features))
        result[:, is_held] = _judged(learner.afresh(sample.where(~is_held)), sample.values[is_held])
    return Unseen(f"{FOLDS}-fold", result)


def _judged(learner: Learner, points: Floats) -> Floats:
    """The points' log-likelihoods under a new fit, which is freed before the next is made."""
    learnt = learner.learn()
    result = learner.log_likelihoods(learnt, learner.blinded(learnt), points)
    learner.training.memo.forget()
    return result
