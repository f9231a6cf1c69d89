import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn

from engine import (
    READY,
    Analysis,
    InputError,
    Points,
    Role,
    Scene,
    SceneClass,
    floor_of,
    parse_model,
    project,
    scores_on,
)
from engine.analysis.splitting import cross_validate, split
from engine.scene import edits


@pytest.fixture
def scene():
    loss = [[0, 1, 2], [3, 0, 4], [5, 6, 0], [0.1, 0.2, 0.3]]
    fields = {"priors": [7, 2, 1], "reject": [7, 8, 9], "further_actions": ["wait"], "positive": 2}
    return drawn(*clouds(0, count=20), loss=loss, **fields)


def test_removing_a_class_keeps_the_others_colours_points_and_numbers(scene):
    after = edits.remove_class(scene, 1)
    assert after.classes == (scene.classes[0], scene.classes[2])
    assert (after.priors, after.reject, after.positive) == ((7, 1), (7, 9), 1)
    assert after.loss == ((0, 2), (5, 0), (0.1, 0.3))
    np.testing.assert_array_equal(
        after.points.values[after.points.labels == 1], scene.points.values[40:]
    )


def test_a_new_class_goes_before_the_further_actions(scene):
    after = edits.add_class(scene)
    assert after.actions == ("A", "B", "C", "class 4", "wait", "reject")
    assert after.loss[3] == (1, 1, 1, 0)
    assert after.loss[4] == pytest.approx((0.1, 0.2, 0.3, 0.2))
    assert len(set(after.action_colours)) == 5


def test_actions_are_added_renamed_and_removed(scene):
    after = edits.rename_action(edits.add_action(scene), 4, " ask ")
    assert edits.remove_action(after, 3).actions == ("A", "B", "C", "ask", "reject")
    with pytest.raises(InputError, match="two actions"):
        edits.rename_action(after, 4, "B")


def test_a_prior_takes_from_the_others_in_proportion(scene):
    assert edits.set_prior(scene, scene.priors, 0, 0.4).priors == pytest.approx((0.4, 0.4, 0.2))


def test_priors_can_be_typed_from_the_top_down(scene):
    scene = replace(scene, priors=(1, 1, 1))
    for label, prior in enumerate((0.7, 0.2, 0.1)):
        scene = edits.set_prior(scene, scene.priors, label, prior, keep_earlier=True)
    assert scene.priors == pytest.approx((0.7, 0.2, 0.1))


def test_an_edit_leaves_the_old_scene_alone(scene):
    before = scene.points.values.copy()
    moved = edits.move_points(scene, np.array([0, 3]), np.array([1.0, -2.0]))
    np.testing.assert_array_equal(scene.points.values, before)
    assert np.flatnonzero((moved.points.values != before).any(axis=1)).tolist() == [0, 3]
    assert moved.points.labels is scene.points.labels


def test_a_split_is_stratified_and_stays_put_while_points_move():
    scene = drawn(*(cloud[:size] for cloud, size in zip(clouds(1), (100, 50, 10), strict=True)))
    held = split(scene, 0.3, 0.1)
    assert Analysis(held).sample(Role.TEST).counts.tolist() == [30, 15, 3]
    assert Analysis(held).sample(Role.VALIDATION).counts.tolist() == [10, 5, 1]
    moved = edits.move_points(scene, np.arange(9), np.ones(2))
    np.testing.assert_array_equal(split(moved, 0.3, 0.1).points.roles, held.points.roles)


def test_cross_validation_is_not_fooled_by_a_model_that_memorises():
    noise = np.random.default_rng(0).normal(size=(2, 150, 2))
    analysis = Analysis(drawn(*noise, model={"kind": "parzen", "bandwidth": 0.005}))
    assert analysis.scores().error < 0.02
    assert cross_validate(analysis).evaluation.scores.error == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("model", ["gaussian", "knn"])
def test_cross_validation_refits_a_projection_too(model):
    noise = np.random.default_rng(0).normal(size=(60, 40))
    points = Points(tuple(map(str, range(40))), noise, [0, 1] * 30, [0] * 60)
    scene = Scene((SceneClass("a"), SceneClass("b")), points, model=parse_model(model))
    analysis = Analysis(project(scene, "fisher"))
    assert analysis.scores().error < 0.2
    assert scores_on(analysis, "cross_validated").error > 0.35


def test_a_class_whose_training_points_are_erased_is_still_got_wrong():
    whole = READY["Fish"]()
    rows = np.flatnonzero((whole.points.labels == 1) & (whole.points.roles == Role.TRAINING))
    analysis = Analysis(edits.remove_points(whole, rows))
    assert [scores_on(analysis, on).error for on in ("test", "true")] == pytest.approx([1 / 3] * 2)
    assert floor_of(analysis) == floor_of(Analysis(whole))
