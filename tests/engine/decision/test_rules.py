"""Thresholds, further actions, and what is read from the ROC."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scenes import clouds, drawn, fish, known, normal
from scipy.spatial import ConvexHull
from scipy.stats import norm
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score, roc_curve

from engine import Analysis, InputError, Role
from engine.analysis.d_prime import sensitivity
from engine.analysis.sources import roc_on, scores_on
from engine.analysis.splitting import split
from engine.analysis.tuning import tuned_priors
from engine.decision.detection import PRIORS, calibration, risk_against_prior, score_histograms
from engine.decision.roc import Roc, operating_points
from engine.decision.rule import Rule, bayes_posterior, minimum_risk_action
from engine.decision.thresholds import bayes_threshold
from engine.scene import edits

TALL_AND_ROUND = normal((0, 0), [[1, 1], [1, 8]]), normal((4, 0), [[2, 0], [0, 2]])
COSTLY_MISS = {"priors": [2, 1], "loss": [[0, 5], [1, 0]]}


def ratios(analysis):
    first, second = analysis.log_likelihoods(analysis.scene.points.values)
    return second - first


def test_minimax_equalises_the_two_errors():
    analysis = Analysis(known(*TALL_AND_ROUND, rule={"kind": "minimax"}))
    assert analysis.cut.log_ratio == pytest.approx(-0.375056, abs=2e-3)
    assert 1 - analysis.cut.worst_prior == pytest.approx(0.407320, abs=5e-4)
    rates = scores_on(analysis, "true").rates
    assert (rates[1, 0], rates[0, 1]) == pytest.approx((0.0401007, 0.0401007), abs=1e-4)


def test_minimax_equalises_risks_under_an_uneven_loss():
    analysis = Analysis(fish(rule={"kind": "minimax"}, **COSTLY_MISS))
    assert analysis.cut.log_ratio / 2 + 1 == pytest.approx(0.474230, abs=5e-4)
    assert 1 - analysis.cut.worst_prior == pytest.approx(0.635966, abs=5e-4)
    assert scores_on(analysis, "true").risk == pytest.approx(0.317668, abs=1e-4)


@given(st.integers(0, 99))
def test_the_least_favourable_prior_on_points_is_where_the_least_risk_peaks(seed):
    scene = drawn(*clouds(seed, 2, 60, 0.5), rule={"kind": "minimax"}, **COSTLY_MISS)
    analysis = Analysis(split(scene, validation=0.5))
    curve = analysis.roc(Role.VALIDATION)

    def least_risk(prior):
        return np.min((1 - prior) * curve.false_alarms + prior * 5 * (1 - curve.hits))

    assert least_risk(analysis.cut.worst_prior) >= max(map(least_risk, PRIORS)) - 1e-12


@pytest.mark.parametrize(
    ("truths", "allowed", "log_ratio", "hits"),
    [
        (TALL_AND_ROUND, 0.01, 1.398380, 0.912437),
        ((normal((0, 0)), normal((2, 0))), 0.05, 2 * (1.644854 - 1), 0.638760),
    ],
)
def test_neyman_pearson_on_the_truth(truths, allowed, log_ratio, hits):
    rule = {"kind": "neyman-pearson", "false_alarms": allowed}
    analysis = Analysis(known(*truths, rule=rule, **COSTLY_MISS))
    rates = scores_on(analysis, "true").rates
    assert analysis.cut.log_ratio == pytest.approx(log_ratio, abs=5e-3)
    assert rates[1] == pytest.approx((allowed, hits), abs=3e-4)


@given(st.integers(0, 99), st.floats(0, 1), st.sampled_from(["gaussian", "knn"]))
def test_neyman_pearson_takes_the_best_point_within_the_limit(seed, allowed, kind):
    rule = {"kind": "neyman-pearson", "false_alarms": allowed}
    scene = drawn(*clouds(seed, 2, 80, 0.8), rule=rule, model={"kind": kind})
    analysis = Analysis(split(scene, validation=0.5))
    rows = analysis.rows(Role.VALIDATION)
    scores = ratios(analysis).clip(-1e9, 1e9).round(8)[rows]
    alarms, hits, _ = roc_curve(scene.points.labels[rows], scores, drop_intermediate=False)
    achieved = analysis.scores(Role.VALIDATION).rates[1]
    assert achieved[0] <= allowed + 1e-9
    assert achieved[1] == pytest.approx(hits[alarms <= allowed + 1e-12].max())


def test_a_threshold_is_never_chosen_on_the_test_points():
    scene = drawn(*clouds(0, 2), rule={"kind": "minimax"})
    assert Analysis(split(scene, 0.3)).cut.on == "training"
    assert Analysis(split(scene, 0.3, 0.2)).cut.on == "validation"


@pytest.mark.parametrize("log_ratio", [-1e100, -900, -0.7, 0, 3, 900, 1e100])
def test_a_manual_threshold_decides_and_leaves_the_posterior(log_ratio):
    scene = drawn(*clouds(2, 2, spread=25), priors=[9, 1], reject=0.1)
    free, manual = Analysis(scene), Analysis(edits.set_threshold(scene, log_ratio))
    points = scene.points.values
    np.testing.assert_array_equal(manual.decide(points), ratios(free) > log_ratio)
    np.testing.assert_array_equal(manual.posterior(points), free.posterior(points))


def test_the_threshold_has_a_loss_factor_and_an_equivalent_prior():
    rule = Analysis(fish(**COSTLY_MISS)).rule
    log_ratio = bayes_threshold(rule.priors, rule.loss, 1, 0)
    assert math.exp(-log_ratio) == pytest.approx(2.5)
    cut = Analysis(edits.set_threshold(fish(), log_ratio)).cut
    assert 1 - cut.equivalent_prior == pytest.approx(2 / 7)


def test_with_three_classes_minimum_risk_decides_and_says_so():
    analysis = Analysis(edits.set_threshold(drawn(*clouds(0)), 5))
    assert analysis.rule is analysis.bayes_rule
    assert "two classes" in analysis.notes[0]


@given(st.integers(0, 99), st.sampled_from(["gaussian", "knn"]))
def test_each_vertex_of_the_curve_is_reached_by_its_threshold(seed, kind):
    scene = drawn(*clouds(seed, 2, 12, 0.7), model={"kind": kind})
    curve = Analysis(scene).roc()
    for vertex in range(len(curve.hits)):
        analysis = Analysis(edits.set_threshold(scene, curve.threshold_at(vertex)))
        (point,) = operating_points(analysis.scores().rates, analysis.contrast())
        assert point == pytest.approx((curve.false_alarms[vertex], curve.hits[vertex]))


def test_a_further_action_gets_the_region_where_it_risks_least():
    loss = [[0, 1], [1, 0], [0.1, 0.4]]
    analysis = Analysis(fish(further_actions=["look again"], loss=loss))
    xs = np.linspace(-2, 4, 601)
    second = 1 / (1 + np.exp(2 - 2 * xs))
    expected = (np.array(loss) @ [1 - second, second]).argmin(axis=0)
    assert set(expected) == {0, 1, 2}
    np.testing.assert_array_equal(analysis.decide(np.c_[xs, xs]), expected)


@pytest.mark.parametrize(
    ("gap", "auc", "hits"),
    [
        (0.5, 0.638163, 0.126135),
        (1, 0.760250, 0.259511),
        (2, 0.921350, 0.638760),
        (3, 0.983053, 0.912315),
    ],
)
def test_equal_variances_give_d_prime_itself(gap, auc, hits):
    analysis = Analysis(known(normal((0, 0)), normal((gap, 0))))
    curve = roc_on(analysis, "true")
    assert sensitivity(analysis, analysis.contrast(), curve) == (pytest.approx(gap), True)
    assert curve.auc == pytest.approx(auc, abs=5e-4)
    assert np.interp(0.05, curve.false_alarms, curve.hits) == pytest.approx(hits, abs=5e-4)


def test_unequal_variances_give_only_the_equivalent_of_the_auc():
    analysis = Analysis(known(normal((0, 0)), normal((0, 0), [[4, 0], [0, 4]])))
    found = sensitivity(analysis, analysis.contrast(), roc_on(analysis, "true"))
    assert found == (pytest.approx(math.sqrt(2) * norm.ppf(0.8), abs=2e-3), False)


def test_a_pair_ignores_the_priors_and_the_rest_follows_theirs():
    scenes = [drawn(*clouds(4), priors=priors) for priors in ([1, 1, 1], [1, 9, 1], [9, 1, 1])]
    plain, own, other = (Analysis(scene) for scene in scenes)
    assert own.roc().auc == pytest.approx(plain.roc().auc)
    assert abs(other.roc().auc - plain.roc().auc) > 1e-3
    logs, labels = other.log_likelihoods_of(Role.TRAINING), scenes[0].points.labels
    expected = roc_auc_score(labels[200:] == 1, (logs[1] - logs[2])[200:])
    assert other.roc(contrast=other.contrast(against=2)).auc == pytest.approx(expected)


@given(st.integers(0, 99))
def test_the_hull_is_scipys(seed):
    curve = Analysis(drawn(*clouds(seed, 2, 30, 0.5))).roc()
    corners = np.vstack([np.c_[curve.false_alarms, curve.hits], (1, 0)])
    assert np.trapezoid(*curve.hull.T[::-1]) == pytest.approx(ConvexHull(corners).volume)


def test_calibration_is_scikit_learns():
    analysis = Analysis(drawn(*clouds(5, 2, 400, 0.7), model={"kind": "naive-bayes"}))
    points = analysis.scene.points
    observed, predicted = calibration_curve(
        points.labels, analysis.posterior(points.values)[:, 1], n_bins=10
    )
    bins = calibration(analysis.roc(), 0.5, 0.5)
    np.testing.assert_allclose([bins.predicted, bins.observed], [predicted, observed])


def test_score_histograms_count_each_class():
    analysis = Analysis(drawn(*clouds(6, 2)))
    edges, *shares = score_histograms(analysis.roc())
    for scores, share in zip(np.split(ratios(analysis), 2), shares, strict=True):
        counts, _ = np.histogram(scores.clip(edges[0], edges[-1]), edges)
        np.testing.assert_allclose(share, counts / 200, atol=1e-12)


def test_risk_against_the_prior_is_the_bayes_risk_at_each():
    risks = risk_against_prior(roc_on(Analysis(fish()), "true"), 1 - np.eye(2))
    at = np.interp([0, 0.01, 0.1, 0.3, 0.5], PRIORS, risks)
    assert at == pytest.approx([0, 0.00951057, 0.0700607, 0.138749, 0.158655], abs=2e-4)


def test_tuned_priors_find_the_proportions_of_the_validation_points():
    random = np.random.default_rng(0)
    cloud = [random.normal((x, 0), 1, (size, 2)) for x, size in ((0, 9500), (2, 1500))]
    scene = drawn(*cloud)
    with pytest.raises(InputError, match="validation points"):
        tuned_priors(scene, Analysis(scene))
    scene = edits.set_role(scene, np.r_[500:9500, 10000:11000], Role.VALIDATION)
    tuned = tuned_priors(replace(scene, priors="equal"), Analysis(scene))
    assert tuned.priors == pytest.approx((0.9, 0.1), abs=0.04)


def test_score_histograms_ignore_finite_scores_that_no_case_has():
    thresholds = np.array([np.inf, 1e300, 0, -1e300])
    curve = Roc(np.array([0.0, 0, 0, 1]), np.array([0.0, 1, 1, 1]), thresholds)
    edges, negative, positive = score_histograms(curve)
    assert np.isfinite(edges).all()
    assert (negative[0], positive[-1]) == (1, 1)


@given(st.integers(0, 99), st.integers(2, 5), st.integers(0, 2))
def test_the_rule_in_logarithms_is_the_textbook_s(seed, classes, further):
    random = np.random.default_rng(seed)
    likelihoods, priors = random.random((classes, 50)), random.dirichlet(np.ones(classes))
    loss = random.normal(size=(classes + further, classes))
    rule, posterior = Rule(priors, loss, np.arange(len(loss))), bayes_posterior(likelihoods, priors)
    np.testing.assert_allclose(rule.posterior(np.log(likelihoods)), posterior)
    actions = rule.decide(np.log(likelihoods)).actions
    np.testing.assert_array_equal(actions, minimum_risk_action(posterior, loss))
