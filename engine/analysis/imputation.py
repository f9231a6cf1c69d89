"""Mean imputation: the tempting wrong answer to a feature that is not observed."""

from functools import cached_property

import numpy as np

from engine.analysis.analysis import Analysis, chosen_priors
from engine.core.arrays import Floats
from engine.core.categories import typical_values
from engine.core.points import Role
from engine.densities import Density, Gaussian
from engine.models import Fit
from engine.models.missing import FilledFit


class MeanImputed(Analysis):
    """The same model, with the overall mean in place of each feature that is not observed."""

    @cached_property
    def means(self) -> tuple[float | None, ...]:
        """None for a feature that is observed. A categorical one gets its commonest value."""
        mean = typical_values(self.sample(Role.TRAINING).values, self.categories)
        if self.scene.model.reads_truth:
            priors = chosen_priors(
                self.scene, self.sample(Role.TRAINING).counts, self.learnt.present
            )
            pairs = zip(priors, self.scene.truths, strict=True)
            mean = sum((p * _mean_of(truth) for p, truth in pairs if truth), np.zeros(2))
        return tuple(None if k in self.observed else float(m) for k, m in enumerate(mean))

    @cached_property
    def fit(self) -> Fit:
        return self.memo("fit", FilledFit.of, self.learnt, self.means)


def mean_imputed(analysis: Analysis) -> MeanImputed | None:
    """None if every feature is observed."""
    scene = analysis.scene
    if not analysis.learner.is_partial or scene.layout == "line":
        return None
    return MeanImputed(
        scene,
        all_features=analysis.all_features,
        memo=analysis.memo.child("mean imputed"),
        progress=analysis.progress,
        learnt=analysis.learnt,
    )


def _mean_of(density: Density) -> Floats:
    if isinstance(density, Gaussian):
        return np.array(density.mean)
    return sum((masses @ points for points, masses, _ in density.nodes(2000)), np.zeros(2))
