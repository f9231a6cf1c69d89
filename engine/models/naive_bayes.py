"""Naive Bayes: within a class, the features are taken to be independent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats
from engine.core.categories import Categories, smoothed_shares
from engine.core.record import Coordinate
from engine.core.wording import counted, percent
from engine.densities import Density, Gaussian
from engine.densities.histogram import Binary, Bins, Histogram
from engine.densities.laplace import Laplace
from engine.models.count_tables import CountTable
from engine.models.covariance import floored_spreads, reference_variances
from engine.models.factors import FactorFit
from engine.models.gaussian import GaussianModel
from engine.models.model import DensityFit, Fit, Model, Training

SLACK = 1e-6  # a value within this fraction of a bin from a computed cut counts as on it
VETO = "with no smoothing, a value that it never had rules it out"

FACTORS = {
    "gaussian": r"\ln \mathcal{N}(x_j; \mu_{ij}, \sigma_{ij}^2)",
    "laplace": r"\left( -\frac{|x_j - m_{ij}|}{b_{ij}} - \ln 2 b_{ij} \right)",
    "histogram": r"\ln \frac{n_{ij}(x_j) + a}{N_i + a B}",
    "binary": r"\left( x_j \ln p_{ij} + (1 - x_j) \ln (1 - p_{ij}) \right)",
}
LABELS = {name: name.title() for name in FACTORS} | {"laplace": "Laplace (independent axes)"}


def log_density(x: Floats, marginals: Sequence[Density]) -> Floats:
    """ln p(x) = sum over the features j of ln p(x_j), given a class's 1-D density of each."""
    return np.sum([p.log_density(x[:, [j]]) for j, p in enumerate(marginals)], axis=0)


def median_and_deviation(points: Floats) -> tuple[Floats, Floats]:
    """The maximum-likelihood Laplace location and scale of each feature, skipping gaps."""
    median = np.nanmedian(points, axis=0) if np.isnan(points).any() else np.median(points, axis=0)
    return median, np.nanmean(np.abs(points - median), axis=0)


def mean_and_deviation(points: Floats) -> tuple[Floats, Floats]:
    """The maximum-likelihood Gaussian mean and deviation of each feature, skipping gaps."""
    offsets = points - (origin := np.fmin.reduce(points))  # so a constant has exactly no spread
    return origin + np.nanmean(offsets, axis=0), np.nanstd(offsets, axis=0)


