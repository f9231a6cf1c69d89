"""A histogram for each feature, with the features independent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Integers, log
from engine.core.grid import FLOAT32_REACH, Bands
from engine.densities.density import Density

TAIL = 0.25  # past either end, the density falls by a factor e in this fraction of a bin


@dataclass(frozen=True, eq=False)
class Bins:
    """Equal bins along one feature. The first and the last reach out without end."""

    cuts: Floats  # (bins - 1,): a value above a cut lies in the next bin
    width: float
    slack: float = 0  # added to each cut, so that rounding cannot change the side of a value on it

    def index(self, values: Floats) -> Integers:
        return np.searchsorted(self.cuts + self.slack, values)

    @cached_property
    def edges(self) -> Floats:
        return np.concatenate([self.cuts[:1] - self.width, self.cuts, self.cuts[-1:] + self.width])

    def log_density(self, probabilities: Floats, values: Floats) -> Floats:
        """ln (P(bin) / width), where an end bin shares its probability with its tail."""
        log_heights = log(probabilities) - np.log(self.width)
        log_heights[[0, -1]] -= np.log(1 + TAIL)
        return log_heights[self.index(values)] - self.tail_drop(values)

    def tail_drop(self, values: Floats) -> Floats:
        """How far the log-density has fallen, past the ends."""
        return np.abs(values - values.clip(self.edges[0], self.edges[-1])) / (TAIL * self.width)

    def entropy(self, probabilities: Floats) -> float:
        """The entropy of the choice of bin plus that within it, where a tail adds some."""
        used = probabilities[probabilities > 0]
        of_tail = np.log(1 + TAIL) + TAIL / (1 + TAIL)
        return np.log(self.width) - used @ np.log(used) + probabilities[[0, -1]].sum() * of_tail

    def sample(self, probabilities: Floats, random: np.random.Generator, count: int) -> Floats:
        index = random.choice(len(probabilities), count, p=probabilities)
        along = random.random(count)
        in_tail = random.random(count) < TAIL / (1 + TAIL)
        beyond = random.exponential(TAIL, count)
        along = np.where(in_tail & (index == 0), -beyond, along)
        along = np.where(in_tail & (index == len(self.cuts)), 1 + beyond, along)
        return self.edges[index] + along * self.width


class Histogram(Density, frozen=True, eq=False):
    """p(x) is the product over features of P(bin) / width.

    A value outside the bins counts as in the nearest one. The density fades there, so that it
    integrates to 1, but alike for all histograms on the same bins: their ratios stay as they were.
    """

    bins: tuple[Bins, ...]
    probabilities: Floats  # (d, bins), each row summing to 1

    @property
    def dimensions(self) -> int:
        return len(self.bins)

    def _log_factor(self, feature: int, values: Floats) -> Floats:
        return self.bins[feature].log_density(self.probabilities[feature], values)

    def log_density(self, points: Floats) -> Floats:
        result = np.zeros(len(points))
        for feature, values in enumerate(points.T):
            result += self._log_factor(feature, values)
        return result

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        across, up = self._log_factor(0, xs), self._log_factor(1, ys)
        # By the bins alone, so that every class chooses alike, whichever of its cells are empty.
        if self.bins[0].tail_drop(xs).max() + self.bins[1].tail_drop(ys).max() < FLOAT32_REACH / 2:
            across, up = across.astype(np.float32), up.astype(np.float32)
        return lambda rows: up[rows, None] + across

    def sample(self, random: np.random.Generator, count: int) -> Floats:
        features = zip(self.bins, self.probabilities, strict=True)
        return np.stack([bins.sample(row, random, count) for bins, row in features]).T

    def marginal(self, keep: tuple[int, ...]) -> "Histogram":
        bins = tuple(self.bins[feature] for feature in keep)
        return replace(self, bins=bins, probabilities=self.probabilities[list(keep)])

    def knots(self) -> Floats:
        edges, tail = self.bins[0].edges, TAIL * self.bins[0].width * np.linspace(0, 5, 26) ** 2
        return np.unique(np.concatenate([edges[0] - tail, edges, edges[-1] + tail]))

    def exact_entropy(self) -> float:
        return float(sum(map(Bins.entropy, self.bins, self.probabilities)))

    def parameters(self) -> dict[str, ArrayLike]:
        edges = np.array([bins.edges for bins in self.bins])
        return {"bin edges": edges, "bin probabilities": self.probabilities}


class Binary(Histogram, frozen=True, eq=False):
    """Two bins for each feature: up to a threshold, and above it."""

    def parameters(self) -> dict[str, ArrayLike]:
        thresholds = np.array([bins.cuts[0] for bins in self.bins])
        return {"threshold": thresholds, "P(above)": self.probabilities[:, 1]}
