"""A cross-validated sweep of 20 values, beside scikit-learn's `validation_curve`.

Both sides fit five folds at each value, and score each fit on its training points and on its fold.
The sweep also fits and scores all the points. Times are the least of three, in CPU seconds.
"""

import sys
import time

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from engine import Points, Scene, SceneClass
from engine.analysis.cross_validation import folds_of
from engine.analysis.sweep import sweep

GOAL = 5
SIZES = 200, 1000


class Parzen(ClassifierMixin, BaseEstimator):
    def __init__(self, bandwidth=1.0):
        self.bandwidth = bandwidth

    def fit(self, x, y):
        self.classes_, self.counts_ = np.unique(y, return_counts=True)
        self.sums_ = [KernelDensity(bandwidth=self.bandwidth).fit(x[y == k]) for k in self.classes_]
        return self

    def predict(self, x):
        scores = np.array([each.score_samples(x) for each in self.sums_])
        return (scores.T + np.log(self.counts_)).argmax(axis=1)


KS, SHARES = list(range(1, 41, 2)), np.linspace(0, 1, 20).tolist()
PENALTIES, WIDTHS = np.logspace(-3, 3, 20), np.geomspace(0.05, 3, 20).tolist()
LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression())
CASES = (
    ("knn", "k", KS, KNeighborsClassifier(), "n_neighbors", KS),
    ("logistic", "penalty", PENALTIES.tolist(), LOGISTIC, "logisticregression__C", 1 / PENALTIES),
    ("gaussian", "shrinkage", SHARES, QuadraticDiscriminantAnalysis(), "reg_param", SHARES),
    ("parzen", "bandwidth", WIDTHS, Parzen(), "bandwidth", WIDTHS),
)


def seconds(work, *inputs, **options):
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*inputs, **options)
        times.append(time.process_time() - start)
    return min(times)


def main():
    ratios = []
    print(f"{'':28}{'sweep':>9}{'peer':>10}{'ratio':>8}")
    for size in SIZES:
        y = np.arange(size) % 2
        x = np.random.default_rng(0).normal(size=(size, 2)) * (1 + y[:, None] / 2) + y[:, None]
        scene = Scene((SceneClass("a"), SceneClass("b")), Points(("x", "y"), x, y, 0 * y))
        folds = PredefinedSplit(folds_of(y, scene.seed))
        for model, name, values, peer, parameter, theirs in CASES:
            ours = seconds(sweep, scene.but(model=model), name, values)
            other = seconds(
                validation_curve, peer, x, y, param_name=parameter, param_range=theirs, cv=folds
            )
            ratios.append(other / ours)
            title = f"{model} {name}, {size:,}"
            print(f"{title:28}{1000 * ours:6.0f} ms{1000 * other:7.0f} ms{ratios[-1]:7.1f}x")
    return min(ratios) < GOAL


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
