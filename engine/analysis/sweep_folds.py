"""Cross-validation at each value of a setting, on folds that are cut once and keep their caches.

It stands for `cross_validate`, and for an `Analysis` of the scene without each fold.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.cross_validation import FOLDS, folds_of
from engine.analysis.sources import ROLES, Source
from engine.analysis.sweep_scenes import Value
from engine.core.arrays import Floats, Integers
from engine.core.memo import Memo
from engine.core.points import Role, Sample
from engine.decision.criteria import MinimumRisk
from engine.decision.evaluation import Evaluation
from engine.decision.scores import Scores, score_points
from engine.models.learner import Learner
from engine.scene.projection import PROJECTIONS

MOST_KEPT = 2_000_000  # log-likelihoods of one fold, over all the values


class Fold(NamedTuple):
    rest: Sample  # the training points of the other folds
    points: Floats  # those to be scored
    labels: Integers
    groups: Integers  # for each of them, the place of its source in `GROUPS`


GROUPS: tuple[Source, ...] = (*ROLES, "cross_validated")


def has_plain_folds(analysis: Analysis) -> bool:
    """Whether a fold changes only the fit: no projection, threshold or class depends on it."""
    scene, present = analysis.scene, analysis.fit.present
    return (
        isinstance(scene.rule, MinimumRisk)
        and scene.layout not in PROJECTIONS
        and bool(present.any())
        and analysis.sample(Role.TRAINING).counts[present].min() >= FOLDS
    )


def fold_scores(
    analysis: Analysis, name: str, values: tuple[Value, ...], everywhere: bool
) -> tuple[Scores | None, list[dict[Source, Scores | None]]]:
    """The scores over all the folds, and of each: on itself, and if `everywhere` on all points."""
    samples = tuple(map(analysis.sample, Role if everywhere else [Role.TRAINING]))
    folds = analysis.memo("folds", _cut, samples, analysis.scene.seed, everywhere)
    rule, priors = analysis.rule, analysis.priors_on_points
    confusions = np.empty((FOLDS, len(GROUPS), *rule.loss.shape), int)
    for index, fold in enumerate(folds):
        analysis.progress(index / FOLDS)
        memo = analysis.memo.child(("fold", index))
        actions = rule.decide(_log_likelihoods(analysis, fold, name, values, memo)).actions
        cells = (fold.groups * len(rule.loss) + actions) * len(analysis.priors) + fold.labels
        confusions[index].flat = np.bincount(cells, minlength=confusions[index].size)
    each = [
        {
            source: score_points(confusion, priors, rule.loss)
            for source, confusion in zip(GROUPS, by_group, strict=True)
            if confusion.any()
        }
        for by_group in (confusions if everywhere else ())
    ]
    return score_points(confusions[:, -1].sum(axis=0), priors, rule.loss, held_out=True), each


def _cut(samples: tuple[Sample, ...], seed: int, everywhere: bool) -> list[Fold]:
    training, numbers = samples[0], folds_of(samples[0].labels, seed)
    points = np.asfortranarray(np.concatenate([each.values for each in samples]))
    labels = np.concatenate([each.labels for each in samples])
    roles = np.repeat(np.arange(len(samples)), [len(each.labels) for each in samples])
    folds = []
    for fold in range(FOLDS):
        is_held, groups = numbers == fold, roles.copy()
        groups[np.flatnonzero(is_held)] = len(GROUPS) - 1
        rows = slice(None) if everywhere else is_held
        folds.append(Fold(training.where(~is_held), points[rows], labels[rows], groups[rows]))
    return folds


def _log_likelihoods(
    analysis: Analysis, fold: Fold, name: str, values: tuple[Value, ...], memo: Memo
) -> Floats:
    model, training, observed = analysis.learner
    # With a single optimum, a start that has seen the fold changes only the number of steps.
    start = analysis.learnt.start if model.is_convex and training.pause_at is None else None
    training = replace(training, sample=fold.rest, start=start, memo=memo)
    learner = Learner(model, training, observed)
    if (found := _from_one_fit(learner, name, values, fold.points)) is not None:
        return found
    learnt = learner.learn()
    return learner.log_likelihoods(learnt, learner.blinded(learnt), fold.points)


def role_scores(
    analysis: Analysis, role: Role, name: str, values: tuple[Value, ...]
) -> Scores | None:
    """`Analysis.scores`, sooner where one fit serves every value."""
    sample, learner = analysis.sample(role), analysis.learner
    if not (len(sample.labels) and analysis.fit.present.any()):
        return None
    training = replace(learner.training, memo=analysis.memo.child(role))
    found = _from_one_fit(learner._replace(training=training), name, values, sample.values)
    if found is None:
        return analysis.scores(role)
    return Evaluation(sample, found, analysis.rule, analysis.priors_on_points).scores


def _from_one_fit(
    learner: Learner, name: str, values: tuple[Value, ...], points: Floats
) -> Floats | None:
    model, training, _ = learner
    is_plain = not (learner.is_partial or training.categories or np.isnan(points).any())
    if not (is_plain and 0 < len(values) * training.sample.classes * len(points) <= MOST_KEPT):
        return None
    along = model.log_likelihoods_along(name, values, training, points)
    return None if along is None else along[values.index(getattr(model, name))]
