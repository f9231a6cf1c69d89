"""A model with its training points: all that a fit, and its answer at any point, depend on."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.memo import Memo
from engine.core.points import Sample, rows_by_pattern
from engine.models import Fit, Model, Training
from engine.models.indicators import fit_on_indicators
from engine.models.missing import Features, PartialFit, restricted


class Learner(NamedTuple):
    model: Model
    training: Training
    observed: Features  # the features that decisions may look at

    @property
    def is_one_dimensional(self) -> bool:
        """Whether it learns from the first feature alone."""
        return self.training.is_one_dimensional

    @property
    def is_partial(self) -> bool:
        return len(self.observed) < self.training.sample.values.shape[1]

    def afresh(self, sample: Sample) -> "Learner":
        """The learner on other points, with no warm start, since that has seen the present ones."""
        training = replace(self.training, sample=sample, start=None, memo=Memo())
        return self._replace(training=training)

    def learn(self) -> Fit:
        """The fitted model, whichever of its features are then observed."""
        training = self.training.narrowed((0,)) if self.is_one_dimensional else self.training
        return self.training.memo("fit", _fitted, self.model, training)

    def blinded(self, learnt: Fit) -> Fit:
        """The fit that decides: one that ignores any feature that is not observed."""
        if not self.is_partial:
            return learnt
        seen = self.restricted(learnt, self.observed) if self.observed else None
        return self.training.memo("partial fit", PartialFit.of, learnt, self.observed, seen)

    def restricted(self, learnt: Fit, keep: Features) -> Fit:
        """The model of only some features: its marginal, or where it has no density a new fit."""
        if self.is_one_dimensional:
            return learnt
        inputs = learnt, keep, self.model, self.training
        if len(keep) == 1 or keep == self.observed:  # other patterns are too many to remember
            return self.training.memo(("fit on", keep), restricted, *inputs)
        return restricted(*inputs)

    def log_likelihoods(self, learnt: Fit, fit: Fit, points: Floats) -> Floats:
        """ln p(x | class) for points (n, d), as (classes, n). NaN marks a feature as unseen."""
        seen, progress = ~np.isnan(points), self.training.progress
        if (seen[:, list(self.observed)] if self.is_partial else seen).all():
            return fit.evaluate(points, progress)
        seen &= np.isin(range(points.shape[1]), self.observed)
        result = fit.without_evidence(len(points))
        for rows in rows_by_pattern(seen):
            if keep := tuple(np.flatnonzero(seen[rows[0]]).tolist()):
                part = fit if len(keep) == points.shape[1] else self.restricted(learnt, keep)
                result[:, rows] = part.evaluate(points[np.ix_(rows, np.array(keep))], progress)
        return result


def _fitted(model: Model, training: Training) -> Fit:
    if any(training.categories) and not model.counts_categories:
        return fit_on_indicators(model, training)
    return model.fit(training)
