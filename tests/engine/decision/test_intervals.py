"""The coverage of the 95% interval, by enumerating every likely outcome."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from engine.decision.intervals import score_interval
from engine.decision.scores import score_points


def scores_of(wrong, counts, priors):
    """Each class's mistakes name the next class."""
    confusion = np.diag(np.subtract(counts, wrong)) + np.roll(np.diag(wrong), 1, axis=0)
    priors = None if priors is None else np.array(priors)
    return score_points(confusion, priors, 1 - np.eye(len(counts)), held_out=True)


@cache
def interval_of(wrong, counts, priors):
    return scores_of(wrong, counts, priors).interval


def coverage(rates, counts, priors):
    """The chance that the interval holds the true error. Outcomes below 1e-5 count as misses."""
    truth = np.dot(rates, np.divide(counts, sum(counts)) if priors is None else priors)
    chances = np.outer(*(binom.pmf(range(n + 1), n, p) for n, p in zip(counts, rates, strict=True)))
    covered = 0
    for wrong in map(tuple, np.argwhere(chances > 1e-5).tolist()):
        low, high = interval_of(wrong, counts, priors)
        covered += chances[wrong] * (low <= truth <= high)
    return covered


@pytest.mark.parametrize("rates", [*product([0.01, 0.03], [0.2, 0.35, 0.5, 0.7])])
def test_it_covers_95_percent_with_950_and_50_cases_under_equal_priors(rates):
    assert coverage(rates, (950, 50), (0.5, 0.5)) == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize(
    ("rates", "counts", "priors"),
    [((0.02, 0.6), (450, 150), (0.99, 0.01)), ((0.02, 0.3), (950, 50), None)],
)
def test_it_covers_a_rare_class_that_errs_most(rates, counts, priors):
    assert 0.94 <= coverage(rates, counts, priors) <= 0.97


def test_it_covers_many_small_classes():
    counts, rates = [200] + [20] * 9, np.linspace(0.02, 0.2, 10)
    draws = np.random.default_rng(0).binomial(counts, rates, (1500, 10))
    low, high = np.transpose([score_interval(wrong, counts, [0.1] * 10) for wrong in draws])
    assert np.mean((low <= rates.mean()) & (rates.mean() <= high)) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(("wrong", "count"), [(0, 1), (0, 50), (101, 252), (7, 7), (3, 2_000_000)])
def test_a_plain_share_gets_wilsons_interval(wrong, count):
    wilson = tuple(binomtest(wrong, count).proportion_ci(method="wilson"))
    assert score_interval([wrong], [count], [1]) == pytest.approx(wilson, rel=1e-7, abs=1e-12)


def test_a_class_of_prior_zero_plays_no_part():
    assert scores_of((9, 0), (90, 0), (1, 0)).interval == pytest.approx(
        scores_of((9, 4), (90, 10), (1, 0)).interval
    )
