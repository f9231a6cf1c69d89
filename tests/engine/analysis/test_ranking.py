from itertools import combinations

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from engine import (
    Analysis,
    InputError,
    Points,
    Role,
    Scene,
    SceneClass,
    project,
    rank_features,
    scores_on,
    split,
)
from engine.analysis import ranking
from engine.analysis.cross_validation import folds_of
from engine.core.errors import Cancelled
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.scene.projection import set_axes


def table(values, labels, categories=()):
    names = tuple(f"f{k}" for k in range(values.shape[1]))
    points = Points(names, values, labels, 0 * labels, categories)
    return Scene((SceneClass("a"), SceneClass("b")), points)


def noisy(width=4, rows=60):
    """Later features tell more."""
    labels = np.arange(rows) % 2
    noise = np.random.default_rng(1).standard_normal((rows, width))
    return noise + labels[:, None] * np.linspace(0, 2, width), labels


def assert_as_scikit_learn(scene, peer, folds=None):
    is_training = scene.points.roles == Role.TRAINING
    values, labels = scene.points.values[is_training], scene.points.labels[is_training]
    folds = folds or PredefinedSplit(folds_of(labels, scene.seed))
    for scores, size in zip(rank_features(scene), (1, 2), strict=True):
        wrong = {
            columns: (cross_val_predict(peer, values[:, columns], labels, cv=folds) != labels).sum()
            for columns in combinations(range(scene.measured), size)
        }
        assert {each.columns: each.wrong for each in scores} == wrong
        assert [each.error for each in scores] == pytest.approx(
            np.sort(list(wrong.values())) / len(labels)
        )


def test_errors_are_scikit_learns_on_the_same_folds_of_the_training_points():
    scene = split(table(*noisy(rows=80)).but(seed=3), 0.25)
    assert_as_scikit_learn(scene.but(model="gaussian,shared=true"), LinearDiscriminantAnalysis())
    assert_as_scikit_learn(scene.but(model="naive-bayes"), GaussianNB())
    knn = table(*noisy(3, 24)).but(model="knn,k=3")
    assert_as_scikit_learn(knn, KNeighborsClassifier(3), LeaveOneOut())


def test_categories_are_ranked_as_categories():
    values, labels = noisy(3, 200)
    codes = np.choose(np.digitize(values, [0, 1]), [1.0, 2.0, 0.0])
    scene = table(codes, labels, (("p", "q", "r"),) * 3).but(model="naive-bayes,smoothing=1")
    assert_as_scikit_learn(scene, CategoricalNB())


def test_each_error_is_the_one_that_the_scene_has_on_those_axes():
    values, labels = noisy()
    values[:7, 1] = np.nan
    scene = table(values, labels).but(priors=(4.0, 1.0))
    singles, pairs = rank_features(project(scene, "pca").but(reject=0.1))
    for each in singles + pairs:
        there = Analysis(set_axes(scene, *[*each.columns, None][:2]))
        assert each.error == pytest.approx(scores_on(there, "cross_validated").error)
        assert each.points == (53 if 1 in each.columns else 60)


def test_only_the_best_features_are_paired_and_one_that_lacks_a_class_comes_last():
    values, labels = noisy(6)
    values[labels == 1, 5] = np.nan
    singles, pairs = rank_features(table(values, labels), paired=3)
    assert singles[-1].columns == (5,)
    assert (singles[-1].error, singles[-1].why_not) == (None, "leaves out b")
    best = sorted(each.columns[0] for each in singles[:3])
    assert {each.columns for each in pairs} == set(combinations(best, 2))


def test_a_cancelled_ranking_resumes_even_on_other_axes(monkeypatch):
    scene, memo, fits, validate = table(*noisy()), Memo(), [], ranking.cross_validate
    monkeypatch.setattr(ranking, "cross_validate", lambda a: fits.append(1) or validate(a))

    def stop_halfway(done):
        if done >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(ranking.feature_scores(scene, 4, memo, stop_halfway))
    assert len(fits) == 5
    scores = list(ranking.feature_scores(set_axes(scene, 2, None), 4, memo, unwatched))
    assert len(scores) == len(fits) == 10


def test_what_cannot_be_ranked_is_refused_with_the_reason():
    values, labels = noisy()
    with pytest.raises(InputError, match="belongs to the present axes"):
        rank_features(table(values, labels).but(model="line"))
    with pytest.raises(InputError, match="at least two classes"):
        rank_features(table(values, 0 * labels))
