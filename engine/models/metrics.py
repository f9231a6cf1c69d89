"""Ways of measuring the distance between two points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from engine.arrays import Floats
from engine.densities.gaussian import UNIT_CIRCLE
from engine.models.covariance import feature_variances, floored, mean_and_scatter
from engine.models.scoring import within_reach
from engine.points import Sample

MetricName = Literal["euclidean", "manhattan", "chebyshev", "mahalanobis"]
POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "mahalanobis": 2}
MetricSetting = Annotated[
    MetricName,
    Meta(
        title="Distance",
        description="Euclidean: straight. Manhattan: the sum over features. Chebyshev: the largest "
        "of them. Mahalanobis: Euclidean, once the classes' pooled covariance is made round.",
        extra={"labels": {name: name.title() for name in POWERS}},
    ),
]


@dataclass(frozen=True, eq=False)
class Metric:
    """|W (x - y)| in a p-norm. W is the identity but for the Mahalanobis distance."""

    power: float
    whitening: Floats | None = None
    notes: tuple[str, ...] = ()

    def whitened(self, offsets: Floats) -> Floats:
        """W times offsets (d, n). Unlike BLAS, the sum rounds alike however many there are."""
        if self.whitening is None:
            return offsets
        terms = (
            column[:, None] * row for column, row in zip(self.whitening.T, offsets, strict=True)
        )
        return within_reach(reduce(np.add, terms))

    def length(self, offsets: Floats) -> Floats:
        """Of offsets (d, n)."""
        return self.norm(list(self.whitened(offsets)))

    def norm(self, parts: Sequence[Floats]) -> Floats:
        """Of a whitened offset, given as one array for each feature. These may broadcast."""
        if self.power == 2:
            squares = reduce(np.add, map(np.square, parts))
            return np.sqrt(squares, out=squares)
        return reduce(np.add if self.power == 1 else np.maximum, map(np.abs, parts))

    def unit_ball(self) -> Floats:
        """The closed curve (n, 2) at distance 1 from the origin, in the first two features."""
        if self.whitening is None:
            return UNIT_CIRCLE / self.length(UNIT_CIRCLE.T)[:, None]
        return UNIT_CIRCLE @ np.linalg.inv(self.whitening[:2, :2]).T


def metric_for(name: MetricName, sample: Sample) -> Metric:
    if name != "mahalanobis" or not len(sample.labels):
        return Metric(POWERS[name])
    scatters = [mean_and_scatter(sample.of_class(int(k)))[1] for k in np.flatnonzero(sample.counts)]
    pooled = np.sum(scatters, axis=0) / len(sample.labels)
    covariance = floored(pooled, "full", feature_variances(sample.values))
    notes = () if covariance is pooled else ("the classes are flat: pooled covariance floored",)
    return Metric(POWERS[name], np.tril(np.linalg.inv(np.linalg.cholesky(covariance))), notes)
