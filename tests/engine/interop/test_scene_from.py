import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import multivariate_normal, norm

from engine import Analysis, InputError, load_scene, save_scene, scene_from

RANDOM = np.random.default_rng(0)
Y = np.arange(60) % 3
X = RANDOM.normal(size=(60, 4)) + Y[:, None]
NAN = np.nan


def fish():
    return pd.DataFrame(
        {
            "colour": ["red", "grey", None, "red", "grey", "grey"],
            "kind": ["salmon", "bass", "bass", "salmon", "bass", "salmon"],
            "length": pd.array([1, 5, 6, None, 7, 2], "Int64"),
            "size": pd.Categorical([*"SLLSMS"], [*"SML"]),
            "wild": [True, False, False, True, True, True],
            "fins": pd.Categorical([10, 2, 2, 10, 2, 2]),
        },
        index=[9, 7, 5, 3, 1, 0],
    )


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame])
def test_the_model_is_fitted_on_every_feature(form):
    members = [X[k == Y] for k in range(3)]
    joint = np.array([multivariate_normal(m.mean(0), np.cov(m.T, ddof=0)).pdf(X) for m in members])
    posterior = Analysis(scene_from(form(X), Y.tolist())).posterior(X)
    assert posterior == pytest.approx((joint / joint.sum(0)).T, abs=1e-6)


@pytest.mark.parametrize("one", [X[:, 0], X[:, :1], X[:, 0].tolist(), pd.Series(X[:, 0])])
def test_one_feature_makes_a_line(one):
    scene = scene_from(one, Y)
    joint = np.array([norm(*norm.fit(X[k == Y, 0])).pdf(0.5) for k in range(3)])
    assert scene.dimensions == 1
    assert Analysis(scene).posterior([[0.5]])[0] == pytest.approx(joint / joint.sum())


def test_a_frame_keeps_its_names_categories_and_gaps_through_a_file(tmp_path):
    frame = fish()
    save_scene(scene_from(frame, "kind"), tmp_path / "fish.bayes")
    scene = load_scene(tmp_path / "fish.bayes")
    assert frame.equals(fish())
    assert (scene.names, scene.label) == (("bass", "salmon"), "kind")
    assert scene.points.labels.tolist() == [1, 0, 0, 1, 0, 1]
    assert dict(zip(scene.points.features, scene.points.categories, strict=True)) == {
        "colour": ("grey", "red"),
        "length": (),
        "size": ("S", "M", "L"),
        "wild": ("False", "True"),
        "fins": ("2", "10"),
    }
    np.testing.assert_equal(scene.points.values[2:4], [[NAN, 6, 2, 0, 0], [1, NAN, 0, 1, 1]])


def test_an_analysis_finds_a_frames_columns_by_name():
    frame = fish()
    scene = scene_from(frame, "kind").but(model="naive-bayes")
    analysis, shuffled = Analysis(scene), frame[frame.columns[::-1]]
    assert analysis.posterior(shuffled) == pytest.approx(analysis.posterior(scene.points.values))
    line = Analysis(scene_from(frame[["length"]], frame.kind))
    assert line.posterior(shuffled[:2]) == pytest.approx(line.posterior([[1], [5]]))
    with pytest.raises(InputError, match="no column 'size'"):
        analysis.decide(frame.drop(columns="size"))
    with pytest.raises(InputError, match="the points differ in length"):
        line.decide([[1], [2, 3]])


def test_lists_and_dicts_may_hold_words_and_gaps():
    rows = [["b", 1], ["a", None], ["?", 2.5], [NAN, pd.NA]]
    columns = dict(zip("pq", zip(*rows, strict=True), strict=True))
    for given in rows, columns, np.array(rows, object):
        points = scene_from(given, [10, 9, 10, 9]).points
        assert (points.categories, points.labels.tolist()) == ((("a", "b"), ()), [1, 0, 1, 0])
        np.testing.assert_equal(points.values, [[1, 1], [0, NAN], [NAN, 2.5], [NAN, NAN]])
    masked = np.ma.masked_equal([[1, -99], [2, 3]], -99)
    np.testing.assert_equal(scene_from(masked, [0, 1]).points.values, [[1, NAN], [2, 3]])


def test_classes_are_sorted_unless_they_have_an_order():
    assert scene_from([1, 2, 3], [10.0, -1.0, 2.0]).names == ("-1", "2", "10")
    ordered = pd.Series(pd.Categorical(["high", "low", "low"], ["low", "unused", "high"]))
    assert scene_from([1, 2, 3], ordered).names == ("low", "high")
    assert scene_from([1, 2, 3], ordered.to_frame()).names == ("low", "high")


def test_the_scene_does_not_follow_later_changes_to_the_arrays():
    values, labels = X.copy(), Y.copy()
    scene = scene_from(values, labels)
    values[:], labels[:] = 0, 0
    assert (scene.points.values == X).all()
    assert (scene.points.labels == Y).all()


@pytest.mark.parametrize(
    ("rows", "labels", "cause"),
    [
        (X, Y[1:], "X has 60 rows, but y has 59 labels"),
        (X, X, r"y needs one value for each point, but its shape is \(60, 4\)"),
        (X, None, "y needs one value for each point"),
        (X[None], Y, r"its shape is \(1, 60, 4\)"),
        (X[:, :0], Y, "X has no features"),
        ([], [], "X has no rows"),
        ([[1, 2], [3]], [0, 1], "the rows of X differ in length"),
        ({"a": [1, 2], "b": [3]}, [0, 1], "the columns of X differ in length: 1, 2"),
        ([[1, 2], [3, -np.inf]], [0, 1], "row 1 of column 'x₂' is -inf"),
        ([[1, 2], [3, "four"]], [0, 1], "'four' in column 'x₂' is not a number"),
        ([[1, 2], [3, {}]], [0, 1], "each cell of column 'x₂' must be a number or a word"),
        ([1j, 2], [0, 1], "complex128"),
        ([f"w{k}" for k in range(101)], [0] * 101, "101 different words in column 'x'"),
        ([1, 2], [0, NAN], "y has no label in row 1"),
        ([1, 2], ["a", None], "y has no label in row 1"),
        ([1, 2], [0, np.inf], "infinite"),
        (X, X[:, 0], "60 different values.*continuous"),
        (fish(), "species", "no column 'species'; it has 'colour', 'kind'"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "two columns of X are named 'a'"),
        (pd.DataFrame({"day": pd.to_datetime(["2020-01-01"])}), [0], "'day' holds datetime"),
        (sparse.eye_array(2), [0, 1], "toarray"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rows, labels, cause):
    with pytest.raises(InputError, match=cause):
        scene_from(rows, labels)


def test_neither_pandas_nor_scikit_learn_is_imported():
    code = (
        "import sys, engine; scene = engine.scene_from([[1, 'a'], [2, 'b']], [0, 1]); "
        "engine.Analysis(scene).posterior([[1, 'a']]); print(*sys.modules)"
    )
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert "engine.interop.scenes" in loaded
    assert not {"pandas", "sklearn"} & set(loaded)
