from dataclasses import replace as with_fields

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from engine import Analysis, InputError, Role
from engine.files.opening import open_file, with_test_file
from engine.scene import edits
from engine.scene.datasets import DATASETS, digits
from engine.scene.projection import project, refreshed, set_axes
from engine.scene.ready_scenes import READY

LAYOUTS = pytest.mark.parametrize("layout", ["pca", "fisher"])
SOME = np.arange(0, 150, 4)


def shipped(title):
    return open_file(DATASETS[title]).scene


def plane(scene):
    return scene.points.columns(scene.axes)


def measured(scene):
    return scene.points.values[:, : scene.measured]


def assert_same_but_for_signs(ours, theirs):
    assert_allclose(ours, theirs * np.sign((ours * theirs).sum(axis=0)), atol=1e-6)


def mapping(scene):
    """The affine map that gave a scene's plane."""
    rows = np.column_stack([measured(scene), np.ones(len(scene.points))])
    weights = np.linalg.lstsq(rows, plane(scene))[0]
    return lambda values: values @ weights[:-1] + weights[-1]


@pytest.mark.parametrize("title", ["Iris", "Wine", "Digits"])
def test_the_shipped_data_are_their_sources(title):
    values, labels = getattr(datasets, f"load_{title.lower()}")(return_X_y=True)
    points = shipped(title).points
    assert_array_equal(points.values, values)
    assert_array_equal(points.labels, labels)


def test_the_digits_as_arrays():
    for ours, theirs in zip(digits(), datasets.load_digits(return_X_y=True), strict=True):
        assert_array_equal(ours, theirs)


@pytest.mark.parametrize("title", ["Iris", "Wine", "Digits"])
@LAYOUTS
def test_a_projection_is_fitted_on_the_training_rows(title, layout):
    scene = edits.set_role(shipped(title), SOME, Role.TEST)
    points, training = scene.points, scene.points.roles == Role.TRAINING
    peer = PCA(2, svd_solver="full") if layout == "pca" else LinearDiscriminantAnalysis()
    theirs = peer.fit(points.values[training], points.labels[training]).transform(points.values)
    ours, theirs = plane(project(scene, layout)), theirs[:, :2]
    if layout == "fisher":  # the peer's variance has another divisor
        assert ours.std() == pytest.approx(theirs.std(), rel=0.02)
        theirs *= np.linalg.norm(ours) / np.linalg.norm(theirs)
    assert_same_but_for_signs(ours, theirs)


def test_with_two_classes_fishers_second_axis_does_not_part_them():
    scene = project(edits.remove_class(shipped("Wine"), 0), "fisher")
    first, second = (measured(scene)[scene.points.labels == k] for k in (0, 1))
    within = sum(np.cov(each.T, bias=True) * len(each) for each in (first, second))
    textbook = measured(scene) @ np.linalg.solve(within, first.mean(0) - second.mean(0))
    assert abs(np.corrcoef(textbook, plane(scene)[:, 0])[0, 1]) == pytest.approx(1)
    assert plane(scene)[scene.points.labels == 0, 1].mean() == pytest.approx(0, abs=1e-9)
    assert plane(scene)[:, 1].std() == pytest.approx(1)


@LAYOUTS
def test_rows_with_gaps_are_kept_but_have_no_place(layout):
    scene = project(shipped("Penguins"), layout)
    assert (len(scene.points), np.isnan(plane(scene)).any(axis=1).sum()) == (344, 2)
    assert "2 training rows with a missing value left out" in Analysis(scene).notes


def test_going_back_to_features_loses_nothing_and_refits_the_view():
    iris = shipped("Iris").viewed(bounds=((0, 1), (0, 1)))
    scene = set_axes(project(set_axes(project(iris, "pca"), 2, None), "fisher"), 3, 1)
    assert (scene.axes, scene.layout, scene.view.bounds) == ((3, 1), "features", None)
    assert scene.points.features == iris.points.features
    assert_array_equal(scene.points.values, iris.points.values)


@LAYOUTS
@pytest.mark.parametrize(
    "edit",
    [
        lambda scene: edits.set_role(scene, SOME, Role.TEST),
        lambda scene: edits.relabel(scene, SOME, 1),
        lambda scene: edits.set_value(scene, 3, 2, 9.0),
        lambda scene: edits.remove_class(scene, 0),
    ],
    ids=["roles", "labels", "a value", "a class"],
)
def test_an_edit_of_the_table_refits(layout, edit):
    iris = shipped("Iris")
    before = project(iris, layout)
    after = refreshed(before, edit(before))
    assert_same_but_for_signs(plane(after), plane(project(edit(iris), layout)))
    assert_array_equal(measured(after), edit(iris).points.values)


@LAYOUTS
def test_dragged_and_drawn_points_get_values_that_project_to_their_place(layout):
    before = project(shipped("Wine"), layout)
    moved = edits.move_points(before, SOME, np.array([1.0, -2.0]))
    for edited in moved, edits.add_points(before, np.array([[3.0, 1.0]]), 0):
        after = refreshed(before, edited)
        assert_array_equal(plane(after), plane(edited))
        assert_allclose(mapping(before)(measured(after)), plane(after), atol=1e-7)
        assert_array_equal(measured(after)[1:4], measured(before)[1:4])
        assert_array_equal(refreshed(before, after).points.values, after.points.values)


def test_a_drag_on_the_pca_plane_is_the_shortest_move():
    before = project(shipped("Iris"), "pca")
    after = refreshed(before, edits.move_points(before, np.array([0]), np.array([3.0, 4.0])))
    assert np.linalg.norm(measured(after) - measured(before)) == pytest.approx(5)


def test_projecting_again_leaves_the_measurements_alone():
    first = project(shipped("Iris"), "pca")
    dragged = refreshed(first, edits.move_points(first, SOME, np.array([0.0, 9.0])))
    again = refreshed(dragged, project(dragged, "pca"))
    assert_array_equal(measured(again), measured(dragged))


def test_a_test_file_is_projected_and_moves_nothing():
    before = project(shipped("Iris"), "fisher")
    after = refreshed(before, with_test_file(before, DATASETS["Iris"]).scene)
    assert_allclose(plane(after), np.tile(plane(before), (2, 1)), atol=1e-12)


@LAYOUTS
@pytest.mark.parametrize("scale", [0, 1e-150, 1e90])
def test_awkward_features_still_give_a_plane(layout, scale):
    scene = shipped("Iris")
    values = scene.points.values[:, [0, 0, 1, 2]] * [1, 1, scale, 0] + [0, 0, 0, 0.1]
    scene = replace(scene, points=with_fields(scene.points, values=values))
    assert np.isfinite(plane(project(scene, layout))).all()


def test_what_cannot_be_done_says_why():
    iris = shipped("Iris")
    with pytest.raises(InputError, match="two classes"):
        project(edits.relabel(iris, np.arange(150), 0), "fisher")
    with pytest.raises(InputError, match="two training points"):
        project(edits.clear_points(iris), "pca")
    with pytest.raises(InputError, match="true distributions"):
        set_axes(READY["Fish"](), 1, 0)
