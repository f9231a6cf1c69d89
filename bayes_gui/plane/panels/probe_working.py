"""Bayes' rule at the probe, as tables of text. It runs on the worker."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from bayes_gui.widgets.readout import Cell, class_cell, heading, number_cell, number_heading
from bayes_gui.widgets.verdict import risk_heading, risk_rows, verdict_of
from engine.analysis.analysis import Analysis
from engine.analysis.factors import FeatureFactor, factors_at
from engine.analysis.imputation import mean_imputed
from engine.analysis.nearness import Nearness, nearness
from engine.analysis.plane_slice import probe_point
from engine.core import rounding
from engine.core.arrays import Floats, Integers, log
from engine.core.points import Role
from engine.core.rounding import Factor, from_log, trimmed, written
from engine.core.wording import fixed
from engine.decision.probe import Probe
from engine.decision.rule import Rule
from engine.decision.working import (
    MOST_LOG_EVIDENCE,
    counted_products,
    multiplied,
    products,
    risk_terms,
)
from engine.scene.scene import SceneClass

PRODUCT_WIDTHS, LOG_WIDTHS = (0, 4.3, 3.2, 4, 4.2), (0, 4.3, 4.1, 3.4, 4.2)  # ems
RISK_LETTERS = 21  # on one line of the card
MOST_ACROSS = 3  # so many classes have a column each; more have a row each
MOST_COUNTED = 999  # points; with more, a prior as a fraction would not fit its column
SOFTMAX = "posterior = exp g ÷ the sum of exp g"

Column = list[Cell]


class BayesTable(NamedTuple):
    cells: list[list[Cell]]
    widths: tuple[float, ...]
    notes: list[str]  # the step from the table to the posterior, and what its headings mean
    factors: Sequence[list[Cell]] = ()  # of each likelihood, under naive Bayes
    brief_factors: Sequence[list[Cell]] = ()  # the same with shorter labels


class ProbeTables(NamedTuple):
    verdict: str
    ink: str
    bayes: BayesTable = BayesTable([], PRODUCT_WIDTHS, [])
    risks: Sequence[list[Cell]] = ()  # none under the 0-1 loss, where the likeliest risks least
    filled_in: str = ""  # what the mean in place of an unobserved feature would have said
    near: Nearness | None = None
    rows: tuple[int, int] = 0, 0  # of the likeliest class in one table, and the action in the other
    point: tuple[tuple[int, float], ...] = ()  # each fitted column, with the probe's value


class Derivation(NamedTuple):
    """The columns that lead to the posterior, and notes on them."""

    columns: list[Column]
    notes: list[str]
    widths: tuple[float, ...] = PRODUCT_WIDTHS
    factors: Sequence[Column] = ()


def probe_tables(analysis: Analysis) -> ProbeTables | None:
    scene, memo, rule = analysis.scene, analysis.memo, analysis.bayes_rule
    if not (place := scene.view.probe) or not analysis.fit.present.any():
        return None
    point = probe_point(analysis, place)
    probe, near = analysis.probe(point), nearness(analysis, place)
    is_plain = analysis.is_planar and not any(analysis.categories)
    factors = () if is_plain else factors_at(analysis, point)
    # A model that is not corrected for the priors keeps the proportions that it was fitted to.
    prior = "prior" if _are_equal(probe.priors, analysis.priors) else "share"
    numbers = near and near._replace(spokes=[], balls=[])
    model = numbers, analysis.has_density, analysis.sample(Role.TRAINING).counts, factors
    table = memo(
        "probe's table", _table, probe, scene.classes, scene.view.probe_table, prior, *model
    )
    risks, chosen = memo("probe's risks", _risks, probe, rule, scene.actions)
    return ProbeTables(
        verdict_of(scene.actions, probe, by_threshold=analysis.cut is not None),
        (*scene.action_colours, "muted")[probe.action],
        table,
        risks,
        _filled_in(analysis, place),
        near,
        (0 if len(scene.classes) <= MOST_ACROSS else 1 + probe.likeliest, chosen),
        tuple(zip(analysis.columns, point.tolist(), strict=True)),
    )


def _table(
    probe: Probe,
    classes: tuple[SceneClass, ...],
    wanted: str,
    prior: str,
    near: Nearness | None,
    has_density: bool,
    sizes: Integers,
    factors: tuple[FeatureFactor, ...],
) -> BayesTable:
    is_extreme = has_density and MOST_LOG_EVIDENCE < abs(probe.log_evidence) < math.inf
    if wanted == "discriminants" or (is_extreme and not near):
        steps = _discriminants(probe, prior, has_density)
    elif near and near.votes is not None:
        steps = _votes(probe, prior, near.votes.tolist(), sizes.tolist())
    elif near and near.distances is not None and near.straight is not None:
        steps = _distances(probe, near.distances, near.straight)
    else:
        has_counts = any(each.word for each in factors)
        steps = _likelihoods(probe, prior, has_density, sizes.tolist() if has_counts else None)
        steps = _with_factors(steps, probe, factors) if factors else steps
    if probe.log_evidence == -math.inf:
        steps.notes[0] = f"No class could be here, so posterior = {prior}"
    if prior == "share":
        steps.notes.append("Training shares are used, not your priors")
    posterior = [number_cell(written(each), bold=True) for each in probe.rounded_posterior]
    columns = [*steps.columns, [number_heading("posterior"), *posterior]]
    top = [Cell(""), *(Cell(c.name, c.colour, 0.92, True, c.name) for c in classes)]
    above = [top, *steps.factors] if steps.factors else []
    brief = _briefly(above, factors)
    if len(classes) <= MOST_ACROSS:
        lines = [[title._replace(left=True), *numbers] for title, *numbers in columns]
        widths = 0, 4.9 if len(classes) > 2 or above else 6.4
        return BayesTable(lines if above else [top, *lines], widths, steps.notes, above, brief)
    rows = zip([Cell(""), *map(class_cell, classes)], *columns, strict=True)
    return BayesTable(list(map(list, rows)), steps.widths, steps.notes, above, brief)


def _briefly(rows: list[Column], factors: tuple[FeatureFactor, ...]) -> list[Column]:
    """Each factor under its value alone, or if two values read alike under its feature's name."""
    used = [each for each in factors if each.values]
    labels = [each.word or each.name for each in used]
    if len(set(labels)) < len(labels):
        labels = [each.name for each in used]
    return rows[:1] + [
        [first._replace(text="× " * bool(index) + text), *rest]
        for index, (text, (first, *rest)) in enumerate(zip(labels, rows[1:], strict=False))
    ]


