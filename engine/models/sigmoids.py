"""Platt scaling: a posterior from scores that are not probabilities."""

from typing import NamedTuple, Self

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.models.own_score import Sides

MOST_STEPS = 100
TOLERANCE = 1e-12  # in the mean loss


def platt(scores: Floats, is_positive: Mask) -> tuple[float, float]:
    """The (a, b) of P(positive | s) = 1 / (1 + exp(-(a s + b))), by Newton's method.

    The slope a is never negative, so a score that tells nothing is ignored and not reversed.
    """
    positives, negatives = is_positive.sum(), (~is_positive).sum()
    # Targets short of 0 and 1 keep the slope finite where the scores separate the classes.
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    centre, spread = scores.mean(), scores.std()
    if not spread or (scores - centre) @ targets <= 0:
        return 0.0, float(np.log(positives / negatives))
    inputs = np.array([(scores - centre) / spread, np.ones(len(scores))])

    def loss(weights: Floats) -> float:
        log_odds = weights @ inputs
        return float(np.mean(np.logaddexp(0, log_odds) - targets * log_odds))

    weights = np.array([0, np.log(positives / negatives)])
    for _ in range(MOST_STEPS):
        q = np.exp(-np.logaddexp(0, -weights @ inputs))
        step = np.linalg.lstsq((inputs * q * (1 - q)) @ inputs.T, inputs @ (targets - q))[0]
        before = loss(weights)
        while loss(weights + step) > before:
            step /= 2
        weights += step
        if before - loss(weights) < TOLERANCE:
            break
    return weights[0] / spread, weights[1] - weights[0] * centre / spread


class Sigmoids(NamedTuple):
    """A sigmoid for each of a model's scores."""

    sides: tuple[Sides, ...]
    slopes: Floats
    offsets: Floats

    @classmethod
    def of(cls, scores: Floats, labels: Integers, sides: tuple[Sides, ...]) -> Self:
        """Fitted to scores (sides, n). A pair's sigmoid sees only the points of that pair."""
        fitted = []
        for score, (positive, negative) in zip(scores, sides, strict=True):
            rows = slice(None) if negative is None else np.isin(labels, (positive, negative))
            fitted.append(platt(score[rows], labels[rows] == positive))
        return cls(sides, *np.transpose(fitted))

    def log_posterior(self, scores: Floats) -> Floats:
        """ln q as (classes, n), up to a term that is common to the classes."""
        log_odds = self.slopes[:, None] * scores + self.offsets[:, None]
        if len(self.sides) == 1:
            return np.vstack([np.zeros_like(log_odds), log_odds])
        if self.sides[0][1] is None:
            return -np.logaddexp(0, -log_odds)
        # Pairwise coupling: 1 / q_i = 1 + Σ_j q_j / q_i, and each pair's odds give one such ratio.
        labels = sorted({label for pair in self.sides for label in pair if label is not None})
        against = {label: np.zeros(scores.shape[1]) for label in labels}
        for odds, (positive, negative) in zip(log_odds, self.sides, strict=True):
            assert negative is not None
            against[positive] = np.logaddexp(against[positive], -odds)
            against[negative] = np.logaddexp(against[negative], odds)
        return -np.array(list(against.values()))
