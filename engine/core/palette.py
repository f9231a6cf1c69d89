"""The colour and the marker that a class gets unless the user picks others."""

import colorsys
from typing import Literal, get_args

from engine.core import limits

Marker = Literal["circle", "triangle", "square", "diamond", "wedge", "star", "cross"]
MARKERS: tuple[Marker, ...] = get_args(Marker)

# After Okabe and Ito's and Paul Tol's sets for colour-blind viewers, darkened to show on white.
SAFE_COLOURS = {
    "Blue": "#0072b2",
    "Vermilion": "#d55e00",
    "Green": "#009e73",
    "Purple": "#b8579b",
    "Gold": "#c99700",
    "Indigo": "#332288",
    "Sky": "#3aa0d8",
    "Wine": "#882255",
    "Olive": "#7a7a1f",
    "Grey": "#5c5c5c",
    "Rose": "#cc6677",
    "Forest": "#117733",
}


def _spread(index: int) -> str:
    """Further hues, a golden angle apart. Past twelve classes the marker does most of the work."""
    rgb = colorsys.hls_to_rgb(index * 0.381966 % 1, 0.3 + 0.1 * (index % 3), 0.65)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in rgb)


COLOURS = (*SAFE_COLOURS.values(), *map(_spread, range(limits.CLASSES - len(SAFE_COLOURS))))
