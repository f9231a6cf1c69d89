"""Learning a proportion: a class's share of the points, or a word's or bin's share of a class."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from engine.analysis.analysis import Analysis
from engine.core.arrays import Integers, Mask
from engine.core.points import Role, Sample
from engine.core.reprs import summary
from engine.core.wording import number
from engine.densities.histogram import Histogram
from engine.learning.conjugate import (
    Beta,
    proportion_likelihood,
    proportion_posterior,
    smoothing_prior,
)
from engine.learning.picture import rounded
from engine.learning.settings import arrival_order, arrived, chosen_class
from engine.models import DensityFit, Training
from engine.models.naive_bayes import NaiveBayesModel


class Outcomes(NamedTuple):
    """What each of some training rows came out as."""

    rows: Integers
    codes: Integers
    names: dict[int, str]  # of the codes that share the probability


@dataclass(frozen=True, eq=False)
class ProportionLearning:
    label: int
    feature: int | None  # None: the class's own share
    value: int
    values: dict[int, str]  # the classes, words or bins that share the probability
    trials: Mask  # whether each point is a success, in the order of their arrival
    n: int  # how many have arrived
    prior: Beta
    smoothing: float
    is_models: bool  # whether the scene's model smooths these very counts

    def __repr__(self) -> str:
        return summary(self, "k", "n", "total", "prior", "posterior")

    @property
    def total(self) -> int:
        return len(self.trials)

    @property
    def k(self) -> int:
        return int(self.trials[: self.n].sum())

    @property
    def posterior(self) -> Beta:
        return proportion_posterior(self.prior, self.k, self.n)

    @property
    def likelihood(self) -> Beta | None:
        return proportion_likelihood(self.k, self.n) if self.n else None

    @property
    def predictive(self) -> float | None:
        return self.posterior.mean

    @property
    def ml(self) -> float | None:
        return self.k / self.n if self.n else None

    @property
    def map(self) -> float | None:
        return self.posterior.mode


def countable_features(analysis: Analysis) -> list[int]:
    """The fitted columns that vary over the training points."""
    values = analysis.sample(Role.TRAINING).values
    if not len(values):
        return []
    varies = np.fmin.reduce(values) < np.fmax.reduce(values)
    columns = analysis.columns[: 1 if analysis.is_one_dimensional else None]
    return [column for column, is_varied in zip(columns, varies, strict=False) if is_varied]


def learn_proportion(analysis: Analysis) -> ProportionLearning:
    """The prior and the posterior of a proportion, as `view.learning` sets them up."""
    scene, sample = analysis.scene, analysis.sample(Role.TRAINING)
    view, label = scene.view.learning, chosen_class(scene)
    feature = view.feature if view.feature in countable_features(analysis) else None
    is_counting = scene.model.counts_categories
    model = cast(NaiveBayesModel, scene.model) if is_counting else NaiveBayesModel()
    if feature is None:
        outcomes = Outcomes(
            analysis.rows(Role.TRAINING), sample.labels, dict(enumerate(scene.names))
        )
        value, smoothing, is_models = label, 1.0, False
    else:
        words = scene.points.categories[feature]
        is_models = is_counting and (bool(words) or model.uses("smoothing"))
        model = model if is_models else NaiveBayesModel(marginal="histogram")
        outcomes, smoothing = _outcomes(analysis, feature, label, model), model.smoothing
        value = view.value if view.value in outcomes.names else min(outcomes.names)
    trials = (outcomes.codes == value)[arrival_order(scene, outcomes.rows)]
    prior = Beta(*view.beta) if view.beta else smoothing_prior(smoothing, len(outcomes.names))
    n = arrived(scene, len(trials))
    return ProportionLearning(
        label, feature, value, outcomes.names, trials, n, prior, smoothing, is_models
    )


def _outcomes(analysis: Analysis, feature: int, label: int, model: NaiveBayesModel) -> Outcomes:
    """The words or bins of a class's points, as this model counts them. Gaps are skipped."""
    sample, scene = analysis.sample(Role.TRAINING), analysis.scene
    values = sample.values[:, analysis.columns.index(feature)]
    is_known = ~np.isnan(values)
    is_counted = is_known & (sample.labels == label)
    rows = analysis.rows(Role.TRAINING)[is_counted]
    if words := scene.points.categories[feature]:
        seen = np.unique(values[is_known]).astype(int).tolist()
        return Outcomes(rows, values[is_counted].astype(int), {k: words[k] for k in seen})
    alone = Sample(values[:, None], sample.labels, sample.counts)
    fit = cast(DensityFit, model.fit(Training(alone, scene.names)))
    (bins,) = next(each.bins for each in fit.densities if isinstance(each, Histogram))
    cuts = [number(rounded(cut, 10 * bins.width), 12) for cut in bins.cuts]
    between = (f"{low} to {high}" for low, high in pairwise(cuts))
    names = f"below {cuts[0]}", *between, f"above {cuts[-1]}"
    return Outcomes(rows, bins.index(values[is_counted]), dict(enumerate(names)))
