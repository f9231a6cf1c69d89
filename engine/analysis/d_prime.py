"""The discriminability d′ of signal detection theory."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from engine.analysis.analysis import Analysis
from engine.decision.roc import Contrast, Roc
from engine.densities import Gaussian
from engine.models import DensityFit
from engine.models.missing import PartialFit


class Sensitivity(NamedTuple):
    value: float
    is_exact: bool  # d' itself; otherwise the d' of equal-variance Gaussians with the same AUC


def sensitivity(analysis: Analysis, contrast: Contrast, curve: Roc) -> Sensitivity | None:
    """d′, or None where the AUC is 0 or 1, which no finite d′ gives."""
    fit = analysis.fit.seen if isinstance(analysis.fit, PartialFit) else analysis.fit
    labels = [contrast.positive, *np.flatnonzero(contrast.rest)]
    if isinstance(fit, DensityFit) and len(labels) == 2:
        first, second = (fit.densities[label] for label in labels)
        if (
            isinstance(first, Gaussian)
            and isinstance(second, Gaussian)
            and np.abs(first.whitening @ second.root - np.eye(first.dimensions)).max() < 1e-9
        ):
            return Sensitivity(math.sqrt(first.squared_distance(np.array([second.mean]))[0]), True)
    if not 1e-12 < curve.auc < 1 - 1e-12:
        return None
    return Sensitivity(math.sqrt(2) * NormalDist().inv_cdf(curve.auc), False)
