"""The heights and the colours of a surface on a grid over the plane, whatever the camera."""

from collections import deque
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Integers, Mask
from engine.core.polylines import NO_CURVES
from engine.decision.game_value import highest_risk
from engine.decision.rule import Rule
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import Sampler
from engine.plane.viewport import Viewport
from engine.scene.surface_view import Height
from engine.surface.camera import LOW_LEVEL, ground_sides

DENSITIES: tuple[Height, ...] = ("density", "joint")
HEADROOM = 1.08  # the height axis of a density, in heights of its peak
LEAST_REACH = 0.6
CURVE_SPACING = 1 / 100  # of the ground's side, between the vertices of a curve on the surface
LARGEST_EXPONENT = 700.0  # exp of more is past a float64


class HeightScale(NamedTuple):
    height: Height
    low: float
    high: float
    reach: float  # how far from the middle the high ground lies; see `Camera.fitting`


@dataclass(frozen=True, eq=False)
class Terrain:
    """Arrays are (rows, columns) from the top left, and overhang the ground by half a cell."""

    heights: Floats
    actions: Integers  # the decision at each node, whose colour it takes
    tallest: Integers  # the class whose hill is on top
    boundary: Floats  # curves of places on the ground
    valleys: Floats = field(default_factory=NO_CURVES.copy)  # where hills meet, off the boundary

    def levels(self, scale: HeightScale) -> Floats:
        with np.errstate(over="ignore"):
            levels = (self.heights - scale.low) / (scale.high - scale.low)
        return levels.clip(0, 1000).astype(np.float32)

    def places(self, every: int = 1) -> tuple[Floats, Floats]:
        """The u of each column and the v of each row, without the overhang."""
        down, across = ((np.arange(0, n - 2, every) + 0.5) / (n - 2) for n in self.heights.shape)
        return across, 1 - down


def sample_terrain(plane: PlaneInputs, height: Height, ground: Viewport, step: int) -> Terrain:
    """The terrain with a node every `step` pixels: the upper envelope of the classes' hills."""
    deciding = hills = Sampler(plane, ground, step)
    actions, rule, present = deciding.actions, plane.rule, plane.fit.present
    heights = np.zeros(actions.size)
    if not present.any():
        actions.fill(0)
        return Terrain(heights.reshape(actions.shape), actions, actions, NO_CURVES)

    if (tallest := _rule_of_the_tallest(rule, height, present)) is not rule:
        deque(deciding.bands(), maxlen=0)
        hills = Sampler(replace(plane, rule=tallest), ground, step)
    for nodes, band in hills.bands():
        if height == "risk":
            risks = np.take_along_axis(rule.loss @ band.joint, band.actions[None], 0)
            heights[nodes] = risks[0] / band.total
        elif height == "posterior":
            heights[nodes] = 1 / band.total
        else:
            heights[nodes] = np.exp(np.minimum(band.log_largest, LARGEST_EXPONENT, dtype=float))
    if height == "density":  # under equal priors, p(x | class) is the joint times their number
        heights *= present.sum()

    is_overruled = (actions != hills.actions) & (actions < len(present))
    curves = deciding.boundary(), hills.boundary() if is_overruled.any() else NO_CURVES
    boundary, valleys = (ground_curves(each, ground) for each in curves)
    return Terrain(heights.reshape(actions.shape), actions, hills.actions, boundary, valleys)


def _rule_of_the_tallest(rule: Rule, height: Height, present: Mask) -> Rule:
    """The rule that names the class of the highest hill. Often it is the rule in force."""
    if height == "density":
        rule = rule.under(present / present.sum())
    if height == "risk" or (rule.names_likeliest and rule.deciding is rule):
        return rule
    zero_one = 1 - np.eye(len(present))
    return replace(rule, loss=zero_one, options=np.flatnonzero(present), threshold_rule=None)


def ground_curves(pixels: Floats, ground: Viewport) -> Floats:
    """Curves in a viewport's pixels as places on the ground."""
    return subdivided(pixels / (ground.width, -ground.height) + (0, 1))


def subdivided(curves: Floats) -> Floats:
    """Curves on the ground, with vertices so close that they can follow the hills."""
    steps = np.diff(curves, axis=0, append=curves[-1:])
    steps[np.isnan(steps)] = 0
    pieces = np.ceil(np.hypot(*steps.T) / CURVE_SPACING).astype(int).clip(1)
    of = np.arange(len(curves)).repeat(pieces)
    along = (np.arange(len(of)) - (pieces.cumsum() - pieces)[of]) / pieces[of]
    return (curves.take(of, 0) + along[:, None] * steps.take(of, 0)).clip(0, 1)


def height_scale(plane: PlaneInputs, height: Height, terrain: Terrain) -> HeightScale:
    """The height axis: to the peak of a density, and else over all that the posterior allows."""
    classes = int(plane.fit.present.sum())
    if height == "posterior" or not classes:  # the largest posterior is at least 1 / classes
        return HeightScale(height, 1 / classes if classes > 1 else 0, 1, 1)
    peak = float(terrain.heights.max())
    if height == "risk":
        loss = plane.rule.loss[np.ix_(plane.rule.options, plane.fit.present)]
        low = min(float(loss.min()), 0)
        high = max(plane.memo("highest risk", highest_risk, loss), peak)
        return HeightScale(height, low, high if high - low > 1e-300 else low + (abs(low) or 1), 1)
    high = HEADROOM * peak if peak > 1e-300 else 1
    rows, columns = np.nonzero(terrain.heights[1:-1, 1:-1] > LOW_LEVEL * high)
    us, vs = terrain.places()
    width, depth = ground_sides(len(us) / len(vs))
    reach = np.hypot((us[columns] - 0.5) * width, (vs[rows] - 0.5) * depth).max(initial=LEAST_REACH)
    return HeightScale(height, 0, high, float(reach))


def interpolated(grid: Floats, us: Floats, vs: Floats) -> tuple[Floats, Integers]:
    """A terrain's array at places on the ground, bilinearly, and the flat index of the nearest."""
    rows, columns = grid.shape
    x, y = us * (columns - 2) + 0.5, (rows - 1.5) - vs * (rows - 2)
    left, top = np.floor(x), np.floor(y)
    x -= left
    y -= top
    corner, flat = (top * columns + left).astype(np.intp), grid.ravel()
    a, b, c, d = (flat[k:].take(corner, mode="clip") for k in (0, 1, columns, columns + 1))
    a += x * (b - a)
    c += x * (d - c)
    a += y * (c - a)
    return a, ((top + np.rint(y)) * columns + left + np.rint(x)).astype(np.intp)
