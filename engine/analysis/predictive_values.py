"""How far a rule's answers can be believed, which depends on how common each class is."""

from engine.analysis.analysis import Analysis
from engine.analysis.sources import ROLES, Source, roc_on, scores_on
from engine.core.points import Role
from engine.decision.natural_frequencies import People
from engine.decision.precision_recall import PrecisionRecall
from engine.decision.roc import Contrast, one_against_rest, operating_points, rest_weights


def people_on(analysis: Analysis, source: Source, precise: bool = True) -> People | None:
    """The scores on a source as 1,000 people, or None if they are unknown."""
    scores = scores_on(analysis, source, precise)
    return People.of(scores, analysis.positive) if scores else None


def precision_recall_on(
    analysis: Analysis, source: Source, precise: bool = True, contrast: Contrast | None = None
) -> PrecisionRecall | None:
    """The curve, with the classes weighed as in the scores. None if no case is positive."""
    positive, rest = contrast = contrast or analysis.contrast()
    roc, scores = roc_on(analysis, source, precise, contrast), scores_on(analysis, source, precise)
    if not roc or not scores or not scores.priors[positive]:
        return None
    priors = scores.priors
    mix = rest_weights(priors, rest > 0, positive)
    if source in ROLES and abs(mix - rest).max() > 1e-12:  # held-out points in other proportions
        role = Role[source.upper()]
        inputs = analysis.log_likelihoods_of(role), analysis.sample(role), contrast, mix
        roc = analysis.memo(("reweighted roc", role), one_against_rest, *inputs) or roc
    prevalence = float(priors[positive] / (priors[positive] + priors[rest > 0].sum()))
    return PrecisionRecall(roc, prevalence, operating_points(scores.rates, Contrast(positive, mix)))
