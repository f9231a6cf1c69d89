"""Textbook problems, with answers worked out apart from the app. Integrals have their own tests."""

import numpy as np
import pytest
from fits import ripley, scene_of
from pytest import approx
from scenes import drawn, fish, known, normal
from scipy import stats

from engine import Analysis, Role
from engine.analysis.integration import true_roc, true_scores
from engine.card import model_card
from engine.densities import Gaussian
from engine.models.text import parse_model

# Duda, Hart and Stork, Pattern Classification, chapter 2, example 1.
UPPER = [(2, 6), (3, 4), (3, 8), (4, 6)]
LOWER = [(1, -2), (3, 0), (3, -4), (5, -2)]
TALL_AND_ROUND = normal((0, 0), [[1, 1], [1, 8]]), normal((4, 0), 2 * np.eye(2))
COSTLY_MISS = [[0, 5], [1, 0]]


def digits(value):
    return approx(value, abs=1e-6)


def log_ratio(analysis, points):
    return np.subtract(*analysis.log_likelihoods(points))


def changes(scene, start=(-12, 0), stop=(12, 0)):
    """The actions along a line, and the points at which they change, found by halving."""
    analysis, points = Analysis(scene), np.linspace(start, stop, 998)
    actions = analysis.decide(points)
    before = np.flatnonzero(np.diff(actions))
    low, high = points[before], points[before + 1]
    for _ in range(30):
        middle = (low + high) / 2
        stays = (analysis.decide(middle) == actions[before])[:, None]
        low, high = np.where(stays, middle, low), np.where(stays, high, middle)
    return actions[[0, *before + 1]].tolist(), low


def on_a_line(mean, variance):
    return normal((mean, 0), [[variance, 0], [0, 1]])


@pytest.mark.parametrize(("estimate", "constant"), [("ml", 3.514213), ("unbiased", 3.456451)])
def test_eight_points_give_the_textbook_parabola(estimate, constant):
    scene = scene_of(f"gaussian,estimate={estimate}", UPPER, LOWER)
    for x in 0, 3, 5:
        actions, (crossing,) = changes(scene, (x, -12), (x, 12))
        assert (actions, crossing[1]) == ([1, 0], digits(constant - 1.125 * x + 0.1875 * x**2))


def test_the_parabolas_posterior_and_its_far_side():
    analysis = Analysis(drawn(UPPER, LOWER))
    assert analysis.posterior([(3, 2)])[0, 0] == approx(2 / 3)
    assert log_ratio(analysis, [(3, 1000)]) == approx(3992.693, abs=1e-3)


def test_a_tall_class_beside_a_round_one_gives_a_hyperbola():
    scene = known(*TALL_AND_ROUND)
    x, y = np.random.default_rng(0).normal(size=(2, 20))
    expected = -0.3214286 * x**2 + 0.1428571 * x * y + 0.1785714 * y**2 - 2 * x + 3.720192
    assert log_ratio(Analysis(scene), np.column_stack([x, y])) == digits(expected)
    assert changes(scene)[1][:, 0] == digits([-7.721203, 1.498980])
    assert Analysis(scene).posterior([(2, 0)])[0, 0] == digits(0.172856)


@pytest.mark.parametrize(
    ("prior", "threshold", "tilted"),
    [
        (0.5, 1, (1.5, 2)),
        (0.7, 1.423649, (1.906703, 2.542271)),
        (0.9, 2.098612, (2.554668, 3.406224)),
        (0.99, 3.297560, (3.705658, 4.940877)),
    ],
)
def test_a_prior_moves_the_boundary_by_the_variance(prior, threshold, tilted):
    priors = [prior, 1 - prior]
    assert changes(fish(priors=priors))[1][:, 0] == digits([threshold])
    wide = known(*(normal(mean, 4 * np.eye(2)) for mean in [(0, 0), (3, 4)]), priors=priors)
    assert changes(wide, (0, 0), (6, 8))[1][0] == digits(tilted)


