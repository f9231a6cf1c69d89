"""A ring: its features are uncorrelated, yet far from independent."""

import math
from typing import ClassVar

import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.densities.affine import AffineDensity
from engine.densities.density import Outline
from engine.densities.gaussian import UNIT_CIRCLE
from engine.densities.lattice import polar, quantiles


class Ring(AffineDensity, frozen=True, tag="ring"):
    """p(z) is proportional to exp(-(|z| - 1)² / 2 width²), so the axes are the ring's radii."""

    title: ClassVar[str] = "Ring"

    width: float = 0.15  # as a fraction of the radius

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dimensions != 2:
            raise InputError("a ring must have 2 dimensions")
        if not 0.001 <= self.width <= 10:
            raise InputError("a ring's width, relative to its radius, must be from 0.001 to 10")

    @property
    def _aspect(self) -> int:
        return min(round(2 + 1.5 / self.width), 64)

    @property
    def _tails(self) -> tuple[int, ...]:
        return (0,)  # the radius, but not the angle

    def _log_profile(self, radii: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return -(((radii - 1) / self.width) ** 2) / 2

    def _radii(self, count: int) -> Floats:
        """Evenly spaced, across all of the ring that has any mass."""
        return np.linspace(max(1 - 7 * self.width, 0), 1 + 7 * self.width, count)

    def standard_log_density(self, z: Floats) -> Floats:
        w = self.width  # the normaliser is 2 pi times the integral of r times the profile
        tail, body = w * math.exp(-0.5 / w**2), math.sqrt(math.pi / 2) * math.erfc(-(0.5**0.5) / w)
        return self._log_profile(np.hypot(*z)) - math.log(2 * math.pi * w * (tail + body))

    def from_uniform(self, fractions: Floats) -> Floats:
        radii = self._radii(4001)
        heights = radii * np.exp(self._log_profile(radii))
        return polar(quantiles(fractions[:, 0], radii, heights), fractions[:, 1])

    def breaks(self, start: Floats, direction: Floats) -> Floats:
        """Where the lines cross circles, and at a few widths from their nearest approach."""
        distances = np.hypot(*start).clip(max=1e100)
        chords = np.sqrt((self._radii(8)[:, None] ** 2 - distances**2).clip(0))
        near = np.outer([0, 2, 7], np.full_like(distances, self.width))
        return np.concatenate([chords, -chords, near, -near])

    def standard_outlines(self) -> list[Outline]:
        edges = [radius for radius in (1 - 2 * self.width, 1 + 2 * self.width) if radius > 0]
        return [Outline(UNIT_CIRCLE, 1), *(Outline(r * UNIT_CIRCLE, 0.55) for r in edges)]
