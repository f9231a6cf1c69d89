"""A user's own scikit-learn classifier as a scene's model. No file ever holds one."""

from dataclasses import replace
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.models.estimator import PRIOR_TERM, Estimator, EstimatorFit, EstimatorModel
from engine.models.estimator_calls import calling
from engine.models.model import Training


class OwnEstimatorModel(EstimatorModel, frozen=True, tag="estimator"):
    title: ClassVar[str] = "Your own estimator"
    can_be_saved: ClassVar[bool] = False

    estimator: Annotated[
        Estimator,
        Meta(
            title="Estimator",
            description="A scikit-learn classifier, given from Python.",
            extra={"hidden": True},
        ),
    ]

    @classmethod
    def of(cls, estimator: object) -> Self:
        """Keeps a clone, so that neither a fit nor a later change of the original reaches it."""
        if isinstance(estimator, type):
            raise InputError(f"model must be an instance, such as {estimator.__name__}()")
        if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
            raise InputError(
                "model must be a model, such as parse_model(“knn”) gives, "
                "or a scikit-learn classifier"
            )
        from sklearn.base import clone, is_classifier

        with calling(type(estimator).__name__, "be a model"):
            if not is_classifier(estimator):
                raise TypeError("it is not a classifier")
            return cls(clone(estimator))

    @property
    def name(self) -> str:
        return _name(self.estimator)

    @property
    def formula(self) -> str:
        return r"g_i(x) = \ln q(\omega_i \mid x)" + PRIOR_TERM

    @property
    def as_reported(self) -> object:
        return {"kind": self.kind, "name": self.name, "corrected": self.corrected}

    def unfitted(self, inputs: Floats) -> Estimator:
        from sklearn.base import clone

        return clone(self.estimator)

    def described(self, fit: EstimatorFit, training: Training) -> EstimatorFit:
        return replace(fit, size="Fitted by scikit-learn")


def _name(estimator: Estimator) -> str:
    """Its class's name. A pipeline's also names its last step."""
    name = type(estimator).__name__
    return f"{name} ({_name(estimator.steps[-1][1])})" if hasattr(estimator, "steps") else name
