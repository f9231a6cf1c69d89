"""A model of many features, seen on one plane through their space."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.categories import nearest_codes
from engine.core.grid import Bands
from engine.core.progress import Progress, in_batches, unwatched
from engine.densities import Density, Gaussian
from engine.densities.fast.gaussian_batch import GaussianBatch
from engine.densities.kernel_sum import KernelSum
from engine.models import DensityFit, Fit
from engine.models.fast.kernel_slice import MOST_FACTORS, kernel_slice
from engine.models.own_score import OwnScore

BATCH_CELLS = 250_000


class Embedding(NamedTuple):
    """Gives each place p of a plane its d features: x = origin + p @ slopes."""

    origin: Floats  # (d,)
    slopes: Floats  # (2, d)
    levels: Integers  # (d,): how many values a category has; 0 for a number

    def points(self, places: Floats) -> Floats:
        """(n, d), for places (n, 2). A category takes its nearest value."""
        points = (self.slopes.T @ places.T + self.origin[:, None]).T
        for k in np.flatnonzero(self.levels):
            points[:, k] = nearest_codes(points[:, k], range(self.levels[k]))
        return points

    def only(self, keep: tuple[int, ...]) -> "Embedding":
        kept = list(keep)
        return Embedding(self.origin[kept], self.slopes[:, kept], self.levels[kept])


@dataclass(frozen=True, eq=False, kw_only=True)
class SlicedFit(Fit):
    """Takes places (n, 2), and answers as `whole` does at their points."""

    whole: Fit
    embedding: Embedding

    def log_likelihoods(self, points: Floats) -> Floats:
        return self.evaluate(points, unwatched)

    def evaluate(self, points: Floats, progress: Progress) -> Floats:
        if self._batch:
            return self.for_every_class(self._batch.log_densities(points), -np.inf)
        size = BATCH_CELLS // len(self.embedding.origin) + 1
        return in_batches(self._at, points, progress, size)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        if kernels := self._kernel_sums(MOST_FACTORS // len(xs)):
            bands = [kernel_slice(each, self.embedding.origin[2:], xs, ys) for each in kernels]
            return lambda rows: self.for_every_class(np.array([b(rows) for b in bands]), -np.inf)
        if not self._batch:
            return super().on_grid(xs, ys)
        band = self._batch.on_grid(xs, ys)
        return lambda rows: self.for_every_class(band(rows), -np.inf)

    def quadrics(self) -> Floats | None:
        return self.for_every_class(self._batch.quadrics(), 0) if self._batch else None

    def own_score(self) -> OwnScore | None:
        score = self.whole.own_score()
        return score and score.after(self.embedding.points)

    def drawn(self, seed: tuple[int, ...]) -> Fit:
        return replace(self, whole=self.whole.drawn(seed))

    def _at(self, places: Floats) -> Floats:
        return self.whole.log_likelihoods(self.embedding.points(places))

    @property
    def _densities(self) -> list[Density]:
        densities = self.whole.densities if isinstance(self.whole, DensityFit) else ()
        return [each for each in densities if each]

    def _kernel_sums(self, most: int) -> list[KernelSum]:
        """The densities, if all are sums of at most so many kernels, cut along two features."""
        sums = [d for d in self._densities if isinstance(d, KernelSum) and len(d.points) <= most]
        origin, slopes, _ = self.embedding
        is_upright = np.array_equal(slopes, np.eye(2, len(origin))) and not origin[:2].any()
        return sums if is_upright and len(origin) > 1 and len(sums) == self.present.sum() else []

    @cached_property
    def _batch(self) -> GaussianBatch | None:
        """A slice of a Gaussian is a weighted Gaussian of the plane, whatever d is."""
        origin, slopes, levels = self.embedding
        gaussians = [each for each in self._densities if isinstance(each, Gaussian)]
        is_gaussian = 0 < len(gaussians) == self.present.sum() and not levels.any()
        if not is_gaussian or np.linalg.matrix_rank(slopes) < 2:
            return None
        return GaussianBatch.joined(_sliced(each, origin, slopes) for each in gaussians)


def _sliced(gaussian: Gaussian, origin: Floats, slopes: Floats) -> GaussianBatch:
    # z = A p + b, and with A = Q R, |z|² = |R (p - centre)|² + |b - Q Q'b|².
    q, r = np.linalg.qr(gaussian.whitening @ slopes.T)
    b = gaussian.whitening @ (origin - gaussian.mean)
    centre, rest = np.linalg.solve(r, -q.T @ b), b - q @ (q.T @ b)
    return GaussianBatch(centre[None], r[None], np.array([gaussian.log_peak - rest @ rest / 2]))
