import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn
from scipy.stats import gaussian_kde
from sklearn.neighbors import KernelDensity

from engine.analysis.analysis import Analysis
from engine.core.grid import nodes
from engine.core.memo import Memo
from engine.densities import kernel_sum
from engine.densities.fast import gauss_transform
from engine.densities.kernel_sum import KernelSum
from engine.models.parzen import ParzenModel, log_density


def analysed(*points, bandwidth=None, memo=None):
    return Analysis(replace(drawn(*points), model=ParzenModel(bandwidth)), memo=memo)


def by_definition(points, bandwidth, places):
    return log_density(places, points, np.full(points.shape[1], bandwidth))


@pytest.mark.parametrize("dimensions", [1, 2, 5, 64])
def test_density_agrees_with_scikit_learn(dimensions):
    points, places = np.random.default_rng(0).normal(size=(2, 30, dimensions))
    expected = KernelDensity(bandwidth=0.9).fit(points).score_samples(places)
    density = KernelSum(points, np.full(dimensions, 0.9))
    assert density.log_density(places) == pytest.approx(expected)
    assert by_definition(points, 0.9, places) == pytest.approx(expected)


def test_automatic_bandwidth_is_scotts_rule_for_each_feature():
    points = clouds(1)[0] * (1, 500)
    expected = gaussian_kde(points.T).factor * points.std(axis=0)
    assert analysed(points).fit.parameters(0)["bandwidth"] == pytest.approx(expected)


def test_one_wild_value_hardly_widens_the_automatic_bandwidth():
    points = clouds(1)[0]
    usual = analysed(points).fit.parameters(0)["bandwidth"]
    with_typo = analysed(np.vstack([points, [0, 7777]])).fit.parameters(0)["bandwidth"]
    assert with_typo == pytest.approx(usual, rel=0.1)


@pytest.mark.parametrize("bandwidth", [0.003, 0.08, 2])
@pytest.mark.parametrize(("middle", "half"), [(0, 6), (0, 500), (40, 3), (1e6, 1), (1, 1e-6)])
@pytest.mark.parametrize("width", [23, 60])
def test_grid_is_exact_near_the_points_and_far_from_them(width, bandwidth, middle, half):
    points = clouds(2)[0]
    xs, ys = middle + half * np.linspace(-1, 1, width), middle + half * np.linspace(1, -1, 300)
    band = KernelSum(points, np.full(2, bandwidth)).on_grid(xs, ys)
    field = np.concatenate([band(slice(top, top + 70)) for top in range(0, 300, 70)])
    expected = by_definition(points, bandwidth, nodes(xs, ys))
    assert field.ravel() == pytest.approx(expected, rel=1e-12, abs=1e-8)
    assert band(slice(3, 5)) == pytest.approx(field[3:5])


@pytest.mark.parametrize("dimensions", [1, 2])
@pytest.mark.parametrize(("bandwidth", "away"), [(0.2, 0), (0.02, 0), (0.2, 9), (3, 400)])
def test_many_points_are_summed_as_exactly_as_few(dimensions, bandwidth, away):
    points, places = np.random.default_rng(3).normal(size=(2, 8000, dimensions))
    found = KernelSum(points, np.full(dimensions, bandwidth)).log_density(places + away)
    expected = by_definition(points, bandwidth, places[::50] + away)
    assert found[::50] == pytest.approx(expected, rel=1e-12, abs=1e-8)


def test_grid_of_many_points_is_exact():
    points = np.random.default_rng(4).normal(size=(4000, 2))
    xs, ys = np.linspace(-7, 6, 700), np.linspace(5, -4, 500)
    field = KernelSum(points, np.full(2, 0.3)).on_grid(xs, ys)(slice(None))
    expected = by_definition(points, 0.3, nodes(xs[::37], ys[::31]))
    assert field[::31, ::37].ravel() == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("decimals", [0, 9])
def test_scoring_the_training_points_visits_few_of_the_pairs(monkeypatch, decimals):
    pairs, plain = [], gauss_transform.pair_by_pair

    def counting(points, places):
        pairs.append(len(points) * len(places))
        return plain(points, places)

    monkeypatch.setattr(gauss_transform, "pair_by_pair", counting)
    points = np.random.default_rng(5).normal(size=(30_000, 2)).round(decimals)
    KernelSum(points, np.full(2, 0.15)).log_density(points)
    assert sum(pairs) < 0.02 * len(points) ** 2


def test_an_edit_samples_only_its_own_class_again(monkeypatch):
    memo, (first, *others), axis = Memo(), clouds(6), np.linspace(-3, 3, 20)
    before = analysed(first, *others, memo=memo).fit.on_grid(axis, axis)(slice(None))
    calls, plain = [], kernel_sum.log_sums_on_grid
    monkeypatch.setattr(kernel_sum, "log_sums_on_grid", lambda *a: calls.append(a) or plain(*a))
    after = analysed(first + 1, *others, memo=memo).fit.on_grid(axis, axis)(slice(None))
    assert len(calls) == 1
    assert (after != before).any(axis=(1, 2)).tolist() == [True, False, False]


def test_draws_and_marginals_add_the_kernel_to_the_points():
    points = clouds(7)[0]
    density = KernelSum(points, np.array([0.5, 2]))
    draws = density.sample(np.random.default_rng(0), 50_000)
    assert draws.var(axis=0) == pytest.approx(points.var(axis=0) + np.array([0.25, 4]), rel=0.03)
    expected = by_definition(points[:, 1:], 2, draws[:9, 1:])
    assert density.marginal((1,)).log_density(draws[:9, 1:]) == pytest.approx(expected)


def test_the_first_two_clicks_meet_halfway():
    analysis = analysed([(0, 0)], [(2, 0)], [])
    assert analysis.posterior([(1, 5)])[0] == pytest.approx([0.5, 0.5, 0])
    assert "A: 1 point, bandwidth floored" in analysis.notes


@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1e8, 0), (1, 1e9)])
def test_units_and_origin_change_no_posterior(scale, shift):
    points = np.array(clouds(8))
    found = analysed(*points * scale + shift).posterior(points[0] * scale + shift)
    assert found == pytest.approx(analysed(*points).posterior(points[0]), abs=1e-5)
