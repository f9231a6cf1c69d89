"""What must hold of every model."""

import dataclasses

import numpy as np
import pytest
from fits import EVERY_MODEL, LEARNERS, PROBES, blobs, scene_of, table_of
from msgspec.structs import replace
from pytest import approx
from scenes import clouds
from scipy.integrate import trapezoid
from scipy.special import softmax

from engine import Analysis, load_scene, save_scene
from engine.card import model_card
from engine.core.errors import Cancelled
from engine.core.grid import nodes
from engine.core.memo import Memo
from engine.core.progress import unwatched
from engine.densities.kernel_sum import KernelSum
from engine.densities.mixture import Mixture
from engine.models import MODELS
from engine.models.fast.neighbour_index import NeighbourIndex
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import Sampler, draw_plane
from engine.plane.viewport import Viewport
from engine.scene.edits import add_points, move_points, relabel, remove_points
from engine.scene.scene import View

THREE = [cloud[:size] for cloud, size in zip(clouds(21), (50, 30, 40), strict=True)]
LOSS = ((0, 4, 1), (1, -0.5, 2), (3, 1, 0.2))
VIEWPORT = Viewport(-5, 6, -4, 4.5, 90, 70)

every_model = pytest.mark.parametrize("settings", EVERY_MODEL)
every_learner = pytest.mark.parametrize("settings", LEARNERS)


def assert_posteriors(posterior):
    assert (posterior >= 0).all()
    assert posterior.sum(axis=1) == approx(1)


def test_the_battery_covers_every_model():
    assert {settings.split(",")[0] for settings in EVERY_MODEL} == set(MODELS)


@every_model
def test_posteriors_sum_to_one_near_and_far(settings):
    analysis = Analysis(scene_of(settings, *THREE))
    for scale in 1e-30, 1, 1e3, 1e6, 1e90:
        assert_posteriors(analysis.posterior(PROBES * scale))
    assert analysis.posterior(np.empty((0, 2))).shape == (0, 3)


@every_model
def test_priors_loss_and_reject_act_and_refit_nothing(settings, monkeypatch):
    scene, memo, fits = scene_of(settings, *THREE, priors="equal"), Memo(), []
    plain = type(scene.model).fit
    monkeypatch.setattr(type(scene.model), "fit", lambda *a: fits.append(a) or plain(*a))
    before = Analysis(scene, memo=memo)
    joint = before.posterior(PROBES) * (1, 6, 3)
    after = Analysis(replace(scene, priors=(1, 6, 3), loss=LOSS, reject=0.15), memo=memo)

    posterior = joint / joint.sum(axis=1, keepdims=True)
    risks = posterior @ np.array([*LOSS, [0.15] * 3]).T
    risks[:, :3][:, ~after.fit.present] = np.inf
    assert after.posterior(PROBES) == approx(posterior)
    assert risks[range(len(PROBES)), after.decide(PROBES)] == approx(risks.min(axis=1))
    assert 0 < np.mean(after.decide(PROBES) == 3) < 1
    assert after.scores().risk != before.scores().risk
    assert len(fits) == 1


@every_model
@pytest.mark.parametrize(("middle", "half"), [(0, 5), (0, 400), (1, 1e-5), (1e6, 3)])
def test_the_grid_gives_the_posteriors_of_the_plain_path(settings, middle, half):
    needle = [(0, 0), (1, 1), (2, 2.001)]
    analysis = Analysis(scene_of(settings, *THREE[:2], [], needle))
    xs, ys = middle + half * np.linspace(-1, 1, 47), middle + half * np.linspace(0.9, -0.7, 41)
    band = analysis.fit.on_grid(xs, ys)
    field = np.concatenate([band(slice(top, top + 17)) for top in range(0, 41, 17)], axis=1)
    found = analysis.rule.posterior(field.reshape(4, -1).astype(float)).T
    tolerance = 1e-3 if field.dtype == np.float32 or settings == "neural" or middle else 1e-6
    np.testing.assert_allclose(found, analysis.posterior(nodes(xs, ys)), atol=tolerance)


@every_model
def test_map_probe_and_scores_agree_whatever_the_view(settings):
    scene = scene_of(settings, *THREE, priors=[3, 1, 2], loss=LOSS, reject=0.7)
    analysis = Analysis(scene)
    sampler = Sampler(PlaneInputs.of(analysis), VIEWPORT, 3)
    list(sampler.bands())
    places = nodes(sampler.xs, sampler.ys)
    assert (sampler.actions.ravel() == analysis.decide(places)).all()
    assert [analysis.probe(at).action for at in places[::97]] == [*sampler.actions.ravel()[::97]]
    counted = [np.bincount(analysis.decide(cloud), minlength=4) for cloud in THREE]
    zoomed = Analysis(replace(scene, view=View(bounds=((7, 8), (7, 8)))))
    assert (counted == zoomed.scores().confusion.T).all()


