"""A decision tree, and a random forest of them, from scikit-learn."""

from dataclasses import replace
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from engine.core.arrays import Floats, Integers
from engine.core.progress import Progress, unwatched
from engine.core.wording import counted
from engine.models.estimator import PRIOR_TERM, Estimator, EstimatorFit, EstimatorModel
from engine.models.model import Training
from engine.models.softmax import Standardiser

LEAF = 5  # points, so that a leaf's shares are more than 0 or 1
POINTS_PER_LEAF_POINT = 20  # fewer points than LEAF times this get smaller leaves
FAR = 1000  # deviations from 0, past which float32 leaves a feature under four digits
TREE_POINTS_AT_ONCE = 100_000  # trees times points that are grown between chances to cancel

Depth = Annotated[int, Meta(ge=1, le=30)]


class _TreesModel(EstimatorModel, frozen=True):
    def standardiser(self, training: Training) -> Standardiser:
        """Trees ignore units, but work in float32. A gain that is a power of 2 rounds nothing."""
        centre, gain = Standardiser.of(training.sample.values)
        return Standardiser(np.where(abs(centre) * gain > FAR, centre, 0), 2.0 ** np.frexp(gain)[1])


class TreeModel(_TreesModel, frozen=True, tag="tree"):
    title: ClassVar[str] = "Decision tree"

    depth: Annotated[
        Depth | None,
        Meta(
            title="Depth",
            description="The most questions on the way to a leaf. Automatic: any number, "
            f"but a leaf keeps at least {LEAF} points, or fewer in small data.",
        ),
    ] = None

    @property
    def formula(self) -> str:
        return r"g_i(x) = \ln \frac{n_i(x)}{n(x)}" + PRIOR_TERM

    def unfitted(self, inputs: Floats) -> Estimator:
        from sklearn.tree import DecisionTreeClassifier

        leaf = 1 if self.depth else min(max(len(inputs) // POINTS_PER_LEAF_POINT, 1), LEAF)
        return DecisionTreeClassifier(max_depth=self.depth, min_samples_leaf=leaf)

    def described(self, fit: EstimatorFit, training: Training) -> EstimatorFit:
        fit = _with_leaves(fit, [fit.estimator])
        return replace(fit, size=f"{fit.size}, depth {fit.estimator.get_depth()}")


class ForestModel(_TreesModel, frozen=True, tag="forest"):
    title: ClassVar[str] = "Random forest"

    trees: Annotated[
        int,
        Meta(
            ge=1,
            le=500,
            title="Trees",
            description="Each is grown on a resample of the points. Their posteriors are averaged.",
        ),
    ] = 100
    depth: Annotated[
        Depth | None,
        Meta(
            title="Depth",
            description="The most questions on the way to a leaf. Automatic: until each leaf "
            "holds one class.",
        ),
    ] = None

    @property
    def formula(self) -> str:
        return r"g_i(x) = \ln \frac{1}{T} \sum_t \frac{n_{ti}(x)}{n_t(x)}" + PRIOR_TERM

    def unfitted(self, inputs: Floats) -> Estimator:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(self.trees, max_depth=self.depth, warm_start=True)

    def train(
        self, estimator: Estimator, inputs: Floats, labels: Integers, progress: Progress
    ) -> None:
        """A few trees at a time, which gives the same forest and can be cancelled."""
        at_once = min(max(TREE_POINTS_AT_ONCE // len(labels), 1), 25)
        for grown in range(0, self.trees, at_once):
            progress(grown / self.trees)
            estimator.n_estimators = min(grown + at_once, self.trees)
            super().train(estimator, inputs, labels, unwatched)

    def described(self, fit: EstimatorFit, training: Training) -> EstimatorFit:
        fit = _with_leaves(fit, fit.estimator.estimators_)
        return replace(fit, size=f"{counted(self.trees, 'tree')}, {fit.size}")


def _with_leaves(fit: EstimatorFit, trees: list[Estimator]) -> EstimatorFit:
    """A tree's parameters are a threshold for each question, and the shares in each leaf."""
    shares = np.vstack([each.tree_.value[each.tree_.children_left < 0, 0] for each in trees])
    leaves, classes = shares.shape
    led = np.bincount(shares.argmax(axis=1), minlength=classes)
    return replace(
        fit,
        parameter_count=leaves - len(trees) + leaves * (classes - 1),
        size=f"{leaves:,} {'leaf' if leaves == 1 else 'leaves'}",
        by_class={
            label: {"leaves that it leads": led[place]}
            for place, label in enumerate(np.flatnonzero(fit.present).tolist())
        },
    )
