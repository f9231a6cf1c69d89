"""The line view along a categorical axis: for each value, a bar for each class."""

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import on_plane
from engine.core.arrays import Floats, Mask
from engine.core.categories import tally
from engine.core.errors import InputError
from engine.core.points import Role
from engine.core.wording import number
from engine.decision.rule import Rule
from engine.line.frame import LineDrawing
from engine.line.shapes import HEADROOM, Pane, Shape, Tag
from engine.scene.bands import axis_words, snapped
from engine.scene.line_view import Curve
from engine.scene.scene import Scene

GROUP = 0.76  # the share of a band that its bars fill
TITLES: dict[Curve, str] = {
    "density": "likelihood",
    "joint": "prior × likelihood",
    "posterior": "posterior",
    "risk": "conditional risk",
}


def bar_axis(scene: Scene) -> int | None:
    """The plane's axis that the line view looks along, if that is categorical."""
    axis = 0 if scene.layout == "line" else {"x": 0, "y": 1}.get(scene.view.line.along)
    return axis if axis is not None and axis_words(scene)[axis] else None


def probe_on_bar(scene: Scene, value: float) -> Scene:
    """The scene with the probe in the band that is nearest to a place along the bars."""
    place = np.array(scene.view.probe or (0.0, 0.0))
    place[bar_axis(scene)] = value
    return scene.viewed(probe=tuple(snapped(place, axis_words(scene)).tolist()))


def draw_bars(analysis: Analysis) -> LineDrawing | None:
    """For a scene with a category on an axis. None while no class is fitted."""
    scene, axis = analysis.scene, bar_axis(analysis.scene)
    if axis is None:
        name = scene.axis_names[0 if axis_words(scene)[0] else 1]
        raise InputError(
            f"“{name}” is a category, so no curve runs through this plane. "
            f"Look along “{name}” for its bars, or put two numeric features on the axes"
        )
    if not analysis.fit.present.any():
        return None
    words, name, probe = axis_words(scene)[axis], scene.axis_names[axis], scene.view.probe or (0, 0)
    size, title, clauses = len(words), name, []
    if scene.layout == "line" or scene.view.line.kind == "slice":
        places = np.tile(snapped(probe, axis_words(scene)), (size, 1))
        places[:, axis] = range(size)
        logs, rule = on_plane(analysis).fit.log_likelihoods(places), analysis.rule
        if scene.layout != "line":
            others, held = axis_words(scene)[1 - axis], places[0, 1 - axis]
            value = others[int(held)] if others else number(held, 3)
            title += f", where {scene.axis_names[1 - axis]} = {value}"
    else:
        points = np.full((size, len(analysis.columns)), np.nan)
        points[:, axis] = range(size)
        logs, rule = analysis.log_likelihoods(points), analysis.bayes_rule
        clauses.append(f"Using {name} only")
    possible = TITLES if analysis.has_density else ("posterior", "risk")
    asked = scene.view.line.curves
    curves: list[Curve] = [each if each in possible else "posterior" for each in asked]
    if tuple(curves) != asked:
        clauses.append("there are no bars of that curve, so the posterior is shown")
    is_seen = tally(analysis.sample(Role.TRAINING).values[:, axis], words) > 0
    if not is_seen.all():
        clauses.append("a value that no training point has gets no bars")
    actions, inks = rule.decide(logs).actions, (*scene.action_colours, "faint")
    caption = "; ".join(clauses)
    return LineDrawing(
        span=(-0.5, size - 0.5),
        title=title,
        panes=tuple(_pane(analysis, curve, logs, rule, is_seen) for curve in dict.fromkeys(curves)),
        rug=(),
        edges=(np.flatnonzero(np.diff(actions)) + 1) / size,
        bayes_edges=np.empty(0),
        owners=tuple(inks[each] for each in actions[np.diff(actions, prepend=-1) != 0]),
        probe=(probe[axis] + 0.5) / size,
        window=None,
        caption=caption[:1].upper() + caption[1:],
        score="",
        details=(),
        words=words,
    )


def bar_heights(curve: Curve, log_likelihoods: Floats, rule: Rule) -> Floats:
    """A row for each class, or for "risk" each action."""
    if curve in ("posterior", "risk"):
        return (rule.posterior if curve == "posterior" else rule.risks)(log_likelihoods)
    likelihoods = np.exp(log_likelihoods.clip(max=700))
    return likelihoods * rule.priors[:, None] if curve == "joint" else likelihoods


def _pane(
    analysis: Analysis, curve: Curve, log_likelihoods: Floats, rule: Rule, is_seen: Mask
) -> Pane:
    scene, is_risk = analysis.scene, curve == "risk"
    rows = (rule.options if is_risk else np.flatnonzero(analysis.fit.present)).tolist()
    heights = bar_heights(curve, log_likelihoods, rule)[rows] * is_seen
    low = min(float(heights.min()), 0) * HEADROOM
    high = (1 if curve == "posterior" else max(float(heights.max()), 0) or 1) * HEADROOM
    tops, foot, size = (heights - low) / (high - low), -low / (high - low), heights.shape[1]
    width, bars, tags = GROUP / len(rows) / size, [], []
    for k, row in enumerate(rows):
        ink, name = (*scene.action_colours, "muted")[row], scene.actions[row]
        lefts = (np.arange(size) + (1 - GROUP) / 2) / size + k * width
        xs = lefts[:, None] + width * np.array([0.04, 0.04, 0.96, 0.96])
        ys = np.where([False, True, True, False], tops[k, :, None], foot)
        bars.append(Shape(ink, np.stack([xs.ravel(), ys.ravel()], axis=1), 0.85))
        tallest = tops[k].argmax()
        name = f"say {name}" if is_risk and row < len(scene.classes) else name
        tags.append(Tag(name, (lefts[tallest] + width / 2, tops[k, tallest]), ink, is_class=True))
    return Pane(curve, TITLES[curve], (low, high), (), tuple(bars), tuple(tags))
