"""One set of weighted nodes on which to integrate over every class at once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate

import numpy as np

from engine.core.arrays import Floats, Integers, softmax
from engine.core.progress import BATCH, Progress, in_batches
from engine.densities import Density
from engine.densities.lattice import Chart, fibonacci_lattice
from engine.models.model import DensityFit

POINTS_IN_A_CELL = 34
MOST_POINTS_IN_CELLS = 500_000
MOST_MASSES = 3_000_000  # nodes × classes: more than ten classes have to share this many

RegionAt = Callable[[Floats], Integers]


class WeightedNodes(ABC):
    """The integral of f(x) p(x | class) is masses[class] @ f(points)."""

    points: Floats
    masses: Floats  # (classes, n); a row sums to 1, or to 0 with no density
    monte_carlo = False

    def in_regions(self, regions: Integers, size: int) -> Floats:
        """Each class's mass in each region, as (size, classes), given the region of every node."""
        return totals(regions, self.masses, size)

    @abstractmethod
    def in_traced_regions(
        self, regions: Integers, size: int, region_at: RegionAt, progress: Progress
    ) -> Floats:
        """`in_regions`, made more precise by asking for the regions of points near the borders."""


class Quadrature(WeightedNodes):
    """Nodes for densities of two features.

    Each density lays nodes over itself, whatever its place and scale. Together they stand for
    q = sum of the p_k, so class k takes the share p_k / q of every node. Little then changes
    across a good boundary, and sums converge much faster than on each class's own nodes.
    """

    def __init__(
        self, densities: tuple[Density | None, ...], count: int, progress: Progress
    ) -> None:
        """Two Gaussians get `count` nodes in all. More classes get more, to be as accurate.

        Every class is weighed at every node, so the work would grow faster than the classes do.
        It is capped: the errors of many classes largely cancel in the scores that sum over them.
        """
        self._fit = DensityFit(densities=densities)
        classes = self._fit.present.sum()
        wanted = min(count / 2 * (2 / classes) ** (2 / 3), MOST_MASSES / classes**2)
        each_count = int(wanted * (3 if any(d.has_sharp_edges for d in densities if d) else 1))
        self._laid = [nodes for each in densities if each for nodes in each.nodes(each_count)]
        self.monte_carlo = not all(nodes.chart for nodes in self._laid)
        self.points = np.concatenate([nodes.points.T for nodes in self._laid], axis=1).T
        masses = in_batches(self._shares, self.points, progress)
        masses *= np.concatenate([nodes.masses for nodes in self._laid])
        masses *= (self._fit.present / masses.sum(axis=1))[:, None]
        self.masses = masses

    def _shares(self, points: Floats) -> Floats:
        return softmax(self._fit.log_likelihoods(points))[0]

    def in_traced_regions(
        self, regions: Integers, size: int, region_at: RegionAt, progress: Progress
    ) -> Floats:
        """`in_regions`, with each node on a border replaced by a small lattice in its cell."""
        table = totals(regions, self._cell_masses, size)
        for replaced, points, masses in self._split_borders(regions, progress):
            table -= totals(regions[replaced], self._cell_masses[:, replaced], size)
            table += totals(region_at(points), self._shares(points) * masses, size)
        table = table.clip(0)
        return table * self._fit.present / table.sum(axis=0).clip(1e-300)

    @cached_property
    def _lattices(self) -> list[tuple[slice, Floats, Chart]]:
        """Each run of nodes that is a lattice, with its masses under its own density."""
        firsts = accumulate((len(nodes.masses) for nodes in self._laid), initial=0)
        return [
            (slice(first, first + len(masses)), masses, chart)
            for first, (_, masses, chart) in zip(firsts, self._laid, strict=False)
            if chart
        ]

    @cached_property
    def _cell_masses(self) -> Floats:
        """Cells that are kept whole must meet the split ones without a seam."""
        masses = self.masses.copy()
        for run, _, chart in self._lattices:
            masses[:, run] = chart.lattice.cell_means(masses[:, run])
        return masses

    def _split_borders(
        self, regions: Integers, progress: Progress
    ) -> Iterator[tuple[Integers, Floats, Floats]]:
        """In batches: nodes on a border, and the points and masses that take their place."""
        borders = [chart.lattice.borders(regions[run]) for run, _, chart in self._lattices]
        total, done = sum(map(len, borders)), 0
        inner = fibonacci_lattice(min(POINTS_IN_A_CELL, MOST_POINTS_IN_CELLS // max(total, 1)))
        for (run, masses, chart), border in zip(self._lattices, borders, strict=True):
            for start in range(0, len(border), BATCH // inner.size):
                progress(done / total)
                cells = border[start : start + BATCH // inner.size]
                done += len(cells)
                points, weights = chart.place(chart.lattice.within(cells, inner))
                weights = weights.reshape(len(cells), inner.size)
                split = weights * (masses[cells] / weights.sum(axis=1))[:, None]
                yield run.start + cells, points, split.ravel()


def totals(regions: Integers, masses: Floats, size: int) -> Floats:
    """The sums of masses (classes, n) over each region, as (size, classes)."""
    return np.stack([np.bincount(regions, each, size) for each in masses], axis=1)
