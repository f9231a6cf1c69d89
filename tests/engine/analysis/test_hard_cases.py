"""Small inputs of the kinds that break classifiers: few, repeated, flat, huge or far points."""

import numpy as np
import pytest
from fits import EVERY_MODEL, LEARNERS, PROBES, scene_of
from pytest import approx
from scenes import clouds, drawn, known, normal

from engine import Analysis
from engine.card import model_card
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_plane
from engine.plane.settled import draw_settled
from engine.plane.viewport import Viewport
from engine.scene.extent import fitted_bounds

every_model = pytest.mark.parametrize("settings", EVERY_MODEL)
every_learner = pytest.mark.parametrize("settings", LEARNERS)


def whole_view(scene, width=64, height=48):
    return Viewport.showing(fitted_bounds(scene), width, height, equal_axes=False)


def calm(settings, *points):
    """The analysis, once all that the window shows of it has proved finite."""
    analysis = Analysis(scene_of(settings, *points))
    viewport = whole_view(analysis.scene)
    assert analysis.posterior(viewport.to_plane(30 * np.abs(PROBES))).sum(axis=1) == approx(1)
    assert (draw_settled(PlaneInputs.of(analysis), viewport).image >> 24 == -1).all()
    assert np.isfinite(analysis.scores().risk)
    assert not np.isnan(model_card(analysis).log_likelihood)
    return analysis


def is_outvoted(analysis):
    """Among so few points, several equal votes reach into the other class."""
    model = analysis.scene.model
    return model.kind == "knn" and model.k > 1 and model.weights == "uniform"


def colours(picture):
    return picture.image.view(np.uint8).astype(int)


@every_learner
def test_the_first_two_clicks_meet_halfway(settings):
    analysis = calm(settings, [(0, 0)], [(2, 0)])
    if not is_outvoted(analysis):
        assert analysis.decide([(0, 0), (2, 0)]).tolist() == [0, 1]
    if analysis.scene.model.kind == "gaussian":
        assert analysis.decide([(0.999, 5), (1.001, -5)]).tolist() == [0, 1]
        if not (model := analysis.scene.model).covariance_prior:
            assert "A" in analysis.notes[0]
            assert ("weak prior" if model.plug_in else "covariance floored") in analysis.notes[0]


@every_learner
def test_repeated_points_lie_in_their_own_class(settings):
    analysis = calm(settings, [(1, 1)] * 3, [(4, 5)] * 3)
    assert is_outvoted(analysis) or analysis.scores().error == 0


@every_learner
def test_a_class_on_a_line_is_told_from_its_neighbour(settings):
    analysis = calm(settings, [(0, 0), (1, 1), (2, 2)], [(4, 0), (5, 1), (6, 0), (5, -1)])
    assert is_outvoted(analysis) or analysis.scores().error == 0


def test_a_class_on_a_line_gets_a_thin_ellipse_and_a_remark():
    analysis = calm("gaussian", [(0, 0), (1, 1), (2, 2)], [(4, 0), (5, 1), (6, 0), (5, -1)])
    long, short = model_card(analysis).classes[0].eigen_axes.deviations
    assert 0 < short < long / 10
    assert analysis.notes == ("A: 3 points, covariance floored",)


@pytest.mark.parametrize(
    "settings",
    ["naive-bayes", "naive-bayes,marginal=laplace", "gaussian", "parzen", "logistic"],
)
def test_a_wide_feature_does_not_drown_a_narrow_one(settings):
    analysis = calm(settings, [(0, 0.001), (1e6, 0.002)], [(0, 0.008), (1e6, 0.009)])
    assert analysis.posterior([(5e5, 0.0015)])[0, 0] > 0.98


@every_learner
def test_units_and_origin_change_no_posterior_and_no_pixel(settings):
    def seen(scale, shift):
        scene = scene_of(settings, *(cloud * scale + shift for cloud in clouds(41, count=30)))
        analysis = Analysis(scene)
        picture = draw_settled(PlaneInputs.of(analysis), whole_view(scene))
        return analysis.posterior(PROBES * scale + shift), colours(picture), picture.boundary

    posterior, image, boundary = seen(1, 0)
    for change in (1e-8, 0), (1e8, 0), (1, 1e9):
        found = seen(*change)
        np.testing.assert_allclose(found[0], posterior, atol=1e-3)
        assert np.mean(np.abs(found[1] - image) > 1) < 0.001
        assert length(found[2]) == approx(length(boundary), rel=0.02)


def length(curves):
    return np.nansum(np.linalg.norm(np.diff(curves, axis=0), axis=1))


@every_learner
def test_one_enormous_coordinate_still_gives_an_answer(settings):
    analysis = calm(settings, [(0, 0), (1, 1)], [(2, 2), (1e90, 3)])
    assert is_outvoted(analysis) or analysis.decide([(1e90, 3)]) == 1


@pytest.mark.parametrize("settings", [*LEARNERS, "truth"])
def test_with_no_class_or_one_there_is_a_remark_and_no_curve(settings):
    nothing = Analysis(scene_of(settings, [], []))
    assert (
        nothing.scores()
        is nothing.roc()
        is draw_plane(PlaneInputs.of(nothing), whole_view(nothing.scene))
        is None
    )
    assert [note.split(":")[0] for note in nothing.notes] == ["A", "B"]
    assert model_card(nothing).classes == ()

    alone = calm(settings, [], clouds(42, count=9)[0])
    assert (alone.posterior(PROBES) == (0, 1)).all()
    assert alone.roc() is None
    assert alone.notes[0].startswith("A: no ")
    assert not len(draw_settled(PlaneInputs.of(alone), whole_view(alone.scene)).boundary)


