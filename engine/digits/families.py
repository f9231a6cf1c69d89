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
    defined_by: tuple[str, ...] = ()  # the settings that tell it from an earlier one of its kind


FAMILIES = {
    "gaussian": Family("Per-class Gaussian", GaussianModel(shrinkage=0.25), ("shrinkage",)),
    "shared": Family(
        "Shared Gaussian", GaussianModel(shared=True, shrinkage=0.1), ("shrinkage",), ("shared",)
    ),
    "naive": Family("Gaussian naive Bayes", NaiveBayesModel(), ()),
    "binary": Family(
        "Binary naive Bayes",
        NaiveBayesModel(marginal="binary"),
        ("threshold", "smoothing"),
        ("marginal",),
    ),
    "knn": Family("Nearest neighbours", KnnModel(k=3), ("k", "weights", "metric")),
    "softmax": Family("Softmax", LogisticModel(penalty=1), ("penalty",)),
}


def family_of(model: DigitsModel) -> str:
    """The name of the last family whose kind and defining settings the model has."""
    return next(
        name
        for name, family in reversed(FAMILIES.items())
        if type(model) is type(family.model)
        and all(getattr(model, each) == getattr(family.model, each) for each in family.defined_by)
    )
