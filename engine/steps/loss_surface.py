"""The loss over two weights, as a surface."""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.polylines import NO_CURVES
from engine.core.progress import Progress
from engine.scene.fitting_view import FittingView
from engine.scene.surface_view import SurfaceView
from engine.steps.landscape import LossLandscape
from engine.surface.camera import Camera
from engine.surface.frame import Canvas
from engine.surface.lighting import lit_colours, relief_of
from engine.surface.raster import Raster, rasterise
from engine.surface.terrain import HeightScale, Terrain, interpolated, subdivided

NODES = 200  # along a side of the terrain
HEIGHT_AXIS = 0.6


class LossSurface(NamedTuple):
    """Curves and places are in pixels, and NaN where they are hidden."""

    raster: Raster
    contours: Floats
    path: Floats  # a curve that follows the surface
    stops: Floats  # the place of each step


def draw_loss_surface(
    landscape: LossLandscape, view: FittingView, canvas: Canvas, progress: Progress
) -> LossSurface:
    """The surface takes the canvas's `neutral` colour."""
    along = (np.arange(NODES) - 0.5) / (NODES - 2)
    heights = interpolated(landscape.losses[::-1], *np.meshgrid(along, along[::-1]))[0]
    one_colour = np.zeros(heights.shape, int)
    terrain = Terrain(heights, one_colour, one_colour, NO_CURVES)
    scale = HeightScale("posterior", heights.min(), max(heights.max(), heights.min() + 1e-9), 1)

    (left, top, right, bottom), (across, down) = canvas.margins, canvas.size
    box = left, top, across - left - right, down - top - bottom
    camera = Camera.fitting(1, HEIGHT_AXIS, 1, SurfaceView(turn=view.turn, tilt=view.tilt), box)
    relief = relief_of(terrain, scale, camera.sides, HEIGHT_AXIS, (canvas.neutral,), canvas.paper)
    paper, wall = (int(each[1:], 16) - (1 << 24) for each in (canvas.paper, canvas.wall))
    colours, grain = lit_colours(relief, camera), 1 / canvas.ratio
    raster = rasterise(camera, relief.levels, colours, canvas.size, grain, 1, paper, wall, progress)

    low, high = np.transpose(landscape.bounds)
    gap = np.full((1, 2), np.nan)
    lines = np.vstack([gap, *(np.vstack([each, gap]) for each in landscape.contours.values())])
    contours, stops = ((each - low) / (high - low) for each in (lines, landscape.path))
    path = raster.drape(subdivided(stops))
    return LossSurface(raster, raster.drape(contours), path, raster.locate(stops))
