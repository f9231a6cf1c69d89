"""The line view's panes: one kind of curve each, with its scale, its names and its shading."""

import numpy as np

from engine.core.arrays import Floats, Integers, log
from engine.core.points import Role
from engine.line.handles import handles_on
from engine.line.marginal import projected
from engine.line.problem import slice_thickness
from engine.line.ratio import ratio_pane
from engine.line.section import Section
from engine.line.shading import shading
from engine.line.shapes import HEADROOM, Pane, Range, Shape, Tag, across, rug, simplified
from engine.scene.line_view import Curve

LOG_DEPTH = 8.0  # how far below its peak a log density is drawn, at least
BINS = 48
DENSITIES = ("density", "conditional", "joint")
SHADED = (*DENSITIES, "posterior")
RATIOS = ("ratio", "log_ratio")
CURVES: dict[Curve, str] = {
    "density": "density",
    "joint": "prior × density",
    "posterior": "posterior",
    "risk": "conditional risk",
    "ratio": "likelihood ratio",
    "log_ratio": "likelihood ratio, log scale",
    "discriminant": "log discriminant",
    "conditional": "density, unit area",
    "labels": "labels, averaged",
}


def shown_curves(section: Section) -> tuple[Curve, ...]:
    """The curves asked for, with the posterior in place of any that the model cannot give."""
    lacking: tuple[Curve, ...] = () if section.tabulation.has_areas else ("conditional",)
    lacking = lacking if section.problem.has_density else ("density", "conditional", "joint")
    if section.analysis.negative is None:
        lacking = (*lacking, "ratio", "log_ratio")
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
    if curve in RATIOS:
        return ratio_pane(section, curve)
    scene, settings, analysis = section.scene, section.settings, section.analysis
    shown = section.tabulation.shown
    is_drawn = analysis.bayes_rule.options if curve == "risk" else analysis.fit.present
    rows = np.arange(len(scene.actions if curve == "risk" else scene.classes))[is_drawn].tolist()
    places = section.tabulation.places[shown]
    values, xs = curve_values(section, curve, shown)[rows], across(section, places)
    colours = (*scene.action_colours, "muted")
    inks = [colours[row] for row in rows]
    names = [_curve_name(section, curve, row) for row in rows]
    truths = _truths_beside_fit(section, curve, places)
    dashed = [(colours[k], f"true {scene.names[k]}", each) for k, each in truths.items()]
    if curve == "joint" and settings.evidence:
        dashed.append(("muted", "p(x)", values.sum(axis=0)))
    for ink, name, each in dashed:
        values, inks, names = np.vstack([values, each]), [*inks, ink], [*names, name]
    bars = _histograms(section, curve)[rows] if settings.histogram and curve in SHADED else None
    low, high = _range(section, curve, values, bars)
    ys = ((values - low) / (high - low)).clip(-3, 1)
    lines = list(map(Shape, inks, simplified(xs, ys, section.fine)))
    lines[len(rows) :] = [each._replace(weight=0.6, dashed=True) for each in lines[len(rows) :]]
    tags = [
        Tag(name, _name_position(curve, xs, ys, k), inks[k], is_class=k < len(rows))
        for k, name in enumerate(names)
    ]
    areas, outlines = [], []
    if bars is not None:
        steps = np.linspace(0, 1, BINS + 1).repeat(2)
        for ink, heights in zip(inks, (bars / high), strict=False):
            outline = np.stack([steps, np.pad(heights.repeat(2), 1)], axis=1)
            areas.append(Shape(ink, outline, 0.14))
            outlines.append(Shape(ink, outline, 0.3))
    if settings.shading != "none" and curve in SHADED:
        shaded, area_names = shading(section, curve, rows, lines[: len(rows)])
        areas += shaded
        if curve == next(each for each in shown_curves(section) if each in SHADED):
            tags += area_names
    of_truths = zip(rows, lines, strict=False)
    if not scene.model.reads_truth:
        of_truths = zip(truths, lines[len(rows) :], strict=False)
    curves = dict(of_truths)
    scales = _class_weights(section, curve) / high
    handles = handles_on(section, curves, scales) if curve in ("density", "joint") else ()
    dragged = tuple((k, curves[k].vertices) for k in sorted({each.label for each in handles}))
    shapes = (*outlines, *lines), tuple(areas), tuple(tags)
    return Pane(curve, CURVES[curve], (low, high), *shapes, handles, dragged)


def _truths_beside_fit(section: Section, curve: Curve, places: Floats) -> dict[int, Floats]:
    """The true curves of a one-feature scene whose model is a fit, by class."""
    scene = section.scene
    if scene.layout != "line" or scene.model.reads_truth or curve not in ("density", "joint"):
        return {}
    weights = _class_weights(section, curve)
    return {
        k: weights[k] * np.exp(projected(truth, section.axis).log_density(places))
        for k, truth in enumerate(scene.truths)
        if truth
    }


def _class_weights(section: Section, curve: Curve) -> Floats:
    """What each class's density is multiplied by."""
    return section.rule.priors if curve == "joint" else np.ones(len(section.scene.classes))


def _curve_name(section: Section, curve: Curve, row: int) -> str:
    name = section.scene.actions[row]
    return f"say {name}" if curve == "risk" and row < len(section.scene.classes) else name


def _name_position(curve: Curve, xs: Floats, ys: Floats, row: int) -> tuple[float, float]:
    """Where a curve is named: at its peak, or for risks where it is farthest from the others."""
    merit = ys[row]
    if curve == "risk" and len(ys) > 1:
        merit = abs(np.delete(ys, row, axis=0) - merit).min(axis=0) * (1 + merit)
    best = np.flatnonzero(merit >= merit.max() - 0.02 * abs(merit.max()))
    run = np.split(best, np.flatnonzero(np.diff(best) > 1) + 1)[-1]
    middle = run[len(run) // 2]
    return float(xs[middle]), float(ys[row, middle])


def _labels_pane(section: Section) -> Pane:
    low, high = -0.15, 1.15
    if not section.window:
        return Pane("labels", CURVES["labels"], (low, high), ())
    labels, _, width = section.window
    xs, positive = np.linspace(0, 1, 301), section.analysis.positive
    places = section.span[0] + xs * (section.span[1] - section.span[0])
    ys = (np.array([labels.logistic(places), labels.average(places, width)]) - low) / (high - low)
    ink = section.scene.classes[positive].colour
    present = np.flatnonzero(section.sample.counts).tolist()
    strokes = (
        *rug(section, {k: (0.83, 0.94) if k == positive else (0.06, 0.17) for k in present}),
        Shape(ink, simplified(xs, ys[:1], section.fine)[0]),
        Shape("ink", np.stack([xs, ys[1]], axis=1), 0.5),
    )
    on_rise = abs(ys[0] - 0.62).argmin()  # clear of both rugs
    name = Tag("logistic fit", (float(xs[on_rise]), float(ys[0, on_rise])), ink, is_class=True)
    title = f"share of {section.scene.names[positive]}"
    return Pane("labels", title, (low, high), strokes, tags=(name,))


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
