"""The models that are offered for the digits, each with settings that suit 64 pixels."""

from typing import NamedTuple

from engine.models.gaussian import GaussianModel
from engine.models.knn import KnnModel
from engine.models.logistic import LogisticModel
from engine.models.naive_bayes import NaiveBayesModel

DigitsModel = GaussianModel | NaiveBayesModel | KnnModel | LogisticModel


class Family(NamedTuple):
    title: str
    model: DigitsModel
    settings: tuple[str, ...]  # those worth changing


FAMILIES = {
    "gaussian": Family("Per-class Gaussian", GaussianModel(shrinkage=0.25), ("shrinkage",)),
    "shared": Family("Shared Gaussian", GaussianModel(shared=True, shrinkage=0.1), ("shrinkage",)),
    "naive": Family("Gaussian naive Bayes", NaiveBayesModel(), ()),
    "binary": Family(
        "Binary naive Bayes", NaiveBayesModel(marginal="binary"), ("threshold", "smoothing")
    ),
    "knn": Family("Nearest neighbours", KnnModel(k=3), ("k", "weights", "metric")),
    "softmax": Family("Softmax", LogisticModel(penalty=1), ("penalty",)),
}


def family_of(model: DigitsModel) -> str:
    if isinstance(model, GaussianModel):
        return "shared" if model.shared else "gaussian"
    if isinstance(model, NaiveBayesModel):
        return "binary" if model.marginal == "binary" else "naive"
    return "knn" if isinstance(model, KnnModel) else "softmax"
