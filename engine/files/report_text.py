"""A report's numbers as text for a person."""

import json
from dataclasses import fields
from itertools import zip_longest
from typing import Any

from engine.analysis.integration import BayesFloor
from engine.analysis.scoreboard import Figures, columns, floor_rows, is_zero_one, risk_text
from engine.analysis.sources import TITLES
from engine.core.wording import number, percent
from engine.files.report import Report

Rows = list[list[str]]

MOST_REGIONS = 12  # that are listed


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
    rest = {name: value for name, value in settings.items() if name != "kind"}
    return ",".join([settings["kind"], *assignments(rest)])


def assignments(settings: Report) -> list[str]:
    return [f"{name}={as_setting(value)}" for name, value in settings.items()]


def as_setting(value: object) -> str:
    if isinstance(value, list | tuple):
        return ":".join(map(as_setting, value))
    return "auto" if value is None else json.dumps(value).strip('"')


def sweep_as_text(reports: list[Report]) -> str:
    """A row of errors for each value of a sweep, and then of risks if those differ."""
    titles = *TITLES.items(), ("bayes", "Least possible")
    sources = {key: title for key, title in titles if any(each.get(key) for each in reports)}
    measures = {"error": percent} | ({} if is_zero_one(reports[0]["loss"]) else {"risk": risk_text})
    blocks = []
    for measure, text in measures.items():
        rows = [[measure.capitalize(), *sources.values()]]
        for each in reports:
            scores = ((each.get(source) or {}).get(measure) for source in sources)
            cells = ["" if score is None else text(score) for score in scores]
            rows.append([*assignments(each["varied"]), *cells, "best" * each["best"]])
        blocks.append(aligned(rows))
    return "\n\n".join(blocks)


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
