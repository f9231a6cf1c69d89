"""One frame of the line view: its panes, its marks and its words."""

from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import on_plane
from engine.core.arrays import Floats
from engine.line.axis import Axis
from engine.line.captions import axis_title, caption, details, score
from engine.line.panes import pane_of, shown_curves
from engine.line.problem import Problem, slice_thickness
from engine.line.section import LikelihoodRatios, Section, section_of
from engine.line.shapes import Pane, Range, Shape, across, rug
from engine.scene.scene import Bounds, Scene, View


class LineDrawing(NamedTuple):
    """Everything that the line view paints. If two are the `same`, no repaint is needed."""

    span: Range
    title: str  # of the horizontal axis
    panes: tuple[Pane, ...]
    rug: tuple[Shape, ...]  # in a band under the panes, with a row for each class
    edges: Floats  # between the regions, from 0 to 1 across the span
    bayes_edges: Floats  # where they would be at the least risk, if a threshold decides
    owners: tuple[str, ...]  # the colour of each region's action
    probe: float | None
    window: Range | None
    caption: str
    score: str
    details: tuple[str, ...]
    words: tuple[str, ...] = ()  # of the bands, if the horizontal axis is categorical


class LineFrame(NamedTuple):
    """A sketch, with what is needed to drag on it and to draw its line on the plane."""

    sketch: LineDrawing
    axis: Axis
    is_on_plane: bool  # a projection on one of the plane's axes needs no line drawn there
    thickness: float | None  # of the strip whose points a slice shows
    ratios: LikelihoodRatios | None  # if there are two classes, and so a threshold to drag
    boundary: float | None  # the last place in view at which the decision changes
    has_threshold: bool
    window: Range | None  # its centre and width


def draw_line(analysis: Analysis, bounds: Bounds, *, fine: bool) -> LineFrame | None:
    """One frame, or None if `section_of` gives None. An irrelevant edit gives the same object."""
    section = section_of(analysis, bounds, fine=fine)
    if not section:
        return None
    scene, axis = analysis.scene, section.axis
    view = View(line=section.settings, probe=scene.view.probe)
    if not _has_probe(section) and not _is_on_plane(section):  # the probe makes no difference
        view, axis = View(line=section.settings), Axis(axis.direction)
    view = replace(view, probe_others=scene.view.probe_others)
    inputs = section.problem, axis, bounds, replace(scene, view=view)
    memo, progress = analysis.memo, analysis.progress
    return memo.rough_or_fine("line", _drawn, fine, *inputs, memo=memo, progress=progress)


def _has_probe(section: Section) -> bool:
    return section.settings.probe or section.uses_plane_rule


def _rug(section: Section) -> tuple[Shape, ...]:
    """The points' ticks. A one-feature scene has nowhere else to show them, so always has them."""
    settings, counts = section.settings, section.sample.counts
    is_wanted = settings.rug or section.scene.layout == "line"
    if not is_wanted or not counts.any() or "labels" in settings.curves:
        return ()
    step = 1 / len(counts)
    return tuple(
        rug(section, {k: (1 - (k + 0.9) * step, 1 - k * step) for k in range(len(counts))})
    )


def _is_on_plane(section: Section) -> bool:
    return section.settings.kind == "slice" or section.settings.along not in ("x", "y")


def _drawn(
    fine: bool, /, problem: Problem, axis: Axis, bounds: Bounds, scene: Scene, **context: Any
) -> LineFrame:
    section = Section(on_plane(Analysis(scene, **context)), axis, problem, bounds, fine)
    analysis, settings, edges = section.analysis, section.settings, section.regions.edges
    panes = [pane_of(section, curve) for curve in shown_curves(section)]
    window = section.window if "labels" in settings.curves else None
    ends = across(section, window.centre + window.width * np.array([-0.5, 0.5])) if window else None
    colours = (*analysis.scene.action_colours, "faint")
    owners = section.regions.actions.tolist() if analysis.fit.present.sum() > 1 else []
    sketch = LineDrawing(
        section.span,
        axis_title(section),
        tuple(panes),
        _rug(section),
        across(section, edges),
        across(section, section.bayes_regions.edges if section.has_threshold else np.empty(0)),
        tuple(colours[action] for action in owners),
        float(across(section, np.array(section.probe_place))) if _has_probe(section) else None,
        None if ends is None else (float(ends[0]), float(ends[1])),
        caption(section),
        score(section),
        details(section),
    )
    has_points = settings.rug or settings.histogram or "labels" in settings.curves
    negative, in_view = analysis.negative, section.edges_in_view
    return LineFrame(
        sketch,
        section.axis,
        _is_on_plane(section) and analysis.scene.layout != "line",
        slice_thickness(analysis, section.axis) if has_points else None,
        None
        if negative is None
        else LikelihoodRatios(section.tabulation, analysis.positive, negative),
        in_view[-1] if in_view else None,
        section.has_threshold,
        window[1:] if window else None,
    )