def test_five_components_on_three_places_become_three():
    analysis = calm("mixture,components=5", [(0, 0)] * 5 + [(1, 1), (9, 9)], [(3, 0)])
    assert len(analysis.fit.parameters(0)["weights"]) == 3
    assert "A: 3 distinct points, so 3 components" in analysis.notes


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "mahalanobis"])
def test_votes_by_distance_are_certain_at_a_training_point(metric):
    points = clouds(43, count=20)
    analysis = Analysis(scene_of(f"knn,weights=distance,metric={metric}", *points))
    assert (analysis.posterior(np.vstack(points)) == np.eye(3).repeat(20, axis=0)).all()


def test_a_tiny_prior_can_win_but_a_prior_of_zero_cannot():
    truths = normal((0, 0)), normal((10, 0))
    assert Analysis(known(*truths, priors=[1e-12, 1])).probe((0, 0)).action == 0
    assert not Analysis(known(*truths, priors=[0, 1])).posterior(PROBES * 20)[:, 0].any()


@every_model
def test_a_class_of_prior_zero_has_no_posterior_and_no_region(settings):
    scene = scene_of(settings, *clouds(44, 2, count=20), priors=[0, 1])
    assert (Analysis(scene).posterior(PROBES * 5) == (0, 1)).all()
    assert not len(draw_settled(PlaneInputs.of(Analysis(scene)), whole_view(scene)).boundary)


@every_model
def test_far_away_the_colours_are_those_of_the_posterior(settings):
    analysis = Analysis(scene_of(settings, *clouds(45, count=30)))
    far = draw_settled(PlaneInputs.of(analysis), Viewport(1e6, 1e6 + 4, 1.3e6, 1.3e6 + 3, 40, 30))
    posterior = analysis.posterior([(1e6 + 2, 1.3e6 + 1.5)])[0]
    assert posterior.sum() == approx(1)
    # A scene with no evidence, whose priors are that posterior, has the colour to expect.
    alike = [normal((0, 0))] * int(analysis.fit.present.sum())
    flat = known(*alike, priors=posterior[analysis.fit.present].tolist())
    expected = colours(draw_plane(PlaneInputs.of(Analysis(flat)), whole_view(flat)))[0, :4]
    assert np.abs(colours(far).reshape(-1, 4) - expected).max() <= 3


def test_a_third_class_takes_its_small_share():
    analysis = Analysis(known(*(normal((x, 0)) for x in (0, 2, 4))))
    assert analysis.posterior([(0, 0)])[0] == approx([0.88054, 0.11917, 0.00030], abs=5e-6)


def test_a_density_may_exceed_one():
    analysis = Analysis(known(normal((1, 2), 0.01 * np.eye(2))))
    assert np.exp(analysis.log_likelihoods([(1, 2)])) == approx(15.915, abs=5e-4)


def scored(negatives, positives):
    """The curve of points whose log-odds are these."""
    points = ([(score, 0) for score in scores] for scores in (negatives, positives))
    return Analysis(drawn(*points, model={"kind": "line", "weights": [0, 1, 0]})).roc()


def test_log_odds_whose_posteriors_all_round_to_one_are_still_ranked():
    assert scored([40, 41], [50, 51]).auc == 1


@pytest.mark.parametrize("negatives", [(0.5, 0.1), (0.1, 0.5)])
@pytest.mark.parametrize("positives", [(0.5, 0.9), (0.9, 0.5)])
def test_a_tie_is_a_diagonal_in_any_order_of_the_rows(negatives, positives):
    roc = scored(negatives, positives)
    assert roc.outline.tolist() == [[0, 0], [0, 0.5], [0.5, 1], [1, 1]]
    assert roc.auc == np.trapezoid(*roc.outline.T[::-1]) == 0.875


def test_the_points_of_a_class_with_no_prior_cut_no_corner_off_the_outline():
    row = np.array([(0, 0), (0.1, 0.2), (0.2, -0.1)])
    scene = drawn(row + 4, row, row + 8, priors=[0, 1, 1], model={"kind": "nearest-mean"})
    roc = Analysis(scene).roc()
    assert roc.outline.tolist() == [[0, 0], [0, 1], [1, 1]]


# Two bins or ten cannot part twelve clusters, nor can one line part a middle one from the rest.
@pytest.mark.parametrize(
    "settings",
    [
        each
        for each in LEARNERS
        if not any(w in each for w in ("binary", "histogram", "perceptron"))
    ],
)
def test_twelve_clusters_in_a_row_are_told_apart(settings):
    blob = np.random.default_rng(46).normal(0, 0.1, (30, 2))
    analysis = Analysis(scene_of(settings, *(np.add(blob, (x, 0)) for x in range(12))))
    actions = analysis.decide(np.linspace((0, 0), (11, 0), 1101))
    if "penalty=1" not in settings:  # that is too stiff for so many classes
        assert actions[::100].tolist() == list(range(12))
    assert set(np.diff(actions.astype(int))) == {0, 1}
    boundary = draw_settled(PlaneInputs.of(analysis), Viewport(0, 11, -0.01, 0.01, 440, 2)).boundary
    assert np.isnan(boundary[:, 0]).sum() in (10, 11)  # the pen is lifted between curves
