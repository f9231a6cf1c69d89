"""The highest risk that the best action can have, whatever the posteriors: the value of a game."""

from fractions import Fraction

import numpy as np

from engine.core.arrays import Floats

UNIT = 2**40


def highest_risk(loss: Floats) -> float:
    """max over posteriors p of min(loss @ p), by the simplex method with Bland's rule.

    With the losses scaled into [1, 2], it is 1 / max sum(y) over y >= 0 with y @ loss <= 1.
    The table holds whole numbers over one divisor, so no rounding can keep it from ending.
    """
    (actions, classes), low, span = loss.shape, loss.min(), np.ptp(loss) or 1
    scaled = np.rint(((loss.T - low) / span + 1) * UNIT)
    limits = np.column_stack([scaled, np.eye(classes), np.ones(classes)])
    table = np.vstack([limits, np.append(-np.ones(actions), np.zeros(classes + 1))])
    table, divisor = table.astype(np.int64).astype(object), 1
    basis = list(range(actions, actions + classes))
    while (gains := table[-1, :-1] < 0).any():
        column = table[:, (entering := int(gains.argmax()))]
        rows = np.flatnonzero(column[:-1] > 0)
        row = min(rows, key=lambda k: (Fraction(table[k, -1], column[k]), basis[k]))
        pivot = table[row]
        table = (table * column[row] - np.outer(column, pivot)) // divisor
        table[row], basis[row], divisor = pivot, entering, column[row]
    return float(low + span * (divisor / (table[-1, -1] * UNIT) - 1))
