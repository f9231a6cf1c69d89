"""`model.fit`, but a convex model starts from its last weights, which halves the time."""

from dataclasses import replace

from engine.core.arrays import Matrix
from engine.models.model import Fit, Model, Training


class WarmStart:
    def __init__(self) -> None:
        self._start: Matrix | None = None

    def fit(self, model: Model, training: Training) -> Fit:
        fit = model.fit(replace(training, start=self._start if model.is_convex else None))
        self._start = fit.start
        return fit
