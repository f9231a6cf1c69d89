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
ROLES: tuple[Source, ...] = ("training", "validation", "test")
SLOW: tuple[Source, ...] = ("cross_validated", "if_model_right")


def scores_on(analysis: Analysis, source: Source, precise: bool = True) -> Scores | None:
    """None where unknown. Integrals are rough unless `precise`, or already known precisely."""
    _check(source)
    if source == "cross_validated":
        held_out = cross_validate(analysis)
        return held_out.evaluation.scores if held_out else None
    if source in ("true", "if_model_right"):
        integrate = true_scores if source == "true" else model_scores
        return integrate(analysis, precise)
    return analysis.scores(Role[source.upper()])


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
    """Those that the scene has, of the ones that give a curve."""
    sources = [each for each in ROLES if len(analysis.rows(Role[each.upper()]))]
    return [*sources, "true"] if known_truths(analysis) else sources or ["training"]


def floor_of(analysis: Analysis, precise: bool = True) -> BayesFloor | None:
    return bayes_floor(analysis, precise)


def repriced(scores: Scores, then: Scene, analysis: Analysis) -> Scores | None:
    """An earlier rule's scores under today's priors and loss, if its actions all still exist."""
    classes, now = len(then.classes), analysis.scene.actions
    if classes != len(analysis.scoring_priors) or not set(then.actions[classes:]) <= set(
        now[classes:]
    ):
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
