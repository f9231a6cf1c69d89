"""One frame of the line view: its panes, its marks and its words."""

from typing import NamedTuple

import numpy as np

from engine.analysis import Analysis
from engine.arrays import Floats
from engine.line.axis import Axis
from engine.line.panes import SHADED, Pane, Range, across, labels_of, pane_of, rug, shown_curves
from engine.line.problem import slice_thickness
from engine.line.section import Ratios, Section, section_of
from engine.points import Role
from engine.scene import Bounds
from engine.wording import counted, exponential, fixed, number

MOST_NAMED_EDGES = 4
RUG_HEIGHT = 0.09


class Sketch(NamedTuple):
    """All that is painted. Two that are the `same` need no repaint."""

    span: Range
    panes: tuple[Pane, ...]
    edges: Floats  # between the regions, from 0 to 1 across the span
    bayes_edges: Floats  # where they would be at the least risk, if a threshold decides
    owners: tuple[str, ...]  # the colour of each region's action
    probe: float | None
    window: Range | None
    caption: str
    score: str
    details: tuple[str, ...]


class Drawn(NamedTuple):
    """A sketch, with what the mouse and the plane need."""

    sketch: Sketch
    axis: Axis
    is_on_plane: bool  # a projection on one of the plane's axes needs no line drawn there
    thickness: float | None  # of the strip whose points a slice shows
    ratios: Ratios | None  # if there are two classes, and so a threshold to drag
    boundary: float | None  # the last place in view at which the decision changes
    has_threshold: bool
    window: Range | None  # its centre and width


def draw_line(analysis: Analysis, bounds: Bounds, *, fine: bool) -> Drawn | None:
    """None where `section_of` is. An edit that changes nothing here gives the same object."""
    section = section_of(analysis, bounds, fine=fine)
    if not section:
        return None
    scene, settings = analysis.scene, section.settings
    inputs = (
        (section.problem, section.span, section.rule, analysis.priors, analysis.positive),
        (settings, scene.classes, scene.actions, scene.axis_names, scene.model, scene.layout),
        analysis.sample(Role.TRAINING),
        scene.view.probe if settings.probe or _is_on_plane(section) else None,
    )
    return analysis.memo.refined("line", fine, lambda _: _drawn(section), *inputs)


def _is_on_plane(section: Section) -> bool:
    return section.settings.kind == "slice" or section.settings.along not in ("x", "y")


def _drawn(section: Section) -> Drawn:
    analysis, settings, edges = section.analysis, section.settings, section.regions.edges
    panes = [pane_of(section, curve) for curve in shown_curves(section)]
    if settings.rug and panes[-1].curve != "labels":
        present = np.flatnonzero(section.sample.counts).tolist()
        step = min(RUG_HEIGHT * len(panes), 0.4 / max(len(present), 1))
        ticks = rug(section, {k: (i * step, (i + 1) * step) for i, k in enumerate(present)})
        panes[-1] = panes[-1]._replace(strokes=(*ticks, *panes[-1].strokes))
    labelled = labels_of(section) if "labels" in settings.curves else None
    window = labelled[1:] if labelled else None
    ends = across(section, window[0] + window[1] * np.array([-0.5, 0.5])) if window else None
    has_probe = settings.probe or settings.kind == "slice"
    colours = (*analysis.scene.action_colours, "faint")
    sketch = Sketch(
        section.span,
        tuple(panes),
        across(section, edges),
        across(section, section.bayes_regions.edges if section.has_threshold else np.empty(0)),
        tuple(colours[action] for action in section.regions.actions.tolist()),
        float(across(section, np.array(section.probe_place))) if has_probe else None,
        None if ends is None else (float(ends[0]), float(ends[1])),
        caption(section),
        score(section),
        details(section),
    )
    has_points = settings.rug or settings.histogram or "labels" in settings.curves
    negative, in_view = analysis.negative, _in_view(section)
    return Drawn(
        sketch,
        section.axis,
        _is_on_plane(section) and analysis.scene.layout != "line",
        slice_thickness(analysis, section.axis) if has_points else None,
        None if negative is None else Ratios(section.table, analysis.positive, negative),
        in_view[-1] if in_view else None,
        section.has_threshold,
        window,
    )


def caption(section: Section) -> str:
    """Which problem this is, and whose rule."""
    scene, feature = section.scene, section.axis.feature
    seen = "this line" if feature is None else scene.axis_names[feature]
    is_shaded = section.settings.shading != "none" and set(SHADED) & set(shown_curves(section))
    lacks_curve = shown_curves(section) != section.settings.curves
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
    edges, scores, parts = _in_view(section), section.scores, []
    if 0 < len(edges) <= MOST_NAMED_EDGES:
        parts.append("boundary at " + ", ".join(_place(section, edge) for edge in edges))
    elif not len(section.regions.edges):
        parts.append(f"always “{section.scene.actions[section.regions.actions[0]]}”")
    if not scores:
        return " · ".join(parts)
    is_true = section.scene.model.reads_truth
    name = "training error" if scores.count else "error" if is_true else "model's error"
    error = f"{name} {_area(scores.error)}"
    if section.excess is not None and section.least_error is not None:
        least = f"{'Bayes' if is_true else 'least'} {_area(section.least_error)}"
        error += f" = {least} + excess {_area(section.excess)}"
    parts.append(error)
    if abs(scores.risk - scores.error) > 1e-9:
        parts.append(f"risk {fixed(scores.risk)}")
    return " · ".join(parts)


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
    return " · ".join(parts) or "No class has a density or points on this line"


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
    return f"At {_place(section, section.probe_place)}: " + " · ".join(parts)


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


def _in_view(section: Section) -> list[float]:
    low, high = section.span
    return [edge for edge in section.regions.edges.tolist() if low <= edge <= high]


def _place(section: Section, place: float) -> str:
    """To about a ten-thousandth of the view, whatever the unit and the origin."""
    decimals = 4 - round(np.log10(section.span[1] - section.span[0]) + 0.2)
    place = round(float(place), decimals) + 0.0
    return f"{place:.{decimals}f}" if 0 <= decimals <= 6 else number(place, 6)


def _area(value: float) -> str:
    return f"{value:.4f}"
