"""Your own line: a two-class logistic model whose weights are set by hand."""

from typing import Annotated, ClassVar, Self

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from engine.core import limits
from engine.core.arrays import Floats, Vector, as_vector
from engine.core.record import Coordinate
from engine.models.logistic import LogisticFit
from engine.models.model import Learnt, PosteriorModel, Training
from engine.models.softmax import Standardiser, log_proportions


def line_posterior(x: Floats, w: Floats) -> Floats:
    """P(ω_2 | x) = 1 / (1 + exp(-(w_0 + w_1 x_1 + w_2 x_2))), for points (n, 2)."""
    return 1 / (1 + np.exp(-(w[0] + x @ w[1:])))


class LineModel(PosteriorModel, frozen=True, tag="line"):
    title: ClassVar[str] = "Your own line"
    learns: ClassVar[Learnt] = "nothing"
    plane_only: ClassVar[bool] = True
    formula = r"\ln \frac{P(\omega_2 \mid x)}{P(\omega_1 \mid x)} = w_0 + w_1 x_1 + w_2 x_2"

    weights: Annotated[
        tuple[Coordinate, Coordinate, Coordinate],
        Meta(
            title="Weights",
            description="w₀ + w₁x₁ + w₂x₂ is the log-odds of the second class against the first.",
        ),
    ] = (0.0, 1.0, -1.0)

    @property
    def line(self) -> Vector:
        return self.weights

    def with_line(self, weights: Vector) -> Self:
        return replace(self, weights=weights)

    def transformed(self, matrix: Floats, shift: Floats) -> Self:
        # w·x = v·(matrix x + shift) - v·shift, where v = inv(matrix)' w
        slopes = np.linalg.solve(matrix.T, self.weights[1:])
        weights = as_vector([self.weights[0] - slopes @ shift, *slopes])
        limits.check_magnitude(weights, "the line's weights")
        return self.with_line(weights)

    def fit(self, training: Training) -> "LineFit":
        sample = training.sample.where(training.sample.labels < 2)
        present = np.arange(sample.classes) < 2
        classes, dimensions = int(present.sum()), sample.values.shape[1]
        # Without points of both classes, the line counts as drawn for equal proportions.
        proportions = np.full(classes, -np.log(classes))
        if sample.counts[present].all():
            proportions = log_proportions(sample)

        biases, slopes, notes = np.zeros(classes), np.zeros((classes, dimensions)), []
        if classes < 2:
            notes.append("the line needs a second class")
        elif dimensions < 2 and not training.is_one_dimensional:
            biases = proportions
            notes.append("the line needs both features, so the priors decide")
        else:
            biases[1], slopes[1, :2] = self.weights[0], self.weights[1 : 1 + dimensions]
        if further := training.names[2:]:
            notes.append(f"{', '.join(further)}: left out, since a line parts only two classes")

        log_odds = biases[-1] - biases[0] + sample.values @ slopes[-1]
        signs = 2 * sample.labels - 1
        loss = np.logaddexp(0, -signs * log_odds).sum() if classes == 2 else 0
        return LineFit(
            present=present,
            parameter_count=1 + min(dimensions, 2),
            notes=tuple(notes),
            objective=(float(loss),),
            standardiser=Standardiser(np.zeros(dimensions), np.ones(dimensions)),
            degree=1,
            weights=np.column_stack([slopes, biases]),
            log_proportions=proportions,
        )


class LineFit(LogisticFit):
    """A logistic fit in the data's own units. Its scores skip the standardiser's clipping."""

    def scores(self, points: Floats) -> Floats:
        slopes, biases = self.weights[:, :-1], self.weights[:, -1]
        return slopes @ points.T + (biases - self.log_proportions)[:, None]
