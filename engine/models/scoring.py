"""The fit of a model that gives each class a finite score."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from engine.core.grid import Bands
from engine.models.model import Fit

FARTHEST = 1e25  # in units of the data's spread; its tenth power is still finite


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoringFit(Fit):
    """A fit whose subclass scores only the present classes. The others get -inf here."""

    def scores(self, points: Floats) -> Floats:
        """The log-likelihoods of points (n, d), as (present classes, n)."""
        raise NotImplementedError

    def scores_on_grid(self, xs: Floats, ys: Floats) -> Bands:
        raise NotImplementedError

    def log_likelihoods(self, points: Floats) -> Floats:
        return self.for_every_class(self.scores(points), -np.inf)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        band = self.scores_on_grid(xs, ys)
        return lambda rows: self.for_every_class(band(rows), -np.inf)

    def place_of(self, label: int) -> int:
        """A class's place among those that are present."""
        return int(self.present[:label].sum())


def within_reach(offsets: Floats) -> Floats:
    """Offsets (d, n), with any that are too long to compute with shortened along their ray."""
    if max(offsets.max(initial=0), -offsets.min(initial=0)) <= FARTHEST:
        return offsets
    return offsets * (FARTHEST / np.maximum(np.abs(offsets).max(axis=0), FARTHEST))
