"""What the view of Bayesian learning draws, in the coordinates of its two axes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.scene.scene import Bounds, SceneClass

CURVES = "Prior", "Likelihood", "Posterior", "Predictive"
HEADROOM, PRIOR_SHARE = 1.08, 0.45  # the prior takes at most this share of the height


class Curve(NamedTuple):
    places: Floats  # (n, 2); none where it does not exist
    numbers: str = ""  # for the key


class Mark(NamedTuple):
    """An estimate. On an axis of density it is an upright line."""

    name: str
    place: Floats
    numbers: str


class Handle(NamedTuple):
    place: Floats
    settings_at: Callable[[Floats], dict[str, object]]  # of `view.learning`, once dragged there


class Picture(NamedTuple):
    title: str
    remark: str  # the same for every n and prior, so that the plot keeps its size
    of_class: SceneClass
    bounds: Bounds
    axis_titles: tuple[str, str]
    is_planar: bool  # ellipses on two features, and not curves of density
    curves: dict[str, Curve]
    marks: list[Mark]
    points: Floats  # (n, 2): those that have arrived, the latest last
    handles: list[Handle]  # the prior's centre, then its width along each axis


NO_CURVE = np.empty((0, 2))


def density_top(prior_peak: float, *peaks: float) -> float:
    """The top of a density's axis. It leaves the posterior room to grow before it must follow."""
    return HEADROOM * max(prior_peak / PRIOR_SHARE, *peaks)


def rounded(value: float, scale: float) -> float:
    """A value, to about a hundredth of a scale."""
    return round(float(value), 2 - int(np.floor(np.log10(scale))))
