"""All that the picture of the plane depends on."""

from dataclasses import dataclass, field

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import on_plane
from engine.core.memo import Memo, StageInputs
from engine.core.progress import Progress
from engine.decision.rule import Rule
from engine.models import Fit
from engine.plane.banded_fit import banded
from engine.scene.bands import axis_words
from engine.scene.scene import Colouring


@dataclass(frozen=True, eq=False)
class PlaneInputs(StageInputs):
    fit: Fit
    learnt: Fit  # the fit on all features, before any was marked unobserved
    rule: Rule
    colouring: Colouring
    pale_doubt: bool
    contours: bool
    colours: tuple[str, ...]  # of each action but reject
    positive: int
    negative: int | None
    positive_name: str
    memo: Memo = field(compare=False)
    progress: Progress = field(compare=False)

    @classmethod
    def of(cls, analysis: Analysis) -> "PlaneInputs":
        analysis = on_plane(analysis)
        scene, view = analysis.scene, analysis.scene.view
        return cls(
            fit=analysis.memo("banded fit", banded, analysis.fit, axis_words(scene)),
            learnt=analysis.learnt,
            rule=analysis.rule,
            colouring=view.colouring,
            pale_doubt=view.pale_doubt,
            contours=view.contours,
            colours=scene.action_colours,
            positive=analysis.positive,
            negative=analysis.negative,
            positive_name=scene.names[analysis.positive],
            memo=analysis.memo,
            progress=analysis.progress,
        )
