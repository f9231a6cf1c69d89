"""Textbook answers on one feature, from closed forms that were worked out apart from the app."""

import json

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from engine import Analysis, Role, floor_of, model_card, parse_model, roc_on, scores_on
from engine.files.report import report
from engine.files.report_text import as_text
from tests.fits import EVERY_MODEL
from tests.scenes import known, normal, written

LOSS = [[0, 5], [1, 0]]


def bell(mean, variance=1):
    return normal([mean], [[variance]])


def reported(first=(0, 1), second=(2, 1), **fields):
    return report(Analysis(known(bell(*first), bell(*second), **fields)), all_scores=True)


def edges(numbers):
    return [each["to"] for each in numbers["regions"][:-1]]


def rates(**fields):
    """(false alarms, hits) of N(0, 1) against N(2, 1)."""
    return scores_on(Analysis(known(bell(0), bell(2), **fields)), "true").rates[1]


@pytest.mark.parametrize(
    ("prior", "edge", "error", "false_alarms", "hits"),
    [
        (0.5, 1, 0.158655, 0.158655, 0.841345),
        (0.7, 1.423649, 0.138749, 0.0772741, 0.717811),
        (0.9, 2.098612, 0.0700607, 0.0179255, 0.460723),
        (0.99, 3.297560, 0.00951057, 0.000487644, 0.0972193),
    ],
)
def test_the_threshold_moves_with_the_prior(prior, edge, error, false_alarms, hits):
    priors = [prior, 1 - prior]
    numbers = reported(priors=priors)
    assert edges(numbers) == approx([edge], abs=1e-6)
    for row in "true", "if_model_right", "bayes":
        assert numbers[row]["error"] == approx(error, abs=1e-6)
    assert rates(priors=priors) == approx([false_alarms, hits], abs=1e-6)


@pytest.mark.parametrize(
    ("second", "priors", "roots", "actions", "error", "auc"),
    [
        ((2, 4), [1, 1], [-2.570917, 1.237584], "BAB", 0.226694, 0.831161),
        ((0, 4), [1, 1], [-1.359556, 1.359556], "BAB", 0.338663, 0.704833),
        ((2, 4), [1, 9], [], "B", 0.1, 0.831161),
    ],
)
def test_unequal_variances_give_two_thresholds_or_none(second, priors, roots, actions, error, auc):
    numbers = reported(second=second, priors=priors)
    assert edges(numbers) == approx(roots, abs=1e-6)
    assert "".join(each["action"] for each in numbers["regions"]) == actions
    assert numbers["true"]["error"] == approx(error, abs=1e-6)
    assert numbers["true"]["auc"] == approx(auc, abs=1e-5)


@pytest.mark.parametrize(("prior", "count"), [(0.20426, 0), (0.20428, 2)])
def test_the_narrow_class_vanishes_below_a_prior(prior, count):
    assert len(edges(reported(second=(2, 4), priors=[prior, 1 - prior]))) == count


@pytest.mark.parametrize(
    ("gap", "auc", "error", "hits"),
    [
        (0.5, 0.638163, 0.401294, 0.126135),
        (1, 0.760250, 0.308538, 0.259511),
        (2, 0.921350, 0.158655, 0.638760),
        (3, 0.983053, 0.0668072, 0.912315),
    ],
)
def test_d_prime_sets_the_curve(gap, auc, error, hits):
    numbers = reported(second=(gap, 1), rule={"kind": "neyman-pearson", "false_alarms": 0.05})
    assert (numbers["true"]["auc"], numbers["bayes"]["error"]) == approx((auc, error), abs=1e-5)
    assert numbers["threshold"]["hits"] == approx(hits, abs=1e-5)
    assert edges(numbers) == approx([1.644854], abs=1e-4)


@pytest.mark.parametrize(
    ("loss", "edge", "risk"),
    [
        ([[0, 1], [1, 0]], 1.346574, 0.144953),
        (LOSS, 0.541855, 0.316640),
        ([[1, 10], [4, 2]], 0.856159, 2.062163),
    ],
)
def test_the_threshold_moves_with_the_loss(loss, edge, risk):
    numbers = reported(priors=[2, 1], loss=loss)
    assert edges(numbers) == approx([edge], abs=1e-6)
    assert (numbers["true"]["risk"], numbers["bayes"]["risk"]) == approx((risk, risk), abs=1e-6)
    assert numbers["bayes"]["rule_error"] == approx(numbers["true"]["error"])


def test_minimax():
    numbers = reported(loss=LOSS, rule={"kind": "minimax"})
    assert edges(numbers) == approx([0.474230], abs=1e-4)
    assert numbers["true"]["risk"] == approx(0.317668, abs=1e-4)
    assert 1 - numbers["threshold"]["worst_prior"] == approx(0.635966, abs=1e-4)


