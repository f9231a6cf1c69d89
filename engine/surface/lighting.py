"""The colour of each node of a terrain: its action's, stronger with height and lit by its slope."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.plane.shading import Pixels, packed
from engine.surface.camera import Camera
from engine.surface.terrain import HeightScale, Terrain

LIGHT = np.array([-0.55, -0.4, 0.73])  # right, away and up: over the viewer's left shoulder
DIFFUSE = 0.36  # the share of the brightness that depends on the slope
NODES_A_BLUR = 130  # along the terrain's side, for each pass
GROUND_TINT = 0.28  # how much of its class's colour the lowest ground takes
PEAK_TINT, PLATEAU_TINT = 0.95, 0.55  # and the highest


class Relief(NamedTuple):
    """What the light falls on. It is the same from every side."""

    levels: Floats  # (rows, columns)
    normals: Floats  # (3, nodes), of unit length
    channels: Floats  # (3, nodes): red, green and blue, before they are lit


def relief_of(
    terrain: Terrain,
    scale: HeightScale,
    sides: tuple[float, float],
    axis: float,
    colours: tuple[str, ...],
    paper: str,
) -> Relief:
    """`sides` and `axis` are the camera's lengths, and `colours` are the actions'."""
    levels = terrain.levels(scale)
    rows, columns = levels.shape
    down, across = np.gradient(_blurred(levels))
    across *= -axis * (columns - 2) / sides[0]  # -dz/dx
    down *= axis * (rows - 2) / sides[1]  # -dz/dy
    normals = np.array([across, down, np.ones_like(down)]) / np.sqrt(1 + across**2 + down**2)

    base, *inks = (np.frombuffer(bytes.fromhex(each[1:]), np.uint8) for each in (paper, *colours))
    top_tint = PLATEAU_TINT if scale.height == "posterior" else PEAK_TINT
    channels = (np.array(inks, np.float32) - base).T.take(terrain.actions.ravel(), axis=1)
    channels *= GROUND_TINT + (top_tint - GROUND_TINT) * np.sqrt(levels.clip(0, 1)).ravel()
    channels += base[:, None]
    return Relief(levels, normals.reshape(3, -1), channels)


def lit_colours(relief: Relief, camera: Camera) -> Pixels:
    """Pixels (rows, columns), by Lambert's law. Level ground keeps its colour exactly."""
    light = np.append(LIGHT[:2] @ camera.rotation / camera.sides, LIGHT[2]) / LIGHT[2]
    facing = light.astype(np.float32) @ relief.normals
    channels = relief.channels * (1 - DIFFUSE + DIFFUSE * facing.clip(-0.3, 2))
    return packed(channels.clip(0, 255, out=channels)).reshape(relief.levels.shape)


def _blurred(levels: Floats) -> Floats:
    """A binomial blur, without which the grid's staircase would stripe every cliff."""
    levels = levels.copy()
    for _ in range(min(4, max(levels.shape) // NODES_A_BLUR)):
        for lines in levels, levels.T:
            lines[1:-1] = 0.5 * lines[1:-1] + 0.25 * (lines[:-2] + lines[2:])
    return levels
