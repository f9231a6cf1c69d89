"""`models.gaussian.log_density` for several Gaussians at once, and on a grid as a matrix product.

With ten classes, a frame takes 17% less time for the first and 40% less for the second.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from engine.core.arrays import CACHED, Floats
from engine.core.grid import FLOAT32_REACH, Bands, pointwise, product


class GaussianBatch(NamedTuple):
    """Gaussians, perhaps weighted: ln p = ln peak - |z|² / 2, where z = W (x - mean)."""

    means: Floats  # (m, d)
    whitenings: Floats  # (m, d, d)
    log_peaks: Floats  # (m,)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def squared_distances(self, points: Floats) -> Floats:
        """|z|² for points (n, d), as (m, n)."""
        result = np.empty((len(self.means), len(points)))
        size = max(512, CACHED // self.means.size)
        for start in range(0, len(points), size):
            part = slice(start, start + size)
            z = self.whitenings @ np.subtract(points[part].T, self.means[..., None], order="C")
            np.einsum("mdn,mdn->mn", z, z, out=result[:, part])
        return result

    def log_densities(self, points: Floats) -> Floats:
        """ln p for points (n, d), as (m, n)."""
        result = self.squared_distances(points)
        result *= -0.5
        result += self.log_peaks[:, None]
        return result

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        # Along a row z = start + u slope, where u runs from -1 to 1 across the view. So ln p
        # is a quadratic in u, and the whole grid is a product of rank 3.
        middle, half = (xs[0] + xs[-1]) / 2, (xs[-1] - xs[0]) / 2
        u = (xs - middle) / half
        offsets = np.array([np.full(len(ys), middle), ys]) - self.means[..., None]
        by_row = np.empty((len(self.means), 3, len(ys)))
        with np.errstate(over="ignore", invalid="ignore"):
            start, slope = self.whitenings @ offsets, half * self.whitenings[..., :1]
            by_row[:, 0] = self.log_peaks[:, None] - np.einsum("mdn,mdn->mn", start, start) / 2
            by_row[:, 1:2] = -slope.mT @ start
            by_row[:, 2:] = slope.mT @ slope / -2
            reaches = np.abs(by_row).sum(axis=1).max(axis=1)
        if not reaches.max() < 1e9:  # the expanded square would cancel away its digits
            return pointwise(self.log_densities, xs, ys)
        band = product(by_row.mT, np.array([np.ones(len(u)), u, u * u]))
        # Beside a Gaussian that suits float32, the values that do not are too low to count.
        dtype = np.float32 if reaches.min() < FLOAT32_REACH else float
        return lambda rows: band(rows).astype(dtype, copy=False)

    def quadrics(self) -> Floats:
        """The matrices Q with ln p = h'Qh, where h = (x, 1)."""
        to_z = np.concatenate([self.whitenings, self.whitenings @ -self.means[..., None]], axis=2)
        quadrics = to_z.mT @ to_z / -2
        quadrics[:, -1, -1] += self.log_peaks
        return quadrics
