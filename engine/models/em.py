"""Where EM starts and when it stops, for one Gaussian mixture on points of about unit spread."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.models.fast.em_steps import CHUNK, Components, EmSteps

TOLERANCE = 2e-4  # a step must add this much to the log-likelihood per point
LEAST_GAIN = 0.1  # and this much to its sum: among few points, smaller gains only fit noise
TRIALS, TRIAL_STEPS, TRIAL_POINTS = 4, 10, 2000
EMPTY = 0.01  # a component whose responsibilities sum to less has lost its points
UNEXPLAINED = -5  # a poor log-likelihood per feature; one round Gaussian reaches -1.4


class EmResult(NamedTuple):
    last: Components
    resume: Components  # the start from which another run ends at `last` again
    objective: list[float]  # the log-likelihood per point, at first and after each step


class Em(EmSteps):
    def run(self, first: Components, steps: Iterable[int], gradual: bool = False) -> EmResult:
        """The result of EM from `first`, which stops before a step that would gain too little.

        On a plateau that rule decides between no more steps and dozens, so the fit would flicker
        during a drag. In a `gradual` run, a step that gains g tolerances allows at most g - 1
        more steps, the last of which may be a fraction of one.
        """
        last, expected = first, self.expect(first)
        objective = [float(expected.objective)]
        resume, allowance = first, math.inf
        tolerance = max(TOLERANCE, LEAST_GAIN / len(self.points))
        for _ in steps:
            proposal = self.maximise(expected.moments)
            expected = self.expect(proposal)
            gain = (float(expected.objective) - objective[-1]) / tolerance
            allowed = gain - 1 if gradual or gain < 1 else math.inf
            if allowed <= allowance:
                resume, allowance = last, allowed
            if allowance <= 0:
                break
            if allowance < 1:
                ends = ((each.weights, each.means, each.covariances) for each in (last, proposal))
                pairs = zip(*ends, strict=True)
                proposal = self.constrained(*(a + allowance * (b - a) for a, b in pairs))
                expected = self.expect(proposal)
            last = proposal
            objective.append(float(expected.objective))
            if (allowance := allowance - 1) <= 0:
                break
        else:
            resume = last
        return EmResult(last, resume, objective)

    def cold_start(self, count: int, metric: Floats, random: np.random.Generator) -> Components:
        """The best of a few k-means++ starts, with distances measured between points @ metric."""
        points = self.points
        if len(points) > TRIAL_POINTS:
            points = points[random.choice(len(points), TRIAL_POINTS, replace=False)]
        trial = Em(points, self.shape, self.floor)
        starts = [trial._kmeans_plus_plus(count, metric, random) for _ in range(TRIALS)]
        if count == 1:
            return starts[0]
        groups = [starts] if starts[0].axes.size < CHUNK else [[each] for each in starts]
        return starts[np.concatenate(list(map(trial._trial_objectives, groups))).round(3).argmax()]

    def _trial_objectives(self, starts: list[Components]) -> Floats:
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

    def _kmeans_plus_plus(
        self, count: int, metric: Floats, random: np.random.Generator
    ) -> Components:
        """Equal components on points that lie well apart, by greedy k-means++."""
        measured = metric.T @ self._homogeneous[:-1]

        def squared_distances(rows: list[int]) -> Floats:
            return np.square(measured - measured.T[rows, :, None]).sum(axis=1)

        chosen = [int(random.integers(len(self.points)))]
        nearest = squared_distances(chosen)[0]
        while len(chosen) < count:
            cumulative = nearest.cumsum()
            candidates = cumulative.searchsorted(random.random(4) * cumulative[-1]).tolist()
            outcomes = np.minimum(nearest, squared_distances(candidates))
            costs = outcomes.sum(axis=1)
            best = (costs <= costs.min() * 1.0001).argmax()  # rounding must not break a tie
            chosen.append(candidates[best])
            nearest = outcomes[best]
        means = self.points[chosen]
        residuals = self.points - means.take(squared_distances(chosen).argmin(axis=0), axis=0)
        variances = np.einsum("nd,nd->d", residuals, residuals) / len(residuals)
        covariances = np.array([np.diag(variances)] * count)
        return self.constrained(np.ones(count), means, covariances)

    def warm_start(self, components: Components) -> Components | None:
        """An earlier fit as a start, or None if it explains fewer than half of the points.

        A component whose points have gone moves to a point that the others explain badly.
        """
        log_likelihoods, moments = self.expect(components)
        if 2 * (log_likelihoods < UNEXPLAINED * self.points.shape[1]).sum() > len(self.points):
            return None
        empty = moments[:, -1, -1] < EMPTY
        if not empty.any():
            return components
        means = components.means.copy()
        means[empty] = self.points[np.argsort(log_likelihoods)[: empty.sum()]]
        weights = np.maximum(components.weights, 1 / len(self.points))
        return components._replace(weights=weights / weights.sum(), means=means)
