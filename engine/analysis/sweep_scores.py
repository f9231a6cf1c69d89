"""The error and risk at one value of a sweep, on the scene's own points or on others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.cross_validation import FOLDS, folds_of
from engine.analysis.integration import bayes_floor, known_truths
from engine.analysis.sources import Source, scores_on
from engine.analysis.sweep_scenes import (
    FEATURES,
    POINTS,
    Value,
    can_draw,
    fresh_sample,
    training_counts,
    with_points,
    with_value,
    without_fold,
)
from engine.core.arrays import Integers
from engine.core.memo import Memo
from engine.core.points import Role
from engine.core.progress import Progress
from engine.decision.scores import Scores, confusion_matrix, score_points
from engine.scene.sampling import draws
from engine.scene.scene import Scene
from engine.scene.useless_features import useless_count, useless_spread, useless_values

DRAWS = {False: 1000, True: 10_000}  # of each class, for a rough and a precise true error
MANY_POINTS = 5000  # the least that stand for unlimited data
TRUE_SEED = 2**53 + 1  # which no scene has


class Score(NamedTuple):
    error: float
    risk: float


Scored = dict[str, Score]  # by source, or "floor" or "limit"; those that are known


class Trial(NamedTuple):
    """One value of a sweep."""

    scene: Scene  # before the value is applied
    name: str
    value: Value


def own_scores(
    trial: Trial, sources: Sequence[Source], precise: bool, *, memo: Memo, progress: Progress
) -> Scored:
    """The scores of the model that learns from the scene's own points."""
    analysis = Analysis(with_value(*trial), memo=memo, progress=progress)
    found = {source: scores_in(trial, analysis, source, precise) for source in sources}
    return _known(found) | (_floor(trial, analysis, precise) if "true" in sources else {})


def scores_in(trial: Trial, analysis: Analysis, source: Source, precise: bool) -> Scores | None:
    """As `scores_on`, for the trial's analysis, with the two scores that only a sweep knows."""
    if source == "true" and not (analysis.is_planar and any(analysis.scene.truths)):
        return _by_draws(trial.scene, analysis, DRAWS[precise]) if can_draw(trial.scene) else None
    if source == "cross_validated" and trial.name == POINTS and not can_draw(trial.scene):
        return _on_whole_folds(trial, analysis)
    return scores_on(analysis, source, precise)


def repeated_scores(
    trial: Trial, sources: Sequence[Source], repeat: int, *, memo: Memo, progress: Progress
) -> Scored:
    """The scores after learning from a fresh sample or, with no truth, from all folds but one."""
    if can_draw(trial.scene):
        fresh = trial._replace(scene=fresh_sample(trial.scene, repeat))
        return own_scores(fresh, sources, False, memo=memo, progress=progress)
    analysis, confusion = _fold(trial, repeat, memo, progress)
    found = {s: scores_on(analysis, s, False) for s in sources if s != "cross_validated"}
    held_out = score_points(confusion, analysis.priors_on_points, analysis.rule.loss)
    return _known(found | {"cross_validated": held_out})


def many_points(scene: Scene) -> int:
    return max(MANY_POINTS, 5 * int(training_counts(scene).sum()))


def limit_scores(trial: Trial, *, memo: Memo, progress: Progress) -> Scored:
    """The true scores after learning from so many points that more would hardly help."""
    scene = trial.scene if trial.name == POINTS else with_value(*trial)
    if trial.name == FEATURES:  # which may leave a scene of one feature without its truth
        scene = with_value(with_points(trial.scene, many_points(trial.scene)), *trial[1:])
    else:
        scene = with_points(scene, many_points(scene))
    analysis = Analysis(scene, memo=memo, progress=progress)
    return _known({"limit": scores_in(trial, analysis, "true", False)})


def _fold(trial: Trial, fold: int, memo: Memo, progress: Progress) -> tuple[Analysis, Integers]:
    """The analysis without a fold, and its confusion matrix on that fold."""
    size = trial.value if trial.name == POINTS else None
    assert size is None or isinstance(size, int)
    whole = Analysis(trial.scene if size else with_value(*trial))
    rows, points = whole.rows(Role.TRAINING), whole.scene.points
    held = rows[folds_of(points.labels[rows], whole.scene.seed) == fold]
    analysis = Analysis(without_fold(whole.scene, fold, rows, size), memo=memo, progress=progress)
    actions = analysis.decide(points.columns(analysis.columns)[held])
    return analysis, confusion_matrix(actions, points.labels[held], analysis.rule.loss.shape)


def _on_whole_folds(trial: Trial, analysis: Analysis) -> Scores | None:
    """Cross-validation in which each fit learns from fewer points, but every point is scored."""
    total = sum(_fold(trial, fold, Memo(), analysis.progress)[1] for fold in range(FOLDS))
    return score_points(np.asarray(total), analysis.priors_on_points, analysis.rule.loss, True)


def _by_draws(source: Scene, analysis: Analysis, size: int) -> Scores | None:
    """True scores by Monte Carlo, for a model that sees useless features beside the truth's."""
    if not known_truths(Analysis(source)):
        return None
    points, priors, loss = analysis.scene.points, analysis.scoring_priors, analysis.rule.loss
    useless, confusion = useless_count(points), np.zeros(loss.shape, int)
    for label, truth in enumerate(source.truths):
        if truth and priors[label]:
            rows = np.full((size, len(points.features)), np.nan)
            places = draws(truth, label, Role.TEST, size, TRUE_SEED)
            rows[:, source.axes[: source.dimensions]] = places
            noise = useless_spread(points) * useless_values(size, useless, TRUE_SEED + label)
            rows[:, len(points.features) - useless :] = noise
            actions = analysis.decide(rows[:, analysis.columns])
            confusion[:, label] = np.bincount(actions, minlength=len(loss))
    return Scores(confusion / size, priors, loss)


def _floor(trial: Trial, analysis: Analysis, precise: bool) -> Scored:
    if not any(analysis.scene.truths):  # useless features leave the floor as it was
        analysis = analysis.beside("floor", trial.scene)
    elif len(analysis.columns) > 2:
        analysis = analysis.beside("floor", replace(analysis.scene, features=()))
    floor = bayes_floor(analysis, precise)
    return {"floor": Score(floor.error, floor.risk)} if floor else {}


def _known(found: dict[str, Scores | None] | dict[Source, Scores | None]) -> Scored:
    return {key: Score(each.error, each.risk) for key, each in found.items() if each}
