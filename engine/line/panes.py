"""The line view's curves and shaded areas, ready to paint.

Coordinates run from (0, 0) at a pane's bottom left to (1, 1) at its top right.
"""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask, log
from engine.core.points import Role
from engine.core.wording import fixed
from engine.line.problem import slice_thickness
from engine.line.section import Section
from engine.scene.line_view import Curve

WIDTH, HEIGHT = 1200, 110  # pixels: the pane size that is assumed when curves are simplified
TOLERANCE, LONGEST = 0.25, 90  # pixels: a segment's greatest error, and its greatest length
HEADROOM = 1.06  # a pane's height, over that of its tallest curve
LOG_DEPTH = 8.0  # how far below its peak a log density is drawn, at least
BINS = 48
MOST_TICKS = 600
DENSITIES = ("density", "conditional", "joint")
SHADED = (*DENSITIES, "posterior")

Range = tuple[float, float]


class Shape(NamedTuple):
    ink: str  # a class's colour, or the name of one of the theme's
    vertices: Floats  # (n, 2); in a stroke, a row of NaN lifts the pen
    weight: float = 1.0  # a stroke's width, or an area's opacity
    dashed: bool = False


class Tag(NamedTuple):
    """The name of an area, with a point inside it."""

    text: str
    at: tuple[float, float]
    is_error: bool


class Pane(NamedTuple):
    curve: Curve
    range: Range
    strokes: tuple[Shape, ...]
    areas: tuple[Shape, ...] = ()
    tags: tuple[Tag, ...] = ()
    is_named: bool = False  # whether it needs a title: it is not the only curve asked for


def shown_curves(section: Section) -> tuple[Curve, ...]:
    """The curves asked for, with the posterior in place of any that the model cannot give."""
    lacking: tuple[Curve, ...] = () if section.tabulation.has_areas else ("conditional",)
    lacking = lacking if section.problem.has_density else ("density", "conditional", "joint")
    shown: list[Curve] = ["posterior" if c in lacking else c for c in section.settings.curves]
    return tuple(dict.fromkeys(shown))


def curve_values(section: Section, curve: Curve, nodes: Integers | slice = slice(None)) -> Floats:
    """A curve at the tabulated places: a row for each class, or for "risk" each action."""
    if curve == "conditional":
        return section.tabulation.densities[:, nodes]
    logs, rule = section.tabulation.log_likelihoods[:, nodes], section.rule
    if curve in ("posterior", "risk"):
        return rule.posterior(logs) if curve == "posterior" else rule.risks(logs)
    logs = logs if curve == "density" else logs + log(rule.priors)[:, None]
    return logs if curve == "discriminant" else np.exp(logs.clip(-700, 700))


def pane_of(section: Section, curve: Curve) -> Pane:
    if curve == "labels":
        return _labels_pane(section)
    scene, settings, places = section.scene, section.settings, section.tabulation.places
    shown = section.tabulation.shown
    analysis = section.analysis
    is_drawn = analysis.bayes_rule.options if curve == "risk" else analysis.fit.present
    rows = np.arange(len(scene.actions if curve == "risk" else scene.classes))[is_drawn]
    values, xs = curve_values(section, curve, shown)[rows], across(section, places[shown])
    colours = (*scene.action_colours, "muted")
    inks = [colours[row] for row in rows.tolist()]
    if has_evidence := curve == "joint" and settings.evidence:
        values, inks = np.vstack([values, values.sum(axis=0)]), [*inks, "muted"]
    bars = _histograms(section, curve)[rows] if settings.histogram and curve in SHADED else None
    low, high = _range(section, curve, values, bars)
    ys = ((values - low) / (high - low)).clip(-3, 1)
    kept = _significant_vertices(xs, ys)
    strokes = [
        Shape(ink, np.stack([xs[keep], row[keep]], axis=1))
        for ink, row, keep in zip(inks, ys, kept, strict=True)
    ]
    if has_evidence:
        strokes[-1] = strokes[-1]._replace(weight=0.7, dashed=True)
    areas: list[Shape] = []
    tags: tuple[Tag, ...] = ()
    if bars is not None:
        steps = np.linspace(0, 1, BINS + 1).repeat(2)
        for ink, heights in zip(inks, (bars / high), strict=False):
            outline = np.stack([steps, np.pad(heights.repeat(2), 1)], axis=1)
            areas.append(Shape(ink, outline, 0.14))
            strokes.insert(0, Shape(ink, outline, 0.35))
    if settings.shading != "none" and curve in SHADED:
        shaded, tags = _shading(section, curve, rows.tolist(), strokes[-len(inks) :][: len(rows)])
        areas += shaded
    return Pane(curve, (low, high), tuple(strokes), tuple(areas), tags, settings.curves != (curve,))


