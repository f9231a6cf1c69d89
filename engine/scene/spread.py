"""The column of jitter that keeps the points of a one-feature problem apart on the screen."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.points import Points, Role

SPREAD = "spread (not a feature)"
ONE_FEATURE = Points(("x",), np.empty((0, 1)))


def spread(count: int) -> Floats:
    """(count, 1) heights between 0 and 1, from a random stream that no sample uses."""
    return np.random.default_rng([0, 0, len(Role)]).random((count, 1))


def with_spread(points: Points) -> Points:
    """The points with a last column of jitter."""
    name = SPREAD
    while name in points.features:
        name += "′"
    values = np.hstack([points.values, spread(len(points))])
    return replace(points, features=(*points.features, name), values=values)
