"""The course of each link: straight, or bowed to pass round a card that is in its way."""

from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Floats, Mask

BOWS = np.array(
    [0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2]
)  # of the control point, in widths of a card
MOST_CROSSINGS = 20_000  # pairs of a link and a card; past this, all links are straight
_TRIED, _DRAWN = np.linspace(0, 1, 19)[1:-1, None], np.linspace(0, 1, 17)[:, None]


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
    bend, is_bowed = (start + end) / 2, np.zeros(len(links), bool)
    if len(links) * len(cards) <= MOST_CROSSINGS:
        sideways = (end - start)[:, ::-1] * (1, -1)
        sideways *= np.median(cards[:, 2] - cards[:, 0]) / (np.hypot(*sideways.T)[:, None] + 1e-9)
        bends = bend + BOWS[:, None, None] * sideways
        points = _curve(start, bends, end, _TRIED[..., None, None]).astype(np.float32)
        hits = _inside(points[..., None, :], padded.astype(np.float32))  # step, bow, link, card
        crossed = np.logical_or.reduce(hits)
        for own in parents, children:
            crossed[:, np.arange(len(links)), own] = False
        best = crossed.any(axis=2).argmin(axis=0)  # the least bow that is clear, or none
        bend, is_bowed = bends[best, np.arange(len(links))], best > 0

    def leaving(boxes: Floats, inner: float) -> Floats:
        """By bisection, where each curve crosses the edge of the card at one of its ends."""
        within, step = np.full(len(links), inner), 0.5 - inner
        for _ in range(14):
            within += step * _inside(_curve(start, bend, end, (within + step)[:, None]), boxes)
            step /= 2
        return within

    first, last = leaving(cards[parents], 0.0), leaving(padded[children], 1.0)
    curves = _curve(start, bend, end, (first + _DRAWN * (last - first))[..., None])
    return [
        curves[:0, k] if first[k] >= last[k] else curves[:, k] if bowed else curves[[0, -1], k]
        for k, bowed in enumerate(is_bowed)
    ]


def _curve(start: Floats, bend: Floats, end: Floats, t: Floats) -> Floats:
    return (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end


def _inside(points: Floats, cards: Floats) -> Mask:
    x, y = points[..., 0], points[..., 1]
    return (cards[:, 0] <= x) & (x <= cards[:, 2]) & (cards[:, 1] <= y) & (y <= cards[:, 3])