def _risks(probe: Probe, rule: Rule, actions: tuple[str, ...]) -> tuple[list[list[Cell]], int]:
    """The rows of the risks, and the number of the chosen action's last row."""
    if rule.names_likeliest:
        return [], 0
    rows, posterior, chosen = [risk_heading()], probe.rounded_posterior, 0
    for action in rule.options.tolist():
        terms = risk_terms(rule.loss[action].tolist(), posterior, probe.risks[action])
        rows += risk_rows(
            actions[action], *terms, is_chosen=action == probe.action, letters=RISK_LETTERS
        )
        chosen = len(rows) - 1 if action == probe.action else chosen
    return rows, chosen


def _are_equal(first: Floats, second: Floats) -> bool:
    return bool((abs(first - second) <= 1e-9 * second).all())


def _likelihoods(
    probe: Probe, prior: str, has_density: bool, sizes: list[int] | None
) -> Derivation:
    """The classes' `sizes` are given where factors are counts, so that priors can be counts too."""
    logs = probe.log_likelihoods
    if not has_density and np.isfinite(logs.max()):
        logs = logs - logs.max()
    numbers = list(map(from_log, logs)), probe.exact_priors, probe.rounded_posterior
    if sizes:
        is_counted = _are_equal(probe.priors, np.divide(sizes, sum(sizes)))
        table = counted_products(
            *numbers, sizes if is_counted and sum(sizes) <= MOST_COUNTED else ()
        )
    else:
        table = products(*numbers)
    first, product = ("likelihood", "joint") if has_density else ("ratio", "weight")
    columns = [
        _column(first, table.likelihoods),
        _column(f"× {prior}", table.priors),
        _column(f"= {product}", table.joints),
    ]
    notes = [f"posterior = {product} ÷ their sum, {table.total}"]
    return Derivation(
        columns, notes if has_density else [*notes, "ratio: likelihood ÷ the largest one"]
    )


