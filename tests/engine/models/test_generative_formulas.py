"""Each plain formula is held to SciPy or scikit-learn, and the model's fast path to the formula."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import drawn
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB

from engine import Analysis
from engine.core.grid import nodes
from engine.densities import Gaussian, Mixture
from engine.models import gaussian, mixture, naive_bayes
from engine.models.fast.em_steps import Components, EmSteps

X = np.random.default_rng(0).normal(size=(200, 2)) @ [[1, 0.6], [0, 0.5]] + [1, -2]
XS, YS = np.linspace(-3, 4, 9), np.linspace(1, -5, 7)
PLACES = nodes(XS, YS)
W, MU = np.array([0.3, 0.7]), X[:2]
SIGMA = np.array([[[1, 0.4], [0.4, 2]], [[0.5, -0.1], [-0.1, 0.3]]])


def assert_fit_gives(model, expected):
    fit = Analysis(replace(drawn(X, X + 3), model=model)).fit
    assert fit.log_likelihoods(PLACES)[0] == pytest.approx(expected)
    assert fit.on_grid(XS, YS)(slice(None))[0].ravel() == pytest.approx(expected, abs=1e-3)


def test_gaussian():
    expected = multivariate_normal(*multivariate_normal.fit(X)).logpdf(PLACES)
    plain = gaussian.log_density(PLACES, *gaussian.maximum_likelihood(X))
    assert plain == pytest.approx(expected)
    assert_fit_gives(gaussian.GaussianModel(), plain)


def test_naive_bayes():
    marginals = [Gaussian.of(*gaussian.maximum_likelihood(X[:, [j]])) for j in (0, 1)]
    plain = naive_bayes.log_density(PLACES, marginals)
    peer = GaussianNB(var_smoothing=0).fit(X, np.zeros(len(X)))
    assert plain == pytest.approx(peer.predict_joint_log_proba(PLACES)[:, 0])
    assert_fit_gives(naive_bayes.NaiveBayesModel(), plain)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_plain_em_step_agrees_with_scikit_learn():
    start = {"weights_init": W, "means_init": MU, "precisions_init": np.linalg.inv(SIGMA)}
    peer = GaussianMixture(2, max_iter=1, reg_covar=0, random_state=0, **start).fit(X)
    stepped = mixture.m_step(X, mixture.e_step(X, W, MU, SIGMA)[0])
    for ours, theirs in zip(stepped, (peer.weights_, peer.means_, peer.covariances_), strict=True):
        assert ours == pytest.approx(theirs)
    assert mixture.e_step(PLACES, *stepped)[1] == pytest.approx(peer.score_samples(PLACES))


def test_batched_em_steps_agree_with_the_plain_ones():
    starts, em = [(W, MU, SIGMA), (W[::-1], MU + 1, 2 * SIGMA)], EmSteps(X, "full", 1e-9)
    expected = em.expect(em.constrained(*map(np.array, zip(*starts, strict=True))))
    stepped = em.maximise(expected.moments)
    for index, start in enumerate(starts):
        responsibilities, log_p = mixture.e_step(X, *start)
        assert expected.log_likelihoods[index] == pytest.approx(log_p)
        fast = Components(*(each[index] for each in stepped))
        w, mu, sigma = mixture.m_step(X, responsibilities)
        assert fast.weights == pytest.approx(w)
        assert fast.means == pytest.approx(mu)
        assert fast.covariances == pytest.approx(sigma)


def test_mixture_density_agrees_with_the_plain_one():
    density = Mixture(tuple(W), tuple(map(Gaussian.of, MU, SIGMA)))
    plain = mixture.e_step(PLACES, W, MU, SIGMA)[1]
    assert density.log_density(PLACES) == pytest.approx(plain)
    assert density.on_grid(XS, YS)(slice(None)).ravel() == pytest.approx(plain, abs=1e-3)