class NaiveBayesModel(Model, frozen=True, tag="naive-bayes"):
    """Histogram and binary marginals cut each feature at the same places for every class.

    Outside the training range, a value counts as in the nearest bin, or on its own side of the
    threshold. A value on a cut lies in the upper bin of a histogram, but is not above a threshold.
    """

    title: ClassVar[str] = "Naive Bayes"
    skips_gaps: ClassVar[bool] = True
    is_naive: ClassVar[bool] = True
    counts_categories: ClassVar[bool] = True

    marginal: Annotated[
        Literal["gaussian", "laplace", "histogram", "binary"],
        Meta(
            title="Each feature",
            description="The distribution that is fitted to each numeric feature on its own.",
            extra={"labels": LABELS},
        ),
    ] = "gaussian"
    bins: Annotated[
        int,
        Meta(
            ge=2,
            le=256,
            title="Bins",
            description="How many equal bins divide each feature's training range.",
        ),
    ] = 10
    smoothing: Annotated[
        float,
        Meta(
            ge=0,
            le=1e6,
            title="Smoothing",
            description="Added to every count. At 0, one empty cell vetoes a class.",
        ),
    ] = 1.0
    threshold: Annotated[
        Coordinate | None,
        Meta(
            title="Threshold",
            description="A feature above this value counts as 1. "
            "Automatic: the middle of each feature's training range.",
            extra={"rare": True},
        ),
    ] = None

    @property
    def formula(self) -> str:
        return rf"g_i(x) = \sum_j {FACTORS[self.marginal]} + \ln P(\omega_i)"

    def uses(self, setting: str) -> bool:
        if setting == "smoothing":
            return self.marginal in ("histogram", "binary")
        users = {"bins": "histogram", "threshold": "binary"}
        return setting not in users or self.marginal == users[setting]

    def uses_on(self, setting: str, categories: Categories) -> bool:
        if setting == "smoothing":
            return any(categories) or self.uses(setting)
        return self.uses(setting) and not (categories and all(categories))

    def fit(self, training: Training) -> Fit:
        return (
            self._fit_factors(training) if any(training.categories) else self._fit_numbers(training)
        )

    def _fit_factors(self, training: Training) -> FactorFit:
        """A count table for each categorical feature, beside the densities of the numeric ones."""
        sample, names, present = training.sample, training.features, training.sample.counts > 0
        factors: dict[int, CountTable | DensityFit] = {}
        free, notes = 0, []
        for k, words in enumerate(training.categories):
            if words:
                factors[k] = table = CountTable.of(sample, k, names[k], words, self.smoothing)
                free += int(present.sum() * max(table.seen.sum() - 1, 0))
                vetoes = np.flatnonzero(present & (table.probabilities == 0).any(axis=1))
                notes += [f"{training.names[label]}: {VETO}" for label in vetoes]
        if numeric := tuple(k for k in range(len(names)) if k not in factors):
            fit = self._fit_numbers(training.narrowed(numeric))
            factors |= {k: fit.marginal((place,)) for place, k in enumerate(numeric)}
            free, notes = free + (fit.parameter_count or 0), [*notes, *fit.notes]
        return FactorFit(
            present=present,
            parameter_count=free,
            notes=tuple(dict.fromkeys(notes)),
            names=names,
            factors=tuple(factors[k] for k in range(len(names))),
        )

    def _fit_numbers(self, training: Training) -> DensityFit:
        sample = training.sample
        is_whole = not np.isnan(sample.values).any()
        if (self.marginal == "gaussian" and is_whole) or not sample.counts.any():
            return GaussianModel(covariance="diagonal").fit(training)
        if self.marginal in ("histogram", "binary"):
            return self._fit_counts(training)
        return _fit_location_and_scale(training, is_laplace=self.marginal == "laplace")

    def _fit_counts(self, training: Training) -> DensityFit:
        """A histogram of each feature for each class, all on the same bins."""
        sample = training.sample
        kind, size = (Binary, 2) if self.marginal == "binary" else (Histogram, self.bins)
        lows, highs = (np.nan_to_num(end.reduce(sample.values)) for end in (np.fmin, np.fmax))
        squared_spans = (highs - lows) ** 2
        spans, constant = np.sqrt(reference_variances(squared_spans)), squared_spans == 0
        spans = np.maximum(spans, constant * 1e-9 * abs(highs))  # or rounding would merge its bins
        bins = tuple(map(self._bins, (lows + highs) / 2, spans))

        first_cells, cells = sample.labels.astype(int) * size, sample.classes * size
        tallies = [
            np.bincount((first_cells + each.index(values))[~np.isnan(values)], minlength=cells)
            for each, values in zip(bins, sample.values.T, strict=True)
        ]
        counts = np.reshape(tallies, (len(bins), sample.classes, size))
        # Smoothing alone would let a feature that tells nothing favour the larger classes.
        counts[constant] = counts[constant].sum(axis=1, keepdims=True)

        densities: list[Histogram | None] = [None] * sample.classes
        notes = []
        if constant.any():
            notes.append(f"{counted(constant.sum(), 'constant feature')}: the same in every class")
        for label in np.flatnonzero(sample.counts):
            densities[label] = kind(bins, smoothed_shares(counts[:, label], self.smoothing))
            if empty := np.mean(counts[:, label] == 0):
                effect = "smoothed" if self.smoothing else "each vetoing the class"
                notes.append(f"{training.names[label]}: {percent(empty)} of cells empty, {effect}")
        free = int(np.count_nonzero(sample.counts)) * len(bins) * (size - 1)
        return DensityFit(densities=tuple(densities), parameter_count=free, notes=tuple(notes))

    def _bins(self, middle: float, span: float) -> Bins:
        if self.marginal == "histogram":
            width = span / self.bins
            cuts = middle + width * (np.arange(1, self.bins) - self.bins / 2)
            return Bins(cuts, width, -SLACK * width)
        if self.threshold is None:
            return Bins(np.array([middle]), span / 2, SLACK * span / 2)
        return Bins(np.array([self.threshold]), span / 2 + abs(self.threshold - middle))


def _fit_location_and_scale(training: Training, is_laplace: bool) -> DensityFit:
    """A Laplace or Gaussian density for each feature, from the values that the class has of it."""
    sample, estimate = training.sample, median_and_deviation if is_laplace else mean_and_deviation
    gaps, locations, estimates = np.isnan(sample.values), {}, {}
    if gaps.any():
        # A feature that no point has becomes a constant, which is the same in every class.
        sample = sample._replace(values=np.where(gaps.all(axis=0), 0, sample.values))
        overall = np.array(estimate(sample.values))
        filled = sample._replace(values=np.where(gaps, overall[0], sample.values))
        training = replace(training, sample=filled)  # only to scale the floor of the spreads
    for k in np.flatnonzero(sample.counts).tolist():
        points = sample.of_class(k)
        lacks = np.isnan(points).all(axis=0)
        own = training.memo(("location", k, is_laplace), estimate, np.where(lacks, 0, points))
        locations[k], estimates[k] = np.where(lacks, overall, own) if lacks.any() else own
    scales, notes = floored_spreads(estimates, training, "scale" if is_laplace else "variance")
    fitted = {
        k: Laplace.of(locations[k], s) if is_laplace else Gaussian.of(locations[k], np.diag(s**2))
        for k, s in scales.items()
    }
    densities = tuple(map(fitted.get, range(sample.classes)))
    free = 2 * len(scales) * sample.values.shape[1]
    return DensityFit(densities=densities, parameter_count=free, notes=notes)
