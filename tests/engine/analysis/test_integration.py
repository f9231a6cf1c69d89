"""Scores that are integrated over distributions, against values worked out apart from the app."""

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy import stats

from engine import Analysis, Role
from engine.analysis.integration import (
    bayes_floor,
    model_scores,
    true_roc,
    true_scores,
    truth_analysis,
)
from engine.core.arrays import log
from engine.core.errors import Cancelled
from engine.core.memo import Memo
from engine.densities import TRUTHS, Density, Gaussian, truth_like
from engine.models import DensityFit, Fit
from engine.models.gaussian import GaussianModel
from engine.scene.ready_scenes import READY
from engine.scene.sampling import resampled
from tests.scenes import IDENTITY, clouds, drawn, fish, known, normal, written

TALL_AND_ROUND = normal((0, 0), [[1, 1], [1, 8]]), normal((4, 0), 2 * np.eye(2))
NARROW_AND_WIDE = normal((3, 6), [[0.5, 0], [0, 2]]), normal((3, -2), 2 * np.eye(2))
CIGARS = [normal((0, 0), [[1, r], [r, 1]]) for r in (0.8, -0.8)]
COSTLY_MISS = [[0, 5], [1, 0]]
phi = stats.norm.cdf


def close(value):
    return approx(value, abs=3e-5)


def on_a_line(mean, variance):
    return normal((mean, 0), [[variance, 0], [0, 1]])


def laplace(x):
    return {"kind": "laplace", "centre": [x, 0]}


def square(x):
    return {"kind": "uniform-sum", "centre": [x, x]}


def lumps(means, variance=1):
    components = [normal(mean, variance * np.eye(2)) for mean in means]
    return {"kind": "mixture", "weights": [1] * len(means), "components": components}


def under(fit, scene):
    """The analysis of a scene, with a given fit in place of its model's."""
    return Analysis(scene, learnt=fit)


def believing(*truths):
    return Analysis(known(*truths)).fit


@pytest.mark.parametrize(
    ("truths", "error", "auc"),
    [
        (NARROW_AND_WIDE, 0.00207316, 0.999975),
        (TALL_AND_ROUND, 0.0392545, 0.992724),
        ((on_a_line(0, 1), on_a_line(2, 4)), 0.226694, 0.831161),
        ((on_a_line(0, 1), on_a_line(0, 4)), 0.338663, 0.704833),
        ((on_a_line(0, 1), on_a_line(0.5, 1)), 0.401294, 0.638163),
        ((on_a_line(0, 1), on_a_line(1, 1)), 0.308538, 0.760250),
        ((on_a_line(0, 1), on_a_line(2, 1)), 0.158655, 0.921350),
        ((on_a_line(0, 1), on_a_line(3, 1)), 0.0668072, 0.983053),
        (CIGARS, 0.204833, 0.9),
        ((normal((0, 0)), normal((0, 0), 4 * np.eye(2))), 0.263765, 0.8),
        ((laplace(0), laplace(2)), 0.183940, 0.864665),
        ((square(0), square(3**0.5)), 1 / 8, 31 / 32),
        ((lumps([(2, 2), (-2, -2)]), lumps([(2, -2), (-2, 2)])), 0.0444651, None),
    ],
)
def test_the_bayes_rule_has_the_known_error_and_auc(truths, error, auc):
    analysis = Analysis(known(*truths))
    assert bayes_floor(analysis) == close((error, error, error))
    assert true_scores(analysis).error == close(error)
    assert true_scores(analysis, precise=False).error == approx(error, abs=0.003)
    if auc:
        assert true_roc(analysis).auc == close(auc)
        assert true_roc(analysis, precise=False).auc == approx(auc, abs=0.003)


@pytest.mark.parametrize(
    ("truths", "errors"),
    [(NARROW_AND_WIDE, (0.00206106, 0.00208526)), (TALL_AND_ROUND, (0.0302998, 0.0482093))],
)
def test_the_error_within_each_class(truths, errors):
    rates = true_scores(Analysis(known(*truths))).rates
    assert (rates[1, 0], rates[0, 1]) == close(errors)


