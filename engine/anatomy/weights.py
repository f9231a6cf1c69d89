"""The boundary between two Gaussians as w'(x - x0) = 0, on the line that joins their means."""

import math
from dataclasses import dataclass

import numpy as np

from engine.analysis.analysis import Analysis
from engine.anatomy.place import CURVE_POINTS, require_fit
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.densities import Gaussian

MARGIN, FARTHEST = 3, 1e3  # deviations beyond each mean; lengths of the line that x0 may be away


@dataclass(frozen=True, eq=False)
class Weights:
    """w points toward the first class. If the covariances differ, it holds only at x0."""

    pair: tuple[int, int]
    gaussians: tuple[Gaussian, Gaussian]
    features: tuple[str, ...]
    log_odds: float  # ln r: what the rule adds to the log-likelihood ratio
    odds_name: str  # what r is made of

    @property
    def means(self) -> Floats:
        return np.array([each.mean for each in self.gaussians])

    @property
    def is_linear(self) -> bool:
        first, second = (each.covariance for each in self.gaussians)
        return first == second

    @property
    def distances(self) -> Floats:
        """The Mahalanobis distance between the means, under each class's covariance."""
        gap = self.means[0] - self.means[1]
        return np.array([np.linalg.norm(each.whitening @ gap) for each in self.gaussians])

    @property
    def crossing(self) -> float | None:
        """The t of x0 = μ2 + t (μ1 - μ2), or None if one class wins all along that line."""
        first, second = (self.distances**2).tolist()
        peaks = self.gaussians[0].log_peak - self.gaussians[1].log_peak
        # g1 - g2 = a t² + b t + c along the line. This is the root at which it rises.
        a, b, c = (second - first) / 2, first, float(peaks + self.log_odds - first / 2)
        if not math.isfinite(c) or b * b < 4 * a * c:
            return None
        return -2 * c / (b + math.sqrt(b * b - 4 * a * c))

    @property
    def x0(self) -> Floats | None:
        return None if (t := self.crossing) is None else self.at(np.array([t]))[0]

    @property
    def w(self) -> Floats | None:
        """The gradient of g1 - g2 at x0. With one covariance it is inv(Σ)(μ1 - μ2) everywhere."""
        if (x := self.means[1] if self.is_linear else self.x0) is None:
            return None
        first, second = (g.whitening.T @ g.whitening @ (g.mean - x) for g in self.gaussians)
        return first - second

    @property
    def angle(self) -> float | None:
        """Between w and the line that joins the means, in degrees."""
        w, gap = self.w, self.means[0] - self.means[1]
        if w is None or not w.any():
            return None
        return math.degrees(math.acos(min(w @ gap / np.linalg.norm(w) / np.linalg.norm(gap), 1)))

    def at(self, ts: Floats) -> Floats:
        return self.means[1] + ts[:, None] * (self.means[0] - self.means[1])

    def curves(self) -> tuple[Floats, Floats]:
        """Values of t, and there r p(x | first) and p(x | second), scaled to a peak of 1."""
        (first, second), t = MARGIN / self.distances, self.crossing or 0
        reach = (t - 0.2, t + 0.2) if abs(t) < FARTHEST else ()
        ends = -second, second, 1 - first, 1 + first, *reach
        ts = np.linspace(min(ends), max(ends), CURVE_POINTS)
        logs = np.array([each.log_density(self.at(ts)) for each in self.gaussians])
        logs += np.minimum([[self.log_odds], [-self.log_odds]], 0)
        return ts, np.exp(logs - logs.max())


def weights_of(analysis: Analysis, pair: tuple[int, int] | None = None) -> Weights:
    """For a pair of classes: by default the view's, or else the first two that have points."""
    require_fit(analysis)
    if any(analysis.categories):
        raise InputError("w and x₀ need numeric features, and one of these is a category.")
    if not (gaussians := analysis.restricted(analysis.observed).gaussians()):
        raise InputError(
            "w and x₀ belong to plug-in Gaussians, and to nearest mean with the Euclidean or "
            "Mahalanobis distance."
        )
    if len(gaussians) < 2:
        raise InputError("w and x₀ need two classes with points.")
    if pair and (pair[0] == pair[1] or not gaussians.keys() >= set(pair)):
        raise InputError("w and x₀ need two different classes with points.")
    wanted = pair or analysis.scene.view.anatomy.pair
    first, second, *_ = dict.fromkeys(k for k in (*wanted, *gaussians) if k in gaussians)
    if gaussians[first].squared_distance(np.array([gaussians[second].mean]))[0] < 1e-18:
        raise InputError("The two means are at one place, so no line joins them.")
    features = tuple(analysis.feature_names[k] for k in analysis.observed)
    odds = _log_odds(analysis, first, second)
    return Weights((first, second), (gaussians[first], gaussians[second]), features, *odds)


def _log_odds(analysis: Analysis, first: int, second: int) -> tuple[float, str]:
    """ln r and its name. Losses count only between two classes, where they move one threshold."""
    rule = analysis.rule.deciding
    if not rule.priors[[first, second]].any():
        raise InputError("Both classes have a prior of 0, so neither is ever chosen.")
    log_odds = float(rule.log_priors[first] - rule.log_priors[second])
    if analysis.rule.threshold_rule:
        return log_odds, "1 / threshold"
    loss = rule.loss
    saved, lost = (
        loss[second, first] - loss[first, first],
        loss[first, second] - loss[second, second],
    )
    if analysis.negative is None or saved == lost or min(saved, lost) <= 0:
        return log_odds, "prior odds"
    return log_odds + math.log(saved) - math.log(lost), "prior odds × loss ratio"
