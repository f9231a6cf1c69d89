"""Ranking single features, and pairs of them, by the cross-validated error of a scene's model."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.scoreboard import counted_figures
from engine.analysis.splitting import cross_validate
from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.points import Categories, Points, Role
from engine.core.progress import Progress, part_of, unwatched
from engine.core.reprs import summary
from engine.scene.scene import Scene, SceneClass

MOST_PAIRED = 16  # features, which make 120 pairs
SETTINGS = "model", "priors", "seed", "fit_seed", "from_table"  # that a ranking takes from a scene


class FeatureScore(NamedTuple):
    """The model on some of the features. If it has no error, `why_not` gives the reason."""

    columns: tuple[int, ...]
    names: tuple[str, ...]
    error: float | None = None  # under the scene's priors and the 0-1 loss
    wrong: int = 0
    points: int = 0  # that were scored: one with a gap in these features may be left out
    method: str = ""
    why_not: str = ""

    def __repr__(self) -> str:
        return summary(self, "names", "error", why_not=self.why_not or None)


class Ranking(NamedTuple):
    """Each has its least error first."""

    singles: list[FeatureScore]
    pairs: list[FeatureScore]

    def __repr__(self) -> str:
        singles, pairs = ({", ".join(each.names): each.error for each in part} for part in self)
        return summary(self, singles=singles, pairs=pairs)


def rank_features(scene: Scene, paired: int = MOST_PAIRED) -> Ranking:
    """Every feature alone, and every pair of the `paired` features that do best alone."""
    return ranked(feature_scores(scene, paired, Memo(), unwatched))


def ranked(scores: Iterable[FeatureScore]) -> Ranking:
    """Ties keep the order of the table's columns."""
    ordered = sorted(scores, key=lambda s: (s.error is None, round(s.error or 0, 12), s.columns))
    return Ranking(*([each for each in ordered if len(each.columns) == size] for size in (1, 2)))


def feature_scores(
    scene: Scene, paired: int, memo: Memo, progress: Progress
) -> Iterator[FeatureScore]:
    """The single features and then the pairs, each remembered so that a cancelled run resumes."""
    if why_not := why_no_ranking(scene):
        raise InputError(why_not)
    if paired < 0:
        raise InputError("the number of features to pair cannot be negative")
    problem, width = _problem(scene, memo), scene.measured
    total, singles = width + comb(min(paired, width), 2), []

    def score(index: int, columns: tuple[int, ...]) -> FeatureScore:
        (part := part_of(progress, index, total))(0)
        return memo(("feature score", columns), _score, problem, columns, progress=part)

    for column in range(width):
        singles.append(score(column, (column,)))
        yield singles[-1]
    best = [each.columns[0] for each in ranked(singles).singles[:paired]]
    for index, (one, other) in enumerate(combinations(best, 2), width):
        yield score(index, (min(one, other), max(one, other)))


def larger_sets(scene: Scene) -> list[tuple[int, ...]]:
    """The columns of all the features, and of the fitted ones if those are more than a pair."""
    every, fitted = tuple(range(scene.measured)), scene.fitted
    if len(fitted) == len(every) > 2:
        return [fitted]  # in the fit's own order, on which a random start depends
    return [each for each in (every, fitted) if len(each) > 2]


def larger_set_scores(scene: Scene, memo: Memo, progress: Progress) -> Iterator[FeatureScore]:
    """A score for each of `larger_sets`, against which to judge the singles and pairs."""
    problem, sets = _problem(scene, memo), larger_sets(scene)
    for index, columns in enumerate(sets):
        part = part_of(progress, index, len(sets))
        yield memo(("set score", index), _score, problem, columns, progress=part)


def why_no_ranking(scene: Scene) -> str:
    if scene.model.plane_only:
        return "this model belongs to the present axes, so it cannot rank other features"
    counts = np.bincount(scene.points.labels[scene.points.roles == Role.TRAINING.value])
    if np.count_nonzero(counts) < 2:
        return "a ranking needs training points of at least two classes"
    return ""


def _problem(scene: Scene, memo: Memo) -> Scene:
    points, width = scene.points, scene.measured
    values = points.values if width == len(points.features) else points.values[:, :width]
    table = points.features[:width], values, points.labels, points.roles, points.categories[:width]
    settings = tuple(getattr(scene, name) for name in SETTINGS)
    return memo("ranked problem", _training_problem, scene.names, *table, settings)


def _training_problem(
    classes: tuple[str, ...],
    features: tuple[str, ...],
    values: Floats,
    labels: Integers,
    roles: Integers,
    categories: Categories,
    settings: tuple[object, ...],
) -> Scene:
    """A scene of the training rows alone, with the 0-1 loss and the rule of least error."""
    points = Points(features, values, labels, roles, categories).take(roles == Role.TRAINING.value)
    bare = Scene(tuple(map(SceneClass, classes)), points)
    return bare.but(**dict(zip(SETTINGS, settings, strict=True)))


def _score(problem: Scene, columns: tuple[int, ...], progress: Progress) -> FeatureScore:
    table = problem.points
    names = tuple(table.features[column] for column in columns)
    categories = tuple(table.categories[column] for column in columns)
    points = Points(names, table.columns(columns), table.labels, table.roles, categories)
    unscored = FeatureScore(columns, names)
    analysis = Analysis(
        problem.but(points=points), all_features=len(columns) > 2, progress=progress
    )
    try:
        # An error over fewer classes could not be compared with the others.
        if left_out := set(np.unique(table.labels)) - set(np.flatnonzero(analysis.fit.present)):
            return unscored._replace(why_not=f"leaves out {problem.names[min(left_out)]}")
        if not (folds := cross_validate(analysis)):
            return unscored._replace(why_not="a class has only one point")
        figures = counted_figures(folds.evaluation, intervals=False)
    except InputError as error:
        return unscored._replace(why_not=str(error))
    finally:
        analysis.memo.forget()
    if figures.error is None:
        return unscored._replace(why_not="a class has a prior but no points")
    wrong, count = figures.wrong or 0, figures.count or 0
    return FeatureScore(columns, names, figures.error, wrong, count, folds.method)
