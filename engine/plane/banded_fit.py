"""A fit as the plane shows it where an axis is categorical: constant across each band."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Floats
from engine.core.categories import Categories
from engine.core.grid import Bands, pointwise
from engine.models import Fit
from engine.scene.bands import band_at, snapped


@dataclass(frozen=True, eq=False, kw_only=True)
class BandedFit(Fit):
    fit: Fit
    words: Categories  # of the two axes

    def log_likelihoods(self, points: Floats) -> Floats:
        """Neighbouring pixels share their place, so each place is evaluated once."""
        places, which = np.unique(snapped(points, self.words) @ [1, 1j], return_inverse=True)
        return self.fit.log_likelihoods(np.array([places.real, places.imag]).T)[:, which]

    def drawn(self, seed: tuple[int, ...]) -> Fit:
        return replace(self, fit=self.fit.drawn(seed))

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        xs, columns = np.unique(band_at(xs, self.words[0]), return_inverse=True)
        ys, rows = np.unique(band_at(ys, self.words[1]), return_inverse=True)
        field = pointwise(self.fit.log_likelihoods, xs, ys)(slice(None))
        return lambda some: field[:, rows[some]].take(columns, axis=2)


def banded(fit: Fit, words: Categories) -> Fit:
    return BandedFit(present=fit.present, fit=fit, words=words) if any(words) else fit
