"""k nearest neighbours: take the k nearest training points, and count each class among them."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from engine.core.arrays import Floats, Integers, log
from engine.core.grid import Bands
from engine.core.points import Sample
from engine.core.progress import Progress, unwatched
from engine.core.wording import counted
from engine.models.fast.knn_every_k import votes_for_each
from engine.models.fast.knn_grid import SIDES, in_strips
from engine.models.fast.knn_incremental import IncrementalVote
from engine.models.fast.left_out import votes_without_each
from engine.models.fast.neighbour_index import NeighbourIndex
from engine.models.metrics import MetricSetting, metric_for
from engine.models.model import Fit, PosteriorModel, Training
from engine.models.nearness import Nearness
from engine.models.standardising import StandardiseSetting, standard_units

MOST_SPOKES = 200  # lines drawn from the probe to its neighbours


def knn_posterior(x: Floats, points: Floats, labels: Integers, k: int) -> Floats:
    """P(ω_i | x) = k_i / k: take the k nearest and count. Any that tie with the k-th count too.

    This is the definition. `KnnFit` gets the same votes sooner from `fast/`, in any metric.
    """
    distances = np.linalg.norm(points - x, axis=1)
    is_near = distances <= np.sort(distances)[k - 1]
    k_i = np.bincount(labels[is_near], minlength=labels.max() + 1)
    return k_i / k_i.sum()


class KnnModel(PosteriorModel, frozen=True, tag="knn"):
    title: ClassVar[str] = "Nearest neighbours"
    abbreviation: ClassVar[str] = "kNN"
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
            incremental=training.memo.incremental("knn vote", IncrementalVote),
        )

    def log_likelihoods_along(
        self, setting: str, values: tuple[Any, ...], training: Training, points: Floats
    ) -> Floats | None:
        if setting != "k":
            return None
        inputs = replace(self, k=max(values)), values, training, points
        return training.memo("every k", _for_each_k, *inputs)


def _for_each_k(model: KnnModel, ks: tuple[int, ...], training: Training, points: Floats) -> Floats:
    fit = model.fit(training)
    assert fit.index
    votes = votes_for_each(fit.index, [min(k, fit.index.k) for k in ks], points, training.progress)
    return np.array([fit.from_votes(each) for each in votes])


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
    incremental: IncrementalVote

    def log_likelihoods(self, points: Floats) -> Floats:
        if not self.index:
            return np.full((self.sample.classes, len(points)), -np.inf)
        return self.from_votes(self.index.vote(points).votes)

    def evaluate(self, points: Floats, progress: Progress) -> Floats:
        if not self.index:
            return self.log_likelihoods(points)
        return self.from_votes(self.incremental.at(self.index, points, progress).votes)

    def on_grid(self, xs: Floats, ys: Floats) -> Bands:
        if not self.index:
            return super().on_grid(xs, ys)
        if len(ys) > SIDES[0]:
            return in_strips(self.index, xs, ys, self.from_votes)
        # A small grid is a draft, which the next frame will ask for again.
        field = self.from_votes(self.incremental.on_grid(self.index, xs, ys).votes)
        return lambda rows: field[:, rows]

    def leave_one_out(self, progress: Progress = unwatched) -> Floats | None:
        """Each point's log-likelihoods by the vote of the others.

        N_i still counts the point. Otherwise its own class would win every tied vote.
        """
        values, labels, _ = self.sample
        if not self.index or len(labels) < 2:
            return None
        index = self.index
        if index.k == len(labels):
            metric, by_distance = index.metric, index.by_distance
            index = NeighbourIndex(self.sample, metric, len(labels) - 1, by_distance)
        if index.metric.whitening is not None:
            by_others = votes_without_each(index, progress)
            return None if by_others is None else self.from_votes(by_others)
        votes = self.incremental.at(index, values, progress, skip=1).votes.copy()
        votes[labels, np.arange(len(labels))] -= 1
        return self.from_votes(votes)

    def neighbours(self, point: Floats) -> Neighbours:
        """The training points that vote at one point (d,)."""
        values, labels, _ = self.sample
        if not (index := self.index):
            return Neighbours(np.empty(0, int), values, labels, np.empty(0), np.empty(0))
        offsets = index.whitened(values) - index.whitened(np.reshape(point, (1, -1)))
        distances = index.metric.norm(list(offsets))
        weights = index.weights(distances, np.sort(distances))
        if index.by_distance:
            weights /= distances.min() or 1
        rows = np.flatnonzero(weights)
        rows = rows[np.argsort(distances[rows], kind="stable")]
        return Neighbours(rows, values[rows], labels[rows], distances[rows], weights[rows])

    def nearness(self, point: Floats) -> Nearness | None:
        if not self.index:
            return None
        near = self.neighbours(point)
        spokes = list(zip(near.labels[:MOST_SPOKES].tolist(), near.places, strict=False))
        ball = point + near.distances[-1] * self.index.metric.unit_ball()
        votes = np.bincount(near.labels, near.weights, len(self.present))
        return Nearness(spokes, [(None, ball)], votes.astype(float))

    def from_votes(self, votes: Floats) -> Floats:
        """ln(q / t), where q is a class's share of the votes and t its share of the points."""
        proportions = np.maximum(self.sample.counts, 1) / len(self.sample.labels)
        ratios = votes / votes.sum(axis=0)
        ratios /= proportions.reshape(-1, *[1] * (votes.ndim - 1))
        return log(ratios)
