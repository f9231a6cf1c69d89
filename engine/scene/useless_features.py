"""Features of pure noise, which show the curse of dimensionality."""

import re
from dataclasses import replace

import numpy as np

from engine.core import limits
from engine.core.arrays import Floats
from engine.core.points import Points, Role

NAME = re.compile(r"useless \d+")
STREAM = 101  # keeps their random numbers apart from those of the classes


def useless_count(points: Points) -> int:
    """How many of the table's last columns are useless features. The first is never one."""
    is_useless = [bool(NAME.fullmatch(name)) for name in points.features[:0:-1]]
    return [*is_useless, False].index(False)


def useless_values(rows: int, count: int, seed: int) -> Floats:
    """(rows, count) standard normal draws. Each column has a stream, so more leave it as it is."""
    streams = (np.random.default_rng([seed, STREAM, k]) for k in range(count))
    return np.array([each.standard_normal(rows) for each in streams]).reshape(count, rows).T


def useless_spread(points: Points) -> float:
    """Their standard deviation: the mean of the real features', so that distances feel them."""
    real = range(len(points.features) - useless_count(points))
    values = points.values[points.roles == Role.TRAINING.value]
    known = (values[~np.isnan(values[:, k]), k] for k in real if not points.categories[k])
    spreads = [each.std() for each in known if len(each)]
    return float(np.mean(spreads or [1])) or 1.0


def with_useless(points: Points, count: int, seed: int) -> Points:
    """The table with just so many useless features after its real ones, all drawn anew."""
    if not count and not useless_count(points):
        return points
    real = len(points.features) - useless_count(points)
    limits.check_table_size(len(points), real + count)
    noise = useless_spread(points) * useless_values(len(points), count, seed)
    return replace(
        points,
        features=(*points.features[:real], *(f"useless {k + 1}" for k in range(count))),
        values=np.hstack([points.values[:, :real], noise]),
    )


def with_useless_filled(points: Points, seed: int) -> Points:
    """The table with noise in the useless features of any rows that lack it."""
    if not (count := useless_count(points)):
        return points
    noisy = with_useless(points, count, seed).values
    return replace(points, values=np.where(np.isnan(points.values), noisy, points.values))
