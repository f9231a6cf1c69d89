"""What the plane shows of a model that is fitted on other features than its two axes.

At (x, y) it shows the decision for the point (x, y, the probe's other values): a slice where a
value is set, and the marginal where it is unknown. On a projection, every feature takes the value
that is expected at that place.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.points import Points
from engine.decision.rule import Rule
from engine.decision.thresholds import Cut
from engine.models import Fit
from engine.models.missing import Features, PartialFit
from engine.models.slicing import Embedding, SlicedFit
from engine.scene.feature_set import probe_value
from engine.scene.projection import BACK_PROJECTION_ROWS


class PlaneSlice(Analysis):
    """An analysis on the two axes, which decides by the fit and the rule of `whole`."""

    def __init__(self, whole: Analysis) -> None:
        super().__init__(whole.scene, memo=whole.memo.child("slice"), progress=whole.progress)
        self.whole, self.columns = whole, whole.scene.axes

    @cached_property
    def learnt(self) -> Fit:
        """The densities of the two axes alone, as the points show them, if the model has any."""
        has_marginal = self.whole.has_density and self.scene.layout == "features"
        return self.whole.restricted((0, 1)) if has_marginal else self.fit

    @cached_property
    def fit(self) -> Fit:
        whole, embedding = self.whole, embedding_of(self.whole)
        keep = tuple(k for k in whole.observed if not np.isnan(embedding.origin[k]))
        if self.scene.layout != "features" or max(keep, default=0) > 1:
            return self.memo("fit", _sliced, whole.restricted(keep), embedding.only(keep))
        seen = whole.restricted(keep) if keep else None
        if seen and len(keep) == 2:
            return seen
        return self.memo("partial fit", PartialFit.of, whole.learnt, keep, seen)

    @cached_property
    def priors(self) -> Floats:
        return self.whole.priors

    @cached_property
    def bayes_rule(self) -> Rule:
        return self.whole.bayes_rule

    @cached_property
    def cut(self) -> Cut | None:
        return self.whole.cut

    @cached_property
    def rule(self) -> Rule:
        return self.whole.rule


def on_plane(analysis: Analysis) -> Analysis:
    """The analysis whose fit takes places on the plane."""
    return analysis if analysis.is_planar else PlaneSlice(analysis)


def probe_point(analysis: Analysis, place: Sequence[float]) -> Floats:
    """The value of each of the analysis's columns for a probe at this place. NaN is unknown."""
    places = np.array([place], float)
    return (places if analysis.is_planar else embedding_of(analysis).points(places))[0]


def embedding_of(analysis: Analysis) -> Embedding:
    scene, columns = analysis.scene, analysis.columns
    levels = np.array([len(scene.points.categories[column]) for column in columns])
    if scene.layout != "features":
        inputs = scene.points, scene.axes, columns
        return Embedding(*analysis.memo("expected features", _regression, *inputs), levels)
    origin = np.array([0, 0, *(probe_value(scene, column) for column in columns[2:])], float)
    return Embedding(origin, np.eye(2, len(columns)), levels)


def _sliced(whole: Fit, embedding: Embedding) -> Fit:
    return SlicedFit(present=whole.present, whole=whole, embedding=embedding)


def _regression(points: Points, axes: Features, columns: Features) -> tuple[Floats, Floats]:
    """The intercepts and slopes of each column's regression on the axes."""
    known = points.columns((*axes, *columns))
    known = known[~np.isnan(known).any(axis=1)][:: len(known) // BACK_PROJECTION_ROWS + 1]
    mean = known.sum(axis=0) / max(len(known), 1)
    slopes = np.linalg.lstsq(known[:, :2] - mean[:2], known[:, 2:] - mean[2:])[0]
    return mean[2:] - mean[:2] @ slopes, slopes
