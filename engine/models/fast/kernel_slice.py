"""`KernelSum.log_density` on a grid of its first two features, with the others held fixed.

Each kernel is a factor in x times a factor in y and the rest, so the grid is one matrix product.
"""

import numpy as np

from engine.core.arrays import LOWEST_EXPONENT, Floats
from engine.core.grid import Bands
from engine.densities.kernel_sum import FARTHEST, KernelSum

MOST_FACTORS = 5_000_000  # kernels × columns of the grid
LEAST_SUM = 1e-100  # under this, factors that were too small to keep may matter


def kernel_slice(density: KernelSum, rest: Floats, xs: Floats, ys: Floats) -> Bands:
    """The log-density at (x, y, *rest), as (rows, len(xs))."""

    def exponents(feature: int, values: Floats) -> Floats:
        offsets = (values[:, None] - density.points[:, feature]) / density.bandwidths[feature]
        return -(offsets.clip(-FARTHEST, FARTHEST) ** 2) / 2

    held = sum(exponents(2 + k, rest[[k]]) for k in range(len(rest)))
    across, column_peaks = _scaled(exponents(0, xs))

    def band(rows: slice) -> Floats:
        up, row_peaks = _scaled(exponents(1, ys[rows]) + held)
        sums = up @ across.T
        result = np.log(sums) + row_peaks + column_peaks.T + density.log_height
        r, c = np.nonzero(sums < LEAST_SUM)
        if len(r):
            points = np.column_stack([xs[c], ys[rows][r], np.tile(rest, (len(r), 1))])
            result[r, c] = density.log_density(points)
        return result

    return band


def _scaled(exponents: Floats) -> tuple[Floats, Floats]:
    """Each row's exponentials over the largest of them, and ln of that largest."""
    peaks = exponents.max(axis=1, keepdims=True)
    return np.exp(np.maximum(exponents - peaks, LOWEST_EXPONENT[np.float64])), peaks
