"""Categorical features for the models that take only numbers.

A feature of V values becomes V - 1 indicator columns. Each is 1 for its value and 0 otherwise, and
the first value has none.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import Floats, Integers
from engine.core.categories import Words, nearest_codes, tally
from engine.core.grid import Bands, nodes
from engine.core.memo import Memo
from engine.core.points import rows_by_pattern
from engine.core.progress import Progress, unwatched
from engine.models.missing import restricted
from engine.models.model import Features, Fit, Model, Training
from engine.models.own_score import OwnScore

PER_COLUMN = re.compile(r"weights|mean( \d+)?|bandwidth|standardised by")


class Coding(NamedTuple):
    """How one feature becomes columns."""

    name: str
    words: Words  # () if it is numeric
    counts: Integers  # (words,): in the training points
    levels: Integers | None  # the codes that have an indicator. None keeps the one column as it is

    @classmethod
    def of(cls, name: str, words: Words, values: Floats, is_split: bool = True) -> Self:
        if not words or not is_split:
            return cls(name, words, np.empty(0, int), None)
        counts = tally(values, words)
        seen = np.flatnonzero(counts)
        # A lone value keeps a column, which is constant, so that there is always one to fit.
        return cls(name, words, counts, seen[1:] if len(seen) > 1 else np.array([counts.argmax()]))

    @property
    def names(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name} = {self.words[code]}" for code in self.levels]

    def snapped(self, values: Floats) -> Floats:
        return nearest_codes(values, self.words) if self.words else values

    def columns(self, values: Floats) -> Floats:
        """(columns, n), for coordinates (n,)."""
        values = self.snapped(values)
        return values[None] if self.levels is None else values == self.levels[:, None]

    def times_seen(self, values: Floats) -> Floats:
        """How many training points have each value: 0 for a gap, and inf for any number."""
        gaps = np.isnan(values)
        if self.levels is None:
            return np.where(gaps, 0, np.inf)
        return np.where(gaps, 0.0, self.counts[np.nan_to_num(self.snapped(values)).astype(int)])


def coded(codings: tuple[Coding, ...], points: Floats) -> Floats:
    """Points (n, d) as the numeric and indicator columns, column-major."""
    pairs = zip(codings, points.T, strict=True)
    return np.concatenate([coding.columns(values) for coding, values in pairs], dtype=float).T


def fit_on_indicators(model: Model, training: Training) -> "IndicatorFit":
    """The model's fit on indicator columns. One that has just two axes gets the codes instead."""
    sample, is_split = training.sample, not model.plane_only
    features = zip(training.features, training.categories, sample.values.T, strict=True)
    codings = tuple(Coding.of(*feature, is_split) for feature in features)
    width = sum(len(each.names) for each in codings)
    limits.refuse_past(limits.COLUMNS, width, "numeric and indicator columns")
    limits.refuse_past(limits.CELLS, width * len(sample.labels), "cells with the indicator columns")
    return IndicatorFit.of(model.fit(_on_columns(training, codings)), codings, model, training)


def _on_columns(training: Training, codings: tuple[Coding, ...]) -> Training:
    sample = training.sample._replace(values=coded(codings, training.sample.values))
    indicators = tuple(each.levels is not None for each in codings for _ in each.names)
    return replace(training, sample=sample, features=(), categories=(), indicators=indicators)