def range_during_drag(curve: Curve, held: Range, wanted: Range) -> Range:
    """The vertical range during a drag: `held`, widened only if the curves would leave it."""
    low, high = wanted
    if curve == "discriminant" and held[0] < (low + high) / 2:  # a log has no natural bottom
        low = held[0]
    is_inside = wanted[0] + (high - wanted[0]) / HEADROOM <= held[1]
    return min(low, held[0]), held[1] if is_inside else wanted[0] + (high - wanted[0]) / HEADROOM


def across(section: Section, places: Floats) -> Floats:
    """Places as horizontal coordinates, from 0 at the left of a pane to 1 at the right."""
    low, high = section.span
    return ((places - low) / (high - low)).clip(-0.01, 1.01)


def rug(section: Section, labels_at: dict[int, Range]) -> list[Shape]:
    """A rug plot: a tick for each training point, between the two heights given for its class."""
    sample, shapes = section.sample, []
    for label, heights in labels_at.items():
        xs = across(section, sample.values[sample.labels == label, 0])
        ticks = np.full((len(xs := np.unique((xs * MOST_TICKS * 2).round())), 3, 2), np.nan)
        ticks[:, :2, 0], ticks[:, :2, 1] = xs[:, None] / (MOST_TICKS * 2), heights
        shapes.append(Shape(section.scene.classes[label].colour, ticks.reshape(-1, 2), 0.5))
    return shapes


def _labels_pane(section: Section) -> Pane:
    low, high = -0.15, 1.15
    if not section.window:
        return Pane("labels", (low, high), ())
    labels, _, width = section.window
    xs, positive = np.linspace(0, 1, 301), section.analysis.positive
    places = section.span[0] + xs * (section.span[1] - section.span[0])
    ys = (np.array([labels.logistic(places), labels.average(places, width)]) - low) / (high - low)
    keep = _significant_vertices(xs, ys[:1])[0]
    present = np.flatnonzero(section.sample.counts).tolist()
    strokes = (
        *rug(section, {k: (0.83, 0.94) if k == positive else (0.06, 0.17) for k in present}),
        Shape(section.scene.classes[positive].colour, np.stack([xs[keep], ys[0, keep]], axis=1)),
        Shape("ink", np.stack([xs, ys[1]], axis=1), 0.7),
    )
    return Pane("labels", (low, high), strokes)


def _range(section: Section, curve: Curve, values: Floats, bars: Floats | None) -> Range:
    if curve == "posterior":
        return 0, HEADROOM
    low, high = 0.0, float(values.max())
    if curve == "risk":
        low, high = min(0, float(section.rule.loss.min())), float(section.rule.loss.max())
    elif curve == "discriminant":  # deep enough to show every crossing in view
        best = values.max(axis=0)
        is_crossing = np.diff(values.argmax(axis=0), append=values[:, -1].argmax()) != 0
        crossings = best[is_crossing & np.isfinite(best)]
        high = high if np.isfinite(high) else 0
        low = min(high - LOG_DEPTH, float(crossings.min(initial=high)) - LOG_DEPTH / 2)
        low = min(low, high - 1e-9 * abs(high))
    elif bars is not None:
        high = max(high, float(bars.max()))
    return (low, low + HEADROOM * (high - low)) if high - low > 1e-290 else (low, low + 1)


