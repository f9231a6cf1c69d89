"""A Gaussian kernel on each of a set of points."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, softmax
from engine.core.grid import Bands
from engine.densities.density import Density
from engine.densities.fast.gauss_transform import log_sums, log_sums_on_grid

BLOCK_ROWS = 256  # the rows of a block share the kernels along x, which are the slower part
FARTHEST = 1e150  # in bandwidths; squares of more would overflow
STEP, MARGIN, MOST_NODES = 0.4, 6, 100_000  # of the entropy's grid, in bandwidths


class KernelSum(Density, frozen=True, eq=False):
    """p(x) = (1/n) sum over the points of N(x; point, diag(bandwidths²))."""

    points: Floats  # (n, d)
    bandwidths: Floats  # (d,): the kernel's standard deviation along each feature

    @property
    def dimensions(self) -> int:
        return len(self.bandwidths)

    @property
    def batch_size(self) -> int:
        """Large in one or two dimensions, where a batch shares one pass over the points."""
        if self.dimensions <= 2:
            return max(100_000, 2 * len(self.points))
        return 20_000_000 // self.points.size + 1

    @cached_property
    def log_height(self) -> float:
        """ln of what one kernel adds to the density at its own centre."""
        return -np.log(len(self.points)) - np.log(np.sqrt(2 * np.pi) * self.bandwidths).sum()

    @cached_property
    def _centres(self) -> Floats:
        return self._in_bandwidths(self.points)

    def _in_bandwidths(self, values: Floats, feature: int | slice = slice(None)) -> Floats:
        scaled = (values - self.points[0, feature]) / self.bandwidths[feature]
        return scaled.clip(-FARTHEST, FARTHEST)

    def log_density(self, points: Floats) -> Floats:
        return self.log_height + log_sums(self._centres, self._in_bandwidths(points))

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        xs, ys = self._in_bandwidths(xs, 0), self._in_bandwidths(ys, 1)
        first = 0
        block: Floats = np.empty((0, len(xs)))

        def band(rows: slice) -> Floats:
            nonlocal first, block
            start, stop, _ = rows.indices(len(ys))
            if start < first or stop > first + len(block):
                first, end = start, max(stop, start + BLOCK_ROWS)
                block = log_sums_on_grid(self._centres, xs, ys[first:end])
                block += self.log_height
            return block[start - first : stop - first]

        return band

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        chosen = self.points[random.integers(len(self.points), size=count)]
        return chosen + self.bandwidths * random.standard_normal(chosen.shape)

    def marginal(self, keep: tuple[int, ...]) -> "KernelSum":
        return KernelSum(self.points[:, list(keep)], self.bandwidths[list(keep)])

    def knots(self) -> Floats:
        """A bandwidth apart, wherever a kernel reaches."""
        steps = np.add.outer(np.unique(self._centres.round()), np.arange(-MARGIN - 2, MARGIN + 3))
        return np.unique(self.points[0, 0] + self.bandwidths[0] * steps)

    def exact_entropy(self) -> float | None:
        """On a line or a plane, by the trapezoid rule, unless the kernels are too narrow."""
        lows, highs = self._centres.min(axis=0) - MARGIN, self._centres.max(axis=0) + MARGIN
        if self.dimensions > 2 or np.prod((highs - lows) / STEP) > MOST_NODES:
            return None
        axes = [np.arange(low, high, STEP) for low, high in zip(lows, highs, strict=True)]
        if self.dimensions == 2:
            logs = log_sums_on_grid(self._centres, *axes)
        else:
            logs = log_sums(self._centres, axes[0][:, None])
        return -float(
            np.average(logs.ravel(), weights=softmax(logs.flatten())[0]) + self.log_height
        )

    def parameters(self) -> dict[str, ArrayLike]:
        return {"bandwidth": self.bandwidths, "kernels": len(self.points)}
