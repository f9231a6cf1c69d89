"""Evenly spread points, on which a sum stands for an integral."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, read_only


class Nodes(NamedTuple):
    """Weighted points that stand for a density: the mean of f is masses @ f(points)."""

    points: Floats  # (n, d)
    masses: Floats  # (n,), summing to 1
    monte_carlo: bool = False  # drawn at random, so a digit or two less accurate


def fibonacci_lattice(count: int) -> Floats:
    """About `count` points (n, 2) in the unit square. No two share a row or a column."""
    stride, size = 8, 13
    while size + stride / 2 < count:
        stride, size = size, size + stride
    return _lattice(stride, size)


@lru_cache(maxsize=8)
def _lattice(stride: int, size: int) -> Floats:
    index = np.arange(size)
    return read_only((np.stack([index, index * stride % size]).T + 0.5) / size, float)


@lru_cache(maxsize=16)
def sunflower(count: int) -> Nodes:
    """Nodes of the 2-D standard normal: the lattice, wound into a spiral.

    The mass beyond radius r is exp(-r²/2). Setting that to v² rather than v, and weighting by v,
    puts more nodes in the tails, where boundaries tend to lie.
    """
    v, turns = fibonacci_lattice(count).T
    points = polar(np.sqrt(-4 * np.log(v)), turns)
    return Nodes(read_only(points, float), read_only(v / v.sum(), float))


def polar(radii: Floats, turns: Floats) -> Floats:
    angles = 2 * np.pi * turns
    return (radii * np.stack([np.cos(angles), np.sin(angles)])).T


def quantiles(fractions: Floats, places: Floats, heights: Floats) -> Floats:
    """The inverse cumulative distribution of a 1-D density, tabulated at evenly spaced places."""
    cumulative = np.append(0, (heights[1:] + heights[:-1]).cumsum())
    return np.interp(fractions * cumulative[-1], cumulative, places)
