"""Expectation-maximisation of one Gaussian mixture, on points of about unit spread."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.models.covariance import Shape, shaped

TOLERANCE = 2e-4  # a step must add this much to the log-likelihood per point
LEAST_GAIN = 0.1  # and this much to its sum: among few points, smaller gains only fit noise
EARNINGS = 1.0  # further steps, for each further TOLERANCE that a step adds
CHUNK = 100_000  # values in a temporary array
TRIALS, TRIAL_STEPS, TRIAL_POINTS = 4, 10, 2000
IDLE = 0.01  # a component that is responsible for less than this many points has lost them
STRANGER = -5  # a log-likelihood per feature; one round Gaussian reaches -1.4


class Components(NamedTuple):
    """Each covariance is held as its eigenvectors and eigenvalues, on which the floor acts.

    Several mixtures can be held at once, along a further first axis.
    """

    weights: Floats  # (m,)
    means: Floats  # (m, d)
    variances: Floats  # (m, d): along each axis
    axes: Floats  # (m, d, d): one in each column

    @property
    def covariances(self) -> Floats:
        return (self.axes * self.variances[:, None]) @ self.axes.mT


class Expectation(NamedTuple):
    log_likelihoods: Floats  # (n,)
    moments: Floats  # (m, d + 1, d + 1): the sum of responsibility x hh', where h = (x, 1)

    @property
    def objective(self) -> Floats:
        """The log-likelihood per point."""
        return self.log_likelihoods.sum(axis=-1) / self.log_likelihoods.shape[-1]


class Run(NamedTuple):
    first: Components
    last: Components
    resume: Components
    objective: list[float]  # the log-likelihood per point, at first and after each step


class Em:
    def __init__(self, points: Floats, shape: Shape, floor: float) -> None:
        """`floor` is the least variance of a component in any direction."""
        self.points, self.shape, self.floor = points, shape, floor
        self._lifted = np.ones((points.shape[1] + 1, len(points)))  # h = (x, 1) in each column
        self._lifted[:-1] = points.T

    def constrained(self, weights: Floats, means: Floats, covariances: Floats) -> Components:
        """Components with the likeliest covariances that have the shape and are not too thin."""
        if self.shape == "full":
            variances, axes = np.linalg.eigh(covariances)
        else:
            variances = shaped(covariances, self.shape).diagonal(0, -2, -1)
            axes = np.zeros_like(covariances) + np.eye(means.shape[-1])
        weights = weights / weights.sum(axis=-1, keepdims=True)
        return Components(weights, means, np.maximum(variances, self.floor), axes)

    def floored(self, components: Components) -> int:
        """How many of the components are as thin as they may be."""
        return int(np.count_nonzero(components.variances.min(axis=1) < 1.001 * self.floor))

    def _between(self, first: Components, last: Components, part: float) -> Components:
        ends = ((each.weights, each.means, each.covariances) for each in (first, last))
        return self.constrained(*(a + part * (b - a) for a, b in zip(*ends, strict=True)))

    def run(self, first: Components, steps: Iterable[int], gradual: bool = False) -> Run:
        """A step that gains too little is not taken, so that a run from its result stays put.

        On a plateau that rule decides between no more steps and dozens, and the fit would flicker
        during a drag. A `gradual` run allows only so many more steps as each gain has earned, and
        they need not be whole. A run from its `resume` repeats that ending.
        """
        last, expected = first, self.expect(first)
        objective = [float(expected.objective)]
        resume, allowance = first, math.inf
        tolerance = max(TOLERANCE, LEAST_GAIN / len(self.points))
        for _ in steps:
            proposal = self.maximise(expected.moments)
            expected = self.expect(proposal)
            worth = (float(expected.objective) - objective[-1]) / tolerance
            earned = EARNINGS * (worth - 1) if gradual or worth < 1 else math.inf
            if earned <= allowance:
                resume, allowance = last, earned
            if allowance <= 0:
                break
            if allowance < 1:
                proposal = self._between(last, proposal, allowance)
                expected = self.expect(proposal)
            last = proposal
            objective.append(float(expected.objective))
            if (allowance := allowance - 1) <= 0:
                break
        else:
            resume = last
        return Run(first, last, resume, objective)

    def expect(self, components: Components) -> Expectation:
        """The E step: responsibility = w_k N(x; mean_k, covariance_k) / p(x)."""
        weights, means, variances, axes = components
        doubled = 2 * variances
        log_peaks = np.log(weights) - np.log(np.pi * doubled).sum(axis=-1) / 2
        whitening = axes.mT / np.sqrt(doubled)[..., None]  # so that ln N = ln peak - |z|²
        to_z = np.concatenate([whitening, whitening @ -means[..., None]], axis=-1)
        log_likelihoods = np.empty((*weights.shape[:-1], len(self.points)))
        moments = np.zeros(weights.shape + (len(self._lifted),) * 2)
        size = max(256, CHUNK // means.size)
        for start in range(0, len(self.points), size):
            lifted = self._lifted[:, start : start + size]
            z = to_z @ lifted
            joint = log_peaks[..., None] - np.einsum("...dn,...dn->...n", z, z)
            largest = joint.max(axis=-2)
            joint -= largest[..., None, :]
            np.exp(joint.clip(-200, 0, out=joint), out=joint)  # no weight ever reaches 0
            total = joint.sum(axis=-2)
            log_likelihoods[..., start : start + size] = largest + np.log(total)
            joint /= total[..., None, :]
            moments += (joint[..., None, :] * lifted) @ lifted.T
        return Expectation(log_likelihoods, moments)

    def maximise(self, moments: Floats) -> Components:
        """The M step: each component's share, mean and covariance of the points it answers for."""
        averages = moments / moments[..., -1:, -1:]
        means = averages[..., -1:, :-1]
        covariances = averages[..., :-1, :-1] - means.mT * means
        return self.constrained(moments[..., -1, -1], means[..., 0, :], covariances)

    def seeded(self, count: int, ruler: Floats, random: np.random.Generator) -> Components:
        """The most promising of a few starts. Clusters are sought among the points @ ruler."""
        points = self.points
        if len(points) > TRIAL_POINTS:
            points = points[random.choice(len(points), TRIAL_POINTS, replace=False)]
        trial = Em(points, self.shape, self.floor)
        starts = [trial._scattered(count, ruler, random) for _ in range(TRIALS)]
        if count == 1:
            return starts[0]
        groups = [starts] if starts[0].axes.size < CHUNK else [[each] for each in starts]
        return starts[np.concatenate(list(map(trial._promise, groups))).round(3).argmax()]

    def _promise(self, starts: list[Components]) -> Floats:
        """The objective that each start reaches in a short run. Small ones are quicker together."""
        expected = self.expect(Components(*map(np.array, zip(*starts, strict=True))))
        reached, rising = expected.objective, np.ones(len(starts), bool)
        for _ in range(TRIAL_STEPS):
            expected = self.expect(self.maximise(expected.moments))
            rising &= (objective := expected.objective) - reached > TOLERANCE
            if not rising.any():
                break
            reached[rising] = objective[rising]
        return reached

    def _scattered(self, count: int, ruler: Floats, random: np.random.Generator) -> Components:
        """Equal components on points that lie well apart, by greedy k-means++."""
        measured = ruler.T @ self._lifted[:-1]

        def squared_distances(rows: list[int]) -> Floats:
            return np.square(measured - measured.T[rows, :, None]).sum(axis=1)

        chosen = [int(random.integers(len(self.points)))]
        nearest = squared_distances(chosen)[0]
        while len(chosen) < count:
            odds = nearest.cumsum()
            candidates = odds.searchsorted(random.random(4) * odds[-1]).tolist()
            outcomes = np.minimum(nearest, squared_distances(candidates))
            costs = outcomes.sum(axis=1)
            best = (costs <= costs.min() * 1.0001).argmax()  # rounding must not break a tie
            chosen.append(candidates[best])
            nearest = outcomes[best]
        means = self.points[chosen]
        misses = self.points - means.take(squared_distances(chosen).argmin(axis=0), axis=0)
        variances = np.einsum("nd,nd->d", misses, misses) / len(misses)
        covariances = np.array([np.diag(variances)] * count)
        return self.constrained(np.ones(count), means, covariances)

    def resumed(self, components: Components) -> Components | None:
        """An earlier fit as a start, or None if most of the points are strangers to it.

        A component whose points have gone moves to a point that the others explain badly.
        """
        log_likelihoods, moments = self.expect(components)
        if 2 * (log_likelihoods < STRANGER * self.points.shape[1]).sum() > len(self.points):
            return None
        idle = moments[:, -1, -1] < IDLE
        if not idle.any():
            return components
        means = components.means.copy()
        means[idle] = self.points[np.argsort(log_likelihoods)[: idle.sum()]]
        weights = np.maximum(components.weights, 1 / len(self.points))
        return components._replace(weights=weights / weights.sum(), means=means)
