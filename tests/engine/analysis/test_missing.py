import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn, known, normal
from sklearn.neighbors import KNeighborsClassifier

from engine import Analysis
from engine.analysis.imputation import mean_imputed
from engine.analysis.sources import floor_of, scores_on
from engine.analysis.splitting import cross_validate
from engine.models import MODELS
from engine.plane.inputs import PlaneInputs
from engine.plane.settled import draw_settled
from engine.plane.viewport import Viewport

TALL_AND_ROUND = normal((0, 0), [[1, 1], [1, 8]]), normal((4, 0), [[2, 0], [0, 2]])


def test_marginalising_and_filling_in_the_mean_name_different_classes():
    truths = normal((-3, 0)), normal((0, 0)), normal((3, 2))
    analysis = Analysis(known(*truths, unobserved=[True, False]))
    marginal = (0.106507, 0.106507, 0.786986)
    assert analysis.probe((99, 2)).posterior == pytest.approx(marginal, abs=1e-6)
    assert Analysis(known(*truths)).probe((np.nan, 2)).posterior == pytest.approx(
        marginal, abs=1e-6
    )
    filled = mean_imputed(analysis).probe((99, 2)).posterior
    assert filled == pytest.approx((0.0101620, 0.914751, 0.0750873), abs=1e-6)


def test_the_covariance_is_cut_and_not_its_inverse():
    analysis = Analysis(known(*TALL_AND_ROUND, unobserved=[False, True]))
    assert analysis.probe((1.75, 5)).posterior[0] == pytest.approx(0.520226, abs=1e-6)
    assert mean_imputed(analysis).probe((1.75, 5)).posterior[0] == pytest.approx(0.317739, abs=1e-6)


@pytest.mark.parametrize(
    ("unobserved", "error"),
    [([False, True], 0.0478855), ([True, False], 0.338663), ([True, True], 0.5)],
)
def test_the_floor_is_that_of_what_is_observed(unobserved, error):
    analysis = Analysis(known(*TALL_AND_ROUND, unobserved=unobserved))
    assert floor_of(analysis).error == pytest.approx(error, abs=1e-4)
    assert scores_on(analysis, "true").error == pytest.approx(error, abs=1e-4)


@pytest.mark.parametrize("kind", [kind for kind in MODELS if kind != "truth"])
def test_with_nothing_observed_the_priors_decide(kind):
    scene = drawn(*clouds(0, 2, 30), priors=[3, 7], unobserved=[True, True], model={"kind": kind})
    analysis = Analysis(scene)
    assert analysis.probe((0, 0)).posterior == pytest.approx((0.3, 0.7))
    assert analysis.scores().error == pytest.approx(0.3)
    assert cross_validate(analysis).evaluation.scores.error == pytest.approx(0.3)


def test_a_model_without_a_density_is_refitted_on_what_is_observed():
    scene = drawn(*clouds(1), unobserved=[True, False], model={"kind": "knn"})
    analysis, (values, labels, _) = Analysis(scene), scene.arrays
    places = np.random.default_rng(0).normal(size=(200, 2))
    peer = KNeighborsClassifier().fit(values[:, 1:], labels)
    np.testing.assert_allclose(analysis.posterior(places), peer.predict_proba(places[:, 1:]))
    assert "refitted" in analysis.notes[0]


@pytest.mark.parametrize("axis", [0, 1])
def test_the_plane_is_striped_along_the_unobserved_axis(axis):
    scene = replace(known(*TALL_AND_ROUND), unobserved=(axis == 0, axis == 1))
    image = draw_settled(PlaneInputs.of(Analysis(scene)), Viewport(-4, 8, -6, 6, 90, 70)).image
    assert not np.ptp(image, axis=1 - axis).any()
    assert np.ptp(image, axis=axis).all()
