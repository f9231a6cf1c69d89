"""The models. A new one is a file in this folder and a line in `AnyModel`."""

from typing import get_args

from engine.models.gaussian import GaussianModel
from engine.models.model import DensityFit, Fit, Model, Training
from engine.models.truth import TruthModel

AnyModel = (  # in the order of the menu
    GaussianModel
    | TruthModel
)  # fmt: skip

MODELS: dict[str, type[AnyModel]] = {model().kind: model for model in get_args(AnyModel)}

__all__ = ["MODELS", "AnyModel", "DensityFit", "Fit", "Model", "Training"]
