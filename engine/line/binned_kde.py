"""A 1-D Gaussian kernel density estimate, computed quickly by linear binning."""

import numpy as np

from engine.core.arrays import Floats

REACH = 24  # bandwidths at which a kernel is cut off; farther out, only the nearest node counts
MOST_CELLS = 20_000


class BinnedKDE:
    """Each point's mass is split between its two nearest grid nodes, which are then convolved.

    The log-density errs by about z² / 8 fineness², at z bandwidths from the points.
    """

    def __init__(self, centres: Floats, width: float, resolution: int) -> None:
        """`resolution` is the number of nodes to a bandwidth."""
        self._start, self._step = centres.min(), width / resolution
        cells = (centres - self._start) / self._step
        first = cells.astype(int)
        size, past = first.max() + 2, cells - first
        masses = np.bincount(first, 1 - past, size) + np.bincount(first + 1, past, size)
        self._variance = resolution**2 - 1 / 6  # in cells; binning has already added 1/6
        offsets = np.arange(-REACH * resolution, REACH * resolution + 1)
        sums = np.convolve(masses, np.exp(offsets**2 / (-2 * self._variance)))
        self._logs = np.log(sums.clip(1e-300))
        self._nodes = np.arange(len(sums)) + offsets[0]
        self._occupied = np.flatnonzero(masses)
        self.log_height = -np.log(len(centres) * self._step * np.sqrt(2 * np.pi * self._variance))
        self._log_masses, self._reach = np.log(masses[self._occupied]), offsets[-1] - 2

    @staticmethod
    def suits(centres: Floats, width: float, resolution: int) -> bool:
        return bool(np.ptp(centres) / width * resolution < MOST_CELLS)

    def log_density(self, places: Floats) -> Floats:
        cells = ((places - self._start) / self._step).clip(-1e150, 1e150)
        nearest = np.searchsorted((self._occupied[1:] + self._occupied[:-1]) / 2, cells)
        gaps = abs(cells - self._occupied[nearest])
        tails = self._log_masses[nearest] - gaps**2 / (2 * self._variance)
        inside = np.interp(cells, self._nodes, self._logs)
        return self.log_height + np.where(gaps < self._reach, inside, tails)
