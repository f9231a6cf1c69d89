"""Where EM starts and when it stops, for one Gaussian mixture on points of about unit spread."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.models.fast.em_steps import CHUNK, Components, EmSteps, Expectation

TOLERANCE = 2e-4  # a step must add this much to the log-likelihood per point
LEAST_GAIN = 0.1  # and this much to its sum: among few points, smaller gains only fit noise
TRIALS, TRIAL_STEPS, TRIAL_POINTS = 4, 10, 2000
UNEXPLAINED = -5  # a poor log-likelihood per feature; one round Gaussian reaches -1.4
FAR_SHORT = 10  # of that, in log-likelihood: enough to draw an idle component all the way
WORTH_SHIFTING = 0.1  # a gain per point for which a start is moved all the way


class EmResult(NamedTuple):
    last: Components
    resume: Components  # the start from which another run ends at `last` again
    objective: list[float]  # the log-likelihood per point, at first and after each step


class Em(EmSteps):
    def run(self, first: Components, steps: Iterable[int], gradual: bool = False) -> EmResult:
        """The result of EM from `first`, which stops before a step that would gain too little.

        On a plateau that rule decides between no more steps and dozens, so the fit would flicker
        during a drag. In a `gradual` run, a step that gains g tolerances allows at most g - 1
        more steps, the last of which may be a fraction of one. What one point alone gains allows
        far fewer: each further step would magnify its choice between two components.
        """
        last, expected = first, self.expect(first)
        objective = [float(expected.objective)]
        resume, allowance = first, math.inf
        tolerance = max(TOLERANCE, LEAST_GAIN / len(self.points))
        for _ in steps:
            proposal = self.maximise(expected.moments)
            before, expected = expected, self.expect(proposal)
            gain = (float(expected.objective) - objective[-1]) / tolerance
            allowed = gain - 1 if gradual or gain < 1 else math.inf
            if gradual and gain > 1:
                gains = (expected.log_likelihoods - before.log_likelihoods) / len(self.points)
                of_others = max(gain - gains.max() / tolerance, 0)
                allowed = min(allowed, 1 + math.log(gain) / 2 + of_others)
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

        It goes after points that have been dragged. It does so by degrees, since the fit would
        jump at any threshold.
        """
        components, (log_likelihoods, moments) = self._recentred(components)
        shortfalls = np.maximum(UNEXPLAINED * self.points.shape[1] - log_likelihoods, 0)
        if 2 * np.count_nonzero(shortfalls) > len(self.points):
            return None
        # A component that has lost over half of its points moves toward the unexplained ones.
        kept = moments[:, -1, -1] / (components.weights * len(self.points))
        pulls = shortfalls @ self.points - shortfalls.sum() * components.means
        moves = np.maximum(1 - 2 * kept, 0)[:, None] * pulls / max(shortfalls.sum(), FAR_SHORT)
        return components._replace(means=components.means + moves)

    def _recentred(self, components: Components) -> tuple[Components, Expectation]:
        """The mixture moved to the points' mean, as far as that helps, with its E step."""
        shift = self.points.mean(axis=0) - components.weights @ components.means
        expected, centred = (
            self.expect(components._replace(means=components.means + by)) for by in (0, shift)
        )
        part = min(float(centred.objective - expected.objective) / WORTH_SHIFTING, 1)
        if part <= 0:
            return components, expected
        moved = components._replace(means=components.means + part * shift)
        return moved, self.expect(moved)
