"""What a window shows beyond its scene, for a figure to show too. It imports no Qt."""

from typing import NamedTuple

from engine.core.arrays import Floats
from engine.plane.viewport import Viewport


class OnScreen(NamedTuple):
    viewport: Viewport  # more than the scene's bounds, unless it has their proportions
    ghosts: tuple[Floats, ...]  # the boundaries of earlier samples
