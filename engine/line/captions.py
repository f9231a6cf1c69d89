"""The line view's text: its caption, its score and its lines of detail."""

import math
from decimal import Decimal
from itertools import compress

import numpy as np

from engine.core.rounding import addends, from_log, result, written
from engine.core.wording import counted, fixed, number, percent
from engine.decision.working import MOST_LOG_EVIDENCE, products
from engine.line.panes import RATIOS, shown_curves
from engine.line.section import Section

MOST_NAMED_EDGES = 4
DOT = " · "  # between the parts of a line, where it may be broken
CLAUSE = "; "


def caption(section: Section) -> str:
    """Which model the line shows, in clauses. The view drops the last ones if room is short."""
    scene, has_density = section.scene, section.problem.has_density
    lacking, clauses = set(section.settings.curves) - set(shown_curves(section)), []
    if not section.uses_plane_rule:
        clauses.append(f"Using {_direction_name(section)} only")
        if not has_density:
            clauses.append(f"another model, {'logistic' if scene.model.plane_only else 'refitted'}")
        elif section.analysis.fit.present.sum() > 1:
            clauses.append("another model")
    elif scene.layout != "line":
        clauses += ["On this line only", "the plane’s model"]
        if scene.fitted != scene.axes:
            clauses.append("other features as at the probe")
    if lacking & set(RATIOS):
        clauses.append("a likelihood ratio needs just two classes")
    elif lacking and not has_density and section.uses_plane_rule:
        clauses.append("the model has no density, so the posterior is shown")
    text = CLAUSE.join(clauses)
    return text[:1].upper() + text[1:]


def axis_title(section: Section) -> str:
    """What a place on the line measures. A slice along an axis also says where it lies."""
    axis, names = section.axis, section.scene.axis_names
    if axis.feature is None:
        x, y = axis.direction
        return f"{number(x, 2)} {names[0]} {'−' if y < 0 else '+'} {number(abs(y), 2)} {names[1]}"
    if section.uses_plane_rule and section.scene.layout != "line":
        other = 1 - axis.feature
        return f"{names[axis.feature]}, where {names[other]} = {number(axis.origin[other], 3)}"
    return names[axis.feature]


def _direction_name(section: Section) -> str:
    feature = section.axis.feature
    return "this direction" if feature is None else section.scene.axis_names[feature]


def score(section: Section) -> str:
    """The boundary's place and the error. Only true distributions have a Bayes error."""
    if section.analysis.fit.present.sum() < 2:
        return ""
    edges, scores, parts = section.edges_in_view, section.scores, []
    if 0 < len(edges) <= MOST_NAMED_EDGES:
        parts.append("boundary at " + ", ".join(_place(section, edge) for edge in edges))
    elif not edges:
        action = section.regions.at(np.array(section.span))[0]
        parts.append(f"“{section.scene.actions[action]}” throughout the view")
    if not scores:
        return DOT.join(parts)
    is_true, total = section.scene.model.reads_truth, percent(scores.error)
    error = f"{'training ' if scores.count else ''}error {total}"
    if section.excess is not None and section.least_error is not None:
        terms = [Decimal(100 * section.least_error), Decimal(100 * section.excess)]
        least, excess = map(written, addends(terms, Decimal(total.removesuffix("%"))))
        error += f" = {'Bayes' if is_true else 'least'} {least}% + excess {excess}%"
    if abs(scores.risk - scores.error) > 1e-9:
        error += f", risk {fixed(scores.risk)}"
    if scores.count and not np.allclose(scores.priors * scores.count, section.sample.counts):
        error += " at these priors"
    elif not scores.count and not is_true:
        error += " if the fit is right"
    return DOT.join([*parts, error])


def details(section: Section) -> tuple[str, ...]:
    """A line of text for each of the moments, the probe and the window that is asked for."""
    settings = section.settings
    wanted = settings.moments, settings.probe, "labels" in settings.curves
    return tuple(
        text(section) for text in compress((_moments, _bayes_rule_at_probe, _window), wanted)
    )


def _moments(section: Section) -> str:
    means, variances = section.moments
    shown = {
        k: (_place(section, means[k]), number(variances[k], 4))
        for k in np.flatnonzero(np.isfinite(means)).tolist()
    }
    names = section.scene.names
    parts = [f"{names[k]}: mean {mean}, variance {spread}" for k, (mean, spread) in shown.items()]
    if gap := section.separation:
        pair = section.analysis.negative, section.analysis.positive
        (a, u), (b, v) = (map(Decimal, texts) for k, texts in shown.items() if k in pair)
        value = result(Decimal(round(gap.value, 6)), abs(a - b) / ((u + v) / 2).sqrt(), 4)
        parts.append(f"{'d′' if gap.is_d_prime else 'unequal variances, dₐ'} = {written(value)}")
    return DOT.join(parts) or "No class has a density or points on this line"


def _bayes_rule_at_probe(section: Section) -> str:
    probe, place = section.probe, _place(section, section.probe_place)
    labels, posterior = np.flatnonzero(section.analysis.fit.present), probe.rounded_posterior
    names = section.scene.names
    if section.problem.has_density and abs(probe.log_evidence) < MOST_LOG_EVIDENCE:
        table = products(list(map(from_log, probe.log_likelihoods)), probe.exact_priors, posterior)
        likelihoods, priors, joints, total = table
        parts = [f"{names[k]} {likelihoods[k]} × {priors[k]} = {joints[k]}" for k in labels]
        shares = ", ".join(written(posterior[k]) for k in labels)
        parts.append(f"÷ their sum, {total}, gives posteriors {shares}")
    else:
        parts = [f"{names[k]} has posterior {written(posterior[k])}" for k in labels]
    where = (
        f"At {place}"
        if section.uses_plane_rule
        else f"Using {_direction_name(section)} only, at {place}"
    )
    return f"{where}: " + DOT.join(parts)


def _window(section: Section) -> str:
    if not section.window:
        return "No training points here to average"
    ones, count = section.window.counts
    name = section.scene.names[section.analysis.positive]
    share = f" = {fixed(ones / count)}" if count else ""
    return (
        f"In the window: {ones:,} {name} of {counted(count, 'point')}{share}"
        " · thin: that share as it slides · bold: a logistic fit"
    )


def placed(place: float, width: float) -> str:
    """A place as text, to about a ten-thousandth of the view's width."""
    decimals = 4 - round(math.log10(width) + 0.2)
    place = round(float(place), decimals) + 0.0
    return f"{place:.{decimals}f}" if 0 <= decimals <= 6 else number(place, 6)


def _place(section: Section, place: float) -> str:
    return placed(place, section.span[1] - section.span[0])
