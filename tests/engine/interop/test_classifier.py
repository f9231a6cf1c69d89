import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from engine import BayesClassifier, InputError
from engine.models import MODELS

X, Y = load_iris(return_X_y=True)
X = X + np.random.default_rng(0).normal(0, 0.3, X.shape)  # no ties, and some mistakes
NAMES = np.array(["c", "a", "b"])[Y]


@pytest.mark.parametrize("model", ["gaussian", "naive-bayes", "knn", "logistic"])
def test_it_passes_the_checks_of_scikit_learn(model):
    results = check_estimator(BayesClassifier(model), on_skip=None)
    assert sum(each["status"] == "passed" for each in results) > 50
    check_dataframe_column_names_consistency("BayesClassifier", BayesClassifier(model))


def test_priors_and_a_loss_give_the_class_of_least_risk():
    loss = np.array([[0, 1, 1], [9, 0, 1], [1, 1, 0]])
    peer = GaussianNB(priors=[0.2, 0.7, 0.1], var_smoothing=0).fit(X, NAMES)
    least_risk = peer.classes_[(peer.predict_proba(X) @ loss.T).argmin(axis=1)]
    assert (least_risk != peer.predict(X)).any()
    for priors in [2, 7, 1], {"c": 1, "a": 2, "b": 7}, "c=1,b=7,a=2":
        ours = BayesClassifier("naive-bayes", priors, loss).fit(X, NAMES)
        assert ours.predict_log_proba(X) == pytest.approx(peer.predict_log_proba(X), abs=1e-6)
        assert (ours.predict(X) == least_risk).all()


def test_a_search_in_a_pipeline_reaches_the_models_settings():
    def searched(last, name):
        search = GridSearchCV(make_pipeline(StandardScaler(), last), {name: [1, 5, 41]}, cv=3)
        return search.fit(X[50:], Y[50:]).cv_results_["mean_test_score"]

    peer = searched(KNeighborsClassifier(), "kneighborsclassifier__n_neighbors")
    assert len(set(peer)) > 1
    assert searched(BayesClassifier("knn"), "bayesclassifier__model__k") == pytest.approx(peer)


def test_a_search_may_change_the_model_with_its_settings():
    grid = [{"model": ["knn"], "model__k": np.array([90, 99])}, {"priors": [[1, 1, 0], "equal"]}]
    search = GridSearchCV(BayesClassifier(), grid, cv=3, error_score="raise").fit(X, NAMES)
    assert search.best_params_ == {"priors": "equal"}
    changed = clone(BayesClassifier("knn,standardise=false").set_params(model__k=3)).model
    assert (changed.k, changed.standardise) == (3, False)


@pytest.mark.parametrize("kind", [kind for kind in MODELS if not MODELS[kind].reads_truth])
def test_every_model_fits_predicts_and_is_pickled(kind):
    rows = X[::2, 2:]
    fitted = BayesClassifier(kind).fit(rows[:50], Y[:100:2])
    posterior = fitted.predict_proba(rows)
    assert posterior.sum(axis=1) == pytest.approx(1)
    assert pickle.loads(pickle.dumps(fitted)).predict_proba(rows) == pytest.approx(posterior)
    assert MODELS[kind].plane_only or fitted.score(rows[:50], Y[:100:2]) > 0.9


def test_words_are_counted_and_a_gap_or_a_new_word_is_left_out():
    codes = (X[:, 2:] > X[:, 2:].mean(axis=0)).astype(int)
    frame = pd.DataFrame(np.array(["short", "long"])[codes], columns=["petal", "width"])
    ours = BayesClassifier("naive-bayes").fit(frame, Y)
    peer = CategoricalNB().fit(codes, Y)
    assert ours.predict_proba(frame[-3:]) == pytest.approx(peer.predict_proba(codes[-3:]))
    partial = pd.DataFrame({"petal": ["long", "long"], "width": [None, "huge"]})
    alone = CategoricalNB().fit(codes[:, :1], Y).predict_proba([[1], [1]])
    assert ours.predict_proba(partial) == pytest.approx(alone)


def test_one_feature():
    ours, peer = BayesClassifier().fit(X[:, :1], Y), GaussianNB().fit(X[:, :1], Y)
    assert ours.predict_proba(X[:, :1]) == pytest.approx(peer.predict_proba(X[:, :1]), abs=1e-6)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: BayesClassifier().fit(X, Y[1:]), "150 rows, but y has 149"),
        (lambda: BayesClassifier().fit(X[:, 0], Y), "Expected 2D array"),
        (lambda: BayesClassifier().fit(X, Y).predict(X[:, :3]), "X has 3 features"),
        (lambda: BayesClassifier().fit(X, Y).predict([[1, 2, np.inf, 4]]), "'x₃' is inf"),
        (lambda: BayesClassifier().fit(X, Y).predict([[1, 2, "a", 4]]), "'a' in column 'x₃'"),
        (lambda: BayesClassifier("magic").fit(X, Y), "there is no model “magic”"),
        (lambda: BayesClassifier("line").fit(X, Y), "takes two features, but X has 4"),
        (lambda: BayesClassifier("truth").fit(X[:, :2], Y), "could learn no class"),
        (lambda: BayesClassifier(priors=[1, 2]).fit(X, Y), "3 classes need as many priors"),
        (lambda: BayesClassifier(priors=[1, np.nan, 1]).fit(X, Y), "priors must lie between"),
        (lambda: BayesClassifier(priors={0: 1, 7: 1}).fit(X, Y), "7 is not a label of y"),
        (lambda: BayesClassifier(priors={0: 1, 1: 1}).fit(X, Y), "there is none for 2"),
        (lambda: BayesClassifier(loss=[[0, 1], [1, 0]]).fit(X, Y), "loss must be 3 x 3"),
        (lambda: BayesClassifier("knn").set_params(model__q=1), "knn has no setting “q”"),
        (lambda: BayesClassifier("knn").set_params(model__k=0), "k: expected"),
    ],
)
def test_bad_input_is_refused_with_its_cause(action, cause):
    with pytest.raises(InputError, match=cause):
        action()
