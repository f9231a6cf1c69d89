"""The perceptron, from scikit-learn: each point on the wrong side is added to the weights."""

from dataclasses import replace
from typing import Annotated, ClassVar

from msgspec import Meta

from engine.core.arrays import Floats
from engine.models.estimator import PRIOR_TERM, Estimator, EstimatorFit, EstimatorModel
from engine.models.model import Learnt, Training
from engine.models.softmax import Standardiser


class PerceptronModel(EstimatorModel, frozen=True, tag="perceptron"):
    title: ClassVar[str] = "Perceptron"
    learns: ClassVar[Learnt] = "the boundary"

    passes: Annotated[
        int,
        Meta(ge=1, le=1000, title="Passes", description="How often it goes through the points."),
    ] = 50
    averaged: Annotated[
        bool,
        Meta(
            title="Average the weights",
            description="Use the mean of the weights over all steps. Off: use the last ones, "
            "which never settle where the classes overlap.",
        ),
    ] = True

    @property
    def formula(self) -> str:
        return r"g_i(x) = \ln q_i(w^\top x + b)" + PRIOR_TERM

    def standardiser(self, training: Training) -> Standardiser:
        return Standardiser.of(training.sample.values)

    def unfitted(self, inputs: Floats) -> Estimator:
        """scikit-learn's `Perceptron`, in the general form that can also average."""
        from sklearn.linear_model import SGDClassifier

        rule = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1}
        return SGDClassifier(**rule, max_iter=self.passes, tol=None, average=self.averaged)

    def described(self, fit: EstimatorFit, training: Training) -> EstimatorFit:
        count = fit.estimator.coef_.size + fit.estimator.intercept_.size
        return replace(fit, parameter_count=count, is_linear=True)