@pytest.mark.parametrize(
    ("scene", "actions", "roots"),
    [
        (known(on_a_line(0, 1), on_a_line(2, 4)), [1, 0, 1], [-2.570917, 1.237584]),
        (known(on_a_line(0, 1), on_a_line(0, 4)), [1, 0, 1], [-1.359556, 1.359556]),
        (known(on_a_line(0, 1), on_a_line(2, 4), priors=[1, 9]), [1], []),
        (known(normal((0, 0)), normal((0, 0), 4 * np.eye(2))), [1, 0, 1], [-1.922703, 1.922703]),
        (fish(priors=[2, 1]), [0, 1], [1.346574]),
        (fish(priors=[2, 1], loss=COSTLY_MISS), [0, 1], [0.541855]),
        (fish(priors=[2, 5]), [0, 1], [0.541855]),
        (fish(priors=[2, 1], loss=[[0, 1], [5, 0]]), [0, 1], [2.151293]),
        (fish(priors=[2, 1], loss=[[1, 10], [4, 2]]), [0, 1], [0.856159]),
        (fish(reject=0.2), [0, 2, 1], [0.306853, 1.693147]),
        (fish(reject=0.1), [0, 2, 1], [-0.0986123, 2.098612]),
        (fish(reject=0.5), [0, 1], [1]),
    ],
)
def test_the_regions_along_the_first_axis(scene, actions, roots):
    found, places = changes(scene)
    assert (found, places[:, 0]) == (actions, digits(roots))


@pytest.mark.parametrize(("prior", "action"), [(0.204270, 1), (0.204272, 0)])
def test_the_narrow_class_vanishes_below_a_prior(prior, action):
    scene = known(on_a_line(0, 1), on_a_line(2, 4), priors=[prior, 1 - prior])
    assert Analysis(scene).decide([(-2 / 3, 0)]) == action


def test_ranking_by_the_raw_feature_is_worse_than_by_the_ratio():
    line = {"kind": "line", "weights": [0, 1, 0]}
    scene = known(on_a_line(0, 1), on_a_line(2, 4), model=line)
    assert true_roc(Analysis(scene)).auc == approx(0.814453, abs=5e-4)


@pytest.mark.parametrize(
    ("gap", "false_alarms", "hits"), [(1, 0.05, 0.259511), (2.123173, 0.1, 0.8)]
)
def test_the_gap_between_the_means_sets_the_hit_rate(gap, false_alarms, hits):
    roc = true_roc(Analysis(known(on_a_line(0, 1), on_a_line(gap, 1))))
    assert np.interp(false_alarms, roc.false_alarms, roc.hits) == approx(hits, abs=3e-4)


def test_a_threshold_that_ignores_the_priors_pays_for_it():
    midway = {"kind": "line", "weights": [-2, 2, 0], "corrected": True}
    scene = fish(model=midway, priors=[2, 1], loss=[[0, 2], [1, 0]])  # the loss undoes the priors
    assert true_scores(Analysis(scene)).error == approx(0.158655, abs=1e-4)


def test_the_entropy_of_a_round_gaussian():
    assert model_card(Analysis(fish())).classes[0].entropy == digits(2.837877)


def test_the_geometry_of_a_correlated_gaussian():
    analysis = Analysis(known(normal((0, 0), [[1, 0.8], [0.8, 1]])))
    density = analysis.fit.densities[0]
    distances = np.sqrt(density.squared_distance(np.array([(1, 1), (1, -1)])))
    assert distances == digits([1.054093, 3.162278])
    assert np.exp(analysis.log_likelihoods([(0, 0)])) == digits(0.265258)
    turned = density.transformed(np.array([[1, 1], [-1, 1]]) / 2**0.5, np.zeros(2))
    assert turned.marginal((0,)).covariance[0][0] == approx(1.8)

    inner, outer = (density.squared_distance(each.vertices) for each in density.outlines())
    assert (stats.chi2(2).cdf(inner), stats.chi2(2).cdf(outer)) == (digits(0.393469), digits(0.95))
    ((points, masses, _),) = density.nodes(100_000)
    within = [masses @ (density.squared_distance(points) < radius**2) for radius in (1, 2, 3)]
    assert within == approx([0.393469, 0.864665, 0.988891], abs=1e-4)


