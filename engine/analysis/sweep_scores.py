"""The error and risk at one value of a sweep, on the scene's own points or on others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.cross_validation import FOLDS, folds_of
from engine.analysis.integration import BayesFloor, bayes_floor, known_truths
from engine.analysis.sources import ROLES, Source, scores_on
from engine.analysis.sweep_folds import fold_scores, has_plain_folds, role_scores
from engine.analysis.sweep_scenes import (
    POINTS,
    Value,
    can_draw,
    fresh_sample,
    training_counts,
    whole_number,
    with_points,
    with_value,
    without_rows,
)
from engine.core.arrays import Mask
from engine.core.memo import Memo
from engine.core.points import Role
from engine.core.progress import Progress
from engine.decision.evaluation import Evaluation
from engine.decision.scores import Scores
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
Found = dict[int | None, Scored]  # by repeat; under None, those on the scene's own points


class Trial(NamedTuple):
    """One value of a sweep."""

    scene: Scene  # before the value is applied
    name: str
    value: Value
    among: tuple[Value, ...] = ()  # all the values, if they are of a setting: fits may share work

    def analysis(self, memo: Memo, progress: Progress) -> Analysis:
        return Analysis(with_value(self.scene, self.name, self.value), memo=memo, progress=progress)


def own_scores(
    trial: Trial, sources: Sequence[Source], by_fold: bool, *, memo: Memo, progress: Progress
) -> Found:
    """The scores on the scene's own points, and `by_fold` also those without each fold."""
    analysis, found = trial.analysis(memo, progress), {}
    folds: list[dict[Source, Scores | None]] = []
    is_by_folds = "cross_validated" in sources and not analysis.scene.model.scored_by_leave_one_out
    if (by_fold or is_by_folds) and trial.name != POINTS and has_plain_folds(analysis):
        pooled, folds = fold_scores(analysis, trial.name, trial.among, by_fold)
        found = {"cross_validated": pooled} if is_by_folds else {}
    elif by_fold:
        folds = [_without(trial, fold, progress) for fold in range(FOLDS)]
    own = _known({s: found.get(s) or scores_in(trial, analysis, s, False) for s in sources})
    return {None: own | (_floor(trial, analysis, False) if "true" in sources else {})} | {
        fold: _known({s: each.get(s) for s in sources}) for fold, each in enumerate(folds)
    }


def precise_scores(trial: Trial, *, memo: Memo, progress: Progress) -> Found:
    """The true scores and the floor, to as many digits as a report gives them."""
    analysis = trial.analysis(memo, progress)
    true = _known({"true": scores_in(trial, analysis, "true", True)})
    return {None: true | _floor(trial, analysis, True)}


def scores_in(trial: Trial, analysis: Analysis, source: Source, precise: bool) -> Scores | None:
    """As `scores_on`, for the trial's analysis, with the two scores that only a sweep knows."""
    if source == "true" and needs_draws(trial, analysis):
        return by_draws(trial.scene, analysis, precise)
    if source == "cross_validated" and trial.name == POINTS and not can_draw(trial.scene):
        return on_whole_folds(trial, analysis).scores
    if source in ROLES:
        return role_scores(analysis, Role[source.upper()], trial.name, trial.among)
    return scores_on(analysis, source, precise)


def needs_draws(trial: Trial, analysis: Analysis) -> bool:
    """Whether the model sees useless features, over which no integral is taken."""
    return not (analysis.is_planar and any(analysis.scene.truths)) and can_draw(trial.scene)


def fresh_scores(
    trial: Trial, sources: Sequence[Source], repeat: int, *, memo: Memo, progress: Progress
) -> Found:
    """The scores after learning from a fresh sample."""
    fresh = trial._replace(scene=memo("fresh sample", fresh_sample, trial.scene, repeat))
    return {repeat: own_scores(fresh, sources, False, memo=memo, progress=progress)[None]}


def many_points(scene: Scene) -> int:
    return max(MANY_POINTS, 5 * int(training_counts(scene).sum()))


def limit_scores(trial: Trial, *, memo: Memo, progress: Progress) -> Found:
    """The true scores after learning from so many points that more would hardly help."""
    many = memo("many points", with_points, trial.scene, many_points(trial.scene))
    scene = many if trial.name == POINTS else with_value(many, trial.name, trial.value)
    analysis = Analysis(scene, memo=memo, progress=progress)
    return {None: _known({"limit": scores_in(trial, analysis, "true", False)})}


def _without(trial: Trial, fold: int, progress: Progress) -> dict[Source, Scores | None]:
    """The scores after learning from the other folds. That on this one is the cross-validated."""
    whole = _before_folds(trial, progress)
    analysis, is_held = _fold(trial, whole, fold)
    held = whole.sample(Role.TRAINING).where(is_held)
    if not analysis.fit.present.any() or not is_held.any():
        return {}
    inputs = held, analysis.log_likelihoods(held.values), analysis.rule, analysis.priors_on_points
    found = {role: scores_on(analysis, role) for role in ROLES}
    return found | {"cross_validated": Evaluation(*inputs).scores}


def on_whole_folds(trial: Trial, analysis: Analysis) -> Evaluation:
    """Cross-validation in which each fit learns from fewer points, but every point is scored."""
    whole = _before_folds(trial, analysis.progress)
    sample = whole.sample(Role.TRAINING)
    unseen = np.empty((sample.classes, len(sample.labels)))
    for fold in range(FOLDS):
        without, is_held = _fold(trial, whole, fold)
        if is_held.any():
            unseen[:, is_held] = without.log_likelihoods(sample.values[is_held])
    return Evaluation(sample, unseen, analysis.rule, analysis.priors_on_points)


def _before_folds(trial: Trial, progress: Progress) -> Analysis:
    """The analysis whose training points are cut into folds."""
    if trial.name == POINTS:
        return Analysis(trial.scene, progress=progress)
    return trial.analysis(Memo(), progress)


def _fold(trial: Trial, whole: Analysis, fold: int) -> tuple[Analysis, Mask]:
    """The analysis without a fold, and which of the training points are in that fold."""
    size = whole_number(POINTS, trial.value) if trial.name == POINTS else None
    is_held = folds_of(whole.sample(Role.TRAINING).labels, whole.scene.seed) == fold
    rest = without_rows(whole.scene, whole.rows(Role.TRAINING)[is_held], size)
    return Analysis(rest, progress=whole.progress), is_held


def by_draws(source: Scene, analysis: Analysis, precise: bool) -> Scores | None:
    """True scores by Monte Carlo, for a model that sees useless features beside the truth's."""
    if not known_truths(Analysis(source)):
        return None
    points, priors, loss = analysis.scene.points, analysis.scoring_priors, analysis.rule.loss
    size, useless, confusion = DRAWS[precise], useless_count(points), np.zeros(loss.shape, int)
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


def floor_in(trial: Trial, analysis: Analysis, precise: bool) -> BayesFloor | None:
    """The Bayes floor, which useless features leave as it was."""
    if any(trial.scene.truths) and not any(analysis.scene.truths):
        analysis = analysis.beside("floor", trial.scene)
    return bayes_floor(analysis, precise)


def _floor(trial: Trial, analysis: Analysis, precise: bool) -> Scored:
    floor = floor_in(trial, analysis, precise)
    return {"floor": Score(floor.error, floor.risk)} if floor else {}


def _known(found: dict[str, Scores | None] | dict[Source, Scores | None]) -> Scored:
    return {key: Score(each.error, each.risk) for key, each in found.items() if each}
