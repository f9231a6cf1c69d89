"""Logistic and softmax regression, on the features and their products, by Newton's method."""

import dataclasses
import math
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import combinations_with_replacement
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace
from numpy.typing import ArrayLike

from engine.core import limits
from engine.core.arrays import CACHED, Floats, Integers, Matrix, as_matrix, softmax
from engine.core.grid import Bands
from engine.core.progress import in_batches, unwatched
from engine.densities.density import inverse
from engine.models.descent import Descent, Iterate, descend
from engine.models.expected_softmax import log_expected_softmax
from engine.models.fast.coarse_grid import coarsely
from engine.models.fast.smooth_grid import interpolated
from engine.models.model import Fit, PosteriorModel, Training
from engine.models.scoring import ScoringFit, within_reach
from engine.models.softmax import (
    PenaltySetting,
    Standardiser,
    cross_entropy,
    guessing_loss,
    log_proportions,
    one_hot,
)
from engine.models.workings import WeightPath

MOST_WEIGHTS = 2_500  # Newton's method solves this many equations at each step
MOST_STEPS = {"newton": 200, "gradient": 500}
METHODS = {"newton": "Newton", "gradient": "Gradient descent"}
TOLERANCE = 1e-9  # in the summed loss
LEAST_PENALTY = 1e-4  # a weaker one leaves the loss too flat to settle the weights
RIDGE = 1e-11  # of the Hessian's diagonal: keeps it invertible where weights are redundant


def logistic_posterior(w: Floats, phi: Floats) -> Floats:
    """P(ω_i | x) = softmax_i(w_i' φ(x)), for weights (classes, terms) and features (terms, n)."""
    return softmax(w @ phi)[0]


def logistic_gradient(q: Floats, t: Floats, phi: Floats) -> Floats:
    """The gradient in w of the cross-entropy -Σ t ln q, for posteriors q and one-hot targets t."""
    return (q - t) @ phi.T


class LogisticModel(PosteriorModel, frozen=True, tag="logistic"):
    title: ClassVar[str] = "Logistic regression"
    objective_name: ClassVar[str] = "Penalised loss"
    is_convex: ClassVar[bool] = True

    degree: Annotated[
        int,
        Meta(
            ge=1,
            le=10,
            title="Degree",
            description="1 gives straight boundaries, 2 conics, and more any polynomial curve.",
        ),
    ] = 1
    penalty: PenaltySetting = 0.01
    method: Annotated[
        Literal["newton", "gradient"],
        Meta(
            title="Fit by",
            description="Newton's method needs a few steps. Gradient descent is slow enough to "
            "watch, and may stop short of the optimum.",
            extra={"labels": METHODS, "rare": True},
        ),
    ] = "newton"
    estimate: Annotated[
        Literal["map", "bayes"],
        Meta(
            title="Estimate",
            description="MAP plugs in the best weights; with no penalty that is ML. The predictive "
            "averages over all the weights that the points allow.",
            extra={"labels": {"map": "MAP", "bayes": "Predictive"}, "rare": True},
        ),
    ] = "map"

    @property
    def plug_in(self) -> Self | None:
        return replace(self, estimate="map") if self.estimate == "bayes" else None

    @property
    def estimate_name(self) -> str:
        return "Predictive" if self.estimate == "bayes" else "MAP" if self.penalty else "ML"

    @property
    def formula(self) -> str:
        terms = "x" if self.degree == 1 else r"\phi(x)"
        return rf"g_i(x) = w_i^\top {terms} + b_i + \ln \frac{{P(\omega_i)}}{{N_i / N}}"

    def descents(self) -> dict[str, Self]:
        return {name: replace(self, method=method) for method, name in METHODS.items()}

    def fit(self, training: Training) -> "LogisticFit | LaplaceFit":
        sample, present = training.sample, training.sample.counts > 0
        classes = int(present.sum())
        terms = math.comb(sample.values.shape[1] + self.degree, self.degree)
        with_degree = f"with degree {self.degree}"
        limits.refuse_past(MOST_WEIGHTS, max(classes, 1) * terms, f"weights {with_degree}")
        limits.refuse_past(limits.CELLS, len(sample.labels) * (terms - 1), f"cells {with_degree}")

        standardiser = Standardiser.of(sample.values)
        descent = Descent(*np.zeros((2, classes, terms)))
        notes: tuple[str, ...] = ()
        earlier: list[Floats] = []
        # With a single optimum, a warm start changes only the number of steps.
        has_one_answer = classes > 1 and self.method == "newton" and self.penalty >= LEAST_PENALTY
        if classes > 1:
            inputs = monomials(standardiser(sample.values), self.degree)
            loss = _Loss(inputs, one_hot(sample), self.penalty, self.method == "newton")
            first = loss.resumed(training.start if has_one_answer else None)
            most = MOST_STEPS[self.method]
            descent = descend(loss.at, first, training, most, lambda _: TOLERANCE)
            earlier = loss.stepped_from[: len(descent.objective) - 1]
            if not self.penalty and loss.is_unbounded(descent):
                notes = ("separable classes: with no penalty the weights grow for ever; stopped",)
        peak = LogisticFit(
            present=present,
            parameter_count=max(classes - 1, 0) * terms,
            notes=notes or descent.notes,
            objective=descent.objective,
            start=as_matrix(descent.weights) if has_one_answer else None,
            standardiser=standardiser,
            degree=self.degree,
            weights=descent.weights,
            earlier=tuple(earlier),
            penalty=self.penalty,
            log_proportions=log_proportions(sample),
        )
        if self.estimate != "bayes" or classes < 2:
            return peak
        return LaplaceFit.of(peak, loss.posterior_root(descent.weights))


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticFit(ScoringFit):
    standardiser: Standardiser
    degree: int
    weights: Floats  # (present classes, terms), on `monomials`; the bias is the last
    log_proportions: Floats
    earlier: tuple[Floats, ...] = ()  # the weights before each step
    penalty: float = 0.0

    def scores(self, points: Floats) -> Floats:
        scores = self.weights @ monomials(self.standardiser(points), self.degree)
        scores -= self.log_proportions[:, None]
        return scores

    def scores_on_grid(self, xs: Floats, ys: Floats) -> Bands:
        return interpolated(self.scores, xs, ys, (self.degree, self.degree))

    def weight_path(self, points: Floats) -> WeightPath:
        inputs = self.standardiser(points)
        path, factors = np.array([*self.earlier, self.weights]), _factors(len(inputs), self.degree)
        return WeightPath(path, monomials(inputs, self.degree), factors.T, self.penalty)

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        if self.degree > 2:  # in the data's units, high powers would cancel each other's digits
            weights = self.weights[self.place_of(label)]
            return {"standardised weights": weights[:-1], "bias": weights[-1]}
        form = self._forms[self.place_of(label)]
        linear = {"weights": 2 * form[-1, :-1], "bias": form[-1, -1]}
        return linear if self.degree == 1 else {"quadratic weights": form[:-1, :-1], **linear}

    def quadrics(self) -> Floats | None:
        if self.degree > 2 or len(self.standardiser.gain) != 2:
            return None
        forms = self._forms.copy()
        forms[:, -1, -1] -= self.log_proportions
        return self.for_every_class(forms, 0)

    @cached_property
    def _forms(self) -> Floats:
        """Up to degree 2: for each class the symmetric Q with w'phi = h'Qh, where h = (x, 1)."""
        to_z = self.standardiser.matrix
        factors = _factors(len(to_z), self.degree)
        forms = np.zeros((len(self.weights), *to_z.shape))
        forms[:, factors[0], factors[1] if self.degree == 2 else -1] = self.weights
        return to_z.T @ (forms + forms.mT) @ to_z / 2


