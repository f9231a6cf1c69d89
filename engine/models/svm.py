"""The support vector machine, from scikit-learn."""

from dataclasses import replace
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from engine.core import limits
from engine.core.arrays import Floats
from engine.core.wording import counted
from engine.models.estimator import PRIOR_TERM, Estimator, EstimatorFit, EstimatorModel
from engine.models.model import Learnt, Training
from engine.models.softmax import Standardiser
from engine.models.standardising import NO_SPREAD, StandardiseSetting, standard_units, winsorised

KERNELS = {"linear": "Linear", "poly": "Polynomial", "rbf": "Gaussian (RBF)"}
MOST_POINTS = 20_000  # a fit's time grows as their square
MOST_STEPS = 200_000


class SvmModel(EstimatorModel, frozen=True, tag="svm"):
    title: ClassVar[str] = "Support vector machine"
    abbreviation: ClassVar[str] = "SVM"
    learns: ClassVar[Learnt] = "the boundary"

    kernel: Annotated[
        Literal["linear", "poly", "rbf"],
        Meta(
            title="Kernel",
            description="Linear gives straight boundaries, and the others curved ones.",
            extra={"labels": KERNELS},
        ),
    ] = "rbf"
    c: Annotated[
        float,
        Meta(
            ge=1e-3,
            le=1e6,
            title="C",
            description="The cost of a point inside the margin. More narrows the margin.",
        ),
    ] = 1.0
    degree: Annotated[
        int, Meta(ge=1, le=6, title="Degree", description="Of the polynomial kernel.")
    ] = 3
    gamma: Annotated[
        Annotated[float, Meta(ge=1e-3, le=1e4)] | None,
        Meta(
            title="Gamma",
            description="More makes the kernel narrower and the boundary more bent. Automatic: "
            "1 over the sum of the features' variances.",
            extra={"rare": True},
        ),
    ] = None
    standardise: StandardiseSetting = None

    @property
    def formula(self) -> str:
        score = r"w^\top x" if self.kernel == "linear" else r"\sum_n \alpha_n y_n K(x_n, x)"
        return rf"g_i(x) = \ln q_i({score} + b)" + PRIOR_TERM

    def uses(self, setting: str) -> bool:
        used = {"degree": self.kernel == "poly", "gamma": self.kernel != "linear"}
        return used.get(setting, True)

    def fit(self, training: Training) -> EstimatorFit:
        limits.refuse_past(MOST_POINTS, len(training.sample.labels), "training points for an SVM")
        return super().fit(training)

    def standardiser(self, training: Training) -> Standardiser:
        centre, _ = Standardiser.of(winsorised(training.sample.values))
        units = self._units(training)
        return Standardiser(centre, np.ones_like(centre) if units is None else 1 / units)

    def unfitted(self, inputs: Floats) -> Estimator:
        from sklearn.svm import SVC

        variance = winsorised(inputs).var(axis=0).sum()
        gamma = self.gamma or (1 / variance if variance > NO_SPREAD else 1.0)
        settings = {"degree": self.degree, "gamma": gamma, "coef0": 1, "max_iter": MOST_STEPS}
        return SVC(C=self.c, kernel=self.kernel, **settings)

    def described(self, fit: EstimatorFit, training: Training) -> EstimatorFit:
        svm, is_linear = fit.estimator, self.kernel == "linear"
        weights = svm.coef_.size if is_linear else np.count_nonzero(svm.dual_coef_)
        stopped = ("the SVM stopped short of its optimum; try a smaller C",) * bool(svm.fit_status_)
        counts = zip(svm.classes_.tolist(), svm.n_support_, strict=True)
        return replace(
            fit,
            parameter_count=int(weights) + len(svm.intercept_),
            size=counted(len(svm.support_), "support vector"),
            by_class={label: {"support vectors": count} for label, count in counts},
            is_linear=is_linear,
            units=self._units(training),
            notes=(*fit.notes, *stopped),
        )

    def _units(self, training: Training) -> Floats | None:
        """Automatically, features in like units share one: angles stay, and C means the same."""
        values = training.sample.values
        units = standard_units(self.standardise, training, robust=True)
        is_scale_free = self.kernel != "linear" and self.gamma is None
        if units is not None or self.standardise is False or is_scale_free or not len(values):
            return units
        spread = winsorised(values).std(axis=0).max()
        return np.full(values.shape[1], spread) if spread > NO_SPREAD else None
