"""Conditioning, and the guesses that follow from it."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn, known, normal
from scipy import stats

from engine.analysis.analysis import Analysis
from engine.core.errors import InputError
from engine.densities import Gaussian
from engine.line.axis import with_line
from engine.line.conditioning import conditional
from engine.line.prediction import predict
from engine.line.regression import ConditionalMixture
from engine.scene.line_view import RegressionView

BOUNDS = ((-3.0, 4.0), (-6.0, 6.0))
TALL = normal((0, 0), [[1, 1], [1, 8]])
LOWER, UPPER = normal((0, -2), [[1, 0.3], [0.3, 0.34]]), normal((1, 2), [[1, -0.3], [-0.3, 0.34]])
MIXTURE = {"kind": "mixture", "weights": [0.6, 0.4], "components": [LOWER, UPPER]}


def prediction(scene, probe, **settings):
    scene = with_line(scene.viewed(probe=probe), regression=RegressionView(**settings))
    return predict(Analysis(scene), BOUNDS)


def test_a_gaussian_regresses_along_a_line_that_is_not_its_long_axis():
    found = prediction(known(TALL, normal((4, 0))), (2, 4), of=0)
    assert (found.mode.value, found.mean.value, found.median.value) == pytest.approx((2, 2, 2))
    assert (found.variance, found.slope) == pytest.approx((7, 1))
    assert found.density == pytest.approx(stats.norm.pdf(found.places, 2, 7**0.5))
    assert found.curves.band[0] == pytest.approx([-3, -3 + 7**0.5])
    back = prediction(known(TALL), (2, 4), predict="x")
    assert (back.mean.value, back.variance) == pytest.approx((0.5, 0.875))
    assert back.curves.mean[-1] == pytest.approx([0.75, 6])


@pytest.mark.parametrize("scene", [known(MIXTURE), known(LOWER, UPPER, priors=[0.6, 0.4])])
def test_a_mixtures_mode_jumps_while_its_mean_crosses_empty_space(scene):
    found = prediction(scene, (0.5, 0))
    assert found.weights == pytest.approx([0.6, 0.4])
    assert found.mode == pytest.approx((-1.85, 0.478731), abs=1e-6)
    assert found.mean == pytest.approx((-0.25, 0.00286407), abs=1e-8)
    assert found.median.value == pytest.approx(-1.366289, abs=1e-6)
    later = prediction(scene, (1.5, 0))
    assert later.weights == pytest.approx([0.355595, 0.644405], abs=1e-6)
    assert (later.mode.value, later.mean.value) == pytest.approx((1.85, 0.640977), abs=1e-6)
    assert (
        prediction(scene, (0.905464, 0)).mode.value
        < 0
        < prediction(scene, (0.905466, 0)).mode.value
    )
    (jump,) = np.flatnonzero(np.isnan(found.curves.mode[:, 0]))
    assert found.curves.mode[jump - 1, 0] < 0.905465 < found.curves.mode[jump + 1, 0]


@pytest.mark.parametrize("seed", range(10))
def test_the_mode_is_the_highest_point_of_the_whole_mixture(seed):
    random = np.random.default_rng(seed)
    weights, means = random.dirichlet(np.ones(9), 30).T, random.normal(0, 1.5, (9, 30))
    deviations, ys = random.uniform(0.3, 1.5, (9, 1)), np.linspace(-6, 6, 3001)[:, None, None]
    highest = (weights * stats.norm.pdf(ys, means, deviations)).sum(axis=1).max(axis=0)
    mode = ConditionalMixture(np.log(weights), means, deviations).mode()
    assert ((weights * stats.norm.pdf(mode, means, deviations)).sum(axis=0) >= highest - 1e-9).all()


def test_without_a_gaussian_model_the_line_is_that_of_least_squares():
    points = clouds(1, 2, 50)
    found = prediction(drawn(*points, model={"kind": "knn"}), (0, 0), of=1)
    assert found.fitted_gaussians
    assert (found.slope, found.mean.value) == pytest.approx(tuple(np.polyfit(*points[1].T, 1)))


def test_a_far_probe_gets_finite_guesses():
    found = prediction(known(MIXTURE), (1e6, 0))
    assert found.mode.value == pytest.approx(2 - 0.3 * (1e6 - 1))
    assert found.variance == pytest.approx(0.25)


def test_nothing_to_predict_with_is_said():
    with pytest.raises(InputError, match="no fitted class"):
        prediction(drawn([(0, 0), (1, 2)], np.empty((0, 2))), (0, 0), of=1)
    with pytest.raises(InputError, match="one feature"):
        prediction(replace(drawn(*clouds(0)), layout="line"), (0, 0))


def test_conditioning_in_many_dimensions_is_the_joint_over_the_marginal():
    random = np.random.default_rng(0)
    root, mean, point = random.normal(size=(7, 7)), random.normal(size=7), random.normal(size=7)
    covariance, seen = root @ root.T, [5, 0, 3]
    found = conditional(Gaussian.of(mean, covariance), seen)
    joint = stats.multivariate_normal(mean, covariance).logpdf(point)
    marginal = stats.multivariate_normal(mean[seen], covariance[np.ix_(seen, seen)]).logpdf(
        point[seen]
    )
    assert found.hidden.tolist() == [1, 2, 4, 6]
    ours = found.at(point[seen]).log_density(point[None, found.hidden])
    assert ours == pytest.approx([joint - marginal])
