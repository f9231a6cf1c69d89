"""The predictive beside the plug-in rule, and classifiers drawn from the posterior."""

from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.core.points import Role
from engine.models import Fit

NOT_PREDICTIVE = (
    "this needs a Gaussian or logistic model whose Estimate, under More, is Predictive "
    "(estimate=bayes)"
)


def plug_in_of(analysis: Analysis) -> Analysis:
    """The same scene, decided by one estimate of the parameters: ML or MAP."""
    if not (model := analysis.scene.model.plug_in):
        raise InputError(NOT_PREDICTIVE)
    return analysis.beside("plug-in", analysis.scene.but(model=model))


def posterior_draws(analysis: Analysis) -> list[Analysis]:
    """The same scene, decided by each of its view's draws of the parameters from the posterior."""
    if not analysis.scene.model.plug_in:
        raise InputError(NOT_PREDICTIVE)
    fits = [analysis.learnt.drawn(seed) for seed in draw_seeds(analysis)]
    return [_decided_by(analysis, fit) for fit in fits]


def _decided_by(analysis: Analysis, fit: Fit) -> Analysis:
    return Analysis(analysis.scene, all_features=analysis.all_features, learnt=fit)


def draw_seeds(analysis: Analysis) -> list[tuple[int, int]]:
    """They do not depend on the points, so that each draw moves smoothly with a drag."""
    view = analysis.scene.view.predictive
    return [(view.seed, index) for index in range(view.draws)]


def mean_doubt(analysis: Analysis) -> float | None:
    """1 - the largest posterior, averaged over the training points. None if there are none."""
    if not len(analysis.rows(Role.TRAINING)):
        return None
    posterior = analysis.rule.posterior(analysis.log_likelihoods_of(Role.TRAINING))
    return float(1 - posterior.max(axis=0).mean())
