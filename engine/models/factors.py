"""The fit of naive Bayes where some features are categorical: one factor for each feature."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from engine.core.grid import Bands
from engine.core.progress import Progress, unwatched
from engine.models.count_tables import CountTable
from engine.models.model import DensityFit, Features, Fit


@dataclass(frozen=True, eq=False, kw_only=True)
class FactorFit(Fit):
    formula = r"g_i(x) = \sum_j \ln P(x_j \mid \omega_i) + \ln P(\omega_i)"

    names: tuple[str, ...]  # of the features
    factors: tuple[CountTable | DensityFit, ...]  # a numeric feature has a density for each class

    @property
    def has_density(self) -> bool:
        return True

    def log_likelihoods(self, points: Floats) -> Floats:
        result = self.without_evidence(len(points))
        for feature, values in enumerate(points.T):
            result += self._evidence(feature, values)
        return result

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        across, up = self._evidence(0, xs), self._evidence(1, ys)
        return lambda rows: up[:, rows, None] + across[:, None]

    def marginal(self, keep: Features, progress: Progress = unwatched) -> "FactorFit":
        names, factors = (tuple(self.names[k] for k in keep), tuple(self.factors[k] for k in keep))
        return FactorFit(present=self.present, names=names, factors=factors)

    def count_tables(self) -> dict[int, CountTable]:
        return {k: each for k, each in enumerate(self.factors) if isinstance(each, CountTable)}

    def log_factors(self, point: Floats) -> Floats:
        return np.hstack([self._log_factor(k, point[[k]]) for k in range(len(self.factors))]).T

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        named: dict[str, ArrayLike] = {}
        for name, factor in zip(self.names, self.factors, strict=True):
            if isinstance(factor, CountTable):
                for code in np.flatnonzero(factor.seen):
                    named[f"P({name} = {factor.words[code]})"] = factor.probabilities[label, code]
            else:
                for key, value in factor.parameters(label).items():
                    key = "variance" if key == "covariance" else key
                    named[f"{key} of {name}"] = np.squeeze(value)
        return named

    def _log_factor(self, feature: int, values: Floats) -> Floats:
        """ln p(x_j | class) at values (n,), as (classes, n). NaN where the feature is skipped."""
        if isinstance(factor := self.factors[feature], CountTable):
            logs = factor.log_probabilities(values)
        else:
            logs = factor.log_likelihoods(np.nan_to_num(values)[:, None])
            logs[:, np.isnan(values)] = np.nan
        return np.where(self.present[:, None] | np.isnan(logs), logs, -np.inf)

    def _evidence(self, feature: int, values: Floats) -> Floats:
        """The log-factors, where one that is skipped is ln 1."""
        logs = self._log_factor(feature, values)
        return np.where(np.isnan(logs), self.without_evidence(1), logs)
