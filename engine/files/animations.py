"""The scenes of an animation: a prior swept to and fro, a fit's steps, a turn, or a lesson."""

import math
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from engine.analysis.analysis import Analysis
from engine.analysis.shown_sweep import shown_variable
from engine.analysis.sweep_scenes import with_value
from engine.analysis.sweep_variables import default_values, why_no_sweep
from engine.core.errors import InputError
from engine.core.saved import Saved
from engine.core.wording import number
from engine.lessons.lesson import Lesson
from engine.scene.edits import set_prior
from engine.scene.extent import fitted_bounds
from engine.scene.scene import Scene
from engine.steps.responsibilities import held_at
from engine.surface.frame import axis_top

FRAMES, TURN_FRAMES, MOST_FRAMES = 25, 60, 200
FARTHEST_LOG_ODDS = math.log(49)  # priors run from 0.02 to 0.98
SWEEP_MS, TURN_MS, FIT_STEP_MS, PAUSE_MS = 2400, 6000, 200, 600
HALF_STEP_MS, VALUE_MS = 700, 400
GLANCE_MS, WORD_MS, LONGEST_MS = 2000, 250, 60_000
LEAST_MS = 20  # browsers slow down a frame that asks for less
NOT_ITERATIVE = "this model is fitted in one go; mixture, logistic and neural take steps"


class Shot(NamedTuple):
    scene: Saved
    caption: str = ""
    milliseconds: int = 0
    lesson: Lesson | None = None  # at the step whose words go with the scene
    is_answered: bool = False


def prior_sweep(analysis: Analysis, name: str | None = None, frames: int = FRAMES) -> list[Shot]:
    """Frames in which one class's prior (by default the positive one's) rises evenly in log-odds.

    That moves a boundary steadily. The other classes keep their proportions.
    """
    scene, present = analysis.scene, analysis.fit.present
    if name is not None and name not in scene.names:
        raise InputError(f"there is no class “{name}”; there are {', '.join(scene.names)}")
    label = analysis.positive if name is None else scene.names.index(name)
    if present.sum() < 2 or not present[label]:
        raise InputError("a sweep needs its class, and one other, to be in the model")
    others = present & (np.arange(len(present)) != label)
    shares = (analysis.priors if analysis.priors[others].any() else others * 1.0).tolist()
    priors = 1 / (1 + np.exp(np.linspace(FARTHEST_LOG_ODDS, -FARTHEST_LOG_ODDS, frames)))
    shots = [
        Shot(
            set_prior(scene, shares, label, prior),
            f"Prior of {scene.names[label]}: {prior:.3f}",
            max(LEAST_MS, SWEEP_MS // frames),
        )
        for prior in priors.round(3).tolist()
    ]
    return _paused_at_ends(shots, PAUSE_MS)


def marker_sweep(scene: Scene, frames: int = FRAMES) -> list[Shot]:
    """A frame for each value of the scene's sweep, or for so many of them evenly spread."""
    if why_not := why_no_sweep(scene):
        raise InputError(why_not)
    scene = scene.viewed(bounds=scene.view.bounds or fitted_bounds(scene))  # the same for all
    variable = shown_variable(scene)
    values = default_values(scene, variable.name)
    chosen = np.linspace(0, len(values) - 1, min(frames, len(values))).round().astype(int)
    shots = [
        Shot(
            with_value(scene, variable.name, values[index]),
            f"{variable.title}: {variable.text(values[index])}",
            VALUE_MS,
        )
        for index in chosen
    ]
    return _paused_at_ends(shots, 2 * PAUSE_MS)


def fit_steps(analysis: Analysis, frames: int = FRAMES, *, in_halves: bool = False) -> list[Shot]:
    """Frames of an iterative fit. Late steps change little, so more of them are skipped.

    `in_halves` gives EM two frames a step: after its E step, and after its M step.
    """
    scene = replace(analysis.scene, start=None, pause_at=None)
    if not scene.model.objective_name:
        raise InputError(NOT_ITERATIVE)
    objective = analysis.beside("whole fit", scene).learnt.objective
    if not objective:
        raise InputError("there are no training points to fit")
    in_halves &= scene.model.is_fitted_by_em
    last = len(objective) - 1
    count = min(max(2, (frames + 1) // 2) if in_halves else frames, len(objective))
    skipped = (last + 1 - count) * np.linspace(0, 1, count) ** 3
    milliseconds = HALF_STEP_MS if in_halves else FIT_STEP_MS

    def shot(step: int, after_e_step: bool = False) -> Shot:
        held = held_at(scene, step if step < last else None, after_e_step=after_e_step)
        value = f"{scene.model.objective_name}: {number(objective[step], 5)}"
        return Shot(held, f"Step {step + after_e_step} of {last} · {value}", milliseconds)

    shots = []
    for step in (np.arange(count) + skipped.astype(int)).tolist():
        shots += [shot(step - 1, True), shot(step)] if in_halves and step else [shot(step)]
    return _paused_at_ends(shots, 2 * PAUSE_MS)


def full_turn(scene: Scene, frames: int = TURN_FRAMES) -> list[Shot]:
    """Frames in which the surface turns once round, so that the last leads on to the first."""
    surface, milliseconds = scene.view.surface, max(LEAST_MS, TURN_MS // frames)
    turns = surface.turn % 360 + np.linspace(0, 360, frames, endpoint=False)
    return [
        Shot(scene.viewed(surface=replace(surface, turn=turn)), milliseconds=milliseconds)
        for turn in turns.tolist()
    ]


def with_one_height_axis(analysis: Analysis, shots: list[Shot]) -> list[Shot]:
    """The frames with the surface's axis fixed at the taller of those of the first and the last."""
    ends = (shots[end].scene for end in (0, -1))
    top = max(axis_top(analysis.beside("end", end)) for end in ends if isinstance(end, Scene))
    surface = replace(analysis.scene.view.surface, top=top if top > 0 else None)
    return [shot._replace(scene=shot.scene.viewed(surface=surface)) for shot in shots]


def lesson_steps(lesson: Lesson) -> list[Shot]:
    """A frame for each step and for each answer, shown for as long as it takes to read."""

    def reading_time(text: str) -> int:
        return min(GLANCE_MS + WORD_MS * len(text.split()), LONGEST_MS)

    shots = []
    for index, step in enumerate(lesson.steps):
        caption = f"{index + 1}/{len(lesson.steps)}  {step.title or lesson.title}"
        asking = reading_time(f"{step.text} {step.question}")
        shots.append(shot := Shot(step.scene, caption, asking, lesson.viewed(step=index)))
        if step.answer:
            shots.append(shot._replace(milliseconds=reading_time(step.answer), is_answered=True))
    return shots


def _paused_at_ends(shots: list[Shot], milliseconds: int) -> list[Shot]:
    for end in 0, -1:
        shots[end] = shots[end]._replace(milliseconds=milliseconds)
    return shots
