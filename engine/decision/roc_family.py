"""The ROCs of signal detection theory: two Gaussians of one variance, d′ deviations apart."""

from functools import cache
from statistics import NormalDist

import numpy as np

from engine.core.arrays import Floats, read_only

FAMILY = 0.5, 1.0, 2.0, 3.0  # the values of d′ that are drawn


@cache
def gaussian_roc(d_prime: float) -> Floats:
    """Rows of (false alarms, hits): Φ(z − d′/2) and Φ(z + d′/2). The middle one is at z = 0."""
    z = np.linspace(-6, 6, 121)[:, None]
    return read_only(np.vectorize(NormalDist().cdf)(z + np.array([-d_prime, d_prime]) / 2), float)
