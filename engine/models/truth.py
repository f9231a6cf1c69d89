"""The model that knows the answer: each class's true distribution."""

from typing import ClassVar

from engine.models.model import DensityFit, Learnt, Model, Training


class TruthModel(Model, frozen=True, tag="truth"):
    title: ClassVar[str] = "True distributions"
    learns: ClassVar[Learnt] = "nothing"
    reads_truth: ClassVar[bool] = True
    plane_only: ClassVar[bool] = True

    def fit(self, training: Training) -> DensityFit:
        return DensityFit(densities=training.truths, parameter_count=0)
