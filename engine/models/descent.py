"""Going downhill on a loss, one step at a time."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.models.model import Training
from engine.wording import counted

SUFFICIENT = 0.1  # a step must gain this part of what the slope promises
HALVINGS = 30
ROUNDING = 1e-14  # of the loss; Newton's last step gains less than can be measured


class Spot(NamedTuple):
    """The loss at some weights. The way on is worked out only for a spot that is moved to."""

    weights: Floats
    loss: float
    gradient_and_step: Callable[[], tuple[Floats, Floats]]


class Descent(NamedTuple):
    weights: Floats
    resume: Floats  # a descent from here ends at the same weights
    objective: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()


def descend(
    spot_at: Callable[[Floats], Spot],
    spot: Spot,
    training: Training,
    most: int,
    negligible: Callable[[float], float],
) -> Descent:
    """Step until the slope promises a gain that is negligible, given the loss.

    One step more or less would make the boundary flicker during a drag. So the end is gradual:
    a promise of less than twice the negligible leaves an allowance of steps, which need not be
    whole. `resume` is where that began, so resuming repeats the ending on the points as they are.
    """
    weights, resume, allowance = spot.weights, spot.weights, math.inf
    objective = [spot.loss]
    for _ in training.steps(most):
        gradient, step = spot.gradient_and_step()
        promise, loss = -float(np.vdot(gradient, step)), spot.loss
        for halvings in range(HALVINGS):
            length = min(allowance, 1) * 0.5**halvings
            spot = spot_at(weights + length * step)
            if spot.loss <= loss - SUFFICIENT * length * promise + ROUNDING * loss:
                break
        else:
            return Descent(weights, resume, tuple(objective))
        weights = spot.weights
        objective.append(min(spot.loss, loss))
        worth = promise / negligible(loss)
        allowance = min(allowance - 1, (worth - 1) / (2 - worth) if worth < 2 else math.inf)
        if allowance <= 0:
            return Descent(weights, resume, tuple(objective))
        if allowance == math.inf:
            resume = weights
    unfinished = (f"stopped after {counted(most, 'step')}, with the loss still falling",)
    return Descent(weights, resume, tuple(objective), unfinished if len(objective) > most else ())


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
