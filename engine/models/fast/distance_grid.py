"""Squared Manhattan or Chebyshev distances on a grid, from each axis's offsets in float32.

It stands for measuring each node's distance, and takes a third off the nearest mean's frame.
"""

import numpy as np

from engine.core.arrays import Floats
from engine.core.grid import FLOAT32_REACH, Bands
from engine.models.metrics import Metric


def minus_squared_distances(
    metric: Metric, means: Floats, units: Floats, xs: Floats, ys: Floats
) -> Bands | None:
    """-|(node - mean) / units|² for each mean, or None if float32 could not hold them."""
    across = (xs - means[:, 0, None, None]) / units[0]
    up = (ys[:, None] - means[:, 1, None, None]) / units[1]
    if np.abs(across).max(initial=0) + np.abs(up).max(initial=0) > np.sqrt(FLOAT32_REACH / 2):
        return None
    across, up = across.astype(np.float32), up.astype(np.float32)

    def band(rows: slice) -> Floats:
        distances = metric.norm([across, up[:, rows]])
        return np.negative(np.square(distances, out=distances), out=distances)

    return band
