"""Writing, sampling, editing and saving a scene with one feature."""

import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from engine import Analysis, InputError, Points, Role, Scene, SceneClass
from engine.analysis.transforms import standardised
from engine.core.memo import same
from engine.densities import Gaussian, PiecewiseLinear, truth_kinds
from engine.files.export import points_as_csv
from engine.files.scene_file import decode_scene, encode_scene
from engine.scene import truth_edits
from engine.scene.edits import add_points
from engine.scene.extent import fitted_bounds
from engine.scene.one_feature import (
    draw_truth,
    mean_and_width,
    move_truth,
    set_dimensions,
    set_truth_width,
)
from engine.scene.projection import set_axes
from engine.scene.sampling import is_edited
from engine.scene.truth_numbers import with_component
from tests.scenes import fish, known, normal, written

BELL = normal([0], [[1]])


def sampled():
    truths = {"A": BELL, "B": normal([2], [[4]])}
    return written(classes=[{"name": n, "truth": t, "sample": [400, 5]} for n, t in truths.items()])


def places(scene, label):
    return Analysis(scene).sample(Role.TRAINING).of_class(label)[:, 0]


def test_points_with_one_coordinate_make_a_one_feature_scene():
    classes = [{"name": "A", "points": [[0], [1]], "test": [0.5]}, {"name": "B", "points": [3, 5]}]
    scene = written(classes=classes, view={"probe": [2], "bounds": [[-1, 6]]})
    assert (scene.dimensions, scene.measured, scene.axis_names[0]) == (1, 1, "x")
    assert scene.points.values[:, 0].tolist() == [0, 1, 0.5, 3, 5]
    assert (scene.view.probe[0], scene.view.bounds[0]) == (2, (-1, 6))
    assert Analysis(scene).decide([[0], [4]]).tolist() == [0, 1]


def test_the_feature_can_be_named():
    table = {"features": ["lightness"], "values": [[4]], "labels": [0]}
    scene = written(classes=[{"name": "A", "truth": BELL, "sample": [3]}], points=table)
    assert (scene.axis_names[0], len(scene.points)) == ("lightness", 4)


def test_a_saved_or_exported_point_is_one_number():
    scene = written(classes=[{"name": "A", "points": [0, 1]}, {"name": "B", "points": [3, 5]}])
    fields = json.loads(saved := encode_scene(scene))
    assert (fields["axes"], fields["points"]["features"]) == ([0], ["x"])
    assert fields["points"]["values"] == [[0], [1], [3], [5]]
    assert encode_scene(decode_scene(saved)) == saved
    header, first, *_ = points_as_csv(Analysis(scene)).decode("utf-8-sig").splitlines()
    assert header.startswith('"x","class",') and first.startswith('0,"A",')


def test_one_feature_of_a_wider_table_is_saved_with_the_others():
    table = {"features": ["a", "b", "c"], "values": [[1, 2, 3], [4, 5, 6]], "labels": [0, 0]}
    scene = set_axes(written(classes=[{"name": "A"}], points=table), 2, None)
    assert json.loads(encode_scene(scene))["points"]["values"] == table["values"]
    assert same(decode_scene(encode_scene(scene)).points.values, scene.points.values)
    assert decode_scene(encode_scene(scene)).axis_names == scene.axis_names
    with pytest.raises(InputError, match="the axis must be a feature, from 0 to 2"):
        written(classes=[{"name": "A"}], points=table, axes=[3])


def test_a_file_that_holds_the_jitter_opens_with_one_feature():
    table = {"features": ["x", "spread (not a feature)"], "values": [[4, 0.3]], "labels": [0]}
    scene = written(classes=[{"name": "A"}], points=table, axes=[0, 1], layout="line")
    assert (scene.measured, scene.points.values.tolist()) == (1, [[4, 0.3]])
    assert json.loads(encode_scene(scene))["points"]["values"] == [[4]]


def test_python_needs_only_the_truths():
    scene = Scene((SceneClass("A", truth=Gaussian([0], np.eye(1))),))
    assert decode_scene(encode_scene(scene)).truths == scene.truths
    (left, right), _ = fitted_bounds(scene)
    assert scene.dimensions == 1 and -4 < left < -3 and 3 < right < 4
    assert Scene((SceneClass("A"),), Points(("age",), np.empty((0, 1)))).dimensions == 1


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({"truth": BELL}, {"truth": normal([0, 0])}, "“A” has 1 dimension and that of “B” has 2"),
        ({"truth": BELL}, {"points": [[1, 2]]}, "each point of “B” needs 1 coordinate"),
        ({"truth": normal([0, 0])}, {"points": [[1]]}, "each point of “B” needs 2 coordinates"),
        ({"points": [[1]]}, {"points": [[1, 2]]}, "each point of “A” needs 2 coordinates"),
        ({"truth": {"kind": "ring", "centre": [0]}}, {}, "a ring must have 2 dimensions"),
        (
            {"truth": {"kind": "piecewise-linear", "places": [1, 0], "heights": [1, 1]}},
            {},
            "greater than the one before",
        ),
    ],
)
def test_unlike_dimensions_are_refused(first, second, cause):
    with pytest.raises(InputError, match=cause):
        written(classes=[{"name": "A", **first}, {"name": "B", **second}])


