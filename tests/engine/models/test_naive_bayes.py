from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn
from scipy import stats
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB

from engine.analysis.analysis import Analysis
from engine.core.grid import nodes
from engine.core.points import make_sample
from engine.models import Training
from engine.models.naive_bayes import NaiveBayesModel

MARGINALS = ["gaussian", "laplace", "histogram", "binary"]


def analysed(*points, test=None, **settings):
    return Analysis(replace(drawn(*points, test=test), model=NaiveBayesModel(**settings)))


def fitted(values, labels, **settings):
    sample = make_sample(np.asarray(values, float), np.asarray(labels), max(labels) + 1)
    return NaiveBayesModel(**settings).fit(Training(sample, ("A", "B", "C")))


def ratios(log_likelihoods):
    return log_likelihoods[1:] - log_likelihoods[0]


@pytest.fixture(params=[1, 2, 64])
def table(request):
    random = np.random.default_rng(request.param)
    labels = random.integers(3, size=300)
    values = random.normal(size=(300, request.param)) + labels[:, None] / 2
    return values, labels, 3 * random.normal(size=(50, request.param))


def test_gaussian_agrees_with_scikit_learn(table):
    values, labels, places = table
    peer = GaussianNB(var_smoothing=0).fit(values, labels)
    expected = peer.predict_joint_log_proba(places) - np.log(peer.class_prior_)
    assert pytest.approx(expected) == fitted(values, labels).log_likelihoods(places).T


def test_laplace_agrees_with_scipy(table):
    values, labels, places = table
    locations, scales = np.transpose([stats.laplace.fit(each) for each in values[labels == 1].T])
    expected = stats.laplace.logpdf(places, locations, scales).sum(axis=1)
    found = fitted(values, labels, marginal="laplace").log_likelihoods(places)[1]
    assert found == pytest.approx(expected)


def test_histogram_agrees_with_scikit_learn_inside_and_outside_the_range(table):
    values, labels, places = table
    cuts = np.linspace(values.min(axis=0), values.max(axis=0), 8)[1:-1, None]
    peer = CategoricalNB(alpha=0.5, fit_prior=False).fit((values >= cuts).sum(axis=0), labels)
    expected = peer.predict_joint_log_proba((places >= cuts).sum(axis=0)).T
    fit = fitted(values, labels, marginal="histogram", bins=7, smoothing=0.5)
    assert ratios(fit.log_likelihoods(places)) == pytest.approx(ratios(expected), abs=1e-9)
    assert fit.parameter_count == 3 * 6 * values.shape[1]


def test_binary_agrees_with_scikit_learn_for_values_on_the_threshold(table):
    values, labels, places = (each.round() for each in table)
    peer = BernoulliNB(binarize=1, fit_prior=False).fit(values, labels)
    found = fitted(values, labels, marginal="binary", threshold=1).log_likelihoods(places)
    expected = peer.predict_joint_log_proba(places).T
    assert ratios(found) == pytest.approx(ratios(expected), abs=1e-9)


@pytest.mark.parametrize(
    ("third", "weights", "bias"),
    [(8, [1.386294] * 3, -2.748872), (5, [1.386294, 1.386294, 0], -1.832581)],
)
def test_independent_bits_give_the_textbook_weights(third, weights, bias):
    ones = np.arange(10)[:, None]
    values = np.concatenate([ones < [8, 8, third], ones < [5, 5, 5]])
    fit = fitted(values, [0] * 10 + [1] * 10, marginal="binary", smoothing=0)
    bits = np.array(list(product([0.0, 1.0], repeat=3)))
    assert -ratios(fit.log_likelihoods(bits))[0] == pytest.approx(bits @ weights + bias, abs=1e-5)
    assert fit.parameters(0)["P(above)"] == pytest.approx([0.8, 0.8, third / 10])


def test_laplace_takes_the_median_and_the_mean_deviation_from_it():
    found = fitted([[-2], [-1], [0], [1], [7]], [0] * 5, marginal="laplace").parameters(0)
    assert [*found["location"], *found["scale"]] == pytest.approx([0, 2.2])


def test_laplace_posterior_is_flat_in_the_tails():
    analysis = analysed([(-1, -1), (1, 1)], [(1, -1), (3, 1)], marginal="laplace")
    assert analysis.posterior([(2, 0), (5, 1), (90, -7)])[:, 1] == pytest.approx(0.880797)


