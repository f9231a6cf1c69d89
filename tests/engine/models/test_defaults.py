"""Every model at its defaults, on awkward tables, against a standardised scikit-learn pipeline.

BAYES_EXPLORER_SEEDS sets how many tables of each kind are tried.
"""

import os
from functools import cache

import numpy as np
import pytest
from fits import checkerboard
from msgspec.structs import replace
from sklearn.base import BaseEstimator, clone
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from engine import Analysis
from engine.files.opening import open_file
from engine.models import MODELS
from engine.models.text import parse_model

SEEDS = int(os.environ.get("BAYES_EXPLORER_SEEDS", "6"))
TESTED = 600


class DensityClassifier(BaseEstimator):
    """Bayes' rule on one density for each class."""

    def __init__(self, density):
        self.density = density

    def fit(self, values, labels):
        self.densities_ = [clone(self.density).fit(values[labels == k]) for k in np.unique(labels)]
        self.log_priors_ = np.log(np.bincount(labels))
        return self

    def predict(self, values):
        logs = np.transpose([each.score_samples(values) for each in self.densities_])
        return (logs + self.log_priors_).argmax(axis=1)


PEERS = {
    "gaussian": QuadraticDiscriminantAnalysis(tol=1e-12),
    "naive-bayes": GaussianNB(),
    "mixture": DensityClassifier(GaussianMixture(3, random_state=0)),
    "parzen": DensityClassifier(KernelDensity(bandwidth="scott")),
    "knn": KNeighborsClassifier(),
    "nearest-mean": NearestCentroid(priors="empirical"),
    "logistic": LogisticRegression(),
    "neural": MLPClassifier((16,), "tanh", solver="lbfgs", alpha=0.01, random_state=0),
    "tree": DecisionTreeClassifier(random_state=0),
    "forest": RandomForestClassifier(random_state=0),
    "svm": SVC(),
    "perceptron": Perceptron(),
}

SHORTFALLS = {
    ("tree", "checkerboard"): "leaves of several points err 0.03 more than a full tree",
    ("tree", "3 x 20"): "leaves of several points err 0.053 more on one table",
    ("perceptron", "checkerboard"): "no line beats chance there; it errs 0.02 more",
}


def gaussians(random, classes, each):
    """Tilted classes round a circle: the training points, and after them the test points."""
    labels = np.arange(classes * each + TESTED) % classes
    angles = random.uniform(0, 2 * np.pi) + 2 * np.pi * np.arange(classes) / classes
    means = 1.4 / np.sin(np.pi / classes) * np.column_stack([np.cos(angles), np.sin(angles)])
    shapes = np.eye(2) + random.normal(size=(classes, 2, 2)) / 5
    noise = np.einsum("nij,nj->ni", shapes[labels], random.normal(size=(len(labels), 2)))
    return means[labels] + noise, labels


def unlike_units(random):
    values, labels = gaussians(random, 3, 60)
    return values * (20_000, 0.05) + (50_000, 0.3), labels


def wild_cell(random):
    values, labels = gaussians(random, 2, 100)
    values[random.integers(200), random.integers(2)] = 9999
    return values, labels


def gaps(random):
    values, labels = gaussians(random, 3, 60)
    rows = np.flatnonzero(random.random(len(values)) < 0.2)
    values[rows, random.integers(2, size=len(rows))] = np.nan
    return values, labels


TABLES = {
    "unlike units": unlike_units,
    "wild cell": wild_cell,
    "gaps": gaps,
    "checkerboard": lambda random: checkerboard(random, 300 + TESTED),
    "3 x 20": lambda random: gaussians(random, 3, 20),
    "10 x 60": lambda random: gaussians(random, 10, 60),
}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Gives a table's values and labels, and the scene that its training rows open as."""

    @cache
    def table(name, seed):
        values, labels = TABLES[name](np.random.default_rng(seed))
        rows = zip(values[:-TESTED], labels, strict=False)
        text = "".join(f"{x},{y},class {label}\n" for (x, y), label in rows)
        path = tmp_path_factory.mktemp("table") / "table.csv"
        path.write_text("x,y,class\n" + text.replace("nan", ""))
        return values, labels, open_file(path).scene

    return table


def excess_error(kind, values, labels, scene):
    """The model's test error, less its peer's."""
    at, answers = values[-TESTED:], labels[-TESTED:]
    peer = make_pipeline(SimpleImputer(), StandardScaler(), PEERS[kind])
    expected = peer.fit(values[:-TESTED], labels[:-TESTED]).predict(at)
    named = np.array(scene.names)[Analysis(replace(scene, model=parse_model(kind))).decide(at)]
    return np.mean(named != [f"class {k}" for k in answers]) - np.mean(expected != answers)


def test_every_model_that_learns_has_a_peer():
    assert set(PEERS) == set(MODELS) - {"line", "truth"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("kind", PEERS)
def test_the_defaults_err_no_more_than_a_standardised_pipeline(kind, name, opened, request):
    if reason := SHORTFALLS.get((kind, name)):
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))
    excess = [excess_error(kind, *opened(name, seed)) for seed in range(SEEDS)]
    assert np.mean(excess) < 0.01
    assert max(excess) < (0.1 if name == "checkerboard" else 0.05)  # it has many local optima
