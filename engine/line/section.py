"""The numbers of the line view: decision regions, errors and moments along the line."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import on_plane
from engine.core.arrays import Floats, Integers, log
from engine.core.points import Sample
from engine.core.reprs import summary
from engine.decision.criteria import MinimumRisk
from engine.decision.probe import Probe, work_through
from engine.decision.scores import Scores, confusion_matrix, score_points
from engine.line.axis import Axis, chosen_axis, with_line
from engine.line.problem import Problem, line_problem, line_sample, uses_plane_rule
from engine.line.sliding_window import BinaryLabels, SlidingWindow
from engine.line.tabulation import Regions, Tabulation, tabulated
from engine.scene import edits
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Bounds, Scene

EQUAL = 1e-3  # the relative difference within which two variances count as equal


class Outcomes(NamedTuple):
    hits: float
    misses: float
    false_alarms: float
    correct_rejections: float


class Separation(NamedTuple):
    value: float  # the gap between the means, over the root of the mean variance
    is_d_prime: bool  # only if the variances are equal; otherwise it is called d_a


class Section:
    """A scene's 1-D problem along the line, computed lazily. `section_of` makes one."""

    def __init__(
        self, analysis: Analysis, axis: Axis, problem: Problem, bounds: Bounds, fine: bool
    ) -> None:
        self.analysis, self.scene, self.axis = analysis, analysis.scene, axis
        self.settings, self.uses_plane_rule = self.scene.view.line, uses_plane_rule(self.scene)
        self.span = (self.uses_plane_rule and axis.chord(bounds)) or axis.projected_span(bounds)
        self.rule = analysis.rule if self.uses_plane_rule else analysis.bayes_rule
        self.problem, self.fine = problem, fine

    def __repr__(self) -> str:
        return summary(self, "span", classes=self.scene.names)

    @cached_property
    def tabulation(self) -> Tabulation:
        inputs = self.problem, self.span, self.fine
        return self.analysis.memo(("line table", self.fine), tabulated, *inputs)

    @property
    def has_threshold(self) -> bool:
        """Whether a threshold decides, in place of the least risk."""
        if self.uses_plane_rule:
            return self.rule.threshold_rule is not None
        return self.settings.threshold is not None and self.analysis.negative is not None

    @cached_property
    def bayes_regions(self) -> Regions:
        inputs = self.tabulation, self.analysis.bayes_rule
        return self.analysis.memo("least-risk regions", Tabulation.regions, *inputs)

    @cached_property
    def regions(self) -> Regions:
        if not self.has_threshold:
            return self.bayes_regions
        if self.uses_plane_rule:
            return self.analysis.memo(
                "line regions", Tabulation.regions, self.tabulation, self.rule
            )
        pair = np.array([self.analysis.negative, self.analysis.positive])
        lower, upper = self.moments[0][pair]
        return Regions(np.array([self.settings.threshold]), pair[::-1] if upper < lower else pair)

    @property
    def edges_in_view(self) -> list[float]:
        low, high = self.span
        return [edge for edge in self.regions.edges.tolist() if low <= edge <= high]

    @property
    def sample(self) -> Sample:
        return line_sample(self.analysis, self.axis)

    @cached_property
    def window(self) -> SlidingWindow | None:
        """The sliding window over the training points, if there are any."""
        if not len(self.sample.labels):
            return None
        labels = self.analysis.memo("labels", BinaryLabels, self.sample, self.analysis.positive)
        centre, width = self.settings.window_centre, self.settings.window_width
        centre = labels.middle if centre is None else centre
        return SlidingWindow(labels, centre, width or labels.default_width)

    @cached_property
    def scores(self) -> Scores | None:
        """Error and risk, integrated under the densities or else counted on the training points.

        On a slice they are conditional on a case falling on the line.
        """
        priors, loss, table = self.analysis.priors, self.rule.loss, self.tabulation
        if table.has_areas:
            if self.uses_plane_rule:
                log_masses = table.log_areas + log(priors)
                if log_masses.max() == -np.inf:
                    return None
                priors = np.exp(log_masses - log_masses.max())
            return Scores(table.rates(self.regions, len(loss)), priors / priors.sum(), loss)
        if self.problem.has_density or (self.uses_plane_rule and self.scene.layout != "line"):
            return None
        confusion = confusion_matrix(self._training_actions(), self.sample.labels, loss.shape)
        counts, priors_set = self.sample.counts, self.analysis.priors_on_points
        if not counts.any():
            return None
        shares = counts / counts.sum() if priors_set is None else priors_set
        return score_points(confusion, shares, loss)

    def _training_actions(self) -> Integers:
        """The action at each training point. The tabulation could miss a very narrow region."""
        places = self.sample.values[:, 0]
        if self.has_threshold and not self.uses_plane_rule:
            return self.regions.at(places)
        logs = self.analysis.memo("line's points", _at_points, self.problem, self.sample)
        return self.rule.decide(logs).actions

    @cached_property
    def least_error(self) -> float | None:
        """The least possible error: the integral of p(x) - max over classes of p(x, class)."""
        if not self.scores or not self.tabulation.has_areas:
            return None
        joint = self.scores.priors[:, None] * self.tabulation.densities
        return float(self.tabulation.area_under(joint.sum(axis=0) - joint.max(axis=0)))

    @property
    def excess(self) -> float | None:
        """The error that a threshold adds to the least possible, or None without a threshold."""
        if not self.has_threshold or not self.scores or self.least_error is None:
            return None
        return max(0.0, self.scores.error - self.least_error)

    @property
    def outcomes(self) -> Outcomes | None:
        """The rates of detecting the positive class. Any other action counts as saying no."""
        if not self.scores:
            return None
        yes, positive = self.scores.rates[self.analysis.positive], self.analysis.positive
        is_other = self.analysis.fit.present & (np.arange(len(yes)) != positive)
        rest = self.scores.priors * is_other
        rest = rest if rest.any() else is_other
        if not rest.any():
            return None
        hits, alarms = np.clip([yes[positive], yes @ rest / rest.sum()], 0, 1).tolist()
        return Outcomes(hits, 1 - hits, alarms, 1 - alarms)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """Each class's mean and variance: of its density, else of its points. NaN if unknown."""
        if self.tabulation.has_areas:
            return self.tabulation.moments
        places, labels, counts = self.sample.values[:, 0], self.sample.labels, self.sample.counts
        sizes = np.where(counts > 0, counts, np.nan)
        means = np.bincount(labels, places, len(counts)) / sizes
        return means, np.bincount(labels, (places - means[labels]) ** 2, len(counts)) / sizes

    @property
    def separation(self) -> Separation | None:
        if self.analysis.negative is None:
            return None
        pair = [self.analysis.negative, self.analysis.positive]
        (first, second), variances = (each[pair] for each in self.moments)
        if not variances.mean() > 0:
            return None
        is_equal = math.isclose(*variances, rel_tol=EQUAL)
        return Separation(float(abs(second - first) / np.sqrt(variances.mean())), is_equal)

    @property
    def probe_place(self) -> float:
        return self.axis.place_of(self.scene.view.probe or (0, 0))

    @cached_property
    def probe(self) -> Probe:
        place = np.array([self.probe_place])
        return work_through(self.rule, self.problem.log_likelihoods(place))


