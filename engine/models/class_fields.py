"""Keeping each class's part of the plane while another class is edited."""

from dataclasses import dataclass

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

    def _class_on_grid(self, label: int, density: Density, xs: Floats, ys: Floats) -> Bands:
        if len(xs) * len(ys) * len(self.densities) > MOST_KEPT:
            return density.on_grid(xs, ys)
        field = self.memo(("class field", label), _field, density, xs, ys)
        return lambda rows: field[rows]


def _field(density: Density, xs: Floats, ys: Floats) -> Floats:
    return density.on_grid(xs, ys)(slice(None))
