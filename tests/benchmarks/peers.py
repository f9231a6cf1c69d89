"""scikit-learn's estimator for each model, and the figure that matplotlib draws of it."""

import warnings

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import RocCurveDisplay
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

matplotlib.use("Agg")
warnings.filterwarnings("ignore", category=ConvergenceWarning)


class PerClass(ClassifierMixin, BaseEstimator):
    """Bayes' rule over one density estimator for each class."""

    def __init__(self, density):
        self.density = density

    def fit(self, points, labels):
        self.classes_, counts = np.unique(labels, return_counts=True)
        self.log_priors_ = np.log(counts / counts.sum())
        self.fits_ = [clone(self.density).fit(points[labels == k]) for k in self.classes_]
        return self

    def predict_proba(self, points):
        logs = np.column_stack([fit.score_samples(points) for fit in self.fits_])
        return softmax(logs + self.log_priors_, axis=1)

    def predict(self, points):
        return self.classes_[self.predict_proba(points).argmax(axis=1)]


AVERAGED_PERCEPTRON = SGDClassifier(
    "perceptron",
    penalty=None,
    learning_rate="constant",
    eta0=1,
    max_iter=50,
    tol=None,
    average=True,
)

# Each kind's settings here, and the peer with the same ones. A line set by hand is held against
# the nearest thing, logistic regression; so are the true distributions against QDA.
PEERS = {
    "gaussian": ("gaussian", QuadraticDiscriminantAnalysis()),
    "naive-bayes": ("naive-bayes", GaussianNB()),
    "mixture": ("mixture", PerClass(GaussianMixture(3, random_state=0))),
    "parzen": ("parzen,bandwidth=0.4", PerClass(KernelDensity(bandwidth=0.4))),
    "knn": ("knn,k=15", KNeighborsClassifier(15)),
    "nearest-mean": ("nearest-mean", NearestCentroid()),
    "logistic": ("logistic", LogisticRegression(C=100)),
    "neural": ("neural", MLPClassifier((16,), "tanh", alpha=0.01, max_iter=300, random_state=0)),
    "tree": ("tree", DecisionTreeClassifier(min_samples_leaf=5, random_state=0)),
    "forest": ("forest", RandomForestClassifier(random_state=0)),
    "svm": ("svm", CalibratedClassifierCV(SVC(), ensemble=False)),
    "perceptron": ("perceptron", CalibratedClassifierCV(AVERAGED_PERCEPTRON, ensemble=False)),
    "line": ("line", LogisticRegression(C=100)),
    "truth": ("truth", QuadraticDiscriminantAnalysis()),
}


class PeerFigure:
    """The usual recipe: refit, draw the regions on a 100 x 100 grid, the points and the ROC."""

    def __init__(self, width, height):
        self.figure = Figure((width / 100, height / 100), dpi=100)
        FigureCanvasAgg(self.figure)
        self.plane, self.roc = self.figure.subplots(1, 2, width_ratios=(3, 1))

    def draw(self, estimator, points, labels):
        fitted = clone(estimator).fit(points, labels)
        self.plane.clear()
        self.roc.clear()
        DecisionBoundaryDisplay.from_estimator(
            fitted, points, response_method="predict_proba", ax=self.plane
        )
        self.plane.scatter(*points.T, c=labels, edgecolors="white")
        RocCurveDisplay.from_predictions(
            labels == 1, fitted.predict_proba(points)[:, 1], ax=self.roc
        )
        self.figure.canvas.draw()
