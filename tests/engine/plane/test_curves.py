"""Curves traced from a grid of decisions, and their dashes."""

from collections import Counter

import numpy as np
import pytest

from engine.core.polylines import dashed
from engine.plane.boundaries import trace_boundaries


def segments(curves):
    pairs = np.hstack([curves[:-1], curves[1:]])
    whole = pairs[~np.isnan(pairs).any(axis=1)].round(9).tolist()
    return Counter(frozenset({(a, b), (c, d)}) for a, b, c, d in whole)


def cell_by_cell(actions):
    found = Counter()
    for row, column in np.ndindex(actions.shape[0] - 1, actions.shape[1] - 1):
        corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
        sides = zip(corners, corners[1:] + corners[:1], strict=True)
        ends = [np.add(a, b)[::-1] / 2 for a, b in sides if actions[a] != actions[b]]
        pairs = [ends] if len(ends) == 2 else [(end, np.mean(ends, axis=0)) for end in ends]
        found.update(frozenset(tuple(end.round(9).tolist()) for end in pair) for pair in pairs)
    return found


@pytest.mark.parametrize("seed", range(12))
def test_each_segment_of_marching_squares_is_drawn_once(seed):
    random = np.random.default_rng(seed)
    blocks = random.integers(2 + seed % 3, size=random.integers(2, 9, 2))
    actions = blocks.repeat(1 + seed % 2, axis=0).repeat(1 + seed % 4, axis=1)
    curves = trace_boundaries(actions, lambda first, _: np.full(len(first), 0.5))
    assert segments(curves) == cell_by_cell(actions)


def test_dashes_run_on_round_a_corner():
    corner = np.array([(0.0, 0), (7, 0), (7, 6)])
    expected = [(0, 0, 3, 0), (5, 0, 7, 0), (7, 0, 7, 1), (7, 3, 7, 6)]
    assert dashed(corner, (3, 2), (9, 9)) == pytest.approx(np.array(expected))


def test_no_dash_bridges_a_gap_or_lies_far_out_of_view():
    gap = (np.nan, np.nan)
    curves = np.array([(0, 0), (2, 0), (2, 0), gap, (0, 5), (4, 5), gap, (-900, 0), (-900, 5000)])
    expected = [(0, 0, 2, 0), (0, 5, 1, 5), (3, 5, 4, 5)]
    assert dashed(curves, (3, 2), (9, 9)) == pytest.approx(np.array(expected))
    assert not len(dashed(curves[-2:], (3, 2), (9, 9)))
