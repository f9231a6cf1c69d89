import numpy as np
import pytest
from fits import PROBES, analysed, assert_grid_is_plain, assert_quadrics_are_plain, fitted
from scenes import clouds
from scipy.special import expit
from sklearn.metrics import log_loss

from engine.models.line import LineModel

LINE = LineModel((0.5, 2, -1))
SECOND = expit(0.5 + PROBES @ (2, -1))


@pytest.mark.parametrize("points", [[[], []], [[(0, 0)] * 3, [(1, 1)]]])
def test_the_weights_are_the_log_odds_with_or_without_points(points):
    analysis = analysed(LINE, *points)
    np.testing.assert_allclose(analysis.posterior(PROBES)[:, 1], SECOND)
    assert not analysis.notes


def test_new_priors_shift_the_log_odds_unless_told_not_to():
    for corrected, expected in (True, (0.307692, 0.692308)), (False, (0.8, 0.2)):
        model = LineModel((np.log(0.25), 1, 1), corrected=corrected)
        analysis = analysed(model, [(0, 0)], [(1, 1)], priors=[0.1, 0.9])
        assert analysis.posterior([(0, 0)])[0] == pytest.approx(expected, abs=1e-6)


def test_the_objective_is_the_negative_log_likelihood():
    labels = (np.arange(len(PROBES)) % 3 == 0).astype(int)
    expected = log_loss(labels, SECOND, normalize=False)
    assert fitted(LINE, PROBES, labels).objective == pytest.approx((expected,))
    best = LineModel((-3.035069, 1.214028, 0))
    fit = fitted(best, [(x, 7) for x in range(6)], [0, 0, 1, 0, 1, 1])
    assert fit.objective == pytest.approx((2.477987,), abs=1e-6)


def test_further_classes_are_left_out():
    three, two = analysed(LINE, *clouds(0)), analysed(LINE, *clouds(0)[:2])
    np.testing.assert_allclose(three.posterior(PROBES).T, [1 - SECOND, SECOND, 0 * SECOND])
    assert three.fit.objective == two.fit.objective
    assert three.fit.notes == ("C: left out, since a line parts only two classes",)


def test_one_class_is_certain():
    analysis = analysed(LINE, [(1, 2)])
    assert analysis.posterior([(0, 0)]).tolist() == [[1]]
    assert analysis.notes == ("the line needs a second class",)


def test_with_a_feature_missing_the_priors_decide():
    analysis = analysed(LINE, [(0, 0)] * 3, [(1, 1)], priors=[2, 3])
    assert analysis.posterior([(np.nan, 4), (4, np.nan)]) == pytest.approx(
        np.tile((0.4, 0.6), (2, 1))
    )
    assert "needs both features" in analysis.learner.restricted(analysis.learnt, (0,)).notes[0]


def test_features_past_the_plane_are_ignored():
    wide = np.column_stack([PROBES, PROBES])
    first, second = fitted(LINE, wide, np.arange(len(wide)) % 2).log_likelihoods(wide)
    np.testing.assert_allclose(expit(second - first), SECOND)


def test_fast_paths_agree_with_the_plain_one():
    fit = analysed(LINE, clouds(1)[0][:20], *clouds(1)[1:]).fit
    for half_width, centre in (5, 0), (1e5, 0), (1, 1e6), (1e99, 0):
        assert_grid_is_plain(fit, half_width, centre)
    assert_quadrics_are_plain(fit)
