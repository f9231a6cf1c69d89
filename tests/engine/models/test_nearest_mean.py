import numpy as np
import pytest
from fits import (
    PROBES,
    analysed,
    assert_grid_is_plain,
    assert_quadrics_are_plain,
    assert_units_do_not_matter,
    blobs,
    counted_posterior,
    fitted,
)
from scenes import clouds
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid

from engine.models.gaussian import GaussianModel
from engine.models.nearest_mean import NearestMeanModel

METRICS = ["euclidean", "manhattan", "chebyshev", "mahalanobis"]


@pytest.mark.parametrize("dimensions", [1, 2, 20])
def test_agrees_with_scikit_learn(dimensions):
    values, labels = blobs(0, dimensions)
    named = fitted(NearestMeanModel(), values, labels).log_likelihoods(values).argmax(axis=0)
    assert (named == NearestCentroid().fit(values, labels).predict(values)).all()
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(values, labels)
    fit = fitted(NearestMeanModel("mahalanobis"), values, labels)
    np.testing.assert_allclose(counted_posterior(fit, labels, values), peer.predict_proba(values))


@pytest.mark.parametrize("metric", METRICS[:3])
def test_scores_are_squared_distances_over_their_mean(metric):
    values, labels = blobs(1, 3)
    means = [values[labels == k].mean(axis=0) for k in range(3)]
    distances = cdist(means, values, metric.replace("manhattan", "cityblock"))
    variance = np.mean(distances[labels, np.arange(len(labels))] ** 2) / 3
    fit = fitted(NearestMeanModel(metric), values, labels)
    np.testing.assert_allclose(fit.distances(values), distances)
    np.testing.assert_allclose(fit.log_likelihoods(values), -(distances**2) / (2 * variance))


@pytest.mark.parametrize(
    "points", [clouds(2), [[(0, 0)], [(2, 0)]], [[(0, 0), (1, 1)], [], [(3, 2), (4, 3)]]]
)
@pytest.mark.parametrize(("metric", "shape"), [("euclidean", "spherical"), ("mahalanobis", "full")])
def test_is_a_shared_gaussian_even_when_floored(metric, shape, points):
    ours = analysed(NearestMeanModel(metric), *points)
    gaussian = analysed(GaussianModel(shape, shared=True), *points)
    np.testing.assert_allclose(ours.posterior(PROBES), gaussian.posterior(PROBES), atol=1e-9)
    assert len(ours.notes) == len(gaussian.notes)
    assert ours.fit.parameter_count == gaussian.fit.parameter_count


def test_mahalanobis_distance_is_short_along_the_correlation():
    root = np.linalg.cholesky([[1, 0.8], [0.8, 1]])
    points = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) @ root.T
    fit = analysed(NearestMeanModel("mahalanobis"), points, []).fit
    distances = fit.distances(np.array([(1.0, 1), (1, -1)]))
    assert distances[0] == pytest.approx([1.054093, 3.162278], abs=1e-6)
    assert np.isinf(distances[1]).all()
    assert fit.parameters(0)["covariance"] == pytest.approx(root @ root.T)


@pytest.mark.parametrize(
    ("metric", "area"), [("euclidean", np.pi), ("manhattan", 2), ("chebyshev", 4)]
)
def test_unit_balls_are_a_circle_a_diamond_and_a_square(metric, area):
    x, y = analysed(NearestMeanModel(metric), *clouds(3)).fit.metric.unit_ball().T
    assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(area, rel=1e-3)


def test_the_mahalanobis_ball_is_at_distance_one():
    fit = analysed(NearestMeanModel("mahalanobis"), *clouds(3)).fit
    np.testing.assert_allclose(fit.distances(fit.means[1] + fit.metric.unit_ball())[1], 1)


def test_without_the_correction_priors_are_the_counted_ones():
    first, second = [(-1, 0), (1, 0), (0, 0)], [(2, 0)]
    for corrected, priors in (True, (0.1, 0.9)), (False, (0.75, 0.25)):
        analysis = analysed(NearestMeanModel(corrected=corrected), first, second, priors=[1, 9])
        expected = softmax(np.log(priors) - np.array([0.8, 1.2]) ** 2 / (2 * 0.25))
        assert analysis.posterior([(0.8, 0)])[0] == pytest.approx(expected)


@pytest.mark.parametrize("metric", METRICS)
def test_fast_paths_agree_with_the_plain_one(metric):
    fit = analysed(NearestMeanModel(metric), [], *clouds(4)).fit
    for half_width, centre in (5, 0), (25, 0), (1000, 0), (1, 1e6), (1e99, 0):
        assert_grid_is_plain(fit, half_width, centre)
    if metric in ("euclidean", "mahalanobis"):
        assert_quadrics_are_plain(fit)
    else:
        assert fit.quadrics() is None


@pytest.mark.parametrize("metric", METRICS)
def test_units_do_not_matter(metric):
    assert_units_do_not_matter(NearestMeanModel(metric), clouds(5))
