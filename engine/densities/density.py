"""What every density can do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.grid import Bands, pointwise
from engine.record import Record


class Outline(NamedTuple):
    """A closed curve that sketches a 2-D density."""

    vertices: Floats  # (n, 2)
    strength: float  # how boldly to draw it, from 0 to 1


class Density(Record, frozen=True, dict=True, tag_field="kind"):
    """A density in d dimensions."""

    @property
    def dimensions(self) -> int:
        raise NotImplementedError

    def log_density(self, points: Floats) -> Floats:
        """ln p(x) for points (n, d), as (n,)."""
        raise NotImplementedError

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        """`log_density` on a 2-D grid."""
        return pointwise(self.log_density, xs, ys)

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        """(count, d) independent draws."""
        raise NotImplementedError

    def marginal(self, keep: tuple[int, ...]) -> "Density":
        """The density of some features, with the others integrated out."""
        raise NotImplementedError

    def parameters(self) -> dict[str, ArrayLike]:
        """The numbers that define it, by name, for a person to read."""
        return {}

    def outlines(self) -> list[Outline]:
        return []
