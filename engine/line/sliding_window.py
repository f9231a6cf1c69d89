"""The average of 0/1 labels in a sliding window, and the logistic curve that smooths it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, log
from engine.core.points import Sample, make_sample
from engine.models import Fit, Training
from engine.models.logistic import LogisticModel

WIDTH = 0.5  # the window's default width, in standard deviations of the points


class BinaryLabels:
    """Points on a line, labelled 1 for the positive class and 0 for the rest."""

    def __init__(self, sample: Sample, positive: int) -> None:
        order = np.argsort(sample.values[:, 0])
        self.places = sample.values[order, 0]
        self.ones = (sample.labels[order] == positive).astype(int)
        self._ones_before = np.append(0, self.ones.cumsum())
        self.middle = float(self.places.mean())
        self.default_width = float(f"{WIDTH * self.places.std():.2g}") or 1.0

    def within(self, centres: Floats, width: float) -> tuple[Integers, Integers]:
        """The number of 1s and the number of points in each window, its ends included."""
        first = np.searchsorted(self.places, centres - width / 2, "left")
        last = np.searchsorted(self.places, centres + width / 2, "right")
        return self._ones_before[last] - self._ones_before[first], last - first

    def average(self, centres: Floats, width: float) -> Floats:
        """The share of 1s in each window, or NaN where it is empty."""
        ones, counts = self.within(centres, width)
        return ones / np.where(counts > 0, counts, np.nan)

    def logistic(self, places: Floats) -> Floats:
        """P(1 | place) by logistic regression, with the class frequencies as priors."""
        fit, counts = self._fit
        zero, one = fit.log_likelihoods(places[:, None]) + log(counts)[:, None]
        return np.exp(one - np.logaddexp(zero, one))

    @cached_property
    def _fit(self) -> tuple[Fit, Floats]:
        sample = make_sample(self.places[:, None], self.ones, 2)
        return LogisticModel().fit(Training(sample, ("0", "1"))), sample.counts.astype(float)


class SlidingWindow(NamedTuple):
    labels: BinaryLabels
    centre: float
    width: float

    @property
    def counts(self) -> tuple[int, int]:
        """The number of 1s and the number of points in it."""
        ones, count = self.labels.within(np.array([self.centre]), self.width)
        return ones.item(), count.item()
