"""Parzen windows: a Gaussian kernel on every training point.

The model gets `log_density` sooner from `KernelSum`, by a fast Gauss transform.
"""

from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, log_sum_exp
from engine.core.limits import MAGNITUDE
from engine.densities.kernel_sum import KernelSum
from engine.models.covariance import INDICATOR_VARIANCE, feature_variances, floored_spreads
from engine.models.fast.class_fields import CachingDensityFit
from engine.models.model import DensityFit, Model, Training
from engine.models.standardising import StandardiseSetting, standard_units, winsorised

Bandwidth = Annotated[float, Meta(ge=1e-50, le=MAGNITUDE)]


def log_density(x: Floats, points: Floats, h: Floats) -> Floats:
    """ln (1/n) sum of N(x; x_i, h²) over a class's points x_i, with a bandwidth h (d,)."""
    u = (x - points[:, None]) / h
    log_kernels = (-(u**2) / 2 - np.log(np.sqrt(2 * np.pi) * h)).sum(axis=2)
    return log_sum_exp(log_kernels) - np.log(len(points))


def scotts_rule(points: Floats) -> Floats:
    """Each feature's standard deviation, times n^(-1/(d + 4)). Outliers are clipped first."""
    count, dimensions = points.shape
    return np.sqrt(feature_variances(winsorised(points))) * count ** (-1 / (dimensions + 4))


class ParzenModel(Model, frozen=True, tag="parzen"):
    title: ClassVar[str] = "Parzen windows"
    has_kernels: ClassVar[bool] = True
    formula = (
        r"g_i(x) = \ln \frac{1}{N_i} \sum_{x_n \in \omega_i} \mathcal{N}(x; x_n, h^2)"
        r" + \ln P(\omega_i)"
    )

    bandwidth: Annotated[
        Bandwidth | None,
        Meta(
            title="Bandwidth",
            description="The kernel's standard deviation, in the data's units, or if standardised "
            "in each feature's deviations. Automatic: Scott's rule, for each class and feature.",
        ),
    ] = None
    standardise: StandardiseSetting = None

    def uses(self, setting: str) -> bool:
        return setting != "standardise" or self.bandwidth is not None

    def fit(self, training: Training) -> DensityFit:
        sample = training.sample
        units = standard_units(self.uses("standardise") and self.standardise, training, robust=True)
        points = {k: sample.of_class(k) for k in range(sample.classes) if sample.counts[k]}
        if self.bandwidth is None:
            chosen = {k: scotts_rule(each) for k, each in points.items()}
            for widths in chosen.values():  # alike in every class, so that the counts decide
                widths[np.flatnonzero(training.indicators)] = np.sqrt(INDICATOR_VARIANCE)
            bandwidths, notes = floored_spreads(chosen, training, "bandwidth")
        else:
            widths = self.bandwidth * (np.ones(sample.values.shape[1]) if units is None else units)
            bandwidths, notes = dict.fromkeys(points, widths), ()
        kernels = {
            k: training.memo(("kernels", k), KernelSum, points[k], bandwidths[k]) for k in points
        }
        densities = tuple(map(kernels.get, range(sample.classes)))
        return CachingDensityFit(densities=densities, notes=notes, units=units, memo=training.memo)
