"""The likelihood ratio of two classes along the line, with the threshold that it must pass."""

import math

import numpy as np

from engine.core.arrays import Floats
from engine.core.wording import number
from engine.decision.thresholds import bayes_threshold
from engine.line.section import Section
from engine.line.shapes import HEADROOM, Pane, Range, Shape, Tag, across, simplified
from engine.scene.line_view import Curve

MOST_LOG = 600.0  # so that the ratio stays a float
DECADES = 4  # shown on each side of the threshold, at most
ABOVE = 4  # a linear scale ends at this many times the threshold, at most


def ratio_pane(section: Section, curve: Curve) -> Pane:
    """The ratio on a linear scale, or for "log_ratio" in powers of ten."""
    shown, analysis = section.tabulation.shown, section.analysis
    assert analysis.negative is not None
    xs = across(section, section.tabulation.places[shown])
    logs = _log_ratio(section, section.tabulation.log_likelihoods[:, shown])
    thresholds = log_thresholds(section)
    values, cuts = (
        np.exp(each) if curve == "ratio" else each / math.log(10) for each in (logs, thresholds)
    )
    low, high = _range(curve, values, cuts)
    ys = ((values - low) / (high - low)).clip(-3, 3)
    levels = ((cuts - low) / (high - low)).tolist()
    strokes = [Shape("bayes", np.array([(0, y), (1, y)]), 0.6, dashed=True) for y in levels]
    strokes.append(Shape("ink", simplified(xs, ys[None], section.fine)[0]))
    side = 0.12 if ys[0] < ys[-1] else 0.88
    tags = [
        Tag(f"threshold {number(math.exp(each))}", (side, y), "bayes")
        for each, y in zip(thresholds.tolist(), levels, strict=True)
    ]
    above, below = (section.scene.names[k] for k in (analysis.positive, analysis.negative))
    title = f"likelihood ratio p(x | {above}) / p(x | {below})"
    return Pane(curve, title, (low, high), tuple(strokes), tags=tuple(tags), levels=tuple(levels))


def log_thresholds(section: Section) -> Floats:
    """The log-ratios at which the decision changes: one, or with a further action perhaps two."""
    rule, positive, negative = section.rule, section.analysis.positive, section.analysis.negative
    assert negative is not None
    if section.has_threshold and section.uses_plane_rule:
        log_priors = rule.deciding.log_priors
        found = [log_priors[negative] - log_priors[positive]]
    elif section.has_threshold or len(rule.options) > 2:
        at_edges = _log_ratio(section, section.problem.at(section.regions.edges, section.fine))
        _, first = np.unique(at_edges.round(2), return_index=True)
        found = at_edges[first[:2]].tolist()
    else:
        found = [bayes_threshold(rule.priors, rule.loss, positive, negative)]
    return np.array([each for each in found if each is not None and abs(each) < MOST_LOG])


def _log_ratio(section: Section, log_likelihoods: Floats) -> Floats:
    logs = log_likelihoods.clip(-1e300)
    ratio: Floats = logs[section.analysis.positive] - logs[section.analysis.negative]
    return ratio.clip(-MOST_LOG, MOST_LOG)


def _range(curve: Curve, values: Floats, cuts: Floats) -> Range:
    """A scale that holds the thresholds, and as much of the curve as leaves them easy to read."""
    if curve == "ratio":
        level = float(cuts.max()) if len(cuts) else 1.0
        return 0, HEADROOM * float(np.clip(values.max(), 1.25 * level, ABOVE * level))
    least, most = (float(cuts.min()), float(cuts.max())) if len(cuts) else (0.0, 0.0)
    low = float(np.clip(values.min(), least - DECADES, least - 1))
    return low, low + HEADROOM * (float(np.clip(values.max(), most + 1, most + DECADES)) - low)
