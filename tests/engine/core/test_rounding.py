"""The written working, at sizes that scenes seldom reach. Python's fractions redo each sum."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import softmax

from engine.core.rounding import from_log, probability, written
from engine.decision.working import log_threshold_text, products, risk_terms, threshold_factors


def read(text):
    return Fraction(text.replace("−", "-").replace(" ", "").removeprefix("≈"))


def is_close(by_hand, text):
    unit = Fraction(10) ** Decimal(text.replace("−", "-")).as_tuple().exponent
    return abs(by_hand - read(text)) < unit


@pytest.mark.parametrize("classes", [2, 3, 10, 32])
def test_bayes_rule_checks_by_hand(classes):
    random = np.random.default_rng(classes)
    for _ in range(600 // classes):
        logs = random.choice([0, -900, 40]) + random.choice([0.01, 1, 30]) * random.normal(
            size=classes
        )
        priors = random.dirichlet(np.full(classes, 0.7))
        posterior = list(map(probability, softmax(logs + np.log(priors))))
        table = products(list(map(from_log, logs)), list(map(Decimal, priors)), posterior)
        assert is_close(sum(map(read, table.joints)), table.total)
        for likelihood, prior, joint, share in zip(*table[:3], posterior, strict=True):
            assert is_close(read(likelihood) * read(prior), joint)
            assert is_close(read(joint) / read(table.total), written(share))


@pytest.mark.parametrize(
    ("costs", "posterior", "expected"),
    [
        ([0, 5], [0.6358, 0.3642], (["5 × 0.364"], "1.82")),
        ([0, 5], [2 / 3, 1 / 3], (["5 × 0.333"], "1.67")),
        ([-1000, 1000], [0.4998, 0.5002], (["−1000 × 0.500", "+ 1000 × 0.500"], "0")),
        ([1, 0, 1], [0.25, 0.5, 0.25], (["0.250", "+ 0.250"], "0.500")),
        ([1, 0, 1, 1], [0.05, 0.9, 0.03, 0.02], (["1", "− 0.900"], "0.100")),
        ([0, 1e9], [1, 1.234e-12], (["1e9 × 1.2e-12"], "0.0012")),
        ([0, 2], [1, 1e-200], (["2 × 0.000"], "0.000")),
        ([0.2, 0.2], [0.5, 0.5], ([], "0.2")),
    ],
)
def test_a_risk_has_the_digits_that_its_terms_give(costs, posterior, expected):
    assert (
        risk_terms(costs, list(map(probability, posterior)), np.dot(costs, posterior)) == expected
    )


@pytest.mark.parametrize(
    ("log_ratio", "text"),
    [
        (math.log(0.4), "ln 0.4 = −0.916"),
        (0, "ln 1 = 0"),
        (math.log(100), "ln 100 = 4.61"),
        (-5000, "ln ratio = −5.00e3"),
        (1e100, "ln ratio = 1.00e100"),
        (math.inf, "ln ratio = ∞"),
    ],
)
def test_a_threshold_names_both_scales(log_ratio, text):
    assert log_threshold_text(log_ratio) == text


def test_a_prior_of_zero_puts_the_threshold_at_an_end():
    assert threshold_factors(math.inf, math.log(0.2)) == ("0.2", "∞")
    assert threshold_factors(-math.inf, math.log(0.2)) == ("0.2", "0")