@dataclass(frozen=True, eq=False, kw_only=True)
class LaplaceFit(ScoringFit):
    """The predictive, with the weights' posterior taken as N(peak's weights, inverse Hessian)."""

    formula: ClassVar[str] = (
        r"g_i(x) = \ln \int P(\omega_i \mid x, w) \, p(w \mid D) \, dw"
        r" + \ln \frac{P(\omega_i)}{N_i / N}"
    )

    peak: LogisticFit
    root: Floats  # see `_Loss.posterior_root`

    @classmethod
    def of(cls, peak: LogisticFit, root: Floats) -> Self:
        common = {each.name: getattr(peak, each.name) for each in dataclasses.fields(Fit)}
        return cls(**common, peak=peak, root=root)

    def scores(self, points: Floats, rough: bool = False) -> Floats:
        size = max(32, 2_000 // len(self.peak.weights) ** 2)  # so that a batch fits the cache
        scores = in_batches(partial(self._log_predictive, rough=rough), points, unwatched, size)
        return scores - self.peak.log_proportions[:, None]

    def _log_predictive(self, points: Floats, rough: bool) -> Floats:
        peak = self.peak
        phi = monomials(peak.standardiser(points), peak.degree)
        phi = within_reach(phi)  # so that a variance, which holds its square, stays finite
        spread = (phi.T @ self.root).swapaxes(0, 1)
        means = (peak.weights[1:] - peak.weights[0]) @ phi
        return log_expected_softmax(means, spread @ spread.mT, rough)

    def scores_on_grid(self, xs: Floats, ys: Floats) -> Bands:
        return coarsely(self.scores, xs, ys)

    def parameters(self, label: int) -> dict[str, ArrayLike]:
        return self.peak.parameters(label)

    def weight_path(self, points: Floats) -> WeightPath:
        return self.peak.weight_path(points)

    def drawn(self, seed: tuple[int, ...]) -> LogisticFit:
        weights = self.peak.weights.copy()
        weights[1:] += self.root @ np.random.default_rng(seed).standard_normal(self.root.shape[2])
        return dataclasses.replace(self.peak, weights=weights)


def monomials(inputs: Floats, degree: int) -> Floats:
    """Every product of `degree` rows of (z, 1): all terms up to that degree, the constant last."""
    if degree == 1:
        return inputs
    first, *others = _factors(len(inputs), degree)
    terms = inputs[first]
    for rows in others:
        terms *= inputs[rows]
    return terms


@cache
def _factors(rows: int, degree: int) -> Integers:
    return np.array(list(combinations_with_replacement(range(rows), degree))).T


class _Loss:
    """The summed cross-entropy, plus half the penalty times the squared weights."""

    def __init__(self, inputs: Floats, targets: Floats, penalty: float, newton: bool) -> None:
        self.inputs, self.targets, self.newton = inputs, targets, newton
        self.penalties = np.full((len(targets), len(inputs)), float(penalty))
        self.penalties[:, -1] = 0
        self.stepped_from: list[Floats] = []
        # Two classes need one sigmoid, so the first keeps a score of 0.
        self.free = slice(1 if len(targets) == 2 else 0, None)

    def at(self, weights: Floats) -> Iterate:
        loss, posterior = cross_entropy(weights @ self.inputs, self.targets)
        decay = self.penalties * weights

        def gradient_and_step() -> tuple[Floats, Floats]:
            self.stepped_from.append(weights)
            gradient = logistic_gradient(posterior, self.targets, self.inputs) + decay
            step, slope = np.zeros_like(weights), gradient[self.free]
            if self.newton:
                solved = np.linalg.solve(self._hessian(posterior), slope.ravel())
                step[self.free] = -solved.reshape(slope.shape)
                if not self.free.start:  # a shift of all the biases would change nothing
                    step[:, -1] -= step[:, -1].sum() / len(step)
            else:
                step[self.free] = -self._learning_rate * slope
            return gradient, step

        return Iterate(weights, loss + float(np.vdot(decay, weights)) / 2, gradient_and_step)

    def resumed(self, start: Matrix | None) -> Iterate:
        """The first iterate: earlier weights if they suit and beat guessing, else zeros."""
        zeros = np.zeros_like(self.penalties)
        if not start or list(map(len, start)) != list(map(len, zeros)):
            return self.at(zeros)
        weights = np.clip(start, -1e6, 1e6)
        weights[: self.free.start] = 0
        weights[:, -1] -= weights[0, -1] if self.free.start else weights[:, -1].mean()
        warm = self.at(weights)
        return warm if warm.loss < guessing_loss(self.targets) else self.at(zeros)

    def posterior_root(self, weights: Floats) -> Floats:
        """R (classes - 1, terms, m). For standard normal z (m,), R z is a draw of the error in each
        later class's weights less the first's. Only those differences change a posterior.
        """
        hessian = self._hessian(softmax(weights @ self.inputs)[0])
        root = np.zeros((*weights.shape, len(hessian)))
        root[self.free] = inverse(np.linalg.cholesky(hessian)).T.reshape(root[self.free].shape)
        return root[1:] - root[0]

    def _hessian(self, posterior: Floats) -> Floats:
        """The sum over points of (diag q - qq') ⊗ phi phi', by pairs so that nothing cancels."""
        classes, terms = self.penalties.shape
        pairs, size = np.zeros((classes * terms,) * 2), max(1024, CACHED // (classes * terms))
        for begin in range(0, self.inputs.shape[1], size):
            part = slice(begin, begin + size)
            weighted = (posterior[:, None, part] * self.inputs[:, part]).reshape(len(pairs), -1)
            for end in range(terms, len(pairs), terms):  # each class with all the later ones
                pairs[end - terms : end, end:] -= weighted[end - terms : end] @ weighted[end:].T
        blocks, own = (pairs + pairs.T).reshape(classes, terms, classes, terms), np.arange(classes)
        blocks[own, :, own] = -blocks.sum(axis=2)  # q (1 - q) is q times the sum of the others
        penalties = self.penalties[self.free].ravel()
        hessian = blocks[self.free, :, self.free].reshape(len(penalties), -1)
        hessian.flat[:: len(hessian) + 1] += RIDGE * hessian.diagonal() + penalties + 1e-30
        return hessian

    @cached_property
    def _learning_rate(self) -> float:
        """The learning rate 1 / L, where L bounds the loss's curvature, so no step overshoots."""
        return 1 / (np.linalg.eigvalsh(self.inputs @ self.inputs.T)[-1] / 2 + self.penalties.max())

    def is_unbounded(self, descent: Descent) -> bool:
        """Whether some class is separable, so that larger weights would always do better."""
        if descent.objective[-1] < math.log(2):  # then every point is on its own side
            return True
        # At a true optimum Newton's last step vanishes. Here it still moves the log-odds.
        return np.ptp((descent.weights - descent.resume) @ self.inputs, axis=0).max() > 0.5
