"""Naive Bayes at one point, as the product of a factor for each feature."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.categories import nearest_codes
from engine.core.rounding import Factor, from_log
from engine.models.count_tables import CountTable


class FeatureFactor(NamedTuple):
    """p(x_j | class) for each class. It has no values if no training point has that word."""

    name: str
    word: str  # "" for a number
    values: tuple[Decimal, ...]
    fractions: tuple[str, ...] = ()  # the same as counts, such as 3/12, where they are exact

    def rounded(self, label: int, digits: int) -> Factor:
        if self.fractions:
            return Factor(self.fractions[label], self.values[label])
        return Factor.of(self.values[label], digits)


def factors_at(analysis: Analysis, point: Floats) -> tuple[FeatureFactor, ...]:
    """A factor for each feature that is known, if the model multiplies them."""
    if not analysis.scene.model.is_naive:
        return ()
    learnt, factors = analysis.learnt, []
    tables = learnt.count_tables()
    for k in (k for k in analysis.observed if not np.isnan(point[k])):
        name, words = analysis.feature_names[k], analysis.categories[k]
        logs = analysis.learner.restricted(learnt, (k,)).log_likelihoods(point[None, [k]])[:, 0]
        factor = FeatureFactor(name, "", tuple(map(from_log, logs.tolist())))
        if words:
            code = int(nearest_codes(point[k], words))
            factor = _counted(factor._replace(word=words[code]), tables[k], code)
        factors.append(factor)
    return tuple(factors)


def _counted(factor: FeatureFactor, table: CountTable, code: int) -> FeatureFactor:
    """The factor as (count + a) / (N + a V), where those are whole numbers."""
    if not table.seen[code]:
        return factor._replace(values=())
    smoothed = table.counts + table.smoothing * table.seen
    if (smoothed % 1).any() or not table.counts.any(axis=1).all():
        return factor
    pairs = zip(smoothed[:, code].tolist(), smoothed.sum(axis=1).tolist(), strict=True)
    return factor._replace(fractions=tuple(f"{part:.0f}/{whole:.0f}" for part, whole in pairs))
