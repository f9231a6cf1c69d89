"""Precision, recall and the 1,000 people, against scikit-learn and closed forms."""

import numpy as np
import pytest
from scenes import clouds, drawn, fish, known, normal
from scipy.integrate import quad
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn import metrics

from engine import Analysis, Role, Threshold, people_on, precision_recall_on
from engine.decision.natural_frequencies import People
from engine.decision.scores import Scores

SHARES = "sensitivity", "specificity", "positive_predictive_value", "negative_predictive_value"


@pytest.mark.parametrize("model", ["gaussian", "knn,k=5"])
@pytest.mark.parametrize("priors", ["counted", "equal", (0.9, 0.02, 0.08)])
@pytest.mark.parametrize("classes", [2, 3])
def test_on_points_they_are_scikit_learns(classes, priors, model):
    test = [cloud[:n] for cloud, n in zip(clouds(1, classes), (30, 70, 110), strict=False)]
    scene = drawn(*(cloud[120:] for cloud in clouds(1, classes, spread=1)), test=test)
    priors = priors if isinstance(priors, str) else priors[:classes]
    analysis = Analysis(scene.but(model=model, priors=priors))
    values, labels, counts = analysis.sample(Role.TEST)
    weights = None if priors == "counted" else (analysis.priors / counts)[labels]
    with np.errstate(divide="ignore"):
        logs = np.log(analysis.posterior(values))
    odds = (logs[:, 1] - logsumexp(np.delete(logs, 1, axis=1), axis=1)).clip(-1e3, 1e3).round(9)
    real, called = labels == 1, analysis.decide(values) == 1

    def reference(score, answers, **how):
        return score(real, answers, sample_weight=weights, **how)

    curve = precision_recall_on(analysis, "test")
    precision, recall, _ = reference(metrics.precision_recall_curve, odds)
    assert curve.recall == pytest.approx(recall[::-1])
    assert curve.precision[1:] == pytest.approx(precision[-2::-1])
    average = reference(metrics.average_precision_score, odds)
    assert curve.average_precision == pytest.approx(average)
    assert np.trapezoid(*curve.outline.T[::-1]) == pytest.approx(average, abs=3e-3)
    assert curve.prevalence == pytest.approx(np.average(real, weights=weights))
    expected = [
        reference(score, called, pos_label=side, zero_division=np.nan)
        for score in (metrics.recall_score, metrics.precision_score)
        for side in (True, False)
    ]
    assert curve.points[0] == pytest.approx(expected[::2], nan_ok=True)
    people = people_on(analysis, "test")
    exact = np.array([getattr(people, name).exact for name in SHARES], float)
    assert exact == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("prior", [0.5, 0.1, 0.01, 0.001])
def test_on_two_gaussians_they_have_their_closed_forms(prior):
    def precision(x):
        return prior * norm.sf(x - 2) / (prior * norm.sf(x - 2) + (1 - prior) * norm.sf(x))

    analysis = Analysis(fish(priors=[1 - prior, prior]).but(rule=Threshold(0.0)))
    curve = precision_recall_on(analysis, "true")
    average, _ = quad(lambda x: precision(x) * norm.pdf(x - 2), -8, 12)
    assert curve.average_precision == pytest.approx(average, abs=2e-3)
    assert curve.points[0] == pytest.approx((norm.cdf(1), precision(1)), abs=5e-4)
    inner = (curve.recall > 0.05) & (curve.recall < 0.95)
    along = precision(2 + norm.isf(curve.recall[inner]))
    assert curve.precision[inner] == pytest.approx(along, abs=0.02)
    people = people_on(analysis, "true")
    assert people.positive_predictive_value.exact == pytest.approx(precision(1), abs=5e-4)
    assert people.specificity.exact == pytest.approx(norm.cdf(1), abs=1e-4)


def test_a_useless_feature_has_the_chance_level_and_an_absent_class_no_curve():
    same = known(normal((0, 0)), normal((0, 0)), priors=[0.8, 0.2])
    assert precision_recall_on(Analysis(same), "true").average_precision == pytest.approx(0.2)
    absent = Analysis(fish(priors=[1, 0]))
    assert precision_recall_on(absent, "true") is None
    assert people_on(absent, "true").sensitivity == (0, 0, None)
    assert people_on(absent, "test") is None


def test_a_rare_disease_makes_most_alarms_false():
    rates = np.array([[0.9, 0.2], [0.1, 0.8]])
    people = People.of(Scores(rates, np.array([0.99, 0.01]), 1 - np.eye(2)), 1)
    counts = [getattr(people, name)[:2] for name in SHARES]
    assert counts == [(8, 10), (891, 990), (8, 107), (891, 893)]


def test_the_rejected_are_called_neither():
    rates = np.array([[0.7, 0.1], [0.1, 0.6], [0.2, 0.3]])
    people = People.of(Scores(rates, np.array([0.6, 0.4]), np.zeros((3, 2))), 1)
    counts = [getattr(people, name)[:2] for name in SHARES]
    assert counts == [(240, 400), (420, 600), (240, 300), (420, 460)]


def test_there_are_always_1000_people_and_no_group_is_far_from_its_share():
    random = np.random.default_rng(0)
    for classes, further in random.integers((2, 0), (9, 3), (300, 2)):
        rates = random.dirichlet(np.full(classes + further, 0.3), classes).T
        priors = random.dirichlet(np.full(classes, 0.3))
        counts = People.of(Scores(rates, priors, 0 * rates), 0).counts
        assert counts.sum() == 1000
        assert abs(counts.sum(axis=0) - 1000 * priors).max() < 1
        assert abs(counts - rates * counts.sum(axis=0)).max() < 1
