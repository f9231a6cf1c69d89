"""What the worker prepares for the plane."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bayes_gui.style.theme import paper
from engine.analysis.analysis import Analysis
from engine.analysis.imputation import mean_imputed
from engine.analysis.integration import truth_analysis
from engine.analysis.plane_slice import on_plane
from engine.core.arrays import Floats, Integers, Mask
from engine.core.points import Points, Role
from engine.densities import Outline
from engine.models import DensityFit
from engine.plane.inputs import PlaneInputs
from engine.plane.own_lines import OwnLines, own_lines
from engine.plane.picture import Picture, draw_boundary, draw_plane
from engine.plane.point_raster import Pile, dots, is_rare, piles
from engine.plane.settled import draw_settled
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport
from engine.scene.bands import axis_words, shown_places
from engine.scene.feature_set import slice_remark
from engine.scene.scene import Scene

MOST_MARKERS = 4000  # with more points in view, each is a dot
MOST_AMONG_DOTS = 1000  # points of rare classes, which keep their markers
MOST_RINGS = 1500  # more would hide the points
CROWDED = "zoom in to see the support vectors"


@dataclass(frozen=True, eq=False)
class Layers:
    scene: Scene
    viewport: Viewport  # in device pixels, as is the raster
    picture: Picture | None
    rivals: dict[str, Floats]  # other rules' boundaries, in the plane's coordinates
    outlines: list[tuple[int, Outline]]
    mistaken: Integers | None  # rows to ring; None if there are too many
    marked: Integers  # rows in view; of a crowd that becomes the raster, only the rare classes
    raster: NDArray[np.int32] | None  # an image with a dot for each point
    notes: tuple[str, ...]
    piles: tuple[Pile, ...] = ()
    own: OwnLines | None = None
    support: Integers | None = None  # rows to ring as support vectors


def prepare_layers(
    analysis: Analysis,
    viewport: Viewport,
    ratio: float,
    settled: bool,
    pinned: Scene | None = None,
    *,
    is_figure: bool = False,
) -> Layers:
    scene, view, memo = analysis.scene, analysis.scene.view, analysis.memo
    colours = tuple(each.colour for each in scene.classes)
    marks = scene.points, scene.axes, view.test_points, viewport, colours
    marked, raster = memo("marks", _marks, *marks)
    draft = round(scene.model.draft_step * ratio)
    inputs = PlaneInputs.of(analysis), viewport, paper(), draft, is_figure
    own = memo.rough_or_fine("own lines", _own_lines, settled, inputs[0], viewport, draft)
    support = _support(analysis, own, marked) if raster is None else None
    is_crowded = own is not None and own.support is not None and support is None
    return Layers(
        scene,
        viewport,
        memo.rough_or_fine("picture", _picture, settled, *inputs),
        {
            name: other.memo.rough_or_fine(
                "boundary", _boundary, settled, PlaneInputs.of(other), viewport, ratio
            )
            for name, other in other_rules(analysis, pinned).items()
        },
        _outlines(on_plane(analysis)),
        _mistaken(analysis, marked) if raster is None else None,
        marked,
        raster,
        tuple(filter(None, (slice_remark(scene), *analysis.notes, CROWDED * is_crowded))),
        memo("piles", piles, scene.points, scene.axes, marked) if raster is None else (),
        own,
        support,
    )


def _picture(
    settled: bool,
    plane: PlaneInputs,
    viewport: Viewport,
    paper: PictureColours,
    draft: int,
    is_figure: bool,
) -> Picture | None:
    if not settled:
        return draw_plane(plane, viewport.anchored(draft), draft, paper)
    if is_figure:  # one image, which no viewer has to smooth
        return draw_plane(plane, viewport, 1, paper)
    return draw_settled(plane, viewport, paper)


def _own_lines(
    settled: bool, plane: PlaneInputs, viewport: Viewport, draft: int
) -> OwnLines | None:
    step = draft // 2 if settled else 2 * draft
    return own_lines(
        plane.fit, viewport if settled else viewport.anchored(step), step, plane.progress
    )


def _support(analysis: Analysis, own: OwnLines | None, marked: Integers) -> Integers | None:
    if not own or own.support is None:
        return None
    rows = np.intersect1d(analysis.rows(Role.TRAINING)[own.support], marked)
    return rows if len(rows) <= MOST_RINGS else None


def is_shown(points: Points, test_points: bool) -> Mask:
    return np.ones(len(points), bool) if test_points else points.roles == Role.TRAINING.value


def _marks(
    points: Points,
    axes: tuple[int, int],
    test_points: bool,
    viewport: Viewport,
    colours: tuple[str, ...],
) -> tuple[Integers, NDArray[np.int32] | None]:
    pixels = viewport.to_pixels(shown_places(points, axes))
    xs, ys = pixels.T
    inside = (xs >= 0) & (xs < viewport.width) & (ys >= 0) & (ys < viewport.height)
    rows = np.flatnonzero(inside & is_shown(points, test_points))
    if len(rows) <= MOST_MARKERS or min(viewport.width, viewport.height) < 2:
        return rows[:MOST_MARKERS], None
    size = viewport.width, viewport.height
    rare = rows[is_rare(labels := points.labels[rows])]
    raster = dots(pixels.T.take(rows, axis=1).T, labels, colours, size)
    return rare if len(rare) <= MOST_AMONG_DOTS else rows[:0], raster


def _mistaken(analysis: Analysis, marked: Integers) -> Integers | None:
    if not analysis.scene.view.mistakes or not analysis.fit.present.any():
        return marked[:0]
    is_mistaken = np.zeros(len(analysis.scene.points), bool)
    is_mistaken[analysis.rows(Role.TRAINING)] = analysis.evaluation(Role.TRAINING).mistaken
    for role in (Role.VALIDATION, Role.TEST) if analysis.scene.view.test_points else ():
        if len(rows := analysis.rows(role)):
            is_mistaken[rows] = analysis.evaluation(role).mistaken
    rows = marked[is_mistaken[marked]]
    return rows if len(rows) <= MOST_RINGS else None


def _outlines(analysis: Analysis) -> list[tuple[int, Outline]]:
    fit, wanted = analysis.learnt, analysis.scene.view.ellipses and not analysis.is_one_dimensional
    wanted = wanted and not any(axis_words(analysis.scene))
    densities = fit.densities if wanted and isinstance(fit, DensityFit) else ()
    return [(k, line) for k, each in enumerate(densities) if each for line in each.outlines()]


def other_rules(analysis: Analysis, pinned: Scene | None) -> dict[str, Analysis]:
    scene = analysis.scene
    is_bayes = scene.model.reads_truth and not analysis.cut
    rivals = {
        "pinned": pinned and analysis.beside("pinned", pinned),
        "filled in": mean_imputed(analysis) if analysis.is_planar else None,
        "bayes": truth_analysis(analysis) if scene.view.bayes_boundary and not is_bayes else None,
    }
    return {name: each for name, each in rivals.items() if each and each.fit.present.any()}


def _boundary(settled: bool, plane: PlaneInputs, viewport: Viewport, ratio: float) -> Floats:
    step = 2 if settled else round(8 * ratio)
    sampled = viewport if settled else viewport.anchored(step)
    return sampled.to_plane(draw_boundary(plane, sampled, step))
