"""Confidence intervals for an error that was counted on held-out points."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats

Z_95 = 1.959963984540054

Interval = tuple[float, float]


def score_interval(wrong: ArrayLike, counts: ArrayLike, weights: ArrayLike) -> Interval:
    """The 95% score interval for the sum over classes of weight × wrong / count.

    It holds every value that a score test does not reject. With one class it is Wilson's. Each
    class has its own variance, so a small class that makes most of the mistakes widens it.
    """
    counts, weights = np.asarray(counts, float), np.asarray(weights, float)
    rates = np.asarray(wrong) / counts
    low, high = _lower_limit(rates, counts, weights), 1 - _lower_limit(1 - rates, counts, weights)
    return max(low, 0.0), min(high, 1.0)


def _lower_limit(rates: Floats, counts: Floats, weights: Floats) -> float:
    """The weighted sum of the likeliest rates q at which the test's z reaches 1.96.

    With a Lagrange multiplier m on that sum, rate - q = t q (1 - q), where t = m weight / count.
    Then z² = m² Σ weight² q (1 - q) / count, which grows with m.
    """
    low, high = 0.0, 30.0  # of ln m
    for _ in range(6):  # each round narrows the bracket 63 times
        logs = np.linspace(low, high, 64)
        t = np.outer(np.exp(logs), weights / counts)
        q = 2 * rates / (1 + t + np.sqrt((1 - t) ** 2 + 4 * t * (1 - rates)))
        z_squared = (t * (rates - q)) @ counts
        past = np.searchsorted(z_squared, Z_95**2).clip(1, 63)
        low, high = logs[past - 1], logs[past]
    return float(q[past] @ weights)
