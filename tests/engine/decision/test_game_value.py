import numpy as np
import pytest
from scipy.optimize import linprog

from engine.decision.game_value import highest_risk


@pytest.mark.parametrize("seed", range(30))
def test_the_highest_risk_agrees_with_a_linear_programme(seed):
    random = np.random.default_rng(seed)
    actions, classes = shape = random.integers(1, 12, 2)
    loss = random.integers(0, 3, shape) * 1.0 if seed % 2 else random.normal(0, 50, shape)
    only_r = np.append(np.zeros(classes), 1)
    shortfalls = np.column_stack([-loss, np.ones(actions)])
    bounds = [(0, None)] * classes + [(None, None)]
    best = linprog(-only_r, shortfalls, np.zeros(actions), [1 - only_r], [1], bounds)
    assert highest_risk(loss) == pytest.approx(-best.fun, abs=1e-7)


def test_under_zero_one_loss_the_worst_case_is_a_guess():
    assert highest_risk(1 - np.eye(32)) == pytest.approx(31 / 32)
