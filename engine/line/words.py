"""What the line view says in words and figures."""

import math

import numpy as np

from engine.line.panes import SHADED, labels_of, shown_curves
from engine.line.section import Section
from engine.wording import counted, exponential, fixed, number

MOST_NAMED_EDGES = 4
DOT = " · "  # between the parts of a line, where it may be broken


def caption(section: Section) -> str:
    """Which problem this is, and whose rule."""
    scene, feature = section.scene, section.axis.feature
    seen = "this line" if feature is None else scene.axis_names[feature]
    is_shaded = section.settings.shading != "none" and set(SHADED) & set(shown_curves(section))
    lacks_curve = shown_curves(section) != section.settings.curves
    if section.analysis.fit.present.sum() < 2 and section.problem.has_density:  # nothing to decide
        return (
            "The plane's own values, on this line" if section.is_planes_own else f"On {seen} alone"
        )
    if section.is_planes_own:
        words = "The plane's own rule" + ("" if scene.layout == "line" else ", on this line")
        return words + ("; no density here, so the posterior is shown" if lacks_curve else "")
    if not section.problem.has_density:
        fitted = "a logistic curve is fitted" if scene.model.plane_only else "refitted"
        return f"Own rule: no density, so {fitted} on {seen} alone"
    if section.excess is not None and is_shaded:
        return f"Own threshold, on {seen} alone"
    shaded = f"; {section.settings.shading} shaded" if is_shaded else ""
    return f"Own rule, on {seen} alone{shaded}"


def score(section: Section) -> str:
    """Only the true distributions have a Bayes error. A fit has an error if it is right."""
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
    is_true = section.scene.model.reads_truth
    name = "training error" if scores.count else "error" if is_true else "model's error"
    error = f"{name} {_area(scores.error)}"
    if section.excess is not None and section.least_error is not None:
        least = f"{'Bayes' if is_true else 'least'} {_area(section.least_error)}"
        error += f" = {least} + excess {_area(section.excess)}"
    parts.append(error)
    if abs(scores.risk - scores.error) > 1e-9:
        parts.append(f"risk {fixed(scores.risk)}")
    return DOT.join(parts)


def details(section: Section) -> tuple[str, ...]:
    """A line of text for each of the moments, the probe and the window that is asked for."""
    settings = section.settings
    wanted = (
        (settings.moments, _moments),
        (settings.probe, _worked),
        ("labels" in settings.curves, _window),
    )
    return tuple(words(section) for is_wanted, words in wanted if is_wanted)


def _moments(section: Section) -> str:
    parts = [
        f"{name}: mean {_place(section, mean)}, variance {number(variance)}"
        for name, mean, variance in zip(section.scene.names, *section.moments, strict=True)
        if np.isfinite(mean)
    ]
    if gap := section.separation:
        name = "d′" if gap.is_d_prime else "unequal variances, dₐ"
        parts.append(f"{name} = {fixed(round(gap.value, 3))}")
    return DOT.join(parts) or "No class has a density or points on this line"


def _worked(section: Section) -> str:
    probe, parts = section.probe, []
    for label in np.flatnonzero(section.analysis.fit.present):
        product = ""
        if section.problem.has_density:
            likelihood, joint = (
                exponential(v[label]) for v in (probe.log_likelihoods, probe.log_joint)
            )
            product = f"{likelihood} × {number(probe.priors[label])} = {joint} → "
        parts.append(f"{section.scene.names[label]} {product}{fixed(probe.posterior[label])}")
    if section.problem.has_density:
        parts.append(f"evidence {exponential(probe.log_evidence)}")
    return f"At {_place(section, section.probe_place)}: " + DOT.join(parts)


def _window(section: Section) -> str:
    if not (window := labels_of(section)):
        return "No training points here to average"
    labels, centre, width = window
    ones, count = (int(each[0]) for each in labels.within(np.array([centre]), width))
    name = section.scene.names[section.analysis.positive]
    share = f" = {fixed(ones / count)}" if count else ""
    return (
        f"In the window: {ones:,} {name} of {counted(count, 'point')}{share}"
        " · thin: that share as it slides · bold: a logistic fit"
    )


def placed(place: float, width: float) -> str:
    """To about a ten-thousandth of a view's width, whatever the unit and the origin."""
    decimals = 4 - round(math.log10(width) + 0.2)
    place = round(float(place), decimals) + 0.0
    return f"{place:.{decimals}f}" if 0 <= decimals <= 6 else number(place, 6)


def _place(section: Section, place: float) -> str:
    return placed(place, section.span[1] - section.span[0])


def _area(value: float) -> str:
    return f"{value:.4f}"
