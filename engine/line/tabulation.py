"""A one-dimensional problem sampled along its line: areas, moments and decision regions."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, log
from engine.decision.rule import Rule
from engine.line.problem import Problem

VIEW_NODES = 241, 961  # during a drag, and at rest
MOST_SHOWN = 601  # one for every few pixels
INTERVAL_NODES = 385, 4097
MOST_NODES = 1_200, 16_000  # over all intervals, but each gets at least LEAST_NODES
LEAST_NODES = 33, 257
JUMP = 0.03  # a density that changes by this share of its peak between two nodes jumps there
CUTS = 64  # the parts into which a cell is cut, to find a jump or a boundary within it
MOST_CUT_CELLS = 8, 400


class Regions(NamedTuple):
    edges: Floats  # (m,), rising
    actions: Integers  # (m + 1,): the action before each edge, then that after the last

    def at(self, places: Floats) -> Integers:
        return self.actions[np.searchsorted(self.edges, places)]


@dataclass(frozen=True, eq=False)
class Tabulation:
    """Log-likelihoods at nodes that cover the classes' mass too, so zooming changes no area."""

    problem: Problem
    places: Floats  # (n,), rising
    log_likelihoods: Floats  # (classes, n)
    span: tuple[float, float]  # the places in view
    fine: bool

    @cached_property
    def has_areas(self) -> bool:
        return bool(self.problem.intervals) and bool(np.isfinite(self.log_areas).any())

    @cached_property
    def _integral(self) -> tuple[Floats, Floats, Floats]:
        """Densities, CDFs and log areas by the trapezoid rule, scaled so that none underflows."""
        peaks = self.log_likelihoods.max(axis=1, keepdims=True).clip(-1e300)
        heights = np.exp(np.maximum(self.log_likelihoods - peaks, -700))
        heights[heights < 1e-300] = 0
        below = np.zeros_like(heights)
        cells = (heights[:, 1:] + heights[:, :-1]) * (np.diff(self.places) / 2)
        np.cumsum(cells, axis=1, out=below[:, 1:])
        areas = below[:, -1:]
        safe = np.where(areas > 0, areas, 1)
        return heights / safe, below / safe, (peaks + log(areas))[:, 0]

    @property
    def densities(self) -> Floats:
        """Each class's density along the line, normalised to unit area."""
        return self._integral[0]

    @property
    def log_areas(self) -> Floats:
        return self._integral[2]

    @cached_property
    def shown(self) -> Integers:
        """The nodes from which to draw: evenly across the view, and each class's peak."""
        (low, high), places = self.span, self.places
        is_shown = np.zeros(len(places) + 1, bool)
        is_shown[places.searchsorted(np.linspace(low, high, MOST_SHOWN))] = True
        peaks = self.log_likelihoods.argmax(axis=1)
        is_shown[peaks] |= (low <= places[peaks]) & (places[peaks] <= high)
        return np.flatnonzero(is_shown[:-1])

    def area_under(self, heights: Floats) -> Floats:
        return (heights[..., 1:] + heights[..., :-1]) @ np.diff(self.places) / 2

    def rates(self, regions: Regions, actions: int) -> Floats:
        """P(action | class), as (actions, classes)."""
        ends = np.concatenate([self.places[:1], regions.edges, self.places[-1:]])
        below = np.array([np.interp(ends, self.places, each) for each in self._integral[1]])
        return (regions.actions == np.arange(actions)[:, None]) @ (below[:, 1:] - below[:, :-1]).T

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """Each class's mean and variance along the line; NaN if it has no mass there."""
        peaks = self.places[self.densities.argmax(axis=1)]
        means = peaks + self.area_under(self.densities * (self.places - peaks[:, None]))
        variances = self.area_under(self.densities * (self.places - means[:, None]) ** 2)
        absent = np.where(np.isfinite(self.log_areas), 0, np.nan)
        return means + absent, variances + absent

    def regions(self, rule: Rule) -> Regions:
        """The rule's decision regions. A cell in which the action changes is subdivided."""
        places, actions = self.places, rule.decide(self.log_likelihoods).actions
        changes = np.flatnonzero(actions[1:] != actions[:-1])
        for _ in range(4 if self.fine else 1):
            if not 0 < len(changes) <= MOST_CUT_CELLS[self.fine]:
                break
            ends = actions[changes], actions[changes + 1]
            cut = _subdivided(places, changes)
            decided = rule.decide(self.problem.at(cut.ravel(), self.fine)).actions
            decided = decided.reshape(cut.shape)
            decided[:, 0], decided[:, -1] = ends  # so that rounding cannot lose a change
            places, actions = cut.ravel(), decided.ravel()
            changes = np.flatnonzero(actions[1:] != actions[:-1])
        edges = (places[changes] + places[changes + 1]) / 2
        return Regions(edges, np.append(actions[changes], actions[-1]))


def tabulated(problem: Problem, span: tuple[float, float], fine: bool) -> Tabulation:
    places = np.linspace(*span, VIEW_NODES[fine])
    if problem.intervals:
        share = MOST_NODES[fine] // len(problem.intervals)
        count = min(INTERVAL_NODES[fine], max(share, LEAST_NODES[fine]))
        low, high = np.array(problem.intervals).T[:, :, None]
        places = np.sort(np.append(places, low + (high - low) * np.linspace(0, 1, count)))
    table = Tabulation(problem, places, problem.at(places, fine), span, fine)
    return _refined_at_jumps(table) if fine and problem.intervals else table


def _refined_at_jumps(table: Tabulation) -> Tabulation:
    """The tabulation with more nodes wherever a density jumps, as a histogram does."""
    densities = table.densities
    is_steep = np.abs(np.diff(densities)) > JUMP * densities.max(axis=1, keepdims=True)
    cells = np.flatnonzero(is_steep.any(axis=0))[: MOST_CUT_CELLS[True]]
    if not len(cells):
        return table
    added = _subdivided(table.places, cells).ravel()
    places = np.append(table.places, added)
    order = np.argsort(places)
    log_likelihoods = np.hstack([table.log_likelihoods, table.problem.log_likelihoods(added)])
    return Tabulation(table.problem, places[order], log_likelihoods[:, order], table.span, True)


def _subdivided(places: Floats, cells: Integers) -> Floats:
    low, high = places[cells, None], places[cells + 1, None]
    return low + (high - low) * np.linspace(0, 1, CUTS + 1)
