"""A scene's numbers, as plain data for a script."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.imputation import mean_imputed
from engine.analysis.scoreboard import counted_figures, figures_on
from engine.analysis.sources import SLOW, TITLES, Source, evaluation_on, floor_of, roc_on
from engine.analysis.unseen import unseen_at
from engine.card import decision_intervals, model_card
from engine.core.categories import coordinate, typical_values, word_at
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.wording import counted
from engine.decision.evaluation import Evaluation
from engine.decision.probe import NO_EVIDENCE, Probe
from engine.digits.analysis import DigitsAnalysis
from engine.scene.projection import PROJECTIONS
from engine.scene.scene import Scene

Report = dict[str, Any]
Point = Sequence[float | str]

MOST_NAMES = 12  # of features, in an error


def report(
    analysis: Analysis | DigitsAnalysis,
    at: Sequence[Point] = (),
    *,
    all_scores: bool = False,
    parameters: bool = False,
) -> Report:
    """The scene's numbers. `at` lists points to apply Bayes' rule at.

    A value is a number, its text, or a category's word. NaN or "?" is a missing feature.
    """
    if isinstance(analysis, DigitsAnalysis):
        numbers = report(analysis.whole, at, parameters=parameters)
        numbers["cross_validated"] = counted_scores(analysis.trial().evaluation)
        if analysis.pixels is not None:
            numbers["digit"] = _verdict(analysis.probe, analysis.whole.scene)
        return as_json_data(numbers)

    scene, bayes, cut = analysis.scene, floor_of(analysis), analysis.cut
    sources = [each for each in TITLES if all_scores or each not in SLOW]
    names = analysis.feature_names[: 1 if scene.layout == "line" else None]
    probes, notes = [], list(analysis.notes)
    for given in at:
        point = _coordinates(analysis, given, names)
        at_point = _analysis_for(analysis, point)
        probes.append(_probe(at_point, point))
        notes += [
            *at_point.notes,
            *unseen_at(analysis, given),
            *[NO_EVIDENCE] * (at_point.probe(point).log_evidence == -math.inf),
        ]
    numbers = {
        "label": scene.label,
        "features": names,
        "not_fitted": _not_fitted(analysis),
        "unobserved": [name for k, name in enumerate(names) if k not in analysis.observed],
        "model": scene.model.as_reported,
        "classes": scene.names,
        "counts": analysis.sample(Role.TRAINING).counts,
        "priors": analysis.priors,
        "actions": scene.actions,
        "loss": scene.loss_rows,
        "rule": scene.rule,
        "positive": None if analysis.negative is None else scene.names[analysis.positive],
        "threshold": cut and cut._asdict() | {"equivalent_prior": cut.equivalent_prior},
        "at": probes,
        **_scores_on(analysis, sources),
        "bayes": bayes and bayes._asdict(),
        "filled_in": (filled := mean_imputed(analysis))
        and {
            "values": _with_words(analysis, filled.means),
            **_scores_on(filled, [s for s in sources if s not in SLOW]),
        },
        "notes": list(dict.fromkeys(notes)),
    }
    if categories := {
        n: words for n, words in zip(names, analysis.categories, strict=False) if words
    }:
        numbers["categories"] = categories
    if analysis.is_one_dimensional:
        numbers["regions"] = _regions(analysis)
    return as_json_data(numbers | {"parameters": _parameters(analysis)} if parameters else numbers)


def _not_fitted(analysis: Analysis) -> list[str]:
    """The features that the model sees neither directly nor through a projection."""
    scene = analysis.scene
    measured = () if scene.layout in PROJECTIONS else scene.points.features[: scene.measured]
    return [name for column, name in enumerate(measured) if column not in analysis.columns]


def as_json_data(numbers: Report) -> Report:
    """The numbers with lists for arrays, and None for whatever is not finite."""
    return msgspec.json.decode(msgspec.json.encode(numbers, enc_hook=lambda array: array.tolist()))


def _coordinates(analysis: Analysis, point: Point, names: Sequence[str]) -> list[float]:
    if len(point) != len(names):
        needed = f"each point needs {counted(len(names), 'coordinate')}, not {len(point)}"
        raise InputError(f"{needed}: {', '.join(names)}" if len(names) <= MOST_NAMES else needed)
    coordinates = []
    for name, value, words in zip(names, point, analysis.categories, strict=False):
        try:
            coordinates.append(coordinate(value, words))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return coordinates


def _with_words(analysis: Analysis, point: Sequence[float | None]) -> list[float | str | None]:
    """The point, with a word in place of each code."""
    return [
        word_at(value, words) if words and value is not None and not math.isnan(value) else value
        for value, words in zip(point, analysis.categories, strict=False)
    ]


def _analysis_for(analysis: Analysis, point: Sequence[float]) -> Analysis:
    """The analysis with any feature that the point lacks marked as unobserved."""
    scene, gaps = analysis.scene, np.isnan(point[:2])
    if not gaps.any() or analysis.columns[:2] != scene.axes or len(point) == 1:
        return analysis
    scene = replace(scene, unobserved=tuple((gaps | scene.unobserved).tolist()))
    return analysis.beside("blind", scene, analysis.learnt)


def _probe(analysis: Analysis, point: Sequence[float]) -> Report:
    scene, gaps, filled = analysis.scene, np.isnan(point), mean_imputed(analysis) or analysis
    training = analysis.sample(Role.TRAINING).values[:, : len(point)]
    guess = np.where(gaps, typical_values(training, analysis.categories), point)
    is_filled = gaps.any() or filled is not analysis
    return {
        "point": _with_words(analysis, point),
        **_verdict(analysis.probe(point), scene),
        "filled_in": _verdict(filled.probe(guess), scene) if is_filled else None,
    }


def _verdict(probe: Probe, scene: Scene) -> Report:
    return {
        "posterior": probe.posterior,
        "risks": probe.risks,
        "action": scene.actions[probe.action] if probe.action < len(scene.loss) else None,
        "tie": probe.tied,
    }


def _regions(analysis: Analysis) -> list[Report]:
    """The intervals of a lone feature, from left to right, with the action taken in each."""
    if words := analysis.categories[0]:
        taken = zip(words, analysis.decide([[word] for word in words]), strict=True)
        return [{"value": word, "action": analysis.scene.actions[k]} for word, k in taken]
    edges, actions = decision_intervals(analysis)
    return [
        {"from": low, "to": high, "action": analysis.scene.actions[action]}
        for low, high, action in zip([None, *edges], [*edges, None], actions, strict=False)
    ]


def _scores_on(analysis: Analysis, sources: list[Source]) -> Report:
    result: Report = {}
    for source in sources:
        result[source] = scores = scores_in_report(analysis, source)
        if scores and analysis.negative is not None and (curve := roc_on(analysis, source)):
            scores["auc"] = curve.auc
    return result


def scores_in_report(analysis: Analysis, source: Source) -> Report | None:
    if evaluation := evaluation_on(analysis, source):
        return counted_scores(evaluation)
    if not (figures := figures_on(analysis, source)):
        return None
    scores = {"error": figures.error, "risk": figures.risk, "rejected": figures.rejected}
    return scores | {"auc": None} | ({"monte_carlo": True} if figures.monte_carlo else {})


def counted_scores(evaluation: Evaluation) -> Report:
    figures = asdict(counted_figures(evaluation))
    del figures["monte_carlo"]
    return figures | {"auc": None, "confusion": evaluation.confusion}


def _parameters(analysis: Analysis) -> Report:
    card = model_card(analysis)
    return {
        "classes": {each.name: each.parameters for each in card.classes},
        "count": card.parameter_count,
        "log_likelihood": card.log_likelihood,
        "likelihood_of": card.likelihood_of,
        "boundary": card.boundary,
        "equation": card.equation,
        "bounds": card.bounds and card.bounds._asdict(),
    }
