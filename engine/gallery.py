"""Every model on the same data, each as a small picture with its scores."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis import Analysis
from engine.edits import set_model
from engine.errors import InputError
from engine.integration import known_truths
from engine.memo import Memo
from engine.models import MODELS, AnyModel
from engine.models.line import LineModel
from engine.plane.handles import line_through
from engine.plane.picture import Picture, draw_plane
from engine.plane.shading import Paper
from engine.plane.viewport import Viewport, fitted_bounds
from engine.points import Role
from engine.scene import Scene, View
from engine.scores import Scores
from engine.sources import Source, scores_on

SOURCES: tuple[Source, ...] = ("validation", "test", "true", "training")  # the first known leads
MOST_POINTS_FOR_ALL_SCORES = 20_000


class Tile(NamedTuple):
    model: AnyModel
    picture: Picture | None = None
    scores: tuple[tuple[Source, Scores], ...] = ()
    why_not: str = ""
    why_no_score: str = ""  # a score over fewer classes could not be compared with the others


def entrant(scene: Scene, kind: str) -> AnyModel:
    """The scene's own model keeps its settings, and the others have their defaults."""
    if kind == scene.model.kind:
        return scene.model
    if MODELS[kind] is not LineModel:
        return MODELS[kind]()
    bounds = np.array(fitted_bounds(scene))
    return line_through(scene, bounds.mean(axis=1), float(np.ptp(bounds[0]))).model


def contest(scene: Scene) -> Scene:
    """All of a scene that the tiles of other models depend on."""
    view = View(colouring=scene.view.colouring, pale_doubt=scene.view.pale_doubt)
    return replace(scene, model=LineModel(), start=None, pause_at=None, view=view)


def tiles(analysis: Analysis, size: tuple[int, int], paper: Paper) -> Iterator[Tile]:
    """One at a time, with a chance to cancel before each. A finished tile is remembered."""
    scene, shared = analysis.scene, contest(analysis.scene)
    bounds = fitted_bounds(scene)
    viewport = Viewport.showing(bounds, *size, scene.view.equal_axes)
    for index, kind in enumerate(MODELS):
        analysis.progress(index / len(MODELS))
        entered = set_model(shared, entrant(scene, kind))
        if kind == scene.model.kind:
            entered = replace(entered, start=scene.start, pause_at=scene.pause_at)
        # Each model has a memo of its own, so that a new prior or loss refits none of them.
        memo = analysis.memo(("gallery memo", kind), Memo)
        rival = Analysis(entered, memo=memo, progress=analysis.progress)
        yield memo("tile", partial(_tile, rival), viewport, paper, entered)


def _tile(analysis: Analysis, viewport: Viewport, paper: Paper, _: Scene) -> Tile:
    model = analysis.scene.model
    if model.reads_truth and not known_truths(analysis):
        return Tile(model, why_not="not known for these data")
    try:
        picture = draw_plane(analysis, viewport, 2, paper)
    except InputError as error:
        return Tile(model, why_not=str(error))
    if not picture:
        return Tile(model, why_not="no training points")
    has_points = analysis.sample(Role.TRAINING).counts > 0
    if left_out := np.flatnonzero(has_points & ~analysis.fit.present).tolist():
        names = [analysis.scene.names[label] for label in left_out]
        return Tile(model, picture, why_no_score=f"leaves out {', '.join(names)}")
    scores: list[tuple[Source, Scores]] = []
    for source in SOURCES:
        analysis.progress(len(scores) / len(SOURCES))
        has_cases = source == "true" or len(analysis.rows(Role[source.upper()]))
        if has_cases and (known := scores_on(analysis, source, precise=False)):
            scores.append((source, known))
            if len(analysis.scene.points) > MOST_POINTS_FOR_ALL_SCORES:
                break
    return Tile(model, picture, tuple(scores))