@pytest.mark.parametrize("marginal", MARGINALS)
def test_classes_that_differ_only_in_correlation_cannot_be_told_apart(marginal):
    half = np.random.default_rng(0).multivariate_normal((0, 0), [[1, 0.8], [0.8, 1]], 200)
    rising = np.concatenate([half, -half])
    analysis = analysed(rising, rising * (1, -1), marginal=marginal)
    assert analysis.posterior(half) == pytest.approx(0.5)
    assert analysis.scores().error == pytest.approx(0.5)


def test_ripleys_test_error(corpus):
    training, test = (np.loadtxt(corpus / name, skiprows=1) for name in ("synth.tr", "synth.te"))
    analysis = analysed(*(training[training[:, 2] == k, :2] for k in (0, 1)))
    assert np.mean(analysis.decide(test[:, :2]) != test[:, 2]) == pytest.approx(0.101)


def test_a_wide_feature_does_not_drown_a_narrow_one():
    analysis = analysed([(0, 0.001), (1e6, 0.002)], [(0, 0.008), (1e6, 0.009)])
    assert analysis.posterior([(5e5, 0.0015)])[0, 0] > 0.999


def test_an_empty_cell_vetoes_a_class_only_without_smoothing():
    points = [(0, 0), (0, 1)], [(1, 0), (1, 1)]
    raw, smoothed = (analysed(*points, marginal="histogram", bins=2, smoothing=a) for a in (0, 1))
    assert raw.posterior([(0, 0)])[0] == pytest.approx([1, 0])
    assert smoothed.posterior([(0, 0)])[0] == pytest.approx([0.75, 0.25])
    assert "A: 25.0% of cells empty, each vetoing the class" in raw.notes


@pytest.mark.parametrize("marginal", ["histogram", "binary"])
def test_bins_make_a_density_that_its_draws_follow(marginal):
    density = analysed(*clouds(1), marginal=marginal).fit.densities[0]
    axis = np.linspace(-30, 30, 60_001)
    masses = np.exp(density.marginal((1,)).log_density(axis[:, None])) / 1000
    draws = np.sort(density.sample(np.random.default_rng(0), 40_000)[:, 1])
    assert masses.sum() == pytest.approx(1, abs=1e-3)
    assert np.abs(masses.cumsum() - draws.searchsorted(axis) / len(draws)).max() < 0.01


@pytest.mark.parametrize("marginal", MARGINALS[1:])
@pytest.mark.parametrize("middle", [0, 1e6])
def test_grid_matches_the_plain_path(marginal, middle):
    fit = analysed(*clouds(2), [], marginal=marginal, smoothing=0).fit
    xs, ys = middle + np.linspace(-7, 7, 31), np.linspace(6, -6, 17)
    expected = fit.log_likelihoods(nodes(xs, ys)).reshape(4, 17, 31)
    np.testing.assert_allclose(fit.on_grid(xs, ys)(slice(None)), expected, rtol=0, atol=1e-3)


@pytest.mark.parametrize("marginal", MARGINALS)
def test_a_constant_feature_favours_no_class(marginal):
    analysis = analysed([(0, 3), (1, 3)], [(x, 3) for x in range(7)], marginal=marginal)
    unseen, *seen = analysis.posterior([(1, np.nan), (1, 3), (1, 4)])
    assert np.array(seen) == pytest.approx(np.array([unseen, unseen]))
    assert analysis.notes


@pytest.mark.parametrize("marginal", MARGINALS)
@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1e8, 0), (0.1, 0.3), (1, 1e9)])
def test_units_and_origin_change_no_posterior_even_on_a_cut(marginal, scale, shift):
    points = np.random.default_rng(3).integers(11, size=(2, 60, 2))
    found = analysed(*points * scale + shift, marginal=marginal).posterior(
        points[0] * scale + shift
    )
    assert found == pytest.approx(analysed(*points, marginal=marginal).posterior(points[0]))


def test_a_lone_point_far_from_the_origin_gets_bins_that_are_apart():
    scene = drawn([(1e63, 2e63)], []).but(model=NaiveBayesModel(marginal="histogram"))
    assert all((np.diff(bins.edges) > 0).all() for bins in Analysis(scene).fit.densities[0].bins)
