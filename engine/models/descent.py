"""Going downhill on a loss, one step at a time."""

import math
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats
from engine.core.wording import counted
from engine.models.model import Training

SUFFICIENT = 0.1  # a step must gain this part of what the slope promises
HALVINGS = 30
ROUNDING = 1e-14  # of the loss; Newton's last step gains less than can be measured
# In units of the gain that noise alone offers in one step:
STEP_COST = 0.4  # looking ahead, a step is of use if it gains more than this
PATIENCE = 1  # the search ends when the steps since the best have fallen this far short
SIGNIFICANT = 10  # what the steps must gain together, beyond their cost, to be kept


class Iterate(NamedTuple):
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
    spot_at: Callable[[Floats], Iterate],
    spot: Iterate,
    training: Training,
    most: int,
    negligible: Callable[[float], float],
    earlier: tuple[float, ...] = (),
) -> Descent:
    """Step until the slope promises a gain that is negligible, given the loss.

    One step more or less would make the boundary flicker during a drag. So the end is gradual:
    a promise of less than twice the negligible leaves an allowance of steps, which need not be
    whole. `resume` is where that began, so resuming repeats the ending on the points as they are.
    `earlier` holds the loss before each step that has already been taken.
    """
    weights, resume, allowance = spot.weights, spot.weights, math.inf
    objective = [*earlier, spot.loss]
    for _ in islice(training.steps(most), len(earlier), None):
        loss = spot.loss
        if not (moved := _step(spot_at, spot, min(allowance, 1))):
            return Descent(weights, resume, tuple(objective))
        spot, promise = moved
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


def past_plateaus(
    spot_at: Callable[[Floats], Iterate],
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
    spot = spot_at(descent.weights)
    path, losses, net_gains = [spot.weights], [descent.objective[-1]], [0.0]
    for step in range(taken, most):
        training.progress(step / most)
        shortfall = max(net_gains) - net_gains[-1]
        if shortfall > PATIENCE * noise(spot.loss) or not (moved := _step(spot_at, spot, 1)):
            break
        spot = moved[0]
        net_gains.append(net_gains[-1] + losses[-1] - spot.loss - STEP_COST * noise(losses[-1]))
        path.append(spot.weights)
        losses.append(spot.loss)
    if max(net_gains) < SIGNIFICANT * noise(losses[0]):
        return descent
    kept = min(int(np.argmax(net_gains)), (training.pause_at or most) - taken)
    earlier = (*descent.objective[:-1], *losses[:kept])
    return descend(spot_at, spot_at(path[kept]), training, most, negligible, earlier)


def _step(
    spot_at: Callable[[Floats], Iterate], spot: Iterate, longest: float
) -> tuple[Iterate, float] | None:
    """The next spot, by Armijo backtracking, and the gain that the slope promised a whole step."""
    gradient, step = spot.gradient_and_step()
    promise = -float(np.vdot(gradient, step))
    for halvings in range(HALVINGS):
        length = longest * 0.5**halvings
        moved = spot_at(spot.weights + length * step)
        if moved.loss <= spot.loss - SUFFICIENT * length * promise + ROUNDING * spot.loss:
            return moved, promise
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
