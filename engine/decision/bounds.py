"""Upper bounds on the Bayes error of two Gaussians, under the 0-1 loss."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, log
from engine.densities import Gaussian


class ErrorBounds(NamedTuple):
    """Bayes error <= chernoff <= bhattacharyya."""

    chernoff: float
    beta: float  # the exponent at which the Chernoff bound is tightest
    bhattacharyya: float  # the same bound at beta = 1/2
    distance: float  # Bhattacharyya's: k(1/2)


def error_bounds(first: Gaussian, second: Gaussian, priors: Floats) -> ErrorBounds:
    """Error <= P1^b P2^(1-b) exp(-k(b)), where exp(-k) is the integral of p1^b p2^(1-b)."""
    # In coordinates where S1 = I and S2 is diagonal, k is a sum over the axes.
    turn, deviations, _ = np.linalg.svd(first.whitening @ second.root)
    gap = turn.T @ first.whitening @ np.subtract(second.mean, first.mean)

    def k(b: Floats) -> Floats:
        """b(1-b)/2 D' inv(M) D + 1/2 ln(|M| / |S1|^(1-b) |S2|^b), with M = (1-b) S1 + b S2."""
        b = b[:, None]
        root = np.hypot(np.sqrt(1 - b), np.sqrt(b) * deviations)  # of M
        with np.errstate(over="ignore"):
            apart = (np.sqrt(b * (1 - b)) * gap / root) ** 2 / 2
        return (apart + np.log(root) - b * np.log(deviations)).sum(axis=1)

    def log_bound(b: Floats) -> Floats:
        return log(priors[0] ** b * priors[1] ** (1 - b)) - k(b)

    low, high = 0.0, 1.0
    for _ in range(5):  # the logarithm is convex, so its minimum lies beside the least sample
        betas = np.linspace(low, high, 65)
        best = int(log_bound(betas).argmin())
        low, high = betas[max(best - 1, 0)], betas[min(best + 1, 64)]
    both = np.array([betas[best], 0.5])
    chernoff, bhattacharyya = np.exp(log_bound(both)).tolist()
    return ErrorBounds(chernoff, float(betas[best]), bhattacharyya, float(k(both)[1]))