def test_a_plane_truth_on_a_line_opens_as_its_marginal():
    ring = {"kind": "ring", "centre": [1, 5]}
    plane = known(normal([3, 1], [[4, 1], [1, 2]]), ring)
    line = known(normal([3, 1], [[4, 1], [1, 2]]), ring, layout="line")
    assert line.truths[0] == Gaussian((3.0,), ((4.0,),))
    drawn = plane.truths[1].sample(np.random.default_rng(0), 100_000)[:, 0]
    assert mean_and_width(line.truths[1]) == approx((drawn.mean(), drawn.std()), abs=0.01)


@pytest.mark.parametrize("kind", truth_kinds(1))
def test_every_kind_is_sampled_moved_widened_and_saved(kind):
    scene = truth_edits.set_truth_kind(sampled(), 1, kind)
    assert mean_and_width(scene.truths[1]) == approx((2, 2))
    scene = set_truth_width(move_truth(scene, 1, -7), 1, 0.5)
    assert mean_and_width(scene.truths[1]) == approx((-7, 0.5))
    assert (places(scene, 1).mean(), places(scene, 1).std()) == approx((-7, 0.5), abs=0.08)
    reopened = decode_scene(encode_scene(scene))
    assert encode_scene(reopened) == encode_scene(scene) and not is_edited(reopened)
    assert not np.isin(places(truth_edits.resample(reopened), 1), places(scene, 1)).any()
    scaled, values = standardised(scene), Analysis(scene).sample(Role.TRAINING).values[:, 0]
    assert mean_and_width(scaled.truths[1])[0] == approx((-7 - values.mean()) / values.std())


def test_one_component_moves_alone():
    scene = truth_edits.set_truth_kind(sampled(), 0, "mixture")
    scene = set_truth_width(move_truth(scene, 0, 9, component=1), 0, 3, component=1)
    truth = with_component(scene.truths[0], 1)
    found = [mean_and_width(truth, k) for k in range(3)]
    assert np.array(found) == approx(np.array([(-0.8, 0.6), (9, 3), (18, 3)]))


def test_a_fit_becomes_the_truth():
    scene = sampled()
    adopted = truth_edits.adopt_fit(scene, Analysis(scene).learnt)
    assert mean_and_width(adopted.truths[1])[0] == approx(places(scene, 1).mean())


def test_a_blank_scene_changes_its_features():
    blank = written(classes=[{"name": "A"}, {"name": "B"}])
    line = set_dimensions(blank, 1)
    assert encode_scene(set_dimensions(line, 2)) == encode_scene(blank)
    assert truth_edits.set_truth_kind(line, 0, "laplace").truths[0].dimensions == 1
    with pytest.raises(InputError, match="no points and no truths"):
        set_dimensions(add_points(line, np.array([[1.0]]), 0), 2)
    with pytest.raises(InputError, match="one feature"):
        move_truth(fish(), 0, 1)
    with pytest.raises(InputError, match="above 0"):
        set_truth_width(sampled(), 0, 0)


def test_a_drawn_density_is_sampled_exactly():
    drawn = PiecewiseLinear((-1.0, 0.0, 1.0, 4.0), (0.0, 0.0, 2.0, 0.0))
    values = drawn.sample(np.random.default_rng(1), 20_000)[:, 0]
    assert stats.kstest(values, stats.triang(0.25, 0, 4).cdf).pvalue > 0.01
    assert drawn.entropy() == approx(stats.triang(0.25, 0, 4).entropy(), abs=1e-6)


def test_a_stroke_replaces_its_part_of_the_curve():
    scene = draw_truth(sampled(), 0, np.array([[7, 0.9], [5, 0.9], [7, 0.5], [5, 0.5]]))
    truth = scene.truths[0]  # a block of area 1 beside a bell of area 1
    expected = [stats.norm.pdf(0) / 2, stats.norm.pdf(1.5) / 2, 0.25, 0]
    assert truth.at(np.array([0, 1.5, 6, 20])) == approx(expected, abs=2e-3)
    assert (places(scene, 0) > 4.9).mean() == approx(0.5, abs=0.07)
    assert draw_truth(scene, 0, np.array([[1.0, 1.0]])) is scene


def test_a_stroke_gives_a_class_its_first_truth():
    blank = set_dimensions(written(classes=[{"name": "A"}]), 1)
    truth = draw_truth(blank, 0, np.array([[0, -3.0], [1, 0], [3, 8]])).truths[0]
    assert truth.at(np.array([0.5, 2, 3])) == approx([0, 0.5, 1], abs=1e-3)