@pytest.mark.parametrize(
    ("cost", "band", "risk"),
    [
        (0.2, [0.306853, 1.693147], 0.112067),
        (0.1, [-0.0986123, 2.098612], 0.0700607),
        (0.5, [1], 0.158655),
    ],
)
def test_chows_reject_band(cost, band, risk):
    numbers = reported(reject=cost)
    assert edges(numbers) == approx(band, abs=1e-6)
    assert numbers["true"]["risk"] == approx(risk, abs=1e-6)
    inside = stats.norm.cdf(band[-1]) - stats.norm.cdf(band[0])
    assert numbers["true"]["rejected"] == approx(inside, abs=1e-6)


def test_the_card_gives_each_threshold_and_its_sides():
    card = model_card(Analysis(known(bell(0), bell(2, 4))))
    assert card.equation == "x = −2.571 or x = 1.238"
    assert [(edge.less, edge.greater) for edge in card.edges] == [("B", "A"), ("A", "B")]
    assert model_card(Analysis(known(bell(-1), bell(1)))).equation == "x = 0"


OTHERS = [
    ({"kind": "laplace", "centre": [1], "axes": [[0.5]]}, stats.laplace(1, 0.5).pdf),
    ({"kind": "uniform-sum", "centre": [1]}, stats.uniform(1 - 3**0.5, 12**0.5).pdf),
    (
        {"kind": "piecewise-linear", "places": [0, 1, 4], "heights": [0, 7, 0]},
        stats.triang(0.25, 0, 4).pdf,
    ),
    (
        {"kind": "mixture", "weights": [1, 3], "components": [bell(-2, 0.01), bell(2)]},
        lambda x: stats.norm.pdf(x, -2, 0.1) / 4 + 0.75 * stats.norm.pdf(x, 2),
    ),
]


@pytest.mark.parametrize(("truth", "pdf"), OTHERS, ids=[truth["kind"] for truth, _ in OTHERS])
def test_the_floor_of_every_kind_is_the_overlap(truth, pdf):
    xs = np.linspace(-12, 12, 1_000_001)
    overlap = integrate.trapezoid(np.minimum(pdf(xs), stats.norm.pdf(xs)), xs) / 2
    analysis = Analysis(known(bell(0), truth))
    assert floor_of(analysis).error == approx(overlap, abs=1e-5)
    assert scores_on(analysis, "true", precise=False).error == approx(overlap, abs=1e-3)


@pytest.mark.parametrize("settings", EVERY_MODEL)
def test_every_model_is_scored_on_the_truth(settings):
    classes = [
        {"name": "A", "truth": bell(0), "sample": [40]},
        {"name": "B", "truth": bell(2, 2), "sample": [40]},
    ]
    analysis = Analysis(written(classes=classes).but(model=parse_model(settings)))
    xs = np.linspace(-10, 14, 48_001)
    says_b = analysis.decide(xs[:, None]) == 1
    wrong = np.where(says_b, stats.norm.pdf(xs), stats.norm.pdf(xs, 2, 2**0.5))
    assert scores_on(analysis, "true").error == approx(integrate.trapezoid(wrong, xs) / 2, abs=3e-4)
    assert roc_on(analysis, "true").auc < 0.8775  # the likelihood ratio's
    if own := scores_on(analysis, "if_model_right"):
        xs = np.linspace(-40, 40, 160_001)
        least = np.exp(analysis.log_likelihoods(xs[:, None])).min(axis=0)
        assert own.error == approx(integrate.trapezoid(least, xs) / 2, abs=3e-4)
    assert (own is not None) == analysis.has_density
    assert len(analysis.rows(Role.TRAINING)) == 80
    numbers = report(analysis, [[0.5]], parameters=True)
    assert "not a feature" not in as_text(numbers) + json.dumps(numbers)


def test_a_hand_set_line_is_a_threshold_on_the_feature():
    numbers = reported(model={"kind": "line", "weights": [-3, 2, 99]})
    assert edges(numbers) == approx([1.5], abs=1e-6) and not numbers["notes"]
    error = (stats.norm.sf(1.5) + stats.norm.cdf(1.5, 2)) / 2
    assert numbers["true"]["error"] == approx(error, abs=1e-6)


def test_with_the_feature_unobserved_the_priors_decide():
    numbers = reported(priors=[3, 1], unobserved=[True, False])
    assert (numbers["true"]["error"], numbers["bayes"]["error"]) == approx((0.25, 0.25))


@pytest.mark.parametrize(("mean", "variance"), [(1e6, 1e-6), (0, 1e-200), (1e90, 1e180)])
def test_the_error_does_not_depend_on_the_units(mean, variance):
    numbers = reported((mean, variance), (mean + 2 * variance**0.5, variance))
    assert numbers["true"]["error"] == approx(0.158655, abs=1e-5)
