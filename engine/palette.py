"""The colour and the marker that a class gets unless the user picks others."""

import colorsys
from typing import Literal, get_args

from engine import limits

Marker = Literal["circle", "triangle", "square", "diamond", "wedge", "star", "cross"]
MARKERS: tuple[Marker, ...] = get_args(Marker)

# Okabe and Ito's colours, then some of Paul Tol's: both sets are safe for colour-blind viewers.
_SAFE = (
    *("#0072b2", "#d55e00", "#009e73", "#b8579b", "#c99700", "#3aa0d8"),
    *("#332288", "#882255", "#7a7a1f", "#117733", "#cc6677", "#5c5c5c"),
)


def _spread(index: int) -> str:
    """Further hues, a golden angle apart. Past twelve classes the marker does most of the work."""
    rgb = colorsys.hls_to_rgb(index * 0.381966 % 1, 0.3 + 0.1 * (index % 3), 0.65)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in rgb)


COLOURS = _SAFE + tuple(map(_spread, range(limits.CLASSES - len(_SAFE))))
