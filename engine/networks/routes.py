"""The path of each link: straight, or a quadratic Bézier curve round a node in its way."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats, Mask

BOWS = 0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2  # offsets of the control point, in widths of a card
MOST_CROSSINGS = 20_000  # pairs of a link and a card; past this, all links are straight


def routes(cards: Floats, links: Sequence[tuple[int, int]], gap: float) -> list[Floats]:
    """Points along each link, from its parent's edge to a gap before its child's.

    Cards are rows of left, top, right, bottom. A link between cards that touch has no points.
    """
    if not links:
        return []
    parents, children = np.array(links).T
    centres = (cards[:, :2] + cards[:, 2:]) / 2
    padded = cards + np.array([-gap, -gap, gap, gap])
    start, end = centres[parents], centres[children]
    control, is_bowed = (start + end) / 2, np.zeros(len(links), bool)
    if len(links) * len(cards) <= MOST_CROSSINGS:
        sideways = (end - start)[:, ::-1] * (1, -1)
        sideways *= np.median(cards[:, 2] - cards[:, 0]) / (np.hypot(*sideways.T)[:, None] + 1e-9)
        controls = control + np.multiply.outer(BOWS, sideways)
        tried = np.linspace(0, 1, 19)[1:-1, None, None, None]
        points = _bezier(start, controls, end, tried).astype(np.float32)
        hits = _inside(points[..., None, :], padded.astype(np.float32))  # step, bow, link, card
        crossed = np.logical_or.reduce(hits)
        for own in parents, children:
            crossed[:, np.arange(len(links)), own] = False
        best = crossed.any(axis=2).argmin(axis=0)  # the least bow that is clear, or none
        control, is_bowed = controls[best, np.arange(len(links))], best > 0

    def leaving(boxes: Floats, inner: float) -> Floats:
        """The parameter at which each curve crosses the edge of its end's card, by bisection."""
        within, step = np.full(len(links), inner), 0.5 - inner
        for _ in range(14):
            within += step * _inside(_bezier(start, control, end, (within + step)[:, None]), boxes)
            step /= 2
        return within

    first, last = leaving(cards[parents], 0.0), leaving(padded[children], 1.0)
    along = first + np.linspace(0, 1, 17)[:, None] * (last - first)
    curves = _bezier(start, control, end, along[..., None])
    return [
        curves[:0, k] if first[k] >= last[k] else curves[:, k] if bowed else curves[[0, -1], k]
        for k, bowed in enumerate(is_bowed)
    ]


def _bezier(start: Floats, control: Floats, end: Floats, t: Floats) -> Floats:
    return (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end


def _inside(points: Floats, cards: Floats) -> Mask:
    x, y = points[..., 0], points[..., 1]
    return (cards[:, 0] <= x) & (x <= cards[:, 2]) & (cards[:, 1] <= y) & (y <= cards[:, 3])
