"""Every model on the same data, each as a small picture with its scores."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.integration import known_truths
from engine.analysis.scoreboard import Figures, figures_on
from engine.analysis.sources import Source
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.core.points import Role
from engine.core.progress import Progress
from engine.models import MODELS, AnyModel
from engine.plane.handles import line_through
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import Picture, draw_plane
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport
from engine.scene.edits import set_model
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Scene, View

HELD_OUT: tuple[Source, ...] = ("validation", "test", "true")  # the first that is known leads
MOST_POINTS_FOR_ALL_SCORES = 20_000  # past this, only the leading score, and no cross-validation


class Tile(NamedTuple):
    model: AnyModel
    picture: Picture | None = None
    scores: tuple[tuple[Source, Figures], ...] = ()  # the first is the one to compare
    why_not: str = ""
    why_no_score: str = ""  # a score over fewer classes could not be compared with the others
    posteriors: Floats | None = None  # with one feature; see `posterior_curves`


def named_models() -> dict[str, AnyModel]:
    """Each model at its defaults, by name. LDA and QDA count as two."""
    return {model.name: model for kind in MODELS.values() for model in kind.variants()}


def tile_model(scene: Scene, name: str) -> AnyModel:
    """The model of a tile: the scene's own if it has this name, else one with the defaults."""
    if name == scene.model.name:
        return scene.model
    model = named_models()[name]
    if not model.line:
        return model
    bounds = np.array(fitted_bounds(scene))
    return line_through(set_model(scene, model), bounds.mean(axis=1), np.ptp(bounds[0])).model


def without_model(scene: Scene) -> Scene:
    """The scene without its model, or anything else that other models' tiles do not depend on."""
    kept = "colouring", "pale_doubt", "compare_on", "probe_others"
    view = View(**{name: getattr(scene.view, name) for name in kept})
    any_model = next(iter(MODELS.values()))()
    return replace(scene, model=any_model, start=None, pause_at=None, view=view)


def tiles(
    analysis: Analysis, size: tuple[int, int], paper: PictureColours, names: Sequence[str] = ()
) -> Iterator[Tile]:
    """A tile for each of these models, by default all. Finished tiles are cached."""
    scene, shared = analysis.scene, without_model(analysis.scene)
    bounds = fitted_bounds(scene)
    viewport = Viewport.showing(bounds, *size, scene.view.equal_axes)
    names = names or list(named_models())
    for index, name in enumerate(names):
        analysis.progress(index / len(names))
        tile_scene = set_model(shared, tile_model(scene, name))
        if name == scene.model.name:
            tile_scene = replace(tile_scene, start=scene.start, pause_at=scene.pause_at)
        # Each model has a memo of its own, so that a new prior or loss refits none of them.
        memo = analysis.memo.child(("gallery memo", name))
        yield memo(
            "tile", _tile, tile_scene, viewport, paper, memo=memo, progress=analysis.progress
        )


def _tile(
    scene: Scene, viewport: Viewport, paper: PictureColours, memo: Memo, progress: Progress
) -> Tile:
    analysis, model = Analysis(scene, memo=memo, progress=progress), scene.model
    if model.reads_truth and not known_truths(analysis):
        return Tile(model, why_not="not known for these data")
    try:
        picture = draw_plane(PlaneInputs.of(analysis), viewport, 2, paper)
    except InputError as error:
        return Tile(model, why_not=str(error))
    if not picture:
        return Tile(model, why_not="no training points")
    tile = Tile(model, picture, posteriors=posterior_curves(analysis, viewport))
    has_points = analysis.sample(Role.TRAINING).counts > 0
    if left_out := np.flatnonzero(has_points & ~analysis.fit.present).tolist():
        names = [analysis.scene.names[label] for label in left_out]
        return tile._replace(why_no_score=f"leaves out {', '.join(names)}")
    return tile._replace(scores=tuple(_scores(analysis)))


def posterior_curves(analysis: Analysis, viewport: Viewport) -> Floats | None:
    """With one feature, the posteriors (pixel columns, classes) from left to right."""
    if analysis.scene.dimensions != 1 or not analysis.fit.present.any():
        return None
    xs = np.linspace(viewport.left, viewport.right, viewport.width)
    return analysis.posterior(np.column_stack([xs, np.zeros_like(xs)]))


def _scores(analysis: Analysis) -> Iterator[tuple[Source, Figures]]:
    """The known scores. With nothing held out and no truth, cross-validation leads.

    If the view asks for a source, that one alone.
    """
    if wanted := analysis.scene.view.compare_on:
        if figures := figures_on(analysis, wanted, precise=False):
            yield wanted, figures
        return
    is_large, has_any = len(analysis.scene.points) > MOST_POINTS_FOR_ALL_SCORES, False
    sources: tuple[Source, ...] = (*HELD_OUT, "cross_validated", "training")
    for index, source in enumerate(sources):
        analysis.progress(index / len(sources))
        if source == "cross_validated" and (has_any or is_large):
            continue
        if figures := figures_on(analysis, source, precise=False):
            yield source, figures
            has_any = True
            if is_large:
                return


def ranks(compared: Iterable[Tile]) -> dict[str, int]:
    """The learnt models' ranks by held-out risk, from 1, by name. Training scores rank none."""
    risks = {
        tile.model.name: risk
        for tile in compared
        for source, figures in tile.scores[:1]
        if source != "training" and not tile.model.reads_truth
        if (risk := figures.plain_risk if figures.risk is None else figures.risk) is not None
    }
    return {
        name: 1 + sum(other < risk - 1e-12 for other in risks.values())
        for name, risk in risks.items()
    }
