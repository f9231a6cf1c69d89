"""What an analysis says of anything that it left out or mended."""

from typing import TYPE_CHECKING

import numpy as np

from engine.analysis.unseen import unseen_in_held_out
from engine.core.points import Role
from engine.core.wording import counted
from engine.decision.criteria import MinimumRisk
from engine.models.missing import PartialFit

if TYPE_CHECKING:
    from engine.analysis.analysis import Analysis


def remarks_on(analysis: "Analysis") -> tuple[str, ...]:
    """The remarks, each once. They are for the user: no code may depend on their words."""
    scene, present = analysis.scene, analysis.fit.present
    lacking = "true distribution" if scene.model.reads_truth else "training points"
    counts = analysis.sample(Role.TRAINING).counts
    left_out = np.flatnonzero(~present & (scene.model.reads_truth | (counts == 0)))
    notes = [f"{scene.names[label]}: no {lacking}, left out" for label in left_out]
    if scene.estimator and scene.model.can_be_saved:
        notes.append(
            f"saved with the estimator {scene.estimator}, which no file can hold, "
            f"so the model is now {scene.model.name}"
        )
    if gaps := gap_remark(analysis):
        notes.append(gaps)
    if present.any() and not isinstance(scene.priors, str) and not present @ scene.priors:
        notes.append("every class in the model has prior 0, so they count as equal")
    if scene.pause_at is not None and scene.model.objective_name:
        notes.append(f"the fit is held at step {scene.pause_at}")
    if present.any() and not analysis.cut and not isinstance(scene.rule, MinimumRisk):
        need = "just two classes" if analysis.negative is None else "points of both classes"
        notes.append(f"the {scene.rule.title} rule needs {need}, so minimum risk decides")
    elif analysis.cut and len(scene.actions) > len(scene.classes):
        notes.append("a threshold always names a class, so the other actions are not taken")
    if isinstance(fit := analysis.fit, PartialFit) and fit.seen and not analysis.has_density:
        if any(scene.unobserved) and not scene.model.plane_only:
            notes.append("this model has no density, so it is refitted on what is observed")
        notes += fit.seen.notes
    return tuple(dict.fromkeys((*notes, *analysis.learnt.notes, *unseen_in_held_out(analysis))))


def gap_remark(analysis: "Analysis") -> str:
    """How many training rows the model could not use, or "" if it used them all."""
    rows = int(np.count_nonzero(analysis.scene.points.roles == Role.TRAINING.value))
    gaps = rows - len(analysis.rows(Role.TRAINING))
    return f"{counted(gaps, 'training row')} with a missing value left out" if gaps else ""
