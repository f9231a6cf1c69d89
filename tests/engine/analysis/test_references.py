"""Posteriors and AUCs of random scenes, against scikit-learn's and SciPy's."""

import numpy as np
import pytest
from fits import blobs, table_of
from msgspec.structs import replace
from pytest import approx
from scipy import stats
from scipy.special import softmax
from sklearn.covariance import ShrunkCovariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.neighbors import KernelDensity, KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, PolynomialFeatures, StandardScaler

from engine import Analysis, Role


def by(*steps):
    return lambda values, labels, at: make_pipeline(*steps).fit(values, labels).predict_proba(at)


def by_density(log_density):
    """Bayes' rule, given ln p(x) from one class's points."""

    def posterior(values, labels, at):
        logs = [log_density(values[labels == k], at) for k in np.unique(labels)]
        return softmax(np.transpose(logs) + np.log(np.bincount(labels)), axis=1)

    return posterior


def by_estimator(estimator):
    return by_density(lambda points, at: estimator.fit(points).score_samples(at))


def by_normal(covariance):
    return by_density(
        lambda points, at: stats.multivariate_normal(points.mean(0), covariance(points)).logpdf(at)
    )


def laplace(points, at):
    pairs = zip(points.T, at.T, strict=True)
    return sum(stats.laplace(*stats.laplace.fit(own)).logpdf(other) for own, other in pairs)


def softmax_regression(degree):
    terms = PolynomialFeatures(degree, include_bias=False)
    return by(
        StandardScaler(), terms, LogisticRegression(C=100, solver="newton-cholesky", tol=1e-10)
    )


def bins(count):
    return KBinsDiscretizer(count, encode="ordinal", strategy="uniform")


def one_gaussian(shape):
    return by_estimator(GaussianMixture(1, covariance_type=shape, reg_covar=0, random_state=0))


REFERENCES = {
    "gaussian": by(QuadraticDiscriminantAnalysis()),
    "gaussian,estimate=unbiased": by_normal(lambda points: np.cov(points.T)),
    "gaussian,shared=true": by(LinearDiscriminantAnalysis("lsqr")),
    "gaussian,shrinkage=0.4": by_normal(
        lambda x: ShrunkCovariance(shrinkage=0.4).fit(x).covariance_
    ),
    "gaussian,covariance=diagonal": one_gaussian("diag"),
    "gaussian,covariance=spherical": one_gaussian("spherical"),
    "naive-bayes": by(GaussianNB(var_smoothing=0)),
    "naive-bayes,marginal=laplace": by_density(laplace),
    "naive-bayes,marginal=histogram": by(bins(10), CategoricalNB()),
    "naive-bayes,marginal=binary": by(bins(2), BernoulliNB()),
    "mixture,components=1": one_gaussian("full"),
    "parzen,bandwidth=1.5": by_estimator(KernelDensity(bandwidth=1.5, leaf_size=1000)),
    "knn": by(KNeighborsClassifier(5)),
    "knn,k=9,weights=distance,metric=manhattan": by(
        KNeighborsClassifier(9, weights="distance", p=1)
    ),
    "logistic": softmax_regression(1),
    "logistic,degree=2": softmax_regression(2),
}


def halves(seed, dimensions, classes, count):
    values, labels = blobs(seed, dimensions, classes, 2 * count)
    return values[:count], labels[:count], values[count:], labels[count:]


def held_out_auc(analysis, at, answers):
    points = analysis.scene.points.extended(at, answers, Role.TEST)
    return Analysis(replace(analysis.scene, points=points), all_features=True).roc(Role.TEST).auc


@pytest.mark.parametrize("settings", REFERENCES)
@pytest.mark.parametrize(
    ("seed", "dimensions", "classes"), [(0, 2, 2), (1, 2, 3), (2, 4, 2), (3, 3, 5)]
)
def test_posteriors_and_auc_agree(settings, seed, dimensions, classes):
    values, labels, at, answers = halves(seed, dimensions, classes, 250)
    analysis, expected = (
        table_of(settings, values, labels),
        REFERENCES[settings](values, labels, at),
    )
    np.testing.assert_allclose(analysis.posterior(at), expected, atol=1e-6)
    # A negative weighs as its class's prior, shared among that class's held-out points.
    weights = (np.bincount(labels) / np.bincount(answers))[answers]
    with np.errstate(divide="ignore"):
        odds = np.log(expected[:, 1]) - np.log(np.delete(expected, 1, axis=1).sum(axis=1))
    auc = roc_auc_score(answers == 1, odds.clip(-999, 999).round(8), sample_weight=weights)
    assert held_out_auc(analysis, at, answers) == approx(auc, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_nearest_mean_is_the_nearest_centroid(seed):
    values, labels, at, _ = halves(seed, 2, 3, 250)
    analysis = Analysis(replace(table_of("nearest-mean", values, labels).scene, priors="equal"))
    assert (analysis.decide(at) == NearestCentroid().fit(values, labels).predict(at)).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("settings", "reference"),
    [
        ("mixture", by_estimator(GaussianMixture(3, random_state=0))),
        ("neural", by(MLPClassifier((16,), "tanh", alpha=0.01, max_iter=300, random_state=0))),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_fits_with_many_optima_do_as_well(settings, reference, seed):
    values, labels = blobs(seed, 2, 2, 5000)
    values, labels, at, answers = values[:1000], labels[:1000], values[1000:], labels[1000:]
    analysis, expected = table_of(settings, values, labels), reference(values, labels, at)
    error = np.mean(expected.argmax(axis=1) != answers)
    assert np.mean(analysis.decide(at) != answers) < error + 0.01
    assert held_out_auc(analysis, at, answers) > roc_auc_score(answers, expected[:, 1]) - 0.01