@dataclass(frozen=True, eq=False, kw_only=True)
class IndicatorFit(Fit):
    """Takes points with codes. A value that no training point has counts as missing."""

    inner: Fit  # on the columns
    codings: tuple[Coding, ...]
    model: Model
    training: Training  # to refit without a feature
    _parts: dict[Features, "IndicatorFit"] = field(default_factory=dict)
    _draw_of: tuple["IndicatorFit", tuple[int, ...]] | None = None  # a predictive, and the seed

    @classmethod
    def of(cls, inner: Fit, codings: tuple[Coding, ...], model: Model, training: Training) -> Self:
        as_codes = (each.name for each in codings if len(each.words) > 2 and each.levels is None)
        notes = (f"{name}: this model reads its values as 0, 1, 2…" for name in as_codes)
        return cls(
            present=inner.present,
            parameter_count=inner.parameter_count,
            notes=(*inner.notes, *notes),
            covariance_floored=inner.covariance_floored,
            units=inner.units,
            objective=inner.objective,
            start=inner.start,
            inner=inner,
            codings=codings,
            model=model,
            training=replace(training, memo=Memo(), progress=unwatched),
        )

    @property
    def has_density(self) -> bool:
        return self.inner.has_density

    @property
    def size_in_words(self) -> str:
        return self.inner.size_in_words

    def log_likelihoods(self, points: Floats) -> Floats:
        result = self.without_evidence(len(points))
        for rows, keep in self._by_known_features(points):
            part = self._part(keep)
            result[:, rows] = part.inner.log_likelihoods(coded(part.codings, points[rows][:, keep]))
        return result

    def evaluate(self, points: Floats, progress: Progress) -> Floats:
        result = self.without_evidence(len(points))
        for rows, keep in self._by_known_features(points):
            part = self._part(keep, progress)
            columns = coded(part.codings, points[rows][:, keep])
            result[:, rows] = part.inner.evaluate(columns, progress)
        return result

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        """Each band of a categorical axis is evaluated once."""
        across, columns = np.unique(self.codings[0].snapped(xs), return_inverse=True)
        up, rows = np.unique(self.codings[1].snapped(ys), return_inverse=True)
        field = self.log_likelihoods(nodes(across, up)).reshape(-1, len(up), len(across))
        return lambda band: field.take(rows[band], axis=1).take(columns, axis=2)

    def own_score(self) -> OwnScore | None:
        score = self.inner.own_score()
        return score and score.after(lambda points: coded(self.codings, points))

    def numeric(self, points: Floats) -> tuple[Fit, Floats]:
        return self.inner, coded(self.codings, points)

    def numeric_names(self, features: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for each in self.codings for name in each.names)

    def leave_one_out(self, progress: Progress = unwatched) -> Floats | None:
        """Without a point, a value that it alone has was never seen, and so counts as missing."""
        if not self.model.scored_by_leave_one_out:
            return None
        points = self.training.sample.values
        result = self.without_evidence(len(points))
        for rows, keep in self._by_known_features(points, least=2):
            if (alone := self._part(keep, progress).inner.leave_one_out(progress)) is None:
                return None
            result[:, rows] = alone[:, rows]
        return result

    def marginal(self, keep: Features, progress: Progress = unwatched) -> "IndicatorFit":
        columns = tuple(np.concatenate([np.flatnonzero(self._owners == k) for k in keep]).tolist())
        on_columns = _on_columns(replace(self.training, progress=progress), self.codings)
        inner = restricted(self.inner, columns, self.model, on_columns)
        codings = tuple(self.codings[k] for k in keep)
        return self.of(inner, codings, self.model, self.training.narrowed(keep))

    def drawn(self, seed: tuple[int, ...]) -> "IndicatorFit":
        return replace(self, inner=self.inner.drawn(seed), _draw_of=(self, seed))

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        """The inner fit's, where each number that belongs to a column is named after it."""
        named: dict[str, ArrayLike] = {}
        names = self.numeric_names(self.training.features)
        for key, value in self.inner.parameters(label).items():
            is_of_components = key == "weights" and self.has_density
            if PER_COLUMN.fullmatch(key) and not is_of_components:
                title = f"{key.removesuffix('s')} of" if key != "standardised by" else "unit of"
                pairs = zip(names, np.ravel(value), strict=True)
                named |= {f"{title} {name}": number for name, number in pairs}
            else:
                named[key] = value
        return named

    def _by_known_features(self, points: Floats, least: int = 1) -> list[tuple[Integers, Features]]:
        """Groups of rows, with the features whose values occur at least so often in training."""
        pairs = zip(self.codings, points.T, strict=True)
        known = np.array([coding.times_seen(values) >= least for coding, values in pairs]).T
        if known.all():
            return [(np.arange(len(points)), tuple(range(len(self.codings))))]
        groups = [
            (rows, np.flatnonzero(known[rows[0]]).tolist()) for rows in rows_by_pattern(known)
        ]
        return [(rows, tuple(keep)) for rows, keep in groups if keep]

    def _part(self, keep: Features, progress: Progress = unwatched) -> "IndicatorFit":
        if len(keep) == len(self.codings):
            return self
        if self._draw_of:
            predictive, seed = self._draw_of
            return predictive._part(keep, progress).drawn(seed)
        if keep not in self._parts:
            self._parts[keep] = self.marginal(keep, progress)
        return self._parts[keep]

    @cached_property
    def _owners(self) -> Integers:
        """The feature that each column comes from."""
        return np.repeat(range(len(self.codings)), [len(each.names) for each in self.codings])
