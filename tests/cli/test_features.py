"""`--features` fits exactly the columns that it names."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from engine import DATASETS, Analysis, InputError, open_file
from engine.files.scene_file import save_scene

IRIS = DATASETS["Iris"]


@pytest.fixture(params=["table", "scene"])
def iris(request, tmp_path):
    if request.param == "table":
        return IRIS
    save_scene(open_file(IRIS).scene, tmp_path / "iris.bayes")
    return tmp_path / "iris.bayes"


@pytest.mark.parametrize("columns", [[2], [3, 0], [2, 0, 3], [3, 2, 1, 0]])
def test_the_posterior_is_that_of_the_named_columns(iris, columns):
    points = open_file(IRIS).scene.points
    chosen = [points.features[columns[0]], *(str(k + 1) for k in columns[1:])]
    scene = open_file(iris, features=chosen).scene.but(model="naive-bayes")
    values = points.values[:, columns]
    expected = GaussianNB(var_smoothing=0).fit(values, points.labels).predict_proba(values)
    np.testing.assert_allclose(Analysis(scene).posterior(values), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"features": ["1", "2", "1"]}, "chosen twice"),
        ({"features": ["1", "2", "3"], "x": "4"}, "must be one of the features"),
        ({"features": ["1", "girth"]}, "girth"),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(iris, options, cause):
    with pytest.raises(InputError, match=cause):
        open_file(iris, **options)


def test_the_label_is_no_feature():
    with pytest.raises(InputError, match="is the label"):
        open_file(IRIS, features=["1", "2", "5"], label="5")
