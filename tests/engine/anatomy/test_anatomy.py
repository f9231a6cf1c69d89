import numpy as np
import pytest
from fits import blobs, scene_of, table_of
from scenes import clouds
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KernelDensity

from engine import Analysis, InputError, kernels_of, marginals_of, weights_of


@pytest.mark.parametrize("dimensions", [1, 2, 4])
@pytest.mark.parametrize("model", ["gaussian,shared=true", "nearest-mean,metric=mahalanobis"])
def test_w_and_x0_are_scikit_learns_hyperplane(model, dimensions):
    values, labels = blobs(0, dimensions, classes=2)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(values, labels)
    found = weights_of(table_of(model, values, labels), (1, 0))
    assert found.is_linear and found.w == pytest.approx(peer.coef_[0])
    assert peer.decision_function([found.x0]) == pytest.approx([0], abs=1e-9)


@pytest.mark.parametrize("model", ["gaussian", "gaussian,shared=true", "nearest-mean"])
def test_the_risks_are_equal_at_x0_and_w_is_the_slope_there(model):
    scene = scene_of(model, *clouds(2, 2)).but(priors=(2, 1), loss=((0, 3), (1, 0)))
    found = weights_of(analysis := Analysis(scene))
    assert analysis.posterior([found.x0])[0] == pytest.approx([0.75, 0.25])
    slope = approx_fprime(found.x0, lambda x: np.subtract(*analysis.log_likelihoods([x]))[0])
    assert found.w == pytest.approx(slope, rel=1e-4)
    assert np.linalg.det(found.means - found.x0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("priors", [(1e-9, 1), (0, 1)])
def test_there_is_no_x0_where_one_class_always_wins(priors):
    cloud = clouds(1)[0]
    found = weights_of(Analysis(scene_of("gaussian", cloud, 3 * cloud + 1).but(priors=priors)))
    assert found.x0 is None and found.w is None and np.isfinite(found.curves()[1]).all()


def test_marginals_are_each_features_own_gaussian():
    points = [[], *clouds(3, 2)]
    analysis = Analysis(scene_of("naive-bayes", *points))
    found = marginals_of(analysis, (0.5, 1))
    for each in found:
        values = points[2][:, each.axis]
        assert each.curves[2] == pytest.approx(norm.pdf(each.places, values.mean(), values.std()))
        assert not each.curves[0].any()
    product = sum(each.log_factors for each in found)
    assert product == pytest.approx(analysis.log_likelihoods([(0.5, 1)])[:, 0])


def test_kernels_add_up_to_scikit_learns_density():
    points = clouds(4, 2, 30)
    found = kernels_of(Analysis(scene_of("parzen,bandwidth=0.7", *points)), (0.5, 1))
    each, peer = found.classes[1], KernelDensity(bandwidth=0.7).fit(points[1])
    terms = np.sort(multivariate_normal((0.5, 1), 0.49).pdf(points[1]))[::-1] / 30
    assert np.exp(each.log_terms) == pytest.approx(terms)
    assert each.log_density == pytest.approx(peer.score([(0.5, 1)]))
    assert each.curves.sum(axis=0) == pytest.approx(each.total, abs=1e-8)
    assert terms[: each.needed_for(0.9) - 1].sum() < 0.9 * terms.sum()
    assert terms[: each.needed_for(0.9)].sum() >= 0.9 * terms.sum()


@pytest.mark.parametrize(
    ("ask", "model", "points", "reason"),
    [
        (weights_of, "nearest-mean,metric=manhattan", clouds(1), "Euclidean"),
        (weights_of, "gaussian", [clouds(1)[0], []], "two classes"),
        (weights_of, "gaussian", [clouds(1)[0]] * 2, "one place"),
        (marginals_of, "gaussian", clouds(1), "naive Bayes"),
        (kernels_of, "parzen", [[], []], "no training points"),
    ],
)
def test_it_says_why_there_is_nothing_to_show(ask, model, points, reason):
    with pytest.raises(InputError, match=reason):
        ask(Analysis(scene_of(model, *points)))