@pytest.mark.parametrize(
    ("prior", "best", "frozen"), [(0.9, 0.0162588, 0.0320907), (0.1, 0.0260389, 0.0464183)]
)
def test_a_rule_for_the_wrong_priors_pays_for_it(prior, best, frozen):
    analysis = Analysis(known(*TALL_AND_ROUND, priors=[prior, 1 - prior]))
    analysis.rule = Analysis(known(*TALL_AND_ROUND)).rule
    assert bayes_floor(analysis).error == close(best)
    assert true_scores(analysis).error == close(frozen)
    assert true_roc(analysis).auc == close(0.992724)


@pytest.mark.parametrize(
    ("covariances", "error", "if_right", "auc"),
    [
        ([[[1.5, 0.5], [0.5, 5]]] * 2, 0.0480940, 0.0483658, 0.990585),
        ([np.diag([1, 8]), 2 * np.eye(2)], 0.0403201, 0.0427633, 0.992441),
        ([IDENTITY] * 2, 0.0506999, 0.0227501, 0.989539),
    ],
)
def test_a_wrong_model_has_a_true_error_and_another_if_it_were_right(
    covariances, error, if_right, auc
):
    fit = believing(*map(normal, [(0, 0), (4, 0)], covariances))
    analysis = under(fit, known(*TALL_AND_ROUND))
    assert true_scores(analysis).error == close(error)
    assert model_scores(analysis).error == close(if_right)
    assert true_roc(analysis).auc == close(auc)
    assert not model_scores(analysis).monte_carlo


def test_a_model_that_ties_everywhere_is_no_better_than_chance():
    analysis = under(believing(normal((0, 0)), normal((0, 0))), known(*CIGARS))
    assert (true_scores(analysis).error, true_roc(analysis).auc) == close((0.5, 0.5))


@pytest.mark.parametrize(
    ("prior", "error", "false_alarms", "hits", "tilted_error"),
    [
        (0.7, 0.138749, 0.0772741, 0.717811, 0.0935654),
        (0.9, 0.0700607, 0.0179255, 0.460723, 0.0504963),
        (0.99, 0.00951057, 0.000487644, 0.0972193, 0.00821481),
    ],
)
def test_a_prior_moves_the_operating_point(prior, error, false_alarms, hits, tilted_error):
    priors = [prior, 1 - prior]
    scores = true_scores(Analysis(fish(priors=priors)))
    assert (scores.error, *scores.rates[1]) == close((error, false_alarms, hits))
    tilted = known(*(normal(mean, 4 * np.eye(2)) for mean in [(0, 0), (3, 4)]), priors=priors)
    assert true_scores(Analysis(tilted)).error == close(tilted_error)


def test_a_class_that_is_never_named_costs_its_prior():
    scores = true_scores(Analysis(known(on_a_line(0, 1), on_a_line(2, 4), priors=[1, 9])))
    assert (scores.error, *scores.rates[0]) == close((0.1, 0, 0))


@pytest.mark.parametrize(("gap", "hits"), [(0.5, 0.126135), (2, 0.638760), (3, 0.912315)])
def test_the_true_roc_is_exact_along_its_length_with_few_vertices(gap, hits):
    roc = true_roc(Analysis(known(on_a_line(0, 1), on_a_line(gap, 1))))
    assert np.interp(0.05, roc.false_alarms, roc.hits) == approx(hits, abs=3e-4)
    assert len(roc.hits) < 1500


def test_an_unequal_loss_trades_error_for_risk():
    analysis = Analysis(fish(priors=[2, 1], loss=COSTLY_MISS))
    scores = true_scores(analysis)
    assert (scores.risk, scores.error) == close((0.316640, 0.220106))
    assert scores.rates[1] == close([0.293959, 0.927600])
    assert bayes_floor(analysis) == close((0.144953, 0.316640, 0.220106))
    most_probable = true_scores(Analysis(fish(priors=[2, 1])))
    assert (most_probable.rates * COSTLY_MISS).sum(axis=0) @ scores.priors == close(0.487274)


def test_being_right_may_have_a_cost():
    analysis = Analysis(fish(priors=[2, 1], loss=[[1, 10], [4, 2]]))
    assert (true_scores(analysis).risk, bayes_floor(analysis).risk) == close((2.062163,) * 2)


