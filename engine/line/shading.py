"""The areas under the curves where a rule is wrong, and their names."""

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.wording import fixed
from engine.line.section import Section
from engine.line.shapes import Shape, Tag, across
from engine.scene.line_view import Curve

MOST_NAMED = 4  # kinds of error; the largest are named
LEAST_NAMED = 2e-4  # of the pane's area: a smaller one cannot be seen


def shading(
    section: Section, curve: Curve, labels: list[int], strokes: list[Shape]
) -> tuple[list[Shape], list[Tag]]:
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
        centres = (_inside(xs, (ys * part).max(axis=0), edges) for part in parts)
        tags = [
            Tag(f"{name.replace('_', ' ')} {fixed(rate)}", at, "ink", is_area=True)
            for name, rate, at in zip(outcomes._fields, outcomes, centres, strict=True)
        ]
        return under(is_positive == yes, 0.16) + under(is_positive != yes, 0.55), tags
    is_wrong = ~is_decided & (actions < classes)
    areas, tags = under(is_wrong, 0.35), _error_tags(section, labels, xs, ys * is_wrong, actions)
    if curve == "joint" and section.excess is not None:
        best, named = ys.max(axis=0), (ys * is_decided).sum(axis=0)
        wedge = np.stack([np.append(xs, xs[::-1]), np.append(best, named[::-1])], axis=1)
        areas.append(Shape("bayes", wedge, 0.6))
        if np.trapezoid(best - named, xs) > LEAST_NAMED:
            x, half = _inside(xs, best - named, edges)
            at = x, float(np.interp(x, xs, named)) + half
            tags.append(Tag("excess error", at, "bayes", is_area=True))
    return areas, tags


def _error_tags(
    section: Section, labels: list[int], xs: Floats, wrong: Floats, actions: Integers
) -> list[Tag]:
    """Tags such as “salmon called sea bass”. `wrong` is each class's curve where it is missed."""
    scene = section.scene
    is_called = actions[1:, None] == np.arange(len(scene.classes))
    sizes = ((wrong[:, 1:] + wrong[:, :-1]) * np.diff(xs) / 2) @ is_called  # (labels, classes)
    largest = np.argsort(-sizes, axis=None)[:MOST_NAMED]
    pairs = sorted(divmod(int(k), sizes.shape[1]) for k in largest if sizes.flat[k] > LEAST_NAMED)
    return [
        Tag(
            f"{scene.names[labels[row]]} called {scene.names[called]}",
            _inside(xs, wrong[row] * (actions == called), xs),
            scene.classes[labels[row]].colour,
            is_area=True,
        )
        for row, called in pairs
    ]


def _inside(xs: Floats, ys: Floats, edges: Floats) -> tuple[float, float]:
    """A point inside an area, halfway up. Of an area in two pieces, it is in the larger."""
    below = np.append(0, np.cumsum((ys[1:] + ys[:-1]) * np.diff(xs)))
    if not below[-1] > 0:
        return float(edges[0]) if len(edges) else 0.5, 0
    # The median of two equal pieces is at the end of one, so their quartiles are tried too.
    tried = np.interp(below[-1] * np.array([0.5, 0.25, 0.75]), below, xs)
    heights = np.interp(tried, xs, ys)
    best = int((heights * (4, 1, 1)).argmax())
    return float(tried[best]), float(heights[best]) / 2
