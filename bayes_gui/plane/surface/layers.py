"""What the worker prepares for the Surface view, and how that is painted."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bayes_gui.plane.layers import MOST_MARKERS, is_shown, other_rules
from bayes_gui.plane.legend import OTHER_RULES, Entries, Entry, Line
from bayes_gui.plane.painting import PlanePainter, boundary_pen, marker_radius, other_rule_pen
from bayes_gui.plane.surface.axes import Labels, mesh
from bayes_gui.plane.surface.words import BOUNDARY, ONE_FEATURE, VALLEYS
from bayes_gui.style.drawing import blit, pen, stamp, stroke
from bayes_gui.style.markers import class_sprite
from bayes_gui.style.theme import em
from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats, Integers
from engine.core.errors import InputError
from engine.core.points import Role
from engine.plane.point_raster import dots
from engine.plane.shading import Pixels
from engine.plane.viewport import Viewport
from engine.scene.bands import why_not_numeric
from engine.scene.scene import Scene
from engine.surface.frame import Canvas, SurfaceFrame, draw_surface
from engine.surface.terrain import HeightScale

MARKER_SCALE = 0.8  # smaller than on the plane, so that the hills show between them


class SurfaceLayers(NamedTuple):
    frame: SurfaceFrame
    mesh: Floats
    rows: Integers  # of the points that are in sight, unless they are so many as to be `dots`
    pixels: Floats  # of those points
    dots: Pixels | None
    probe: Floats  # its pixel, or NaN


def prepare_surface(
    analysis: Analysis,
    canvas: Canvas,
    settled: bool,
    held: HeightScale | None,
    pinned: Scene | None = None,
    is_figure: bool = False,
) -> SurfaceLayers | str:
    """The layers, or the reason why there is no surface. A figure is refused for that reason."""
    scene = analysis.scene
    reason = why_not_numeric(scene, "A surface")
    reason = (
        f"{reason}. Curves shows it as bars." if reason else ONE_FEATURE * (scene.layout == "line")
    )
    if reason:
        if is_figure:
            raise InputError(reason)
        return reason
    frame = draw_surface(analysis, canvas, settled, held, other_rules(analysis, pinned))
    rows = np.flatnonzero(is_shown(scene.points, scene.view.test_points))
    points = scene.points.columns(scene.axes)[rows]
    located = frame.locate(np.vstack([scene.view.probe or (np.nan, np.nan), points]))
    probe, pixels = located[0], located[1:]
    is_seen = ((pixels >= 0) & (pixels < canvas.size)).all(axis=1)
    rows, pixels, image = rows[is_seen], pixels[is_seen], None
    if len(rows) > MOST_MARKERS and min(canvas.size) > 1:
        image = dots(pixels, scene.points.labels[rows], scene.action_colours, canvas.size)
        rows, pixels = rows[:0], pixels[:0]
    lines = frame.raster.drape(mesh(frame.ground), 0.25)
    return SurfaceLayers(frame, lines, rows, pixels, image, probe)


def valley_line() -> Line:
    return Line("ink", em(1.3) / 10, 0.8, (1.0, 2.0))


def legend_entries(frame: SurfaceFrame) -> Entries:
    """None while the boundary is the only line."""
    others = [Entry(name, OTHER_RULES[name]) for name in frame.rivals]
    if len(frame.valleys):
        others.insert(0, Entry(valley_line(), VALLEYS[frame.scale.height]))
    return (Entry("rule", BOUNDARY), *others) if others else ()


def paint_surface(
    painter: QPainter, layers: SurfaceLayers, area: QRectF, ratio: float, *, with_probe: bool
) -> None:
    frame, raster = layers.frame, layers.frame.raster
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, raster.step * ratio > 1.01)
    if (image := np.ascontiguousarray(raster.image[raster.box])).size:  # stretching is slow
        rows, columns = raster.box
        corners = np.array([(columns.start, rows.start), (columns.stop, rows.stop)]) * raster.step
        blit(painter, image, corners, opaque=True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    stroke(painter, layers.mesh, pen("ink", 1, 0.16))
    if layers.dots is not None:
        blit(painter, layers.dots, np.array([(0, 0), layers.dots.shape[::-1]]), opaque=False)
    _paint_points(painter, layers, ratio)
    stroke(painter, frame.valleys, pen(*valley_line()))
    for name, curves in frame.rivals.items():
        stroke(painter, curves, other_rule_pen(name))
    stroke(painter, frame.boundary, boundary_pen())
    Labels(painter, frame, area).paint(np.vstack([layers.probe, layers.pixels]))
    if with_probe and not frame.is_empty and not np.isnan(layers.probe[0]):
        in_pixels = Viewport(0, 1, 1, 0, 1, 1)
        PlanePainter(painter, in_pixels, ratio).probe(tuple(layers.probe))


def _paint_points(painter: QPainter, layers: SurfaceLayers, ratio: float) -> None:
    """The hollow markers of held-out points go underneath."""
    scene, radius = layers.frame.scene, MARKER_SCALE * marker_radius()
    labels, roles = scene.points.labels[layers.rows], scene.points.roles[layers.rows]
    for hollow in True, False:
        is_alike = (roles != Role.TRAINING.value) == hollow
        for label in np.unique(labels[is_alike]).tolist():
            marker = class_sprite(scene.classes[label], radius, ratio, hollow=hollow)
            stamp(painter, layers.pixels[is_alike & (labels == label)], marker, ratio)
