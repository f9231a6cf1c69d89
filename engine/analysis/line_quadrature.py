"""Integrals over densities of one feature: the midpoint rule, on cells shared by every class."""

import numpy as np

from engine.analysis.quadrature import (
    MOST_MASSES,
    MOST_POINTS_IN_CELLS,
    RegionAt,
    WeightedNodes,
    totals,
)
from engine.core.arrays import Floats, Integers
from engine.core.progress import Progress, in_batches
from engine.densities import Density
from engine.densities.lattice import cell_masses, middles, subdivided
from engine.models.model import DensityFit

POINTS_IN_A_CELL = 256


class LineQuadrature(WeightedNodes):
    """Every density's knots are edges of cells, so no cell holds a jump or a corner of any."""

    def __init__(
        self, densities: tuple[Density | None, ...], count: int, progress: Progress
    ) -> None:
        fit, most = DensityFit(densities=densities), MOST_MASSES // len(densities)
        knots = np.unique(np.concatenate([each.knots() for each in densities if each]))
        self._edges = subdivided(knots[:: len(knots) // most + 1], min(count, most))
        self.points = middles(self._edges)
        masses = cell_masses(fit.evaluate(self.points, progress), self._edges)
        self.masses = masses * fit.present[:, None]

    def in_traced_regions(
        self, regions: Integers, size: int, region_at: RegionAt, progress: Progress
    ) -> Floats:
        """`in_regions`, with each cell beside a border shared out among the regions within it."""
        before = np.flatnonzero(np.diff(regions))
        if not len(before):
            return self.in_regions(regions, size)
        cells = np.union1d(before, before + 1)
        parts = min(POINTS_IN_A_CELL, MOST_POINTS_IN_CELLS // len(cells) + 1)
        offsets = np.outer(np.diff(self._edges)[cells], (np.arange(parts) + 0.5) / parts)
        inner = in_batches(region_at, (self._edges[cells, None] + offsets).reshape(-1, 1), progress)
        shares = (inner.reshape(-1, parts) == np.arange(size)[:, None, None]).mean(axis=2)
        whole = self.masses.copy()
        whole[:, cells] = 0
        return totals(regions, whole, size) + shares @ self.masses[:, cells].T
