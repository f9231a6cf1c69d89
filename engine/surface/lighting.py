"""The colour of each node of a terrain: its class's, stronger with height, and lit by its slope."""

import numpy as np

from engine.core.arrays import Floats, Integers
from engine.plane.shading import Pixels, packed
from engine.surface.camera import Camera

LIGHT = np.array([-0.55, -0.4, 0.73])  # right, away and up: over the viewer's left shoulder
DIFFUSE = 0.36  # the share of the brightness that depends on the slope
NODES_A_BLUR = 130  # along the terrain's side, for each pass
GROUND_TINT = 0.28  # how much of its class's colour the lowest ground takes


def lit_colours(
    camera: Camera,
    levels: Floats,
    owners: Integers,
    colours: tuple[str, ...],
    paper: str,
    top_tint: float,
) -> Pixels:
    """Pixels (rows, columns), by Lambert's law. Level ground keeps its colour exactly."""
    rows, columns = levels.shape
    down, across = np.gradient(_blurred(levels))
    across *= camera.axis * (columns - 2) / camera.sides[0]  # dz/dx
    down *= -camera.axis * (rows - 2) / camera.sides[1]  # dz/dy
    x, y = (LIGHT[:2] @ camera.rotation / camera.sides / LIGHT[2]).tolist()
    # The normal is (-dz/dx, -dz/dy, 1) over its length.
    facing = (1 - x * across - y * down) / np.sqrt(1 + across * across + down * down)
    brightness = 1 - DIFFUSE + DIFFUSE * facing.clip(-0.3)

    base, *inks = (np.frombuffer(bytes.fromhex(each[1:]), np.uint8) for each in (paper, *colours))
    channels = (np.array(inks, np.float32) - base).T.take(owners.ravel(), axis=1)
    channels *= GROUND_TINT + (top_tint - GROUND_TINT) * np.sqrt(levels.clip(0, 1)).ravel()
    channels += base[:, None]
    channels *= brightness.ravel()
    return packed(channels.clip(0, 255, out=channels)).reshape(rows, columns)


def _blurred(levels: Floats) -> Floats:
    """A binomial blur, without which the grid's staircase would stripe every cliff."""
    levels = levels.copy()
    for _ in range(min(4, max(levels.shape) // NODES_A_BLUR)):
        for lines in levels, levels.T:
            lines[1:-1] = 0.5 * lines[1:-1] + 0.25 * (lines[:-2] + lines[2:])
    return levels
