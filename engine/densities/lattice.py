"""Evenly spread points, on which a sum stands for an integral."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask, read_only


@dataclass(frozen=True)
class Lattice:
    """A Fibonacci lattice: the points (i, i stride) / size, wrapped round the unit square.

    No two share a row or a column. Each is the middle of a cell, and the cells tile the square.
    """

    stride: int
    size: int
    aspect: int  # cells are this many times wider than high, to be square once on the plane

    @cached_property
    def points(self) -> Floats:
        index = np.arange(self.size)
        return read_only(
            (np.stack([index, index * self.stride % self.size]).T + 0.5) / self.size, float
        )

    @cached_property
    def steps(self) -> tuple[int, int]:
        """How far apart in index two neighbours are, along each side of a cell."""
        short, long = 1, 2
        while (short + long) ** 2 <= self.size * self.aspect:
            short, long = long, short + long
        return short, long

    @cached_property
    def _has_next(self) -> list[Mask]:
        """For each step, the points whose neighbour is not round an edge of the square."""
        jumps = (np.roll(self.points, -step, axis=0) - self.points for step in self.steps)
        return [np.abs(jump).max(axis=1) < 0.5 for jump in jumps]

    def cell_means(self, values: Floats) -> Floats:
        """From values (..., size) at the middles, their means over the cells: f + f''/24."""
        means = values.copy()
        for step, has_next in zip(self.steps, self._has_next, strict=True):
            flow = (np.roll(values, -step, axis=-1) - values) * (has_next / 24)
            means += flow - np.roll(flow, step, axis=-1)
        return means

    def borders(self, labels: Integers) -> Integers:
        """The points whose label differs from that of any of their eight neighbours."""
        short, long = self.steps
        on_border = np.zeros(self.size, bool)
        for step in short, long, long - short, long + short:
            differs = labels[step:] != labels[:-step]
            on_border[step:] |= differs
            on_border[:-step] |= differs
        return np.flatnonzero(on_border)

    def within(self, cells: Integers, inner: "Lattice") -> Floats:
        """A copy of the inner lattice in each of these cells, as (len(cells) * inner.size, 2)."""
        sides = (self.points[list(self.steps)] - self.points[0] + 0.5) % 1 - 0.5
        places = self.points[cells, None] + (inner.points - 0.5) @ sides
        return (1 - np.abs(1 - np.abs(places))).reshape(-1, 2)  # folded back in at the edges


_lattice = lru_cache(maxsize=32)(Lattice)


def fibonacci_lattice(count: int, aspect: int = 1) -> Lattice:
    """The lattice with about `count` points, and at least 13."""
    stride, size = 8, 13
    while size + stride / 2 < count:
        stride, size = size, size + stride
    return _lattice(stride, size, aspect)


class Chart(NamedTuple):
    """A lattice, with the map that carries it onto a density."""

    lattice: Lattice
    place: Callable[[Floats], tuple[Floats, Floats]]  # unit square -> points, relative weights


class Nodes(NamedTuple):
    """Weighted points that stand for a density, or part of one: the mean of f is masses @ f."""

    points: Floats  # (n, d)
    masses: Floats  # (n,)
    chart: Chart | None = None  # None for points on a line, and for random draws


def subdivided(knots: Floats, count: int) -> Floats:
    """The edges of about `count` cells on a line: equally many between each knot and the next."""
    if len(knots) < 2:  # a density so narrow, for its distance from 0, that floats cannot span it
        return np.nextafter(knots, [-np.inf, np.inf])
    parts = max(1, count // (len(knots) - 1))
    edges = knots[:-1, None] + np.outer(np.diff(knots), np.arange(parts) / parts)
    return np.unique(np.append(edges, knots[-1]))


def middles(edges: Floats) -> Floats:
    """The cells' middles, as points (n, 1)."""
    return (edges[:-1] + edges[1:])[:, None] / 2


def cell_masses(log_densities: Floats, edges: Floats) -> Floats:
    """Height times width, from log-densities (..., n) at the middles. Each row sums to 1."""
    logs = log_densities.clip(-1e300)
    masses = np.exp(logs - logs.max(axis=-1, keepdims=True)) * np.diff(edges)
    return masses / masses.sum(axis=-1, keepdims=True)


def polar(radii: Floats, turns: Floats) -> Floats:
    angles = 2 * np.pi * turns
    return (radii * np.stack([np.cos(angles), np.sin(angles)])).T


def quantiles(fractions: Floats, places: Floats, heights: Floats) -> Floats:
    """The inverse cumulative distribution of a 1-D density, tabulated at evenly spaced places."""
    cumulative = np.append(0, (heights[1:] + heights[:-1]).cumsum())
    return np.interp(fractions * cumulative[-1], cumulative, places)
