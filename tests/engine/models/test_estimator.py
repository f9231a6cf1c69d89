"""The adapter and its four models, against scikit-learn used directly."""

import json
import warnings

import pytest
from fits import PROBES
from pytest import approx
from scenes import clouds, drawn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from engine import Analysis, InputError, load_scene, save_scene
from engine.files.report import report

FIRST, SECOND = clouds(5, 2, 40)
SCENE = drawn(FIRST, SECOND[:25])
X, Y = SCENE.points.values, SCENE.points.labels


def calibrated(estimator):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return CalibratedClassifierCV(estimator, cv=folds, ensemble=False)


def posterior(model, **fields):
    return Analysis(SCENE.but(model=model, **fields)).posterior(PROBES)


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("tree,depth=3", DecisionTreeClassifier(max_depth=3, random_state=0)),
        ("forest,trees=30", RandomForestClassifier(30, random_state=0)),
        ("svm,kernel=linear,c=2,standardise=false", calibrated(SVC(kernel="linear", C=2))),
        (SVC(), calibrated(SVC())),
        (
            make_pipeline(StandardScaler(), SVC()),
            calibrated(make_pipeline(StandardScaler(), SVC())),
        ),
        (Perceptron(), calibrated(Perceptron())),
        (GaussianNB(priors=[0.1, 0.9]), GaussianNB()),  # the scene's priors replace its own
    ],
)
def test_the_posterior_is_that_of_scikit_learn(model, peer):
    assert posterior(model) == approx(peer.fit(X, Y).predict_proba(PROBES), abs=5e-3)


def test_class_weights_are_not_counted_twice():
    weighted = LogisticRegression(class_weight="balanced")
    assert posterior(weighted, priors="equal") == approx(weighted.fit(X, Y).predict_proba(PROBES))


def test_it_is_cloned_and_follows_the_seed():
    forest = RandomForestClassifier(3)
    assert (posterior(forest) == posterior(forest)).all()
    assert (posterior(forest) != posterior(forest, fit_seed=1)).any()
    assert forest.random_state is None and not hasattr(forest, "estimators_")


def test_the_own_score_and_support_vectors_are_the_estimators():
    score, svm = Analysis(SCENE.but(model=SVC())).fit.own_score(), SVC().fit(X, Y)
    assert score.at(PROBES)[0] == approx(svm.decision_function(PROBES))
    assert (score.support.tolist(), score.levels) == (svm.support_.tolist(), (-1, 0, 1))


def test_errors_name_the_estimator_and_warnings_stay_silent():
    with pytest.raises(InputError, match=r"SVC could not be fitted.*'C' parameter"):
        posterior(SVC(C=-1))
    with pytest.raises(InputError, match=r"LinearRegression.*not a classifier"):
        posterior(LinearRegression())
    with warnings.catch_warnings(record=True, action="always") as caught:
        posterior(LogisticRegression(max_iter=1))
    assert not caught


def test_a_file_and_a_report_hold_only_the_name(tmp_path):
    scene, file = SCENE.but(model=SVC()), tmp_path / "own.bayes"
    save_scene(scene, file)
    assert json.loads(file.read_text())["estimator"] == "SVC"
    assert report(Analysis(scene))["model"]["name"] == "SVC"
    opened = load_scene(file)
    assert opened.model == SCENE.model and (opened.points.values == X).all()
    assert "SVC" in Analysis(opened).notes[0]
    assert not Analysis(opened.but(model="knn")).notes
