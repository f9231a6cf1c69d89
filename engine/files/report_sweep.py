"""A report for each value of a sweep, as `report --vary` prints them."""

import math
from collections.abc import Callable

import msgspec

from engine.analysis.analysis import Analysis
from engine.analysis.sweep import best_place
from engine.analysis.sweep_scenes import (
    POINTS,
    Value,
    can_draw,
    starting_point,
    value_in,
    whole_number,
    with_value,
)
from engine.analysis.sweep_scores import Trial, by_draws, floor_in, needs_draws, on_whole_folds
from engine.analysis.sweep_variables import default_values, variable_named, why_no_sweep
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.core.wording import parse_number
from engine.files.report import Report, as_json_data, counted_scores, scores_in_report
from engine.models.text import parse_setting
from engine.scene.scene import Scene


def varied_reports(
    scene: Scene, text: str, numbers_of: Callable[[Analysis], Report], memo: Memo
) -> list[Report]:
    """The reports for `NAME=V,V,...`, or for `NAME` alone at the sweep's own values."""
    if why_not := why_no_sweep(scene):
        raise InputError(why_not)
    name, values = _parsed(scene, text)
    base, reports = starting_point(scene, name, values[0]), []
    for value in values:
        trial = Trial(base, name, value)
        try:
            analysis = trial.analysis(memo, unwatched)
            numbers = numbers_of(analysis) | as_json_data(_scores_of_a_sweep(trial, analysis))
        except InputError as error:
            raise InputError(f"at {name}={value}: {error}") from None
        reports.append({"varied": msgspec.to_builtins({name: value}), "best": False} | numbers)
    source = "validation" if any(each["validation"] for each in reports) else "cross_validated"
    risks = [(each[source] or {}).get("risk") for each in reports]
    if (place := best_place(name, [math.nan if r is None else r for r in risks])) is not None:
        reports[place]["best"] = True
    return reports


def _parsed(scene: Scene, text: str) -> tuple[str, tuple[Value, ...]]:
    name, has_values, listed = map(str.strip, text.lower().partition("="))
    if not has_values:
        return name, default_values(scene, name)
    words = [word.strip() for word in listed.split(",")]
    if not all(words):
        raise InputError("--vary takes a name and its values, such as k=1,5,15")
    if name in scene.model.__struct_fields__:
        return name, tuple(value_in(with_value(scene, name, parse_setting(w)), name) for w in words)
    variable = variable_named(scene, name)
    numbers = map(parse_number, words)
    return name, tuple(whole_number(name, x) if variable.is_whole else x for x in numbers)


def _scores_of_a_sweep(trial: Trial, analysis: Analysis) -> Report:
    """The scores that a report of one scene leaves out, or cannot know."""
    if trial.name == POINTS and not can_draw(trial.scene):
        return {"cross_validated": counted_scores(on_whole_folds(trial, analysis))}
    numbers = {"cross_validated": scores_in_report(analysis, "cross_validated")}
    if needs_draws(trial, analysis) and (true := by_draws(trial.scene, analysis, True)):
        scores = {"error": true.error, "risk": true.risk, "rejected": true.rejected}
        floor = floor_in(trial, analysis, True)
        numbers["true"] = scores | {"auc": None, "monte_carlo": True}
        numbers["bayes"] = floor and floor._asdict()
    return numbers