def test_the_curve_of_eight_scores_with_ties():
    scores = [0.6, 0.4, 0.3, 0.1], [0.9, 0.6, 0.6, 0.3]
    points = ([(score, 0) for score in each] for each in scores)
    roc = Analysis(drawn(*points, model={"kind": "line", "weights": [0, 1, 0]})).roc()
    assert roc.false_alarms.tolist() == [0, 0, 0.25, 0.5, 0.75, 1]
    assert roc.hits.tolist() == [0, 0.25, 0.75, 0.75, 1, 1]
    assert roc.auc == 0.78125


def test_scores_weigh_each_class_by_its_prior_and_not_its_count():
    left, right = [(-50, 0)], [(50, 0)]
    points = left * 81 + right * 9, left * 4 + right * 6
    line = {"kind": "line", "weights": [0, 1, 0]}
    scores = Analysis(drawn(*points, model=line, priors="equal", loss=COSTLY_MISS)).scores()
    assert (scores.wrong / scores.count, scores.error, scores.risk) == approx((0.13, 0.25, 1.05))
    flawless = Analysis(drawn(left, right, test=[left * 25, right * 25], model=line)).scores(
        Role.TEST
    )
    assert flawless.interval == digits((0, 0.0713476))


def test_three_classes_with_one_covariance_have_linear_discriminants():
    analysis = Analysis(known(*map(normal, [(0, 0), (4, 0), (0, 4)])))
    logs = analysis.log_likelihoods([(3, 0.5)])[:, 0]
    assert logs - logs[0] == approx([0, 4, -6])
    assert analysis.posterior([(3, 0.5)])[0] == approx([0.0179854, 0.981970, 4.45814e-5], rel=1e-5)


@pytest.mark.parametrize(
    ("estimate", "variances"), [("ml", (5 / 3, 4 / 3)), ("unbiased", (2.5, 2))]
)
def test_a_pooled_covariance_weighs_classes_by_their_counts(estimate, variances):
    settings = f"gaussian,shared=true,estimate={estimate}"
    fit = Analysis(scene_of(settings, UPPER, [(5, 0), (9, 0)], priors=[1, 9])).fit
    for label in 0, 1:
        assert fit.parameters(label)["covariance"] == approx(np.diag(variances))


def test_a_prior_on_the_mean_pulls_it_halfway_when_as_precise_as_the_points():
    points = [(x, y) for x in (0.5, 4.5) for y in (-2, 2)]  # mean (2.5, 0), covariance 4 I
    analysis = Analysis(scene_of("gaussian,prior_strength=1", points))
    assert analysis.fit.densities[0] == Gaussian((1.25, 0), ((4, 0), (0, 4)))
    shown = model_card(analysis).classes[0].parameters
    assert shown["posterior covariance of the mean"] == approx(0.5 * np.eye(2))
    assert shown["predictive covariance"] == approx(4.5 * np.eye(2))


@pytest.mark.parametrize(
    ("settings", "error", "auc"),
    [
        ("gaussian,shared=true", 0.108, 0.959044),
        ("gaussian", 0.102, 0.960272),
        ("gaussian,covariance=diagonal", 0.101, 0.963584),
    ],
)
def test_gaussians_on_ripleys_data(corpus, settings, error, auc):
    analysis = ripley(corpus, parse_model(settings))
    assert (analysis.scores(Role.TEST).error, analysis.roc(Role.TEST).auc) == digits((error, auc))
