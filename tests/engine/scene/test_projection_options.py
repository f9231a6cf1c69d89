from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine import DATASETS, Analysis, InputError, Points, Role, open_file, project, split
from engine.analysis.cross_validation import folds_of, out_of_fold
from engine.files.scene_file import decode_scene, encode_scene
from engine.scene import edits
from engine.scene.projection import PROJECTIONS, refreshed, variance_explained


@pytest.fixture(scope="module")
def wine():
    return split(open_file(DATASETS["Wine"]).scene, 0.25).but(model="gaussian,shared=true")


def with_a_category_first(scene, width=None):
    points = scene.points
    codes = np.where(np.arange(len(points)) % 9, np.arange(len(points)) % 2, np.nan)
    values = np.column_stack([codes, points.values[:, :width]])
    names = "cask", *points.features[:width]
    return scene.but(points=Points(names, values, points.labels, points.roles, (("new", "old"),)))


@pytest.mark.parametrize("layout", ["pca", "standardised-pca"])
def test_places_variance_and_folds_are_scikit_learns(wine, layout):
    scene = decode_scene(encode_scene(project(wine, layout)))
    rows = wine.points.roles == Role.TRAINING
    values, labels = wine.points.values[rows], wine.points.labels[rows]
    steps = StandardScaler(with_std=layout != "pca"), PCA(2)
    theirs = make_pipeline(*steps).fit(values).transform(wine.points.values)
    assert_allclose(abs(scene.points.columns(scene.axes)), abs(theirs), atol=1e-6)
    assert_allclose(variance_explained(scene.points, layout), steps[1].explained_variance_ratio_)

    peer = make_pipeline(*steps, LinearDiscriminantAnalysis(priors=[1 / 3] * 3))
    folds = PredefinedSplit(folds_of(labels, scene.seed))
    log_likelihoods = out_of_fold(Analysis(scene)).log_likelihoods
    assert_array_equal(log_likelihoods.argmax(0), cross_val_predict(peer, values, labels, cv=folds))


def test_a_constant_feature_has_no_share_of_the_standardised_variance(wine):
    values = wine.points.values.copy()
    values[:, 0] = 0.1
    scene = project(wine.but(points=replace(wine.points, values=values)), "standardised-pca")
    peer = PCA(2).fit(StandardScaler().fit_transform(values[wine.points.roles == 0, 1:]))
    assert_allclose(variance_explained(scene.points, scene.layout), peer.explained_variance_ratio_)


@pytest.mark.parametrize("layout", PROJECTIONS)
def test_categories_change_no_projection_and_no_drag_changes_them(wine, layout):
    plain, mixed = project(wine, layout), project(with_a_category_first(wine), layout)
    assert_allclose(*(out_of_fold(Analysis(each)).log_likelihoods for each in (plain, mixed)))
    step = np.arange(3), np.array([0.5, -0.5])
    first, second = (refreshed(s, edits.move_points(s, *step)) for s in (plain, mixed))
    assert_allclose(second.points.values[:, 1:], first.points.values, atol=1e-8)
    assert_array_equal(second.points.values[:, 0], mixed.points.values[:, 0])
    with pytest.raises(InputError, match="leaves categories out"):
        project(with_a_category_first(wine, 1), layout)