def _at_points(problem: Problem, sample: Sample) -> Floats:
    return problem.log_likelihoods(sample.values[:, 0])


def section_of(
    analysis: Analysis, bounds: Bounds | None = None, *, fine: bool = True
) -> Section | None:
    """The line's problem within `bounds`. Unless `fine` it is rough, and quick enough for a drag.

    None if the model has no class, or if a rough request would need a slow refit.
    """
    if not analysis.fit.present.any():
        return None
    analysis = on_plane(analysis)
    axis, scene = chosen_axis(analysis), analysis.scene
    bounds = bounds or scene.view.bounds or fitted_bounds(scene)
    problem = line_problem(analysis, axis, patient=fine)
    return Section(analysis, axis, problem, bounds, fine) if problem else None


def without_threshold(scene: Scene) -> Scene:
    """The scene with the line's problem decided by the least risk again."""
    if uses_plane_rule(scene):
        return replace(scene, rule=MinimumRisk())
    return with_line(scene, threshold=None)


class LikelihoodRatios(NamedTuple):
    """The log-likelihood ratio along the line, by which a place becomes a threshold."""

    tabulation: Tabulation
    positive: int
    negative: int

    def cut_at(self, scene: Scene, place: float) -> Scene:
        """The scene with its threshold at a place. On a slice, that is the plane's threshold."""
        if not uses_plane_rule(scene):
            return with_line(scene, threshold=place)
        logs = self.tabulation.log_likelihoods[[self.positive, self.negative]].clip(-1e300)
        return edits.set_threshold(
            scene, np.interp(place, self.tabulation.places, logs[0] - logs[1])
        )
