"""The zero line of a model's own score, and an SVM's margins. Priors and losses move neither."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.core.grid import nodes
from engine.core.polylines import NO_CURVES, thinned
from engine.core.progress import Progress, in_batches
from engine.models import Fit
from engine.models.own_score import Sides
from engine.plane.boundaries import trace_boundaries
from engine.plane.viewport import Viewport

PEN_UP = np.full((1, 2), np.nan)


class OwnLines(NamedTuple):
    """Curves are in the plane's coordinates."""

    zero: Floats
    is_zero: bool  # else each class has a score, and the line is where the top two are equal
    margins: Floats
    support: Integers | None  # the support vectors' rows in the training sample, for an SVM


def own_lines(fit: Fit, viewport: Viewport, step: int, progress: Progress) -> OwnLines | None:
    """Sampled every `step` pixels. None if the fit has no score of its own."""
    if not (score := fit.own_score()):
        return None
    xs, ys = viewport.grid(step)
    leads = _leads(in_batches(score.at, nodes(xs, ys), progress), score.sides)

    def between_regions(fields: Floats) -> Floats:
        """The curves along which the highest of these fields changes."""
        highest = fields.argmax(axis=0)

        def crossing(first: Integers, second: Integers) -> Floats:
            here, there = (
                fields[highest[first], at] - fields[highest[second], at] for at in (first, second)
            )
            return here / (here - there)

        curves = trace_boundaries(highest.reshape(len(ys), len(xs)), crossing)
        return viewport.to_plane(thinned((curves - 0.5) * step, 0.15))

    margins = [NO_CURVES]
    for lead in () if score.support is None else leads:
        margins += [between_regions(np.array([lead, np.ones_like(lead)])), PEN_UP]
    is_zero = score.sides[0][1] is not None
    if is_zero:  # where no class wins all of its pairs is a region too
        leads = np.vstack([leads, np.zeros_like(leads[0])])
    return OwnLines(between_regions(leads), is_zero, np.concatenate(margins), score.support)


def _leads(scores: Floats, sides: tuple[Sides, ...]) -> Floats:
    """Each class's least score against any other, as (present classes, n).

    It is 0 where the class stops winning all of its pairs, and 1 on its margin.
    """
    leads: dict[int, Floats] = {}
    for score, (positive, negative) in zip(scores, sides, strict=True):
        for label, signed in (positive, score), (negative, -score):
            if label is not None:
                leads[label] = np.minimum(leads.get(label, np.inf), signed)
    return np.array(list(leads.values()))
