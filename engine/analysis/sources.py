"""The things that a rule can be scored on, under one set of names."""

from typing import Literal

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.integration import (
    BayesFloor,
    bayes_floor,
    known_truths,
    model_scores,
    true_roc,
    true_scores,
)
from engine.analysis.splitting import cross_validate
from engine.core.errors import InputError
from engine.core.points import Role
from engine.decision.evaluation import Evaluation
from engine.decision.roc import Contrast, Roc
from engine.decision.scores import Scores
from engine.scene.scene import Scene

Source = Literal["training", "validation", "test", "cross_validated", "true", "if_model_right"]

TITLES: dict[Source, str] = {
    "training": "Training",
    "validation": "Validation",
    "test": "Test",
    "cross_validated": "Cross-validated",
    "true": "True",
    "if_model_right": "If the model were right",
}
MEANINGS = {
    "training": "On the points that the model learnt from, and so optimistic.",
    "validation": "On points held out for tuning.",
    "test": "On points that the model has not seen.",
    "cross_validated": "Each training point, judged by a fit that did not see it.",
    "true": "This rule on the true distributions.",
    "if_model_right": "This rule on its own fitted densities. It can lie below the Bayes error.",
    "Bayes rule": "The rule of least risk on the true distributions. Another rule may err less.",
    "Least true error": "The Bayes error: no rule errs less on the true distributions.",
    "Least without reject": "The Bayes error: the least of any rule that always names a class.",
}
ROLES: tuple[Source, ...] = ("training", "validation", "test")
SLOW: tuple[Source, ...] = ("cross_validated", "if_model_right")


def scores_on(analysis: Analysis, source: Source, precise: bool = True) -> Scores | None:
    """The scores on a source, or None if unknown. Integrals may be rough unless `precise`."""
    _check(source)
    if source in ("true", "if_model_right"):
        return (true_scores if source == "true" else model_scores)(analysis, precise)
    evaluation = evaluation_on(analysis, source)
    return evaluation.scores if evaluation else None


def evaluation_on(analysis: Analysis, source: Source) -> Evaluation | None:
    """The rule tried on a source's points, if it has any."""
    if source == "cross_validated":
        folds = cross_validate(analysis)
        return folds.evaluation if folds else None
    if source not in ROLES or not analysis.fit.present.any():
        return None
    role = Role[source.upper()]
    return analysis.evaluation(role) if len(analysis.rows(role)) else None


def roc_on(
    analysis: Analysis, source: Source, precise: bool = True, contrast: Contrast | None = None
) -> Roc | None:
    _check(source)
    contrast = contrast or analysis.contrast()
    if source == "true":
        return true_roc(analysis, precise, contrast)
    role = Role.__members__.get(source.upper())
    return None if role is None else analysis.roc(role, contrast)


def curve_sources(analysis: Analysis) -> list[Source]:
    """The sources on which this scene has an ROC curve."""
    sources = [each for each in ROLES if len(analysis.rows(Role[each.upper()]))]
    return [*sources, "true"] if known_truths(analysis) else sources or ["training"]


def floor_of(analysis: Analysis, precise: bool = True) -> BayesFloor | None:
    return bayes_floor(analysis, precise)


def repriced(scores: Scores, then: Scene, analysis: Analysis) -> Scores | None:
    """An earlier rule's scores under today's priors and loss, if its actions all still exist."""
    classes, now = len(then.classes), analysis.scene.actions
    if classes != len(analysis.priors) or not set(then.actions[classes:]) <= set(now[classes:]):
        return None
    rates = np.zeros(analysis.rule.loss.shape)
    rates[[*range(classes), *map(now.index, then.actions[classes:])]] = scores.rates
    priors = analysis.scoring_priors
    if scores.confusion is not None and analysis.priors_on_points is None:
        priors = scores.confusion.sum(axis=0) / scores.count
    return Scores(rates, priors, analysis.rule.loss)


def _check(source: str) -> None:
    if source not in TITLES:
        raise InputError(f"there is no source “{source}”; there are {', '.join(TITLES)}")