def test_rejecting_takes_the_error_below_the_floor_but_not_the_risk():
    analysis = Analysis(fish(reject=0.2))
    scores = true_scores(analysis)
    assert (scores.rejected, scores.error, scores.risk) == close((0.334264, 0.0452137, 0.112067))
    assert scores.error_among_accepted == close(0.0679154)
    assert bayes_floor(analysis) == close((0.158655, 0.112067, 0.0452137))
    assert true_scores(Analysis(fish(reject=0.1))).risk == close(0.0700607)
    assert true_scores(Analysis(fish(reject=0.5))).rejected == 0


def test_three_classes_share_their_mistakes_evenly():
    angles = 2 * np.pi * np.arange(3) / 3
    scores = true_scores(Analysis(known(*(normal((np.cos(a), np.sin(a))) for a in angles))))
    assert scores.error == close(0.303532)
    assert scores.rates[~np.eye(3, dtype=bool)] == close(0.151766)


def test_the_textbook_mixture_of_twenty_gaussians(corpus):
    means = np.loadtxt(corpus / "esl_mixture_means.csv", delimiter=",", skiprows=1)
    truths = (lumps(means[means[:, 2] == label, :2].tolist(), 1 / 5) for label in (0, 1))
    assert bayes_floor(Analysis(known(*truths))).error == approx(0.21, abs=0.005)


@pytest.mark.parametrize(("unit", "origin"), [(1e-60, 0), (1e60, 0), (1, 1e9), (1e-3, -1e5)])
@pytest.mark.parametrize("kind", TRUTHS)
def test_unit_and_origin_change_nothing(kind, unit, origin):
    def numbers(matrix, shift):
        truths = [truth_like(kind, (x, 0.3 * x), np.eye(2) * (1 + x / 4)) for x in (0, 1)]
        moved = (msgspec.to_builtins(each.transformed(matrix, shift)) for each in truths)
        analysis = Analysis(known(*moved))
        return true_scores(analysis, precise=False).risk, true_roc(analysis, precise=False).auc

    moved = numbers(np.diag([unit, 1]), np.full(2, origin))
    assert moved == close(numbers(np.eye(2), np.zeros(2)))


@pytest.mark.parametrize("variance", [1e-2, 1e-4, 1e-12])
def test_a_needle_inside_a_wide_class(variance):
    # The boundary is a circle, and the mass beyond radius r is exp(-r² / 2 variance).
    half_square = np.log(variance) / (1 - 1 / variance)
    error = (1 - np.exp(-half_square) + np.exp(-half_square / variance)) / 2
    analysis = Analysis(known(normal((0, 0)), normal((0, 0), variance * np.eye(2))))
    assert (true_scores(analysis).error, bayes_floor(analysis).error) == close((error, error))


def test_a_very_rare_class_whose_miss_is_very_costly():
    analysis = Analysis(fish(priors=[1e6, 1], loss=[[0, 1e6], [1, 0]]))
    assert true_scores(analysis).risk == close(2 * phi(-1))


def test_a_ragged_rule():
    class Chequered(Fit):
        def log_likelihoods(self, points):
            parity = np.floor(points / 0.35).sum(axis=1) % 2
            is_second = (points[:, 0] > 1.75) | ((points[:, 0] > 0) & (parity == 1))
            return log(np.array([~is_second, is_second], float))

    def second_rate(x):
        xs, ys = np.diff(phi(0.35 * np.arange(6) - x)), np.diff(phi(0.35 * np.arange(-30, 31)))
        return phi(x - 1.75) + xs @ (np.add.outer(np.arange(5), np.arange(60)) % 2) @ ys

    scores = true_scores(under(Chequered(present=np.ones(2, bool)), fish()))
    assert scores.rates[1] == approx([second_rate(0), second_rate(2)], abs=1e-4)


def test_a_density_that_can_only_be_sampled_is_marked_as_monte_carlo():
    class Opaque(Density, frozen=True):
        inner: Gaussian
        dimensions = 2

        def log_density(self, points):
            return self.inner.log_density(points)

        def sample(self, random, count):
            return self.inner.sample(random, count)

    fit = DensityFit(densities=tuple(Opaque(each.truth) for each in fish().classes))
    scores = model_scores(under(fit, fish()))
    assert scores.monte_carlo
    assert scores.error == approx(0.158655, abs=0.002)


