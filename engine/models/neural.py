"""A neural network: one layer of tanh units under a softmax, fitted by damped Gauss-Newton."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta
from numpy.linalg import norm
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import CACHED, Floats, Integers, Mask, Matrix, Vector, as_matrix, softmax
from engine.core.grid import Bands
from engine.core.progress import in_batches, unwatched
from engine.models.descent import Descent, Iterate, conjugate_gradients, descend, past_plateaus
from engine.models.fast.smooth_grid import interpolated
from engine.models.model import PosteriorModel, Training
from engine.models.scoring import ScoringFit
from engine.models.softmax import (
    PenaltySetting,
    Standardiser,
    cross_entropy,
    guessing_loss,
    log_proportions,
    one_hot,
)
from engine.models.standardising import winsorised
from engine.models.workings import HiddenLayer

MOST_STEPS = 500
INNER_STEPS = 15  # of conjugate gradients, for each step
CURVATURE_POINTS = 3000  # a subsample this large estimates the curvature well enough
DAMPING = 0.5  # times the gradient's length, so that no step is longer than 1 / DAMPING
# Gauss-Newton overlooks the curvature that a misfit point adds. With less damping than this its
# steps overshoot, and the fit of a few points lurches about while one of them is dragged.
BASE_DAMPING = 1.0
STEEPNESS = 0.36  # times the root of the number of units: more of them share the plane more finely
LARGEST_START = 1e4  # on standardised features; a start with larger weights is for other data
WORST_START = 30  # times the loss of guessing; dragging a class through another stays below it
# Each feature lets a step fit more noise. Counting too many would stop the fit too early.
NOISY_FEATURES, POINTS_PER_FEATURE = 10, 10
GRID_ERROR = 5e-4  # in the log-likelihoods


def network_posterior(x: Floats, w: Floats, a: Floats, v: Floats, b: Floats) -> Floats:
    """P(ω_i | x) = softmax_i(V tanh(W x + a) + b), for one point (d,)."""
    hidden = np.tanh(w @ x + a)
    return softmax(v @ hidden + b)[0]


class NeuralModel(PosteriorModel, frozen=True, tag="neural"):
    title: ClassVar[str] = "Neural network"
    objective_name: ClassVar[str] = "Penalised loss"
    has_hidden_layer: ClassVar[bool] = True
    fits_slowly: ClassVar[bool] = True
    formula = r"g_i(x) = v_i^\top \tanh(W x + a) + b_i + \ln \frac{P(\omega_i)}{N_i / N}"

    hidden: Annotated[
        int,
        Meta(
            ge=1,
            le=128,
            title="Hidden units",
            description="Each tanh unit is one soft line. More of them bend the boundary more.",
        ),
    ] = 16
    penalty: PenaltySetting = 0.01

    def fit(self, training: Training) -> "NeuralFit":
        sample, present = training.sample, training.sample.counts > 0
        limits.refuse_past(limits.CELLS, len(sample.labels) * self.hidden, "points × hidden units")
        standardiser = Standardiser.of(winsorised(sample.values))
        loss = _Loss(standardiser(sample.values), one_hot(sample), self.hidden, self.penalty)
        seeded = loss.seeded(training.seed)
        descent, start = Descent(seeded, seeded), None
        if present.sum() > 1:
            layers = _from_start(training.start, self.hidden, standardiser, present)
            warm = loss.at(_flat(*layers)) if layers else None
            stopping = training, MOST_STEPS, loss.negligible
            # Points that have only moved are followed calmly. New ones are learnt in full.
            is_dragged = _counts_in(training.start, self.hidden, sample.classes) == tuple(
                sample.counts
            )
            worst = guessing_loss(loss.targets) * (WORST_START if is_dragged else 1)
            if warm and warm.loss < worst + loss.penalty(seeded):
                descent = descend(loss.at, warm, *stopping, gradual=is_dragged)
            else:
                descent = descend(loss.at, loss.at(seeded), *stopping)
                descent = past_plateaus(loss.at, descent, *stopping, loss.noise)
            start = _as_start(*loss.layers(descent.resume), standardiser, sample.counts)
        first, second = loss.layers(descent.weights)
        return NeuralFit(
            present=present,
            parameter_count=len(descent.weights) if present.any() else 0,
            notes=descent.notes,
            objective=descent.objective,
            start=start,
            standardiser=standardiser,
            first=first,
            second=second,
            log_proportions=log_proportions(sample),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class NeuralFit(ScoringFit):
    standardiser: Standardiser
    first: Floats  # (hidden, d + 1), on standardised features; each layer's biases come last
    second: Floats  # (present classes, hidden + 1)
    log_proportions: Floats

    def scores(self, points: Floats) -> Floats:
        def outputs(batch: Floats) -> Floats:
            return self.second @ _activations(self.first, self.standardiser(batch))

        result = in_batches(outputs, points, unwatched, CACHED // len(self.first))
        return result - self.log_proportions[:, None]

    def scores_on_grid(self, xs: Floats, ys: Floats) -> Bands:
        return interpolated(self.scores, xs, ys, (self._degree(0, xs), self._degree(1, ys)))

    def hidden_layer(self) -> HiddenLayer:
        outputs = self.second.copy()
        outputs[:, -1] -= self.log_proportions
        return HiddenLayer(self.first @ self.standardiser.matrix, outputs)

    def curvature_bound(self, units: Floats) -> float:
        slopes = abs(self.first[:, :2] * self.standardiser.gain * units).max(axis=1)
        return 0.39 * (abs(self.second[:, :-1]) @ slopes**2).max()  # |tanh''| / 2 < 0.39

    def _degree(self, feature: int, axis: Floats) -> int:
        """The degree of polynomial that follows the scores along an axis to within GRID_ERROR.

        For u in [-1, 1], tanh(s u + a) has its poles pi / 2s off the real line. So each further
        degree divides the error by exp(asinh(pi / 2s)).
        """
        half = abs(axis[-1] - axis[0]) / 2 * self.standardiser.gain[feature]
        rates = np.arcsinh(np.pi / 2 / (np.abs(self.first[:, feature]) * half).clip(1e-9, 1e9))
        errors = np.abs(self.second[:, :-1]) @ np.exp(-np.outer(rates, range(len(axis))))
        return int(np.count_nonzero(4 * errors.max(axis=0, initial=0) > GRID_ERROR))

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        weights = self.second[self.place_of(label)]
        return {"output weights": weights[:-1], "bias": weights[-1]}


def _activations(first: Floats, inputs: Floats) -> Floats:
    """(tanh(W z + a), 1), as (hidden + 1, n)."""
    units = np.empty((len(first) + 1, inputs.shape[1]))
    np.tanh(np.matmul(first, inputs, out=units[:-1]), out=units[:-1])
    units[-1] = 1
    return units


def _flat(first: Floats, second: Floats) -> Floats:
    return np.concatenate([first.ravel(), second.ravel()])


class _Loss:
    """The summed cross-entropy plus the penalty, as a function of both layers' weights in a row."""

    def __init__(self, inputs: Floats, targets: Floats, hidden: int, penalty: float) -> None:
        self.inputs, self.targets, self.hidden = inputs, targets, hidden
        features = min(len(inputs) - 1, NOISY_FEATURES, inputs.shape[1] / POINTS_PER_FEATURE)
        self._noisiness = max(features / 2, 1)  # 1 on the plane
        self.penalties = np.full(hidden * len(inputs) + len(targets) * (hidden + 1), float(penalty))
        for layer in self.layers(self.penalties):
            layer[:, -1] = 0

    def layers(self, weights: Floats) -> tuple[Floats, Floats]:
        cut = self.hidden * len(self.inputs)
        return weights[:cut].reshape(self.hidden, -1), weights[cut:].reshape(-1, self.hidden + 1)

    def seeded(self, seed: int) -> Floats:
        """The initial weights: random hidden units spread over the data, and outputs of zero."""
        random, dimensions = np.random.default_rng(seed), len(self.inputs) - 1
        slopes = random.standard_normal((self.hidden, dimensions))
        slopes /= norm(slopes, axis=1, keepdims=True)
        biases = random.uniform(-1.5, 1.5, self.hidden)
        first = max(1, STEEPNESS * self.hidden**0.5) * np.column_stack([slopes, biases])
        return _flat(first, np.zeros((len(self.targets), self.hidden + 1)))

    def penalty(self, weights: Floats) -> float:
        return float(self.penalties * weights @ weights) / 2

    def noise(self, loss: float) -> float:
        """The decrease in the loss that one step gets by fitting noise (an empirical rule)."""
        return self._noisiness * (0.2 * loss**0.5 + 0.01)

    def negligible(self, loss: float) -> float:
        """The decrease at which to stop. It shrinks with the loss, to separate a few points."""
        return min(self.noise(loss), self._noisiness * (0.04 * loss + 0.01))

    def at(self, weights: Floats) -> Iterate:
        first, second = self.layers(weights)
        loss, gradient = self.penalty(weights), self.penalties * weights
        count, size = self.inputs.shape[1], CACHED // self.hidden
        for begin in range(0, count, size):
            part = slice(begin, begin + size)
            passed = _ForwardPass(first, second, self.inputs[:, part], self.targets[:, part])
            loss += passed.loss
            gradient += passed.backward(passed.posterior - self.targets[:, part])

        def gradient_and_step() -> tuple[Floats, Floats]:
            """A damped Gauss-Newton step."""
            is_small = count <= min(size, CURVATURE_POINTS)
            some = passed if is_small else _ForwardPass(first, second, *self._subsample)
            ridge = self.penalties + min(BASE_DAMPING, loss / 2) + DAMPING * norm(gradient)
            share = len(some.posterior[0]) / count

            def curvature_times(change: Floats) -> Floats:
                return some.backward(some.tangent(*self.layers(change))) / share + ridge * change

            return gradient, conjugate_gradients(curvature_times, -gradient, INNER_STEPS)

        return Iterate(weights, loss, gradient_and_step)

    @cached_property
    def _subsample(self) -> tuple[Floats, Floats]:
        """The inputs and targets of a stratified subsample."""
        count = self.inputs.shape[1]
        evenly = np.linspace(0, count - 1, min(count, CURVATURE_POINTS)).round().astype(int)
        rows = np.argsort(self.targets.argmax(axis=0), kind="stable")[evenly]
        return self.inputs.take(rows, axis=1), self.targets.take(rows, axis=1)


