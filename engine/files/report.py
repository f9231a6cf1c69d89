"""A scene's numbers, as plain data for a script and as text for a person."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, fields
from itertools import zip_longest
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.imputation import mean_imputed
from engine.analysis.integration import BayesFloor
from engine.analysis.scoreboard import Figures, columns, counted_figures, figures_on, floor_rows
from engine.analysis.sources import SLOW, TITLES, Source, evaluation_on, floor_of, roc_on
from engine.analysis.unseen import unseen_at
from engine.card import decision_intervals, model_card
from engine.core.categories import coordinate, typical_values, word_at
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.wording import counted, number
from engine.decision.evaluation import Evaluation
from engine.decision.probe import NO_EVIDENCE, Probe
from engine.digits.analysis import DigitsAnalysis
from engine.scene.projection import PROJECTIONS
from engine.scene.scene import Scene

Report = dict[str, Any]
Point = Sequence[float | str]
Rows = list[list[str]]

MOST_REGIONS = 12  # that the text lists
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
        numbers["cross_validated"] = _counted(analysis.trial().evaluation)
        if analysis.pixels is not None:
            numbers["digit"] = _verdict(analysis.probe, analysis.whole.scene)
        return _as_json_data(numbers)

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
        "model": scene.model,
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
    return _as_json_data(numbers | {"parameters": _parameters(analysis)} if parameters else numbers)


def _not_fitted(analysis: Analysis) -> list[str]:
    """The features that the model sees neither directly nor through a projection."""
    scene = analysis.scene
    measured = () if scene.layout in PROJECTIONS else scene.points.features[: scene.measured]
    return [name for column, name in enumerate(measured) if column not in analysis.columns]


def _as_json_data(numbers: Report) -> Report:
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
        result[source] = scores = _scores(analysis, source)
        if scores and analysis.negative is not None and (curve := roc_on(analysis, source)):
            scores["auc"] = curve.auc
    return result


def _scores(analysis: Analysis, source: Source) -> Report | None:
    if evaluation := evaluation_on(analysis, source):
        return _counted(evaluation)
    if not (figures := figures_on(analysis, source)):
        return None
    scores = {"error": figures.error, "risk": figures.risk, "rejected": figures.rejected}
    return scores | {"auc": None} | ({"monte_carlo": True} if figures.monte_carlo else {})


def _counted(evaluation: Evaluation) -> Report:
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


def as_text(numbers: Report) -> str:
    classes = zip(numbers["classes"], numbers["counts"], numbers["priors"], strict=True)
    losses = zip(numbers["actions"], numbers["loss"], strict=True)
    blocks = [
        _setting_rows(numbers),
        [["Class", "Points", "Prior"], *([name, str(n), number(p, 4)] for name, n, p in classes)],
        [
            ["Loss, if really", *numbers["classes"]],
            *([action, *(number(cost, 6) for cost in costs)] for action, costs in losses),
        ],
        _region_rows(numbers),
        _score_rows(numbers),
        *(_probe_rows(numbers, probe) for probe in [*numbers["at"], numbers.get("digit")] if probe),
        _parameter_rows(numbers["parameters"]) if "parameters" in numbers else [],
        [[f"Note: {note}"] for note in numbers["notes"]],
    ]
    return "\n\n".join(aligned(rows) for rows in blocks if rows)


def as_option(settings: Report) -> str:
    """A model or a rule in the form that `--model` takes."""

    def written(value: object) -> str:
        if isinstance(value, list):
            return ":".join(map(written, value))
        return "auto" if value is None else json.dumps(value).strip('"')

    rest = (f"{name}={written(value)}" for name, value in settings.items() if name != "kind")
    return ",".join([settings["kind"], *rest])


def _setting_rows(numbers: Report) -> Rows:
    rows = [["Label", numbers["label"]]] if numbers["label"] else []
    rows.append(["Features", ", ".join(numbers["features"])])
    if numbers["not_fitted"]:
        rows.append(["Not fitted", ", ".join(numbers["not_fitted"])])
    if numbers["unobserved"]:
        rows.append(["Not observed", ", ".join(numbers["unobserved"])])
    rows += [["Model", as_option(numbers["model"])], ["Rule", as_option(numbers["rule"])]]
    if cut := numbers["threshold"]:
        text = f"{numbers['positive']} above a log-likelihood ratio of {_number(cut['log_ratio'])}"
        rows.append(["Threshold", text])
        if cut["on"]:
            rates = f"hits {cut['hits']:.4f}, false alarms {cut['false_alarms']:.4f}"
            is_unseen = cut["on"] == "training" and 1 not in numbers["counts"]
            rows.append([f"Chosen on {cut['on']}", rates + " (cross-validated)" * is_unseen])
        if cut["worst_prior"] is not None:
            rows.append(["Worst prior", number(cut["worst_prior"], 4)])
    return rows


def _filling(numbers: Report) -> str:
    return f"with the {'mean or mode' if 'categories' in numbers else 'mean'} filled in"


def _region_rows(numbers: Report) -> Rows:
    regions, feature = numbers.get("regions", []), numbers["features"][0]
    if len(regions) > MOST_REGIONS:
        return [[f"{len(regions):,} decision regions, which --json lists"]]
    if regions and "categories" in numbers:
        return [["Decide", f"If {feature} is"], *([r["action"], r["value"]] for r in regions)]
    rows = [[r["action"], _number(r["from"], "-∞"), _number(r["to"], "∞")] for r in regions]
    return rows and [["Decide", f"From {feature}", "To"], *rows]


def _score_rows(numbers: Report) -> Rows:
    filled, loss = numbers["filled_in"] or {}, numbers["loss"]
    known = [
        (title, scores)
        for source in TITLES
        for title, scores in (
            (TITLES[source], numbers.get(source)),
            (f"  {_filling(numbers)}", filled.get(source)),
        )
        if scores
    ]
    best = floor_rows(BayesFloor(**numbers["bayes"]), loss) if numbers["bayes"] else {}
    keys = {each.name for each in fields(Figures)}
    figures = [Figures(**{key: s[key] for key in keys & s.keys()}) for _, s in known]
    table = [["", *(title for title, _ in known), *best]]
    table += [[each.heading, *each.texts] for each in columns([*figures, *best.values()], loss)]
    if any(aucs := ["" if s["auc"] is None else f"{s['auc']:.4f}" for _, s in known]):
        table.append(["AUC", *aucs])
    return list(map(list, zip_longest(*table, fillvalue=""))) if known or best else []


def _probe_rows(numbers: Report, probe: Report) -> Rows:
    def action(verdict: Report) -> str:
        return (verdict["action"] or numbers["actions"][-1]) + " (a tie)" * verdict["tie"]

    place = ", ".join(v if isinstance(v, str) else _number(v, "?") for v in probe.get("point", ()))
    rows = [[f"At ({place})" if place else "The digit", "Posterior", "Risk"]]
    columns = [probe["posterior"], probe["risks"]]
    verdicts = ["Action", action(probe)]
    if filled := probe.get("filled_in"):
        rows[0].append(f"Posterior {_filling(numbers)}")
        columns.append(filled["posterior"])
        verdicts += ["", action(filled)]
    for name, *values in zip_longest(numbers["actions"], *columns):
        rows.append([name, *map(_number, values)])
    return [*rows, verdicts]


def _parameter_rows(fitted: Report) -> Rows:
    def written(value: Any) -> str:
        return f"[{', '.join(map(written, value))}]" if isinstance(value, list) else _number(value)

    rows = [
        [f"{name}: {key}", written(value)]
        for name, parameters in fitted["classes"].items()
        for key, value in parameters.items()
    ]
    summary = {
        "Free parameters": _number(fitted["count"]),
        f"Log-likelihood of the {fitted['likelihood_of']}": _number(fitted["log_likelihood"]),
        "Boundary": ": ".join(filter(None, (fitted["boundary"], fitted["equation"]))),
    }
    return rows + [[title, text] for title, text in summary.items() if text]


def _number(value: float | None, lacking: str = "") -> str:
    return lacking if value is None else number(value, 6)


def aligned(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(f"  {line}" for line in lines)
