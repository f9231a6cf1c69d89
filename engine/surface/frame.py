"""One frame of the Surface view: from an analysis to an image, and what is drawn over it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.memo import Memo
from engine.core.polylines import thinned
from engine.plane.inputs import PlaneInputs
from engine.plane.viewport import Viewport
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Scene
from engine.scene.surface_view import Height
from engine.surface.camera import Camera
from engine.surface.lighting import lit_colours
from engine.surface.raster import Raster, rasterise
from engine.surface.terrain import DENSITIES, HeightScale, Terrain, height_scale, sample_terrain

GRID = 768  # the ground's longer side in the pixels of a draft, which a model's step divides
FINE_GRIDS = 128, 1280  # the least and the most nodes along that side of a settled terrain
LONGEST_ASPECT = 2
HILL_AXIS, PLATEAU_AXIS = 0.9, 0.5  # a tall plateau or ridge would hide all that is behind it
DRAFT_COLUMNS = 340  # across the circle round the ground
LEAST_PEAK = 0.2  # the level from which a hill is named at its top
NAME_PLACES = 32  # along a side: the places that are tried for a class's name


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
    analysis: Analysis, canvas: Canvas, settled: bool = True, held: HeightScale | None = None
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
    levels, top_tint = terrain.levels(scale), 0.55 if height == "posterior" else 0.95
    colours = lit_colours(camera, levels, terrain.owners, inks, canvas.paper, top_tint)
    grain = (1 / canvas.ratio, 1.5) if settled else (max(2, 2 * camera.zoom / DRAFT_COLUMNS), 0.85)
    paper, wall = (int(each[1:], 16) - (1 << 24) for each in (canvas.paper, canvas.wall))
    raster = rasterise(camera, levels, colours, canvas.size, *grain, paper, wall, analysis.progress)
    boundary = thinned(raster.drape(terrain.boundary), 0.15)
    names = {} if is_empty else _name_pixels(terrain, raster, height in DENSITIES)
    return SurfaceFrame(scene, ground, scale, raster, boundary, names, is_empty)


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


def _name_pixels(terrain: Terrain, raster: Raster, has_peaks: bool) -> dict[int, Floats]:
    """For each action, the top of its hill in sight, or else its region from the middle out."""
    every = max(1, max(terrain.owners.shape) // NAME_PLACES)
    nodes = (slice(1, -1, every),) * 2
    places = np.stack(np.meshgrid(*terrain.places(every)), axis=-1).reshape(-1, 2)
    pixels, found = raster.locate(places), {}
    owners, levels = terrain.owners[nodes].ravel(), raster.levels[nodes].ravel()
    is_seen = ~np.isnan(pixels[:, 0])
    for owner in np.unique(owners[is_seen]).tolist():
        own = np.flatnonzero(is_seen & (owners == owner))
        if has_peaks and levels[own].max() > LEAST_PEAK:
            order = levels[own].argmax(axis=0, keepdims=True)
        else:
            order = np.hypot(*(places[own] - places[own].mean(axis=0)).T).argsort()
        found[owner] = pixels[own[order]]
    return found
