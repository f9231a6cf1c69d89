"""The models. A new one is a file in this folder and a line in `AnyModel`."""

from typing import get_args

from engine.models.gaussian import GaussianModel
from engine.models.knn import KnnModel
from engine.models.line import LineModel
from engine.models.logistic import LogisticModel
from engine.models.mixture import MixtureModel
from engine.models.model import DensityFit, Fit, Model, Training
from engine.models.naive_bayes import NaiveBayesModel
from engine.models.nearest_mean import NearestMeanModel
from engine.models.neural import NeuralModel
from engine.models.parzen import ParzenModel
from engine.models.perceptron import PerceptronModel
from engine.models.svm import SvmModel
from engine.models.trees import ForestModel, TreeModel
from engine.models.truth import TruthModel

AnyModel = (  # in the order of the menu
    GaussianModel
    | NaiveBayesModel
    | MixtureModel
    | ParzenModel
    | KnnModel
    | NearestMeanModel
    | LogisticModel
    | NeuralModel
    | TreeModel
    | ForestModel
    | SvmModel
    | PerceptronModel
    | LineModel
    | TruthModel
)  # fmt: skip

MODELS: dict[str, type[AnyModel]] = {model().kind: model for model in get_args(AnyModel)}

__all__ = ["MODELS", "AnyModel", "DensityFit", "Fit", "Model", "Training"]