@every_model
def test_the_scale_of_the_loss_and_a_cost_that_no_action_avoids_move_no_boundary(settings):
    losses = np.array(LOSS), 1e6 * np.array(LOSS), np.add(LOSS, (0, 7, 0))
    scene, memo = scene_of(settings, *THREE), Memo()
    first, *others = (
        Analysis(replace(scene, loss=tuple(map(tuple, loss.tolist()))), memo=memo).decide(PROBES)
        for loss in losses
    )
    assert (first == others).all()


@every_model
def test_the_auc_of_two_classes_ignores_priors_and_loss(settings):
    plain = Analysis(scene_of(settings, *THREE[:2]))
    tilted = Analysis(scene_of(settings, *THREE[:2], priors=[1, 30], loss=[[0, 1], [9, 0]]))
    assert tilted.roc().auc == plain.roc().auc


@every_learner
def test_a_missing_feature_is_integrated_out_or_else_left_out_of_the_fit(settings):
    analysis = Analysis(scene_of(settings, *THREE))
    xs = np.array([-1.3, 0.2, 1.1])
    if analysis.has_density:
        ys = np.linspace(-14, 14, 8001)
        slices = np.exp(analysis.log_likelihoods(nodes(xs, ys))).reshape(3, len(ys), 3)
        expected = softmax(np.log(trapezoid(slices, ys, axis=1).T * analysis.priors + 1e-300), 1)
    else:
        points = analysis.scene.points
        expected = table_of(settings, points.values[:, :1], points.labels).posterior(xs[:, None])
    assert analysis.posterior([(x, np.nan) for x in xs]) == approx(expected, abs=2e-3)
    assert analysis.posterior([(np.nan, np.nan)])[0] == approx(analysis.priors)
    blind = Analysis(replace(analysis.scene, unobserved=(False, True)))
    assert blind.posterior([(x, 9) for x in xs]) == approx(expected, abs=2e-3)
    assert model_card(blind).log_likelihood == approx(model_card(analysis).log_likelihood)


@every_learner
@pytest.mark.parametrize("dimensions", [1, 5])
def test_it_learns_in_any_number_of_dimensions(settings, dimensions):
    values, labels = blobs(3, dimensions, classes=2, count=240)
    values[:, -1] += 12 * labels
    analysis = table_of(settings, values[::2], labels[::2])
    assert_posteriors(analysis.posterior(values))
    assert np.mean(analysis.decide(values[1::2]) == labels[1::2]) > 0.75
    assert np.isfinite(model_card(analysis).log_likelihood)


@every_model
def test_an_empty_class_keeps_its_place_and_a_lone_point_is_a_class(settings):
    analysis = Analysis(scene_of(settings, THREE[0], [(9, 9)], [], priors="equal"))
    posterior = analysis.posterior([*PROBES, (9, 9)])
    assert_posteriors(posterior)
    assert not posterior[:, 2].any()
    assert posterior[-1, 1] >= 0.5
    assert [each.name for each in model_card(analysis).classes] == ["A", "B"]


@every_learner
def test_the_grid_of_a_model_with_no_points_has_no_class(settings):
    fit, axis = Analysis(scene_of(settings, [], [])).fit, np.linspace(-1, 1, 60)
    assert np.isneginf(fit.on_grid(axis, axis)(slice(None))).all()


@every_model
def test_saving_and_opening_gives_the_same_numbers(settings, tmp_path):
    scene = scene_of(settings, *THREE, priors=[1, 2, 3], loss=LOSS, reject=0.4)
    scene = replace(scene, start=Analysis(scene).fit.start)
    scene = move_points(scene, np.array([0]), np.array([1 / 3, 2]))
    save_scene(scene, tmp_path / "scene.bayes")
    before, after = Analysis(scene), Analysis(load_scene(tmp_path / "scene.bayes"))
    assert (after.posterior(PROBES) == before.posterior(PROBES)).all()
    assert (after.scores().risk, after.notes) == (before.scores().risk, before.notes)