@pytest.mark.parametrize("seed", range(10))
def test_no_rule_beats_the_bayes_risk_and_the_bayes_rule_reaches_it(seed):
    random = np.random.default_rng(seed)
    truths = (
        truth_like(kind, random.normal(size=2), np.eye(2) + random.uniform(-0.4, 0.4, (2, 2)))
        for kind in random.choice(list(TRUTHS), 3)
    )
    scene = known(
        *map(msgspec.to_builtins, truths),
        model={"kind": "gaussian"},
        priors=random.random(3).tolist(),
        loss=(random.uniform(-1, 3, (3, 3)) - np.eye(3)).tolist(),
        reject=0.6,
    )
    analysis, precise = Analysis(resampled(scene, [30] * 3, [0] * 3, seed)), seed < 3
    least = bayes_floor(analysis, precise).risk
    for scores in true_scores(analysis, precise), true_scores(truth_analysis(analysis), precise):
        assert scores.risk >= scores.floor.risk == approx(least, abs=1e-12)
        assert (scores.rates * scores.loss).sum(axis=0) @ scores.priors > least - 3e-5
    assert scores.risk == close(least)


def test_true_scores_agree_with_a_large_test_sample():
    analysis = Analysis(resampled(READY["Disc in a ring"](), [40, 40], [100_000] * 2, 5))
    assert true_scores(analysis).rates == approx(analysis.scores(Role.TEST).rates, abs=0.005)
    assert true_roc(analysis).auc == approx(analysis.roc(Role.TEST).auc, abs=0.002)


def test_coarse_scores_move_smoothly():
    gaps = np.linspace(2, 2.02, 21)
    scenes = (known(normal((0, 0)), normal((gap, 0))) for gap in gaps)
    errors = [true_scores(Analysis(scene), precise=False).error for scene in scenes]
    assert np.diff(errors) == approx(np.diff(phi(-gaps / 2)), abs=1e-5)


def test_nothing_is_known_without_a_truth_for_every_class_that_can_occur():
    scene = drawn(*clouds(0, count=20))
    first, second, third = scene.classes
    truth = Gaussian.framed(np.zeros(2), np.eye(2))
    scene = replace(
        scene, classes=(replace(first, truth=truth), replace(second, truth=truth), third)
    )
    for score in true_scores, bayes_floor, true_roc, truth_analysis:
        assert score(Analysis(scene)) is None
        assert score(Analysis(replace(scene, priors=(1, 1, 0)))) is not None
    assert true_roc(Analysis(replace(scene, priors=(1, 1, 0), positive=2))) is None
    assert model_scores(Analysis(scene)) is not None
    assert bayes_floor(Analysis(written(classes=[{"name": "A"}]))) is None


def test_without_points_only_the_floor_is_known():
    analysis = Analysis(replace(fish(), model=GaussianModel()))
    assert bayes_floor(analysis).error == close(0.158655)
    assert true_scores(analysis) is model_scores(analysis) is true_roc(analysis) is None


def test_a_new_prior_evaluates_no_density_and_new_points_keep_the_floor(monkeypatch):
    scene, memo = READY["Fish"](), Memo()

    def results(scene):
        analysis = Analysis(scene, memo=memo)
        true_scores(analysis, precise=False)
        bayes = truth_analysis(analysis)
        return true_roc(analysis, False), bayes_floor(analysis, False), bayes.fit, bayes.rule

    _, *before = results(scene)
    scene = resampled(scene, [50, 60], [0, 0], 1)
    roc, *after = results(scene)
    assert all(old is new for old, new in zip(before, after, strict=True))
    monkeypatch.delattr(Gaussian, "log_density")
    same_roc, floor, *_ = results(replace(scene, priors=(1, 5), reject=0.1))
    assert same_roc is roc
    assert floor != after[0]


def test_a_cancelled_integral_leaves_nothing_wrong_behind():
    memo, calls = Memo(), []

    def progress(fraction):
        calls.append(fraction)
        if len(calls) == 30:
            raise Cancelled

    with pytest.raises(Cancelled):
        true_scores(Analysis(fish(), memo=memo, progress=progress))
    assert true_scores(Analysis(fish(), memo=memo)).error == close(0.158655)