def _with_factors(
    steps: Derivation, probe: Probe, factors: tuple[FeatureFactor, ...]
) -> Derivation:
    """The same steps, led by the factors whose product is each likelihood."""
    used = [each for each in factors if each.values]
    (title, *likelihoods), *rest = steps.columns
    notes = [f"{f.name} = {f.word} was never seen: left out" for f in factors if not f.values]
    by_class = [
        multiplied(partial(_rounded, used, label), from_log(log_likelihood), cell.text)
        for label, (cell, log_likelihood) in enumerate(
            zip(likelihoods, probe.log_likelihoods.tolist(), strict=True)
        )
    ]
    rows: list[Column] = []
    for factor, *texts in zip(used, *by_class, strict=True):
        stated = f"{factor.name} = {factor.word}" if factor.word else factor.name
        tip = f"{'P' if factor.word else 'p'}({stated} | class)"
        rows.append([heading("× " * bool(rows) + stated, tip, left=True), *map(number_cell, texts)])
    first = [title._replace(text=f"= {title.text}") if rows else title, *likelihoods]
    return Derivation([first, *rest], steps.notes + notes, steps.widths, rows)


def _rounded(factors: list[FeatureFactor], label: int, digits: int) -> list[Factor]:
    return [each.rounded(label, digits) for each in factors]


def _votes(probe: Probe, prior: str, votes: list[float], sizes: list[int]) -> Derivation:
    """The posterior is proportional to votes ÷ N × prior: the plain vote if priors are counted."""
    exact, posterior = list(map(Decimal, votes)), probe.rounded_posterior
    if _are_equal(probe.priors, np.divide(sizes, sum(sizes))):
        shown, total = rounding.parts(exact, posterior)
        note = f"posterior = votes ÷ their sum, {trimmed(total)}"
        return Derivation([_column("votes", map(trimmed, shown))], [note], (0, 5.5))
    table = products(exact, probe.exact_priors, posterior, [size or 1 for size in sizes])
    shares = (f"{k} ÷ {n}" if n else "0" for k, n in zip(table.likelihoods, sizes, strict=True))
    columns = [
        _column("votes ÷ N", shares),
        _column(f"× {prior}", table.priors),
        _column("= weight", table.joints),
    ]
    notes = [f"posterior = weight ÷ their sum, {table.total}", "N: the class’s training points"]
    return Derivation(columns, notes)


def _discriminants(probe: Probe, prior: str, has_density: bool) -> Derivation:
    totals = rounding.logarithms(probe.log_joint.tolist(), probe.rounded_posterior)
    rows = zip(probe.log_likelihoods, log(probe.priors), totals, strict=True)
    pairs = [rounding.addends([Decimal(a), Decimal(b)], total) for a, b, total in rows]
    columns = [
        _column("ln density" if has_density else "relative", (written(a) for a, _ in pairs)),
        _column(f"+ ln {prior}", (written(b) for _, b in pairs)),
        _column("= g", map(written, totals)),
    ]
    about = [] if has_density else ["relative: ln likelihood + a shared constant"]
    return Derivation(columns, [SOFTMAX, *about], LOG_WIDTHS)


def _distances(probe: Probe, distances: Iterable[float], straight: Iterable[float]) -> Derivation:
    totals = rounding.logarithms(probe.log_joint.tolist(), probe.rounded_posterior)
    columns = [
        _column("distance", map(fixed, distances), "From the class's mean, by the model's metric."),
        _column("ruler", map(fixed, straight), "The Euclidean distance from the mean."),
        _column("g", map(written, totals), "The discriminant, whose formula is under Parameters."),
    ]
    return Derivation(columns, [SOFTMAX], LOG_WIDTHS)


def _column(title: str, texts: Iterable[str], tip: str = "") -> Column:
    return [number_heading(title, tip), *map(number_cell, texts)]


def _filled_in(analysis: Analysis, place: tuple[float, float]) -> str:
    if not analysis.is_planar or not (filled := mean_imputed(analysis)):
        return ""
    probe, scene = filled.probe(place), analysis.scene
    names_class = probe.action < len(scene.classes)
    belief = f" ({written(probe.rounded_posterior[probe.action])})" if names_class else ""
    return f"Filling in the mean says {scene.actions[probe.action]}{belief}"
