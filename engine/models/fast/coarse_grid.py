"""A smooth, costly function on a fine grid, by cubic interpolation from a coarser one.

It stands for evaluating every node, and evaluates as few as one in 36.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.grid import FLOAT32_REACH, Bands, nodes, pointwise

LEAST_NODES, LONGEST_STRIDE = 36, 6  # along an axis
ROWS_AT_ONCE = 8


def coarsely(function: Callable[..., Floats], xs: Floats, ys: Floats) -> Bands:
    """A function from points (n, 2) to log-likelihoods (classes, n), up to a common term.

    At the coarse nodes it is called with `rough=True`.
    """
    (columns, across), (rows, down) = _cubic(len(xs)), _cubic(len(ys))
    exact = pointwise(function, xs, ys)
    if len(columns) * len(rows) == len(xs) * len(ys):
        return exact

    @cache
    def block(index: int) -> Floats:
        some = ys[rows[index * ROWS_AT_ONCE :][:ROWS_AT_ONCE]]
        values = function(nodes(xs[columns], some), rough=True)
        values -= values.mean(axis=0)  # the normalising term has a crease along each boundary
        return values.reshape(len(values), len(some), -1)

    def band(some: slice) -> Floats:
        first, last = np.flatnonzero(down[some].any(axis=0))[[0, -1]] // ROWS_AT_ONCE
        values = np.concatenate([block(index) for index in range(first, last + 1)], axis=1)
        if abs(values).max() > FLOAT32_REACH:
            return exact(some)
        weights = down[some, first * ROWS_AT_ONCE : (last + 1) * ROWS_AT_ONCE]
        return weights @ values.astype(np.float32) @ across.T

    return band


@lru_cache(maxsize=16)
def _cubic(count: int) -> tuple[Integers, Floats]:
    """The indices to evaluate, and Lagrange's weights (count, those) on the nearest four."""
    stride = min(count // LEAST_NODES, LONGEST_STRIDE)
    if stride < 2:
        return np.arange(count), np.eye(count, dtype=np.float32)
    known, wanted = (
        np.linspace(0, count - 1, count // stride + 1).round().astype(int),
        np.arange(count),
    )
    first = (np.searchsorted(known, wanted) - 2).clip(0, len(known) - 4)
    weights = np.zeros((count, len(known)), np.float32)
    for own in range(4):
        others = known[first + np.delete(np.arange(4), own)[:, None]]
        weights[wanted, first + own] = ((wanted - others) / (known[first + own] - others)).prod(0)
    return known, weights
