"""Minimising a loss: Armijo line search, early stopping and conjugate gradients."""

import math
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.wording import counted
from engine.models.model import Training, steps

ARMIJO_C = 0.1  # a step must achieve this part of the decrease that the gradient predicts
HALVINGS = 30
ROUNDING = 1e-14  # of the loss; Newton's last step gains less than can be measured
# For early stopping, in units of the decrease that one step gets by fitting noise:
STEP_COST = 0.4  # a step is useful if it lowers the loss by more than this
PATIENCE = 1  # the search ends when the steps since the best have fallen this far short
SIGNIFICANT = 10  # what the steps must gain together, beyond their cost, to be kept


class Iterate(NamedTuple):
    """Weights and their loss. The next step is computed only if the line search accepts them."""

    weights: Floats
    loss: float
    gradient_and_step: Callable[[], tuple[Floats, Floats]]


class Descent(NamedTuple):
    """Where a minimisation ended, with the loss at its start and after each step."""

    weights: Floats
    resume: Floats  # a descent from here ends at the same weights
    objective: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()


def descend(
    evaluate: Callable[[Floats], Iterate],
    current: Iterate,
    training: Training,
    most: int,
    negligible: Callable[[float], float],
    earlier: tuple[float, ...] = (),
    *,
    gradual: bool = False,
) -> Descent:
    """The result of stepping until the expected decrease is below `negligible(loss)`.

    One step more or less would make the boundary flicker during a drag, so the end is gradual.
    Once the expected decrease is close to the negligible, only a fraction of a step remains.
    `resume` is where that allowance was set, so resuming repeats the ending.
    A `gradual` descent has an allowance from its first step, so that a plateau which it only just
    passes cannot let it run on for dozens.
    `earlier` holds the loss before each step that has already been taken.
    """
    resume, allowance = current.weights, math.inf
    objective = [*earlier, current.loss]
    for _ in islice(steps(most, training.pause_at, training.progress), len(earlier), None):
        loss, weights = current.loss, current.weights
        if not (moved := _line_search(evaluate, current, min(allowance, 1))):
            return Descent(current.weights, resume, tuple(objective))
        current, expected_decrease = moved
        objective.append(min(current.loss, loss))
        ratio = expected_decrease / negligible(loss)
        allowed = _allowed_steps(ratio, gradual)
        if allowance >= 1 and allowed < allowance - 1:
            resume = weights
        allowance = min(allowance - 1, allowed)
        if allowance <= 0:
            return Descent(current.weights, resume, tuple(objective))
        if allowance == math.inf:
            resume = current.weights
    unfinished = f"stopped after {counted(most, 'step')}, with the loss still falling"
    notes = (unfinished,) if len(objective) > most else ()
    return Descent(current.weights, resume, tuple(objective), notes)


def _allowed_steps(ratio: float, gradual: bool) -> float:
    """How many steps may follow one that expects `ratio` times the negligible decrease."""
    if gradual and ratio > 1.5:
        return ratio - 0.5
    return (ratio - 1) / (2 - ratio) if ratio < 2 else math.inf


def past_plateaus(
    evaluate: Callable[[Floats], Iterate],
    descent: Descent,
    training: Training,
    most: int,
    negligible: Callable[[float], float],
    noise: Callable[[float], float],
) -> Descent:
    """The descent carried on, if the loss falls far beyond where it ended; else the same descent.

    One step cannot tell a plateau from the bottom, so this is early stopping with patience.
    `noise` gives, from the loss, what a step gains by fitting noise alone.
    """
    taken = len(descent.objective) - 1
    if taken == training.pause_at:
        return descent
    current = evaluate(descent.weights)
    path, losses, net_gains = [current.weights], [descent.objective[-1]], [0.0]
    for step in range(taken, most):
        training.progress(step / most)
        is_out_of_patience = max(net_gains) - net_gains[-1] > PATIENCE * noise(current.loss)
        if is_out_of_patience or not (moved := _line_search(evaluate, current, 1)):
            break
        current = moved[0]
        net_gains.append(net_gains[-1] + losses[-1] - current.loss - STEP_COST * noise(losses[-1]))
        path.append(current.weights)
        losses.append(current.loss)
    if max(net_gains) < SIGNIFICANT * noise(losses[0]):
        return descent
    kept = min(int(np.argmax(net_gains)), (training.pause_at or most) - taken)
    earlier = (*descent.objective[:-1], *losses[:kept])
    return descend(evaluate, evaluate(path[kept]), training, most, negligible, earlier)


def _line_search(
    evaluate: Callable[[Floats], Iterate], current: Iterate, longest: float
) -> tuple[Iterate, float] | None:
    """The next iterate, by Armijo backtracking, and the expected decrease of a whole step."""
    gradient, step = current.gradient_and_step()
    expected_decrease = -float(np.vdot(gradient, step))
    for halvings in range(HALVINGS):
        step_size = longest * 0.5**halvings
        moved = evaluate(current.weights + step_size * step)
        enough = current.loss - ARMIJO_C * step_size * expected_decrease
        if moved.loss <= enough + ROUNDING * current.loss:
            return moved, expected_decrease
    return None


def conjugate_gradients(times: Callable[[Floats], Floats], target: Floats, most: int) -> Floats:
    """Roughly the x with A x = target, given only products with the positive definite A."""
    solution, residual, direction = np.zeros_like(target), target.copy(), target
    size = first_size = residual @ residual
    earlier = np.empty((most, len(target)))
    for count in range(most):
        if size <= 1e-4 * first_size or size < 1e-200:
            break
        earlier[count] = residual / np.sqrt(size)
        image = times(direction)
        length = size / (direction @ image)
        solution += length * direction
        residual -= length * image
        # Residuals are orthogonal in theory. Left to drift, they would let rounding steer the fit.
        residual -= (earlier[: count + 1] @ residual) @ earlier[: count + 1]
        size, last_size = residual @ residual, size
        direction = residual + size / last_size * direction
    return solution
