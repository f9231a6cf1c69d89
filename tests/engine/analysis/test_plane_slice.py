"""The plane shows the rule of a model of many features at (x, y, the probe's other values)."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from engine import DATASETS, Analysis, open_file, project
from engine.analysis.plane_slice import on_plane, probe_point
from engine.core.grid import nodes
from engine.files.export import points_as_csv
from engine.line.section import section_of
from engine.scene.edits import add_points
from engine.scene.feature_set import set_features, slice_remark

IRIS = set_features(open_file(DATASETS["Iris"]).scene, range(4))
XS, YS = np.linspace(4, 8, 7), np.linspace(2, 4.5, 5)
PLACES = nodes(XS, YS)


@pytest.mark.parametrize("others", [(4.5, 1.4), (None, 1.4), (None, None)])
def test_a_gaussian_slice_is_the_density_of_the_known_features(others):
    known = [0, 1, *(2 + k for k, value in enumerate(others) if value is not None)]
    full = np.column_stack([PLACES, np.tile(np.array(others, float), (len(PLACES), 1))])[:, known]
    groups = [IRIS.points.values[IRIS.points.labels == k][:, known] for k in range(3)]
    expected = [multivariate_normal(x.mean(0), np.cov(x.T, ddof=0)).logpdf(full) for x in groups]
    fit = on_plane(Analysis(IRIS.viewed(probe_others=(None, None, *others)))).fit
    np.testing.assert_allclose(fit.log_likelihoods(PLACES), expected, rtol=1e-9)
    np.testing.assert_allclose(fit.on_grid(XS, YS)(slice(None)).reshape(3, -1), expected, atol=2e-3)


@pytest.mark.parametrize("model", ["gaussian", "naive-bayes", "knn", "logistic", "parzen"])
@pytest.mark.parametrize(
    "scene",
    [
        IRIS,
        IRIS.viewed(probe_others=(None, None, 4.9)),
        IRIS.viewed(probe_others=(None, None, 4.9, 1.6)).but(priors=(1, 5, 2)),
        IRIS.viewed(probe_others=(None, None, 4.9)).but(unobserved=(True, False)),
        IRIS.but(unobserved=(True, False)),
        IRIS.but(unobserved=(True, True)),
        project(IRIS, "pca"),
    ],
)
def test_the_plane_and_the_probe_agree_with_the_whole_model(scene, model):
    analysis = Analysis(scene.but(model=model))
    plane, places = on_plane(analysis), scene.points.columns(scene.axes)[::30] + 0.013
    points = [probe_point(analysis, place) for place in places]
    expected = analysis.posterior(points)
    shown = plane.rule.posterior(plane.fit.log_likelihoods(places)).T
    np.testing.assert_allclose(shown, expected, atol=1e-6)
    np.testing.assert_allclose([analysis.probe(x).posterior for x in points], expected, atol=1e-6)
    assert section_of(analysis).regions.actions.size


@pytest.mark.parametrize("model", ["parzen", "parzen,bandwidth=0.01"])
@pytest.mark.parametrize("unobserved", [(False, False), (True, False), (False, True)])
def test_a_grid_of_sliced_kernels_is_the_sum_at_each_node(model, unobserved):
    scene = IRIS.but(model=model, unobserved=unobserved).viewed(probe_others=(None, None, 4.9, 1.6))
    analysis = Analysis(scene)
    expected = analysis.log_likelihoods([(*place, 4.9, 1.6) for place in PLACES])
    grid = on_plane(analysis).fit.on_grid(XS, YS)(slice(None))
    np.testing.assert_allclose(grid.reshape(3, -1), expected, rtol=1e-9)


def test_a_place_on_pca_stands_for_its_reconstruction():
    scene = project(IRIS, "pca")
    values = IRIS.points.values
    leading = np.linalg.svd(values - values.mean(0), full_matrices=False)[2][:2]
    expected = values.mean(0) + (values[7] - values.mean(0)) @ leading.T @ leading
    place = scene.points.columns(scene.axes)[7]
    np.testing.assert_allclose(probe_point(Analysis(scene), place), expected)


def test_the_remark_names_the_features_and_the_slice():
    scene = set_features(IRIS, [3]).viewed(probe_others=(None, None, 9, 1.5))
    assert slice_remark(scene) == (
        "regions use x, y and petal width (cm) = 1.5; "
        "rings and scores use sepal length (cm), sepal width (cm) and petal width (cm)"
    )
    assert slice_remark(set_features(IRIS, [])) == ""


@pytest.mark.parametrize("features", [(0, 1, 3), (0, 1, 2, 3)])
def test_exported_points_read_back_with_the_same_features(features, tmp_path):
    (path := tmp_path / "points.csv").write_bytes(
        points_as_csv(Analysis(set_features(IRIS, features)))
    )
    assert open_file(path).scene.fitted == features


def test_a_drawn_point_lies_on_the_slice():
    scene = add_points(IRIS.viewed(probe_others=(None, None, 4.9)), np.array([[6.0, 3.0]]), 1)
    np.testing.assert_array_equal(scene.points.values[-1], [6, 3, 4.9, np.nan])