@every_model
def test_what_is_remembered_from_earlier_edits_changes_no_number(settings):
    scene, memo, row = scene_of(settings, *clouds(22, count=90)), Memo(), np.array([100])
    scene = replace(scene, start=Analysis(scene).fit.start)
    edits = [
        lambda scene: scene,
        lambda scene: move_points(scene, row, np.array([1.0, -2])),
        lambda scene: add_points(scene, PROBES[:3], 2),
        lambda scene: relabel(scene, row, 0),
        lambda scene: remove_points(scene, np.array([len(scene.points) - 2])),
        lambda scene: remove_points(scene, row),
    ]
    for edit in edits:
        scene = edit(scene)
        warm, cold, points = Analysis(scene, memo=memo), Analysis(scene), scene.points.values
        found = warm.fit.evaluate(points, unwatched)
        np.testing.assert_allclose(found, cold.fit.log_likelihoods(points), atol=1e-9)
        found[:] = 0  # the caller's own
        assert (
            draw_plane(PlaneInputs.of(warm), VIEWPORT, 4).image
            == draw_plane(PlaneInputs.of(cold), VIEWPORT, 4).image
        ).all()


@every_model
def test_on_a_categorical_axis_the_map_the_probe_and_a_warm_fit_agree(settings):
    coded = [np.column_stack([cloud[:, 0].round().clip(0, 2), cloud[:, 1]]) for cloud in THREE]
    scene, memo = scene_of(settings, *(cloud[:15] for cloud in coded)), Memo()
    Analysis(scene, memo=memo).scores()
    words = ("low", "middle", "high", "unseen")
    scene = replace(scene, points=dataclasses.replace(scene.points, categories=(words,)))
    warm, cold = Analysis(scene, memo=memo), Analysis(scene)
    sampler = Sampler(PlaneInputs.of(warm), VIEWPORT, 6)
    list(sampler.bands())
    by_word = [(words[int(np.clip(x + 0.5, 0, 3))], y) for x, y in nodes(sampler.xs, sampler.ys)]
    assert_posteriors(cold.posterior(by_word))
    assert (sampler.actions.ravel() == cold.decide(by_word)).all()
    assert (warm.scores().confusion == cold.scores().confusion).all()


@every_model
def test_a_long_evaluation_can_be_cancelled_midway(settings):
    def give_way(fraction):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        Analysis(scene_of(settings, *THREE)).fit.evaluate(np.tile(PROBES, (100, 1)), give_way)


@pytest.mark.parametrize("settings", ["gaussian", "gaussian,shared=true", "knn,metric=mahalanobis"])
def test_a_linear_map_of_the_data_changes_no_posterior(settings):
    matrix = np.array([[3, 40], [-0.2, 1]])
    mapped = Analysis(scene_of(settings, *(cloud @ matrix for cloud in THREE)))
    expected = Analysis(scene_of(settings, *THREE)).posterior(PROBES)
    assert mapped.posterior(PROBES @ matrix) == approx(expected)


@pytest.mark.parametrize("settings", ["gaussian", "mixture,components=1"])
def test_a_grid_that_claims_to_be_exact_is(settings):
    """A needle's values need float64, and a wide class's do not."""
    fit = Analysis(scene_of(settings, THREE[0], [(0, 0), (1, 1), (2, 2.001)], [])).fit
    axis = np.linspace(-5, 5, 30)
    field = fit.on_grid(axis, axis)(slice(None)).reshape(3, -1)
    margin = 1e-9 if field.dtype == np.float64 else 1e-3
    np.testing.assert_allclose(field, fit.log_likelihoods(nodes(axis, axis)), margin, margin)


@pytest.mark.parametrize(
    ("settings", "owner", "work", "most"),
    [
        ("knn", NeighbourIndex, "vote", 0.05),
        ("parzen", KernelSum, "log_density", 1.01),
        ("mixture", Mixture, "log_density", 1.01),
    ],
)
def test_moving_a_point_evaluates_only_what_it_can_change(settings, owner, work, most, monkeypatch):
    scene, memo, asked = scene_of(settings, *clouds(23)), Memo(), []
    Analysis(scene, memo=memo).fit.evaluate(scene.points.values, unwatched)
    plain = getattr(owner, work)
    monkeypatch.setattr(owner, work, lambda *a: asked.append(len(a[1])) or plain(*a))
    scene = move_points(scene, np.array([0]), np.ones(2))
    Analysis(scene, memo=memo).fit.evaluate(scene.points.values, unwatched)
    assert 0 < sum(asked) < most * len(scene.points)
