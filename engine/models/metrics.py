"""Ways of measuring the distance between two points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats
from engine.core.points import Sample
from engine.densities.gaussian import UNIT_CIRCLE
from engine.models.covariance import feature_variances, floored, mean_and_scatter
from engine.models.scoring import within_reach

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
    """|W (x - y)| in a p-norm. W is a whitening, or divides by units, or else is the identity."""

    power: float
    whitening: Floats | None = None  # (d, d), for the Mahalanobis distance
    units: Floats | None = None  # (d,), for standardised features
    notes: tuple[str, ...] = ()

    @property
    def is_learnt(self) -> bool:
        """Whether W depends on the training points, and so is not the identity."""
        return self.whitening is not None or self.units is not None

    def whitened(self, offsets: Floats) -> Floats:
        """W times offsets (d, n). Unlike BLAS, the sum rounds alike however many there are."""
        if self.whitening is None:
            return offsets if self.units is None else within_reach(offsets / self.units[:, None])
        return within_reach(reduce(np.add, map(np.outer, self.whitening.T, offsets)))

    def length(self, offsets: Floats) -> Floats:
        """The lengths of offsets (d, n)."""
        return self.norm(list(self.whitened(offsets)))

    def norm(self, parts: Sequence[Floats]) -> Floats:
        """The p-norm of whitened offsets, given as one array a feature; these may broadcast."""
        if self.power == 2:
            squares = reduce(np.add, map(np.square, parts))
            return np.sqrt(squares, out=squares)
        return reduce(np.add if self.power == 1 else np.maximum, map(np.abs, parts))

    def unit_ball(self) -> Floats:
        """The closed curve (n, 2) at distance 1 from the origin, in the first two features."""
        if self.whitening is None:
            ball = UNIT_CIRCLE / self.norm(list(UNIT_CIRCLE.T))[:, None]
            return ball if self.units is None else ball * self.units[:2]
        return UNIT_CIRCLE @ np.linalg.inv(self.whitening[:2, :2]).T


def pooled_covariance(sample: Sample) -> Floats:
    """The covariance (d, d) of the points about their own classes' means."""
    scatters = (mean_and_scatter(sample.of_class(int(k)))[1] for k in np.flatnonzero(sample.counts))
    return reduce(np.add, scatters) / len(sample.labels)


def metric_for(name: MetricName, sample: Sample, units: Floats | None = None) -> Metric:
    """The metric learnt from a sample. The Mahalanobis distance is the same in any units."""
    if name != "mahalanobis" or not len(sample.labels):
        return Metric(POWERS[name], units=units)
    pooled = pooled_covariance(sample)
    covariance = floored(pooled, "full", feature_variances(sample.values))
    notes = () if covariance is pooled else ("the classes are flat: pooled covariance floored",)
    whitening = np.tril(np.linalg.inv(np.linalg.cholesky(covariance)))
    return Metric(POWERS[name], whitening, notes=notes)
