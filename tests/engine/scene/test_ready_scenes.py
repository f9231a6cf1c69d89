"""The ready scenes, and the sampling that fills them."""

import subprocess
import sys
from dataclasses import replace as replace_points

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy import ndimage

from engine import Analysis, InputError, Role, load_scene, save_scene
from engine.analysis.integration import bayes_floor, true_scores
from engine.scene.extent import fitted_bounds
from engine.scene.projection import measured_points
from engine.scene.ready_scenes import READY, first_scene
from engine.scene.sampling import is_edited, resampled


def places(scene, label, role):
    return Analysis(scene).sample(role).of_class(label)


@pytest.mark.parametrize("title", READY)
def test_a_ready_scene_knows_every_score_and_reopens_as_it_was(title, tmp_path):
    scene = READY[title]()
    save_scene(scene, tmp_path / "ready.bayes")
    reopened = load_scene(tmp_path / "ready.bayes")
    assert replace(reopened, points=scene.points) == scene
    assert np.array_equal(measured_points(reopened).values, measured_points(scene).values)
    assert not is_edited(reopened)

    analysis = Analysis(reopened)
    assert not analysis.notes
    assert (analysis.sample(Role.TEST).counts > analysis.sample(Role.TRAINING).counts).all()
    error = true_scores(analysis, precise=False).error
    assert 0 < bayes_floor(analysis, precise=False).error < error
    assert analysis.scores(Role.TEST).error == approx(error, abs=0.05)


@pytest.mark.parametrize(
    ("title", "error"),
    [
        ("Two round classes", 0.158655),
        ("Tall beside round", 0.0392545),
        ("Narrow above wide", 0.00207316),
        ("Crossed cigars", 0.204833),
        ("XOR", 0.0444651),
    ],
)
def test_textbook_scenes_have_the_textbook_error(title, error):
    assert bayes_floor(Analysis(READY[title]())).error == approx(error, abs=1e-5)


def test_the_first_scene_has_one_branch_of_boundary_in_a_wide_view():
    scene = first_scene()
    (left, right), (bottom, top) = fitted_bounds(scene)
    xs, ys = np.meshgrid(np.linspace(left - 2, right + 2, 99), np.linspace(bottom - 1, top + 1, 99))
    actions = Analysis(scene).decide(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
    assert [ndimage.label(actions == action)[1] for action in (0, 1)] == [1, 1]
    assert (scene.priors, scene.loss) == ("counted", ((0, 1), (1, 0)))


def test_fish_probes_where_the_loss_overrules_the_posterior():
    scene = READY["Fish"]()
    analysis, probe = Analysis(scene), [scene.view.probe]
    assert analysis.sample(Role.TRAINING).counts.tolist() == [120, 80]
    assert scene.names[analysis.posterior(probe).argmax()] == "sea bass"
    assert scene.actions[analysis.decide(probe)[0]] == "salmon"


def test_the_first_scene_and_its_numbers_need_no_scipy():
    script = """
import sys
from engine import Analysis, card
from engine.analysis import integration
from engine.scene.projection import measured_points
from engine.scene.ready_scenes import first_scene
analysis = Analysis(first_scene())
integration.true_scores(analysis), integration.true_roc(analysis), card.model_card(analysis)
sys.exit("scipy" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_larger_size_extends_one_sample_and_leaves_the_others():
    before = resampled(READY["Moons"](), [10, 20], [30, 40], 7)
    after = resampled(before, [25, 20], [30, 40], 7)
    assert after.seed == 7
    assert places(after, 0, Role.TRAINING)[:10] == approx(places(before, 0, Role.TRAINING))
    for label, role in (1, Role.TRAINING), (0, Role.TEST), (1, Role.TEST):
        assert np.array_equal(places(after, label, role), places(before, label, role))
    assert len(np.unique(after.points.values)) == after.points.values.size


def test_a_class_with_no_truth_keeps_its_points():
    scene = READY["Fish"]()
    scene = replace(scene, classes=(replace(scene.classes[0], truth=None), scene.classes[1]))
    fresh = resampled(scene, [5, 6], [0, 0], 3)
    assert np.array_equal(places(fresh, 0, Role.TEST), places(scene, 0, Role.TEST))
    assert Analysis(fresh).sample(Role.TRAINING).counts.tolist() == [120, 6]
    assert not is_edited(fresh)


def test_moving_erasing_or_adding_a_point_marks_the_sample_as_edited():
    scene = READY["Fish"]()
    points, nudged = scene.points, scene.points.values.copy()
    nudged[-1, 1] += 1e-4
    for edited in (
        replace_points(points, values=nudged),
        points.take(np.arange(1, len(points))),
        points.extended(np.array([[5.0, 5.0]]), 0, Role.TRAINING),
    ):
        assert is_edited(replace(scene, points=edited))
    assert is_edited(replace(scene, seed=1))


@pytest.mark.parametrize(
    ("sizes", "seed", "cause"),
    [
        ([5], 0, "each class"),
        ([5, -1], 0, "0 or more"),
        ([10**12, 1], 0, "limit"),
        ([5, 5], -1, "seed"),
    ],
)
def test_impossible_samples_are_refused(sizes, seed, cause):
    with pytest.raises(InputError, match=cause):
        resampled(READY["Fish"](), sizes, [0, 0], seed)
