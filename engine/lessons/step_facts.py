"""How far an iterative fit has come, and what its pictures show."""

import numpy as np

from engine.lessons.fact import Fact, known
from engine.lessons.plane_analysis import PlaneAnalysis
from engine.steps.hidden import hidden_space
from engine.steps.landscape import loss_landscape
from engine.steps.responsibilities import em_state

SURE = 0.9


def _objective(plane: PlaneAnalysis) -> tuple[float, ...]:
    return known(plane.analysis.learnt.objective or None)


def _component_weight(plane: PlaneAnalysis, label: int, index: int) -> float:
    shares = known(em_state(plane.analysis).classes.get(label)).mixture.shares
    return known(shares[index] if index < len(shares) else None)


def _shared(plane: PlaneAnalysis, label: int) -> int:
    shares = known(known(em_state(plane.analysis).classes.get(label)).responsibilities)
    return int(np.count_nonzero(shares.max(axis=1) < SURE))


def _strongest_unit(plane: PlaneAnalysis) -> int:
    return int(hidden_space(plane.analysis).strengths.argmax()) + 1


FACTS = {
    "fit.steps": Fact("The steps that the fit has taken.", lambda p: len(_objective(p)) - 1),
    "fit.objective": Fact("What it improves, after those steps.", lambda p: _objective(p)[-1]),
    "em.weight.CLASS.N": Fact("The weight of a mixture's Nth component.", _component_weight),
    "em.shared.CLASS": Fact("How many of its points have no responsibility of 0.9.", _shared),
    "descent.AXIS": Fact(
        "The weight on that axis of the loss's picture.",
        lambda p, axis: loss_landscape(p.analysis, fine=False).path[-1, axis],
    ),
    "hidden.strongest": Fact("The hidden unit that moves the scores most.", _strongest_unit),
}
