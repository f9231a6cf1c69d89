"""Keeping each class's part of the plane while another class is edited."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.densities import Density
from engine.grid import Bands
from engine.memo import Memo
from engine.models.model import DensityFit

MOST_KEPT = 2_000_000  # values over all classes: room for a draft, not for every pixel


@dataclass(frozen=True, eq=False, kw_only=True)
class FieldKeepingFit(DensityFit):
    """For densities that are dear to evaluate: one that has not changed is not sampled again."""

    memo: Memo

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        if len(xs) * len(ys) * len(self.densities) > MOST_KEPT:
            return super().on_grid(xs, ys)
        fields = [
            self.memo(("class field", label), _field, density, xs, ys)
            for label, density in enumerate(self.densities)
        ]
        return lambda rows: np.stack([field[rows] for field in fields])


def _field(density: Density | None, xs: Floats, ys: Floats) -> Floats:
    if density is None:
        return np.broadcast_to(np.float32(-np.inf), (len(ys), len(xs)))
    return density.on_grid(xs, ys)(slice(None))
