"""A scene's numbers, as plain data for a script and as text for a person."""

import json
import math
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import msgspec

from engine.analysis import Analysis
from engine.points import Role
from engine.probe import NO_EVIDENCE
from engine.sources import SLOW, TITLES, Source, floor_of, roc_on, scores_on
from engine.wording import number, percent

Report = dict[str, Any]


def report(
    analysis: Analysis, at: Sequence[Sequence[float]] = (), *, all_scores: bool = False
) -> Report:
    """`at` lists points to work Bayes' rule at; NaN marks a missing feature."""
    scene, floor, cut = analysis.scene, floor_of(analysis), analysis.cut
    sources = [each for each in TITLES if all_scores or each not in SLOW]
    probes = [_probe(analysis, point) for point in at]
    notes = list(analysis.notes)
    if any(analysis.probe(point).log_evidence == -math.inf for point in at):
        notes.append(NO_EVIDENCE)
    return {
        "features": [
            scene.points.features[column]
            for column in analysis.columns
            if column < scene.measured or scene.layout != "line"
        ],
        "model": msgspec.to_builtins(scene.model),
        "classes": list(scene.names),
        "counts": analysis.sample(Role.TRAINING).counts.tolist(),
        "priors": analysis.priors.tolist(),
        "actions": list(scene.actions),
        "threshold": cut and cut._asdict(),
        "at": probes,
        **{source: _scores(analysis, source) for source in sources},
        "bayes": floor and {"error": floor.error, "risk": floor.risk},
        "notes": notes,
    }


def _probe(analysis: Analysis, point: Sequence[float]) -> Report:
    probe, scene = analysis.probe(point), analysis.scene
    return {
        "point": [None if math.isnan(value) else value for value in point],
        "posterior": probe.posterior.tolist(),
        "risks": probe.risks.tolist(),
        "action": scene.actions[probe.action] if probe.action < len(scene.loss) else None,
        "tie": probe.tied,
    }


def _scores(analysis: Analysis, source: Source) -> Report | None:
    scores = scores_on(analysis, source)
    if scores is None:
        return None
    curve = roc_on(analysis, source) if analysis.fit.present.sum() == 2 else None
    result: Report = {
        "error": scores.error,
        "risk": scores.risk,
        "auc": curve.auc if curve else None,
    }
    result["rejected"] = scores.rejected
    if scores.confusion is not None:
        result |= {"count": scores.count, "wrong": scores.wrong, "interval": scores.interval}
        result["confusion"] = scores.confusion.tolist()
    return result


def as_text(numbers: Report) -> str:
    model = dict(numbers["model"])
    settings = [model.pop("kind")]
    settings += [f"{name}={json.dumps(value)}".replace('"', "") for name, value in model.items()]
    classes = zip(numbers["classes"], numbers["counts"], numbers["priors"], strict=True)
    blocks = [
        [["Features", ", ".join(numbers["features"])], ["Model", ", ".join(settings)]],
        [["Class", "Points", "Prior"], *([name, str(n), number(p, 4)] for name, n, p in classes)],
        [["", "Error", "Risk", "AUC", "Rejected", "Wrong"], *_score_rows(numbers)],
        *(_probe_rows(numbers, probe) for probe in numbers["at"]),
        [[f"Note: {note}"] for note in numbers["notes"]],
    ]
    return "\n\n".join(_aligned(rows) for rows in blocks if rows)


def _score_rows(numbers: Report) -> list[list[str]]:
    rows = []
    for key, title in [*TITLES.items(), ("bayes", "Bayes floor")]:
        if scores := numbers.get(key):
            auc, rejected = scores.get("auc"), scores.get("rejected")
            rows.append([title, percent(scores["error"]), number(scores["risk"], 4)])
            rows[-1] += ["" if auc is None else f"{auc:.4f}", percent(rejected) if rejected else ""]
            rows[-1] += [f"{scores['wrong']:,} of {scores['count']:,}" if "count" in scores else ""]
        elif key in ("training", "test", "true", "bayes"):
            rows.append([title, "unknown"])
    return rows


def _probe_rows(numbers: Report, probe: Report) -> list[list[str]]:
    place = ", ".join("?" if value is None else number(value, 6) for value in probe["point"])
    rows = [[f"At ({place})", "Posterior", "Risk"]]
    for name, posterior, risk in zip_longest(
        numbers["actions"], probe["posterior"], probe["risks"]
    ):
        rows.append([name, "" if posterior is None else number(posterior, 6), number(risk, 6)])
    return [*rows, ["Action", (probe["action"] or "reject") + (" (a tie)" if probe["tie"] else "")]]


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(f"  {line}" for line in lines)