class _ForwardPass:
    """The forward pass of some points, with what its derivatives need."""

    def __init__(self, first: Floats, second: Floats, inputs: Floats, targets: Floats) -> None:
        self.inputs, self.units = inputs, _activations(first, inputs)
        self.loss, self.posterior = cross_entropy(second @ self.units, targets)
        self.slopes, self.outgoing = np.square(self.units[:-1]), second[:, :-1].copy()
        np.subtract(1, self.slopes, out=self.slopes)

    def tangent(self, in_first: Floats, in_second: Floats) -> Floats:
        """The Jacobian-vector product: the change in the posteriors for changes in the layers."""
        in_units = in_first @ self.inputs
        in_units *= self.slopes
        change = in_second @ self.units + self.outgoing @ in_units
        change *= self.posterior
        change -= self.posterior * change.sum(axis=0)
        return change

    def backward(self, errors: Floats) -> Floats:
        """Backpropagation, from the scores to the weights."""
        at_units = self.outgoing.T @ errors
        at_units *= self.slopes
        return _flat(at_units @ self.inputs.T, errors @ self.units.T)


def _as_start(
    first: Floats, second: Floats, standardiser: Standardiser, counts: Integers
) -> Matrix:
    """The layers as a start. Each unit's row has its weights in data units, bias and outputs.

    The next row holds the classes' biases. So a start outlasts a change in the standardisation,
    and in which classes have points. A last row, which may be absent, counts each class's points.
    """
    rows = np.zeros((len(first) + 2, first.shape[1] + len(counts)))
    rows[:-2, : first.shape[1]] = first @ standardiser.matrix
    rows[:-1, first.shape[1] + np.flatnonzero(counts)] = second.T
    rows[-1, first.shape[1] :] = counts
    return as_matrix(rows)


def _counts_in(start: Matrix | None, hidden: int, classes: int) -> Vector:
    """How many points each class had when the start was fitted, if it says."""
    return tuple(start[-1][-classes:]) if start and len(start) == hidden + 2 else ()


def _from_start(
    start: Matrix | None, hidden: int, standardiser: Standardiser, present: Mask
) -> tuple[Floats, Floats] | None:
    """The layers of a stored start, if it suits."""
    centre, gain = standardiser
    width = len(centre) + 1 + len(present)
    if not start or len(start) - hidden not in (1, 2) or any(len(row) != width for row in start):
        return None
    rows = np.array(start[: hidden + 1], float)
    slopes, biases = rows[:-1, : len(centre)], rows[:-1, len(centre)]
    with np.errstate(all="ignore"):
        first = np.column_stack([np.where(gain > 0, slopes / gain, 0), biases + slopes @ centre])
    second = rows[:, -len(present) :].T[present]
    return (first, second) if np.abs(_flat(first, second)).max() < LARGEST_START else None
