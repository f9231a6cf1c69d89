"""The plain computation that opens each model's file, against scikit-learn and the fast paths."""

import numpy as np
import pytest
from fits import blobs, counted_posterior, fitted
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier

from engine.core.grid import nodes
from engine.core.memo import Memo
from engine.models.knn import KnnModel, knn_posterior
from engine.models.line import LineModel, line_posterior
from engine.models.logistic import LogisticModel, logistic_gradient, logistic_posterior
from engine.models.nearest_mean import NearestMeanModel, nearest_mean
from engine.models.neural import NeuralModel, network_posterior

POINTS, LABELS = blobs(0, 2)
XS, YS = np.linspace(-2, 10, 23), np.linspace(-1, 9, 19)
NODES = nodes(XS, YS)


def grid_posterior(fit, labels=LABELS, xs=XS, ys=YS):
    """As (nodes, classes), from the picture's fast path."""
    scores = fit.on_grid(xs, ys)(slice(0, len(ys))).reshape(len(fit.present), -1)
    joint = np.exp(scores - scores.max(axis=0)).T * np.bincount(labels)
    return joint / joint.sum(axis=1, keepdims=True)


def assert_fast_paths_give(expected, fit, labels=LABELS):
    np.testing.assert_allclose(counted_posterior(fit, labels, NODES), expected, atol=1e-9)
    np.testing.assert_allclose(grid_posterior(fit, labels), expected, atol=1e-3)


@pytest.mark.parametrize("k", [1, 5, 30])
def test_nearest_neighbours(k):
    plain = [knn_posterior(x, POINTS, LABELS, k) for x in NODES]
    peer = KNeighborsClassifier(k).fit(POINTS, LABELS)
    np.testing.assert_allclose(plain, peer.predict_proba(NODES))
    assert_fast_paths_give(plain, fitted(KnnModel(k), POINTS, LABELS))


def test_nearest_neighbours_among_ties_in_strips_and_after_a_move():
    points, memo = POINTS.round(), Memo()
    for ys in np.arange(300) / 32, np.arange(40) / 4, np.arange(40) / 4:
        points[0] += 1
        xs, fit = np.arange(8.0), fitted(KnnModel(4), points, LABELS, memo=memo)
        plain = [knn_posterior(x, points, LABELS, 4) for x in nodes(xs, ys)]
        np.testing.assert_allclose(grid_posterior(fit, LABELS, xs, ys), plain, atol=1e-9)


def test_nearest_mean():
    plain = [nearest_mean(x, POINTS, LABELS) for x in NODES]
    assert plain == NearestCentroid().fit(POINTS, LABELS).predict(NODES).tolist()
    fit = fitted(NearestMeanModel(), POINTS, LABELS)
    assert plain == fit.log_likelihoods(NODES).argmax(axis=0).tolist()
    assert plain == fit.on_grid(XS, YS)(slice(0, len(YS))).argmax(axis=0).ravel().tolist()


def test_logistic_regression():
    peer = LogisticRegression().fit(POINTS, LABELS)
    w, phi = np.c_[peer.coef_, peer.intercept_], np.c_[NODES, np.ones(len(NODES))].T
    np.testing.assert_allclose(logistic_posterior(w, phi).T, peer.predict_proba(NODES))
    fit = fitted(LogisticModel(), POINTS, LABELS)
    assert_fast_paths_give(logistic_posterior(fit.weights, fit.standardiser(NODES)).T, fit)


def test_the_logistic_gradient_is_the_slope_of_the_cross_entropy():
    w, phi, t = np.random.default_rng(0).normal(0, 0.3, (3, 2)), POINTS.T, np.eye(3)[LABELS].T
    slopes = approx_fprime(
        w.ravel(), lambda at: -(t * np.log(logistic_posterior(at.reshape(3, 2), phi))).sum()
    )
    gradient = logistic_gradient(logistic_posterior(w, phi), t, phi)
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-3)


def test_neural_network():
    peer = MLPClassifier((5,), activation="tanh", random_state=0)
    (w, v), (a, b) = peer.partial_fit(POINTS, LABELS, classes=[0, 1, 2]).coefs_, peer.intercepts_
    plain = [network_posterior(x, w.T, a, v.T, b) for x in NODES]
    np.testing.assert_allclose(plain, peer.predict_proba(NODES))
    fit = fitted(NeuralModel(), POINTS, LABELS)
    layers = fit.first[:, :-1], fit.first[:, -1], fit.second[:, :-1], fit.second[:, -1]
    inputs = fit.standardiser(NODES)[:-1].T
    assert_fast_paths_give([network_posterior(z, *layers) for z in inputs], fit)


def test_a_hand_set_line():
    labels = np.minimum(LABELS, 1)
    peer = LogisticRegression().fit(POINTS, labels)
    w = np.append(peer.intercept_, peer.coef_)
    plain = line_posterior(NODES, w)
    np.testing.assert_allclose(plain, peer.predict_proba(NODES)[:, 1])
    fit = fitted(LineModel(tuple(w)), POINTS, labels)
    assert_fast_paths_give(np.c_[1 - plain, plain], fit, labels)
