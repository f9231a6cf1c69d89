"""How near one point is to each class, for the models that go by distance."""

from typing import NamedTuple, Self

import numpy as np

from engine.core.arrays import Floats, Mask


class Nearness(NamedTuple):
    spokes: list[tuple[int, Floats]]  # a class, and the place of a neighbour or a mean of it
    balls: list[tuple[int | None, Floats]]  # curves of equal distance, round a mean or the point
    votes: Floats | None = None
    distances: Floats | None = None  # to each class's mean, under the model's metric
    straight: Floats | None = None  # the same, Euclidean

    @classmethod
    def to_means(
        cls, point: Floats, present: Mask, means: Floats, distances: Floats, balls: list[Floats]
    ) -> Self:
        """From a mean, a distance and a ball for each class that is present."""
        labels, both = np.flatnonzero(present).tolist(), np.full((2, len(present)), np.inf)
        both[:, labels] = distances, np.hypot(*(means - point).T)
        spokes = list(zip(labels, means, strict=True))
        return cls(spokes, list(zip(labels, balls, strict=True)), None, *both)
