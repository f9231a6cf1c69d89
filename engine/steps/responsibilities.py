"""EM in half steps. An E step changes the responsibilities, and an M step the components."""

from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats, Integers, softmax
from engine.core.errors import InputError
from engine.core.points import Role
from engine.densities import Mixture
from engine.models import Fit
from engine.scene.scene import Scene

NO_POINTS = "There are no training points to fit."
NOT_EM = "Only the Gaussian mixture is fitted by EM."

Half = Literal["start", "E", "M", "end"]


class ClassShares(NamedTuple):
    rows: Integers  # of the class's training points, in the table
    mixture: Mixture
    responsibilities: Floats | None  # (points, components); None before the first E step


class EmState(NamedTuple):
    step: int  # the one that was last taken or begun
    half: Half
    log_likelihood: float  # per point
    classes: dict[int, ClassShares]


def em_state(analysis: Analysis) -> EmState:
    """The components on screen, with the responsibilities that the last E step gave."""
    scene = analysis.scene
    if not scene.model.is_fitted_by_em:
        raise InputError(NOT_EM)
    if not (objective := analysis.learnt.objective):
        raise InputError(NO_POINTS)
    step = len(objective) - 1
    half: Half = "M" if step else "start"
    sharing: Fit | None = analysis.learnt
    if scene.pause_at != step:
        half = "end"
    elif scene.view.fitting.after_e_step:
        step, half = step + 1, "E"
    else:
        before = replace(scene, pause_at=step - 1)
        sharing = analysis.beside("step before", before).learnt if step else None

    sample, rows = analysis.sample(Role.TRAINING), analysis.rows(Role.TRAINING)
    fit, values = analysis.learnt.numeric(sample.values[:, : 1 if scene.dimensions == 1 else None])
    classes = {}
    for label in range(sample.classes):
        if mixture := fit.mixture(label):
            is_own = sample.labels == label
            shared_by = sharing and sharing.numeric(sample.values[:0])[0].mixture(label)
            shares = _responsibilities(shared_by, values[is_own]) if shared_by else None
            classes[label] = ClassShares(rows[is_own], mixture, shares)
    return EmState(step, half, objective[-1], classes)


def held_at(scene: Scene, step: int | None, *, after_e_step: bool = False) -> Scene:
    """The scene with its fit held after so many whole steps, or with None let go."""
    view = replace(scene.view, fitting=replace(scene.view.fitting, after_e_step=after_e_step))
    return replace(scene, pause_at=step, view=view)


def _responsibilities(mixture: Mixture, points: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        log_shares = np.log(mixture.shares)[:, None]
    return softmax(log_shares + [each.log_density(points) for each in mixture.components])[0].T
