"""A spread along each feature for each class, kept above zero when the points cannot."""

from collections.abc import Mapping

import numpy as np

from engine.core.arrays import Floats
from engine.core.wording import counted
from engine.models.covariance import feature_variances, floored
from engine.models.model import Training


def floored_spreads(
    spreads: Mapping[int, Floats], training: Training, name: str
) -> tuple[dict[int, Floats], tuple[str, ...]]:
    """Each class's spreads (d,), floored as a diagonal covariance is, and notes on which were."""
    result, notes = dict(spreads), []
    variances = feature_variances(training.sample.values) if spreads else np.empty(0)
    for label, spread in spreads.items():
        estimate = np.diag(spread**2)
        covariance = floored(estimate, "diagonal", variances)
        if covariance is not estimate:
            result[label] = np.sqrt(covariance.diagonal())
            points = counted(training.sample.counts[label], "point")
            notes.append(f"{training.names[label]}: {points}, {name} floored")
    return result, tuple(notes)