def _histograms(section: Section, curve: Curve) -> Floats:
    """The training points' histograms, (classes, bins), on the scale of the curve."""
    sample, (low, high) = section.sample, section.span
    bins = np.floor((sample.values[:, 0] - low) / (high - low) * BINS).clip(-1, BINS).astype(int)
    cells = sample.labels.astype(int) * (BINS + 2) + bins + 1
    counts = np.bincount(cells, minlength=sample.classes * (BINS + 2))
    counts = counts.reshape(-1, BINS + 2)[:, 1:-1]  # the two outer bins are out of view
    if curve == "posterior":
        return 0.5 * counts / max(counts.max(), 1)
    sizes = sample.counts.clip(1) * (high - low) / BINS
    thickness = slice_thickness(section.analysis, section.axis)
    if thickness and curve != "conditional" and not section.analysis.learner.is_partial:
        everyone = section.analysis.sample(Role.TRAINING).complete().counts
        sizes = everyone.clip(1) * (high - low) / BINS * thickness  # a density on the plane
    return counts * ((section.rule.priors if curve == "joint" else 1) / sizes)[:, None]


def _significant_vertices(xs: Floats, ys: Floats) -> Mask:
    """Which vertices to keep within TOLERANCE. A chord of length h errs by h² |y''| / 8."""
    steps = np.maximum((xs[1:] - xs[:-1]) * WIDTH, 1e-6)
    slopes = (ys[:, 1:] - ys[:, :-1]) * (HEIGHT / steps)
    spans = (steps[1:] + steps[:-1]) / 2
    needs = np.sqrt(abs(slopes[:, 1:] - slopes[:, :-1]) * (spans / (8 * TOLERANCE)))
    tally = np.floor((needs + spans / LONGEST).cumsum(axis=1))
    kept = np.ones(ys.shape, bool)
    kept[:, 2:-1] = tally[:, 1:] != tally[:, :-1]
    return kept


def _shading(
    section: Section, curve: Curve, labels: list[int], strokes: list[Shape]
) -> tuple[list[Shape], tuple[Tag, ...]]:
    """Shaded areas and their tags: under each class's curve, where another class is decided."""
    regions, classes = section.regions, len(section.scene.classes)
    edges = across(section, regions.edges)
    vertices_x = np.concatenate([each.vertices[:, 0] for each in strokes])
    # Each edge comes twice, once for the region on each side, so that areas end upright.
    xs, count = np.concatenate([edges, vertices_x, edges]), np.arange(len(edges))
    order = np.argsort(xs, kind="stable")
    region = np.concatenate([count, np.searchsorted(edges, vertices_x), count + 1])
    xs, actions = xs[order], regions.actions[region[order]]
    ys = np.array([np.interp(xs, *each.vertices.T) for each in strokes])
    is_decided = actions == np.array(labels)[:, None]

    def under(parts: Mask, opacity: float) -> list[Shape]:
        outlines = np.zeros((len(ys), len(xs) + 2, 2))
        outlines[:, 1:-1, 0], outlines[:, 1:-1, 1], outlines[:, -1, 0] = xs, ys * parts, 1
        return [Shape(s.ink, each, opacity) for s, each in zip(strokes, outlines, strict=True)]

    outcomes = section.outcomes if section.settings.shading == "outcomes" else None
    if outcomes:
        is_positive = (np.array(labels) == section.analysis.positive)[:, None]
        yes = actions == section.analysis.positive
        parts = is_positive & yes, is_positive & ~yes, ~is_positive & yes, ~is_positive & ~yes
        centres = (_label_position(xs, (ys * part).max(axis=0), edges) for part in parts)
        tags = tuple(
            Tag(f"{name.replace('_', ' ')} {fixed(rate)}", at, name in ("misses", "false_alarms"))
            for name, rate, at in zip(outcomes._fields, outcomes, centres, strict=True)
        )
        return under(is_positive == yes, 0.16) + under(is_positive != yes, 0.55), tags
    areas = under(~is_decided & (actions < classes), 0.33)
    if curve == "joint" and section.excess is not None:
        best, named = ys.max(axis=0), (ys * is_decided).sum(axis=0)
        wedge = np.stack([np.append(xs, xs[::-1]), np.append(best, named[::-1])], axis=1)
        areas.append(Shape("bayes", wedge, 0.6))
    return areas, ()


def _label_position(xs: Floats, ys: Floats, edges: Floats) -> tuple[float, float]:
    """A point inside an area: at its median x, and halfway up."""
    below = np.append(0, np.cumsum((ys[1:] + ys[:-1]) * np.diff(xs)))
    if not below[-1] > 0:
        return float(edges[0]) if len(edges) else 0.5, 0
    x = float(np.interp(below[-1] / 2, below, xs))
    return x, float(np.interp(x, xs, ys)) / 2
