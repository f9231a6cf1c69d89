"""One frame of the Surface view: from an analysis to an image, and what is drawn over it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.memo import Memo
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_boundary
from engine.plane.viewport import Viewport
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Scene
from engine.scene.surface_view import Height
from engine.surface.camera import Camera
from engine.surface.lighting import lit_colours, relief_of
from engine.surface.names import name_pixels, name_places
from engine.surface.raster import Raster, rasterise
from engine.surface.terrain import (
    DENSITIES,
    HeightScale,
    Terrain,
    ground_curves,
    height_scale,
    sample_terrain,
)

GRID = 768  # the ground's longer side in the pixels of a draft, which a model's step divides
FINE_GRIDS = 128, 1280  # the least and the most nodes along that side of a settled terrain
LONGEST_ASPECT = 2
HILL_AXIS, PLATEAU_AXIS = 0.9, 0.5  # a tall plateau or ridge would hide all that is behind it
DRAFT_COLUMNS = 340  # across the circle round the ground
RIVAL_STEPS = 8, 2  # pixels of the ground between samples of another rule: in a draft, and at rest


class Canvas(NamedTuple):
    """What a surface is drawn on. Lengths are in pixels, and colours are #rrggbb."""

    size: tuple[int, int]
    margins: tuple[int, int, int, int] = (0, 0, 0, 0)  # left, top, right, bottom
    ratio: float = 1.0  # device pixels to each
    paper: str = "#ffffff"
    wall: str = "#d9dde4"
    neutral: str = "#6b7280"  # of reject


@dataclass(frozen=True, eq=False)
class SurfaceFrame:
    scene: Scene
    ground: Viewport
    scale: HeightScale
    raster: Raster
    boundary: Floats  # its visible parts, in pixels
    valleys: Floats  # the same of the lines where two hills meet, if those are not the boundary
    rivals: dict[str, Floats]  # and of other rules' boundaries
    names: dict[int, Floats]  # for each action in sight, pixels (n, 2) for its name, best first
    is_empty: bool

    def on_ground(self, points: ArrayLike) -> Floats:
        """Points (n, 2) of the plane as places on the ground."""
        left, right, bottom, top = self.ground[:4]
        return (np.asarray(points) - (left, bottom)) / (right - left, top - bottom)

    def locate(self, points: ArrayLike) -> Floats:
        """The pixels of points (n, 2) of the plane on the surface; NaN if they are out of sight."""
        return self.raster.locate(self.on_ground(points))

    def pick(self, pixel: tuple[float, float]) -> Floats | None:
        """The point of the plane that shows at a pixel, if the surface is there."""
        if (place := self.raster.pick(pixel)) is None:
            return None
        left, right, bottom, top = self.ground[:4]
        return (left, bottom) + place * (right - left, top - bottom)


def shown_height(scene: Scene) -> Height:
    """The chosen height, or the posterior if that needs a density and the model has none."""
    height = scene.view.surface.height
    return "posterior" if height in DENSITIES and not scene.model.has_density else height


def draw_surface(
    analysis: Analysis,
    canvas: Canvas,
    settled: bool = True,
    held: HeightScale | None = None,
    rivals: Mapping[str, Analysis] | None = None,
) -> SurfaceFrame:
    """The scene's surface, with every pixel if `settled`. A `held` height axis is kept as it is.

    The terrain does not depend on the camera, so turning it never evaluates the model.
    """
    scene, memo = analysis.scene, analysis.memo.child("surface")
    view, height = scene.view.surface, shown_height(scene)
    plane, ground = replace(PlaneInputs.of(analysis), memo=memo), _ground(scene)
    nodes = int(np.clip(0.7 * min(canvas.size) * canvas.ratio, *FINE_GRIDS))
    inputs = plane, height, ground, scene.model.draft_step, nodes
    terrain = memo(("terrain", settled), _terrain, settled, *inputs)
    scale = held
    if view.top and height in DENSITIES:
        scale = HeightScale(height, 0, view.top, 1)
    elif not scale or scale.height != height:
        scale = memo.rough_or_fine("scale", _scale, settled, *inputs, memo=memo)

    (left, top, right, bottom), (across, down) = canvas.margins, canvas.size
    box = left, top, across - left - right, down - top - bottom
    axis = HILL_AXIS if height in DENSITIES else PLATEAU_AXIS
    camera = Camera.fitting(ground.width / ground.height, axis, scale.reach, view, box)
    is_empty = not plane.fit.present.any()
    inks = (canvas.wall,) if is_empty else (*plane.colours, canvas.neutral)
    shape = terrain, scale, camera.sides, axis
    relief = memo(("relief", settled), relief_of, *shape, inks, canvas.paper)
    levels, colours = relief.levels, lit_colours(relief, camera)
    grain = (1 / canvas.ratio, 1.5) if settled else (max(2, 2 * camera.zoom / DRAFT_COLUMNS), 0.85)
    paper, wall = (int(each[1:], 16) - (1 << 24) for each in (canvas.paper, canvas.wall))
    raster = rasterise(camera, levels, colours, canvas.size, *grain, paper, wall, analysis.progress)
    curves = raster.drape(terrain.boundary), raster.drape(terrain.valleys)
    others = {
        name: raster.drape(_rival(other, ground, settled)) for name, other in (rivals or {}).items()
    }
    places = memo(("names", settled), name_places, terrain, scale, len(scene.classes))
    names = {} if is_empty else name_pixels(places, raster)
    return SurfaceFrame(scene, ground, scale, raster, *curves, others, names, is_empty)


def axis_top(analysis: Analysis) -> float:
    """The top of the height axis that the scene has."""
    return draw_surface(analysis, Canvas((GRID // 2, GRID // 2))).scale.high


def _ground(scene: Scene) -> Viewport:
    """The part of the plane in view, widened if it would be a thin strip."""
    bounds = scene.view.bounds or fitted_bounds(scene)
    across, up = (high - low for low, high in bounds) if scene.view.equal_axes else (1, 1)
    shares = np.array([across, up]) / max(across, up)
    width, height = (np.rint(shares.clip(1 / LONGEST_ASPECT) * 48) * (GRID // 48)).tolist()
    return Viewport.showing(bounds, int(width), int(height), scene.view.equal_axes)


def _terrain(
    settled: bool, plane: PlaneInputs, height: Height, ground: Viewport, draft: int, nodes: int
) -> Terrain:
    step, factor = (1, nodes / GRID) if settled else (draft, 1 / draft)
    columns, rows = (step * round(side * factor) for side in ground[4:])
    return sample_terrain(plane, height, ground._replace(width=columns, height=rows), step)


def _scale(
    settled: bool,
    plane: PlaneInputs,
    height: Height,
    ground: Viewport,
    draft: int,
    nodes: int,
    *,
    memo: Memo,
) -> HeightScale:
    terrain = memo(("terrain", settled), _terrain, settled, plane, height, ground, draft, nodes)
    return height_scale(plane, height, terrain)


def _rival(other: Analysis, ground: Viewport, settled: bool) -> Floats:
    memo = other.memo.child("surface")
    plane = replace(PlaneInputs.of(other), memo=memo)
    return memo.rough_or_fine("boundary", _boundary, settled, plane, ground)


def _boundary(settled: bool, plane: PlaneInputs, ground: Viewport) -> Floats:
    return ground_curves(draw_boundary(plane, ground, RIVAL_STEPS[settled]), ground)
