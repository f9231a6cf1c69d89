import numpy as np
import pytest
from msgspec.structs import replace
from scenes import clouds, drawn, known, normal
from scipy import linalg

from engine.analysis.analysis import Analysis
from engine.analysis.integration import bayes_floor
from engine.analysis.transforms import mapped, standardised, whitened
from engine.core.errors import InputError
from engine.core.points import Points, Role
from engine.scene import edits
from engine.scene.ready_scenes import READY

SKEW, SHIFT = np.array([[2, 1], [-0.5, -3]]), np.array([4, -1])


def training(scene):
    return Analysis(scene).sample(Role.TRAINING)


@pytest.mark.parametrize("title", ["Fish", "XOR", "Disc in a ring"])
def test_a_map_changes_no_posterior_and_no_bayes_error(title):
    scene = READY[title]().viewed(probe=(1.0, 2.0))
    after = mapped(scene, SKEW, SHIFT)
    assert after.points.values == pytest.approx(scene.points.values @ SKEW.T + SHIFT)
    assert after.view.probe == (8, -7.5)
    ours, theirs = Analysis(after), Analysis(scene)
    assert ours.posterior(after.points.values) == pytest.approx(
        theirs.posterior(scene.points.values)
    )
    assert bayes_floor(ours).error == pytest.approx(bayes_floor(theirs).error, abs=1e-4)


def test_a_hand_set_line_goes_with_the_points():
    scene = drawn(*clouds(0, 2), model={"kind": "line", "weights": [0.5, 1, -2]})
    after = mapped(scene, SKEW, SHIFT)
    before = Analysis(scene).posterior(scene.points.values)
    assert Analysis(after).posterior(after.points.values) == pytest.approx(before)


def test_standardising_measures_the_training_points_alone():
    points = clouds(1, 2, 30)
    after = standardised(drawn(*points, test=[[(100, 100)]]))
    whole = np.vstack(points)
    assert training(after).values == pytest.approx((whole - whole.mean(axis=0)) / whole.std(axis=0))
    assert after.axis_names == ("x₁′", "x₂′")


@pytest.mark.parametrize("whose", ["pooled", "all", 1])
@pytest.mark.parametrize("units", [(1, 1), (1e-7, 1e7)])
def test_whitening_makes_a_covariance_the_identity(whose, units):
    first, second = clouds(2, 2, 40)
    sample = training(whitened(drawn(first[:25] * units, second * units), whose))
    within = [np.cov(sample.of_class(k).T, bias=True) for k in (0, 1)]
    covariances = {
        "pooled": np.average(within, axis=0, weights=sample.counts),
        "all": np.cov(sample.values.T, bias=True),
        1: within[1],
    }
    assert covariances[whose] == pytest.approx(np.eye(2), abs=1e-9)


def test_whitening_truths_gives_circles_by_the_symmetric_root():
    shape = np.array([[2, 1.2], [1.2, 1]])
    first, second = whitened(known(normal((0, 0), shape), normal((2, 0), shape))).truths
    assert np.array(first.covariance) == pytest.approx(np.eye(2))
    gap = np.subtract(second.mean, first.mean)
    assert gap == pytest.approx(linalg.solve(linalg.sqrtm(shape), [2, 0]))


def test_other_columns_and_gaps_are_kept():
    values = np.array([[1, 7, 0], [3, 8, np.nan], [5, 9, 2]])
    points = Points(("a", "b", "c"), values, np.zeros(3, int), np.zeros(3, int))
    scene = replace(drawn([(0, 0)]), points=points, axes=(2, 0))
    after = mapped(scene, [[1, 0], [0, 2]])
    assert np.array_equal(after.points.values, values * (2, 1, 1), equal_nan=True)
    assert after.points.features == ("a′", "b", "c")
    with pytest.raises(InputError, match="1 row with one coordinate missing"):
        mapped(scene, SKEW)


def test_a_one_feature_table_is_scaled_along_its_line_only():
    scene = replace(drawn(*clouds(0)), layout="line")
    after = standardised(scene).points.values
    assert after[:, 0].var() == pytest.approx(1)
    assert np.array_equal(after[:, 1], scene.points.values[:, 1])
    with pytest.raises(InputError, match="diagonal"):
        mapped(scene, SKEW)


def test_what_cannot_be_mapped_is_refused_with_the_reason():
    scene = drawn(*clouds(0))
    wide = Points(tuple("abcd"), np.eye(4), np.zeros(4, int), np.zeros(4, int))
    for change, reason in (
        (lambda: mapped(scene, [[1, 2], [2, 4]]), "determinant 0"),
        (lambda: mapped(scene, np.eye(2) * 1e100), "must lie between"),
        (lambda: standardised(drawn([(0, 1), (2, 1)])), "“x₂” does not vary"),
        (lambda: whitened(drawn([(0, 0), (1, 1), (2, 2)])), "lie on a line"),
        (lambda: whitened(edits.add_class(scene), 3), "no training points"),
        (lambda: whitened(edits.clear_points(scene)), "no training points"),
        (lambda: mapped(replace(scene, points=wide, axes=(2, 3), layout="pca"), SKEW), "computed"),
    ):
        with pytest.raises(InputError, match=reason):
            change()
    assert mapped(scene, np.eye(2)) is scene
