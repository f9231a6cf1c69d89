"""`DensityFit`'s values on the plane and at the points, kept for the classes that an edit spares.

With three classes, each of the two caches saves a Parzen frame from a quarter to a half of its
time. A mixture's frame gains about a fifth, mostly on the plane.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.grid import Bands
from engine.core.memo import Memo
from engine.core.progress import Progress, in_batches, part_of
from engine.densities import Density
from engine.models.fast.recent import Recent, resized
from engine.models.model import DensityFit

MOST_KEPT = 2_000_000  # values over all classes: room for a draft, not for every pixel


@dataclass(frozen=True, eq=False, kw_only=True)
class CachingDensityFit(DensityFit):
    """A fit that does not evaluate an unchanged density again."""

    memo: Memo

    def evaluate(self, points: Floats, progress: Progress) -> Floats:
        recent: Recent[tuple[dict[int, Density], Floats]]
        recent = self.memo.incremental(("recent densities", len(self.densities)), Recent)
        before: dict[int, Density] = {}
        result = np.full((len(self.densities), len(points)), -np.inf)
        if earlier := recent.find(points):
            before, kept = earlier.found
        for label, density in self._listed:
            rows: Integers | slice = slice(None)
            if earlier and before.get(label) is density:
                result[label], rows = resized(kept[label], len(points)), earlier.moved.nonzero()[0]
            if len(places := points[rows]):
                part = part_of(progress, label, len(self.densities))
                result[label, rows] = in_batches(
                    density.log_density, places, part, density.batch_size
                )
        recent.keep(points, (dict(self._listed), result.copy()))
        return result

    def _class_on_grid(self, label: int, density: Density, xs: Floats, ys: Floats) -> Bands:
        if len(xs) * len(ys) * len(self.densities) > MOST_KEPT:
            return density.on_grid(xs, ys)
        field = self.memo(("class field", label), _field, density, xs, ys)
        return lambda rows: field[rows]


def _field(density: Density, xs: Floats, ys: Floats) -> Floats:
    return density.on_grid(xs, ys)(slice(None))
