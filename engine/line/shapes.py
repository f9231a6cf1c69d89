"""The line view's curves, areas and names, ready to paint.

Coordinates run from (0, 0) at a pane's bottom left to (1, 1) at its top right.
"""

from typing import Literal, NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.line.section import Section
from engine.scene.line_view import Curve

WIDTH, HEIGHT = 1600, 900  # pixels: the pane size that is assumed when curves are simplified
TOLERANCE = 0.3, 0.06  # pixels: a segment's greatest error during a drag, and at rest
LONGEST = 90  # pixels, of a segment
HEADROOM = 1.08  # a pane's height, over that of its tallest curve
MOST_TICKS = 600

Range = tuple[float, float]


class Shape(NamedTuple):
    ink: str  # a class's colour, or the name of one of the theme's
    vertices: Floats  # (n, 2); in a stroke, a row of NaN lifts the pen
    weight: float = 1.0  # a stroke's width, or an area's opacity
    dashed: bool = False


class Tag(NamedTuple):
    """The name of a curve or an area, with a point on it."""

    text: str
    at: tuple[float, float]
    ink: str
    is_class: bool = False  # it names a main curve, and is set in bold
    is_area: bool = False  # a leader line joins it to its point


class CurveHandle(NamedTuple):
    """A place on a true curve by which its mean, width or weight is dragged."""

    label: int
    component: int | None  # of a mixture; None is the whole truth
    sets: Literal["mean", "width", "weight"]
    place: float  # on the line
    at: tuple[float, float]
    ink: str
    full_height: float = 0.0  # of a weight's handle: where it would be at a weight of 1


class Pane(NamedTuple):
    curve: Curve
    title: str  # of its vertical axis
    range: Range  # of "log_ratio", in powers of ten
    strokes: tuple[Shape, ...]
    areas: tuple[Shape, ...] = ()
    tags: tuple[Tag, ...] = ()
    handles: tuple[CurveHandle, ...] = ()
    truths: tuple[tuple[int, Floats], ...] = ()  # each class whose curve drags, with its vertices
    levels: tuple[float, ...] = ()  # the heights of the thresholds on a likelihood ratio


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
        shapes.append(Shape(section.scene.classes[label].colour, ticks.reshape(-1, 2), 0.35))
    return shapes


def simplified(xs: Floats, ys: Floats, fine: bool) -> list[Floats]:
    """The vertices that keep each row of `ys` within TOLERANCE. A chord errs by h² |y''| / 8."""
    steps = np.maximum((xs[1:] - xs[:-1]) * WIDTH, 1e-6)
    slopes = (ys[:, 1:] - ys[:, :-1]) * (HEIGHT / steps)
    spans = (steps[1:] + steps[:-1]) / 2
    needs = np.sqrt(abs(slopes[:, 1:] - slopes[:, :-1]) * (spans / (8 * TOLERANCE[fine])))
    tally = np.floor((needs + spans / LONGEST).cumsum(axis=1))
    kept = np.ones(ys.shape, bool)
    kept[:, 2:-1] = tally[:, 1:] != tally[:, :-1]
    return [np.stack([xs[keep], row[keep]], axis=1) for row, keep in zip(ys, kept, strict=True)]
