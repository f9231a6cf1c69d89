"""Pictures of the plug-in rule and of the predictive, and boundaries drawn from the posterior."""

from dataclasses import replace
from typing import NamedTuple

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import probe_point
from engine.analysis.predictive import draw_seeds, mean_doubt, plug_in_of
from engine.core.arrays import Floats
from engine.plane.gallery import posterior_curves
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import Picture, draw_boundary, draw_plane
from engine.plane.shading import PictureColours
from engine.plane.viewport import Viewport

DRAFT_NODES, SETTLED_NODES = 40, 160  # across the plane, for each drawn boundary


class Pane(NamedTuple):
    name: str  # ML, MAP or Predictive
    picture: Picture | None
    posteriors: Floats | None  # with one feature; see `posterior_curves`
    doubt: float | None  # see `mean_doubt`
    at_probe: Floats | None  # the posteriors there


def panes(
    analysis: Analysis, viewport: Viewport, step: int, paper: PictureColours
) -> tuple[Pane, Pane]:
    """The plug-in rule, and then the predictive."""

    def pane(of: Analysis, name: str) -> Pane:
        plane = replace(
            PlaneInputs.of(of),
            colouring="posterior",
            pale_doubt=True,
            contours=of.scene.dimensions > 1,
            memo=analysis.memo.child(("pane", name)),
        )
        picture, probe = draw_plane(plane, viewport, step, paper), of.scene.view.probe
        at_probe = of.probe(probe_point(of, probe)).posterior if probe and picture else None
        curves = posterior_curves(of, viewport)
        return Pane(of.scene.model.estimate_name, picture, curves, mean_doubt(of), at_probe)

    return pane(plug_in_of(analysis), "plug-in"), pane(analysis, "predictive")


def drawn_boundaries(analysis: Analysis, viewport: Viewport, settled: bool) -> list[Floats]:
    """The rule's boundary under each draw from the posterior, in the plane's coordinates."""
    plane = replace(PlaneInputs.of(analysis), memo=analysis.memo.child("draws"))
    if not plane.fit.present.any():
        return []
    step = max(3, viewport.width // (SETTLED_NODES if settled else DRAFT_NODES))
    drawn = (replace(plane, fit=plane.fit.drawn(seed)) for seed in draw_seeds(analysis))
    return [viewport.to_plane(draw_boundary(each, viewport, step)) for each in drawn]
