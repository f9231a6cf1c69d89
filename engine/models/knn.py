"""The vote of the k nearest training points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, Integers, log
from engine.core.grid import Bands
from engine.core.points import Sample
from engine.core.progress import Progress, unwatched
from engine.core.wording import counted
from engine.models.fast.knn_grid import SIDES, poll_grid
from engine.models.fast.recount import Recount
from engine.models.left_out import votes_without_each
from engine.models.metrics import MetricSetting, metric_for
from engine.models.model import Fit, PosteriorModel, Training
from engine.models.nearness import Nearness
from engine.models.neighbour_index import NeighbourIndex
from engine.models.standardising import StandardiseSetting, standard_units

MOST_SPOKES = 200  # lines drawn from the probe to its neighbours


class KnnModel(PosteriorModel, frozen=True, tag="knn"):
    title: ClassVar[str] = "Nearest neighbours"
    scored_by_leave_one_out: ClassVar[bool] = True
    draft_step: ClassVar[int] = 8

    k: Annotated[
        int,
        Meta(
            ge=1,
            le=1000,
            title="Neighbours",
            description="How many of the nearest points vote. All that tie with the last vote too.",
        ),
    ] = 5
    weights: Annotated[
        Literal["uniform", "distance"],
        Meta(
            title="Votes",
            description="One for each neighbour, or more for the nearer ones.",
            extra={"labels": {"uniform": "Equal", "distance": "1 / distance"}},
        ),
    ] = "uniform"
    metric: MetricSetting = "euclidean"
    standardise: StandardiseSetting = None

    @property
    def formula(self) -> str:
        votes = "k_i" if self.weights == "uniform" else r"\sum_{n \in \omega_i} 1 / d(x, x_n)"
        return rf"g_i(x) = \ln \frac{{{votes}}}{{N_i}} + \ln P(\omega_i)"

    def uses(self, setting: str) -> bool:
        if setting == "standardise":
            return self.metric != "mahalanobis"
        return setting != "weights" or self.k > 1

    def fit(self, training: Training) -> "KnnFit":
        sample = training.sample
        units = standard_units(self.uses("standardise") and self.standardise, training, robust=True)
        metric = metric_for(self.metric, sample, units)
        k, notes = min(self.k, len(sample.labels)), list(metric.notes)
        if 0 < k < self.k:
            notes.append(f"only {counted(k, 'training point')}, so k = {k}")
        if k == 1 and len(sample.labels) > 1:
            notes.append(
                "one neighbour gives a posterior of 0 or 1, so no prior or loss moves the boundary"
            )
        return KnnFit(
            present=sample.counts > 0,
            notes=tuple(notes),
            covariance_floored=bool(metric.notes),
            units=units,
            sample=sample,
            index=NeighbourIndex(sample, metric, k, self.weights == "distance") if k else None,
            recount=training.memo.incremental("recount", Recount),
        )


class Neighbours(NamedTuple):
    """The training points that vote at one point, the nearest first."""

    indices: Integers  # into the training sample
    places: Floats  # (m, d)
    labels: Integers
    distances: Floats
    weights: Floats  # 1 each; or 1 / distance, unless there are exact matches, which get 1 each


@dataclass(frozen=True, eq=False, kw_only=True)
class KnnFit(Fit):
    sample: Sample
    index: NeighbourIndex | None  # None without points
    recount: Recount

    def log_likelihoods(self, points: Floats) -> Floats:
        if not self.index:
            return np.full((self.sample.classes, len(points)), -np.inf)
        return self._from_votes(self.index.poll(points).votes)

    def evaluate(self, points: Floats, progress: Progress) -> Floats:
        if not self.index:
            return self.log_likelihoods(points)
        return self._from_votes(self.recount.at(self.index, points, progress).votes)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        if not (index := self.index):
            return super().on_grid(xs, ys)
        height = SIDES[0]
        if len(ys) <= height:  # a draft, which the next frame will ask for again
            field = self._from_votes(self.recount.on_grid(index, xs, ys).votes)
            return lambda rows: field[:, rows]

        @lru_cache(maxsize=1)
        def strip(number: int) -> Callable[[slice], Floats]:
            poll, outcome_at = poll_grid(index, xs, ys[number * height :][:height])
            outcomes = self._from_votes(poll.votes)
            return lambda rows: outcomes.take(outcome_at[rows], axis=1)

        def band(rows: slice) -> Floats:
            start, stop, _ = rows.indices(len(ys))
            parts = [
                strip(top // height)(slice(max(start - top, 0), stop - top))
                for top in range(start - start % height, stop, height)
            ]
            return np.concatenate(parts, axis=1) if len(parts) > 1 else parts[0]

        return band

    def leave_one_out(self, progress: Progress = unwatched) -> Floats | None:
        """The class sizes stay whole: shrinking a point's own would win it every tied vote."""
        values, labels, _ = self.sample
        if not self.index or len(labels) < 2:
            return None
        index = self.index
        if index.k == len(labels):
            metric, by_distance = index.metric, index.by_distance
            index = NeighbourIndex(self.sample, metric, len(labels) - 1, by_distance)
        if index.metric.whitening is not None:
            by_others = votes_without_each(index, progress)
            return None if by_others is None else self._from_votes(by_others)
        votes = self.recount.at(index, values, progress, skip=1).votes.copy()
        votes[labels, np.arange(len(labels))] -= 1
        return self._from_votes(votes)

    def neighbours(self, point: Floats) -> Neighbours:
        """Those of one point (d,)."""
        values, labels, _ = self.sample
        distances: Floats = np.empty(0)
        weights = distances
        if index := self.index:
            offsets = index.whitened(values) - index.whitened(np.reshape(point, (1, -1)))
            distances = index.metric.norm(list(offsets))
            weights = index.weights(distances, np.sort(distances))
            if index.by_distance:
                weights /= distances.min() or 1
        voters = np.flatnonzero(weights)
        voters = voters[np.argsort(distances[voters], kind="stable")]
        return Neighbours(
            voters, values[voters], labels[voters], distances[voters], weights[voters]
        )

    def nearness(self, point: Floats) -> Nearness | None:
        if not self.index:
            return None
        near = self.neighbours(point)
        spokes = list(zip(near.labels[:MOST_SPOKES].tolist(), near.places, strict=False))
        ball = point + near.distances[-1] * self.index.metric.unit_ball()
        votes = np.bincount(near.labels, near.weights, len(self.present))
        return Nearness(spokes, [(None, ball)], votes.astype(float))

    def _from_votes(self, votes: Floats) -> Floats:
        """ln(q / t), where q is a class's share of the votes and t its share of the points."""
        shares = np.maximum(self.sample.counts, 1) / len(self.sample.labels)
        ratios = votes / votes.sum(axis=0)
        ratios /= shares.reshape(-1, *[1] * (votes.ndim - 1))
        return log(ratios)
