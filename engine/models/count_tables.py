"""A categorical feature under naive Bayes: count each value in each class."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.core.arrays import Floats, Integers, Mask, log
from engine.core.categories import Words, nearest_codes, smoothed_shares
from engine.core.points import Sample


@dataclass(frozen=True, eq=False)
class CountTable:
    name: str  # of the feature
    words: Words
    counts: Integers  # (classes, words)
    smoothing: float

    @classmethod
    def of(cls, sample: Sample, feature: int, name: str, words: Words, smoothing: float) -> Self:
        """The counts of a sample's feature. A gap is skipped, and the rest of its row is not."""
        cells = sample.labels.astype(int) * len(words) + sample.values[:, feature]
        counts = np.bincount(cells[~np.isnan(cells)].astype(int), None, sample.classes * len(words))
        return cls(name, words, counts.reshape(sample.classes, -1), smoothing)

    @cached_property
    def seen(self) -> Mask:
        """(words,): whether any training point has the value. One that none has is as a gap."""
        return self.counts.sum(axis=0) > 0

    @cached_property
    def probabilities(self) -> Floats:
        """P(value | class) over the values that were seen, as (classes, words). NaN for others."""
        result = np.full(self.counts.shape, np.nan)
        result[:, self.seen] = smoothed_shares(self.counts[:, self.seen], self.smoothing)
        return result

    def log_probabilities(self, values: Floats) -> Floats:
        """ln P(value | class) at coordinates (n,), as (classes, n). NaN where it is skipped."""
        codes = np.nan_to_num(nearest_codes(values, self.words), nan=len(self.words))
        return self._logs.take(codes.astype(int), axis=1)

    @cached_property
    def _logs(self) -> Floats:
        """The logarithms, with one more column for a gap."""
        result = np.full((len(self.counts), len(self.words) + 1), np.nan)
        result[:, np.flatnonzero(self.seen)] = log(self.probabilities[:, self.seen])
        return result
