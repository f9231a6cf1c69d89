"""What a fit can show of how it came about."""

from typing import NamedTuple

from engine.core.arrays import Floats, Integers


class WeightPath(NamedTuple):
    """The way that a descent took, for a model whose scores are weights times terms."""

    weights: Floats  # (steps + 1, present classes, terms); the bias is the last term
    terms: Floats  # (terms, n): their values at the points asked for
    factors: Integers  # (terms, degree): the features that each multiplies; d stands for 1
    penalty: float


class HiddenLayer(NamedTuple):
    """The log-likelihoods are outputs @ (tanh(inputs @ (x, 1)), 1)."""

    inputs: Floats  # (hidden, d + 1), in the data's own units
    outputs: Floats  # (present classes, hidden + 1)
