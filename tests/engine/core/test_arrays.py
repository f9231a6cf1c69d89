import numpy as np
import pytest
from scipy import special

from engine.core.arrays import log_sum_exp, softmax


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-12), (np.float32, 1e-5)])
def test_softmax_and_log_sum_exp_agree_with_scipy(axis, dtype, error):
    terms = (np.random.default_rng(0).normal(size=(4, 5, 6)) * [1, 1, 9, 9, 900, 900]).astype(dtype)
    expected = special.softmax(terms, axis), special.logsumexp(terms, axis)
    assert log_sum_exp(terms, axis) == pytest.approx(expected[1], rel=error, abs=error)
    for ours, theirs in zip(softmax(terms, axis), expected, strict=True):
        assert ours.dtype == dtype
        assert ours == pytest.approx(theirs, rel=error, abs=error)


def test_infinite_terms_give_no_nan():
    terms = np.array([[-np.inf, -np.inf, np.inf], [-np.inf, 2, 0]])
    assert log_sum_exp(terms).tolist() == [-np.inf, 2, np.inf]
    probabilities = softmax(terms)[0]
    assert probabilities == pytest.approx(np.array([[0.5, 0, 1], [0.5, 1, 0]]))
    assert probabilities.min() > 0
