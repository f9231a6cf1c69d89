import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scenes import clouds, drawn, normal, written

from engine import Analysis, InputError, Points, Role, Scene, SceneClass, load_scene, save_scene
from engine.core.memo import same
from engine.decision.criteria import Minimax, NeymanPearson, Threshold
from engine.files.scene_file import decode_scene, encode_scene
from engine.models import MODELS

TWO = [{"name": "a"}, {"name": "b"}]


def assert_reopens(scene):
    again = decode_scene(encode_scene(scene))
    assert replace(again, points=scene.points) == scene
    assert again.points.features == scene.points.features
    for first, second in zip(again.arrays, scene.arrays, strict=True):
        np.testing.assert_array_equal(first, second)


def test_a_hand_written_file_needs_only_names():
    scene = written(classes=TWO)
    assert (scene.names, scene.priors, scene.loss) == (("a", "b"), "counted", ((0, 1), (1, 0)))
    assert scene.model.kind == "gaussian"
    assert scene.classes[0].colour != scene.classes[1].colour


def test_points_listed_under_a_class_become_rows():
    scene = drawn([[0, 1]], [[2, 3], [4, None]], test=[[[5, 6]]])
    np.testing.assert_array_equal(scene.points.values, [[0, 1], [5, 6], [2, 3], [4, np.nan]])
    assert scene.points.labels.tolist() == [0, 0, 1, 1]
    assert scene.points.roles.tolist() == [Role.TRAINING, Role.TEST, 0, 0]


def test_a_sample_is_drawn_from_the_truth():
    scene = written(classes=[{"name": "a", "truth": normal((50, -50)), "sample": [400, 20, 3]}])
    assert np.bincount(scene.points.roles).tolist() == [400, 3, 20]
    np.testing.assert_allclose(scene.points.values.mean(axis=0), (50, -50), atol=0.2)


@pytest.mark.parametrize("kind", MODELS)
def test_every_model_is_saved_with_all_its_settings(kind):
    scene = replace(drawn(*clouds(0, count=5)), model=MODELS[kind]())
    assert set(json.loads(encode_scene(scene))["model"]) == {"kind", *scene.model.__struct_fields__}
    assert_reopens(scene)


@pytest.mark.parametrize("rule", [Threshold(-2.5), NeymanPearson(0.1, "training"), Minimax()])
def test_the_operating_point_survives_saving(rule, tmp_path):
    scene = drawn(*clouds(3, classes=2), priors=[1, 3], positive=0, loss=[[0, 2], [1, 0]])
    scene = replace(scene, rule=rule)
    save_scene(scene, tmp_path / "a.bayes")
    before, after = Analysis(scene), Analysis(load_scene(tmp_path / "a.bayes"))
    assert after.positive == 0
    assert same(after.scores().rates, before.scores().rates)


def test_empty_and_large_scenes_reopen():
    assert_reopens(written(classes=TWO))
    values = np.random.default_rng(0).normal(size=(30_001, 3))
    values[5, 1] = np.nan
    codes = np.arange(len(values))
    points = Points(("a", "b", "c"), values, codes % 2, codes % 3)
    assert_reopens(Scene((SceneClass("x"), SceneClass("y")), points, axes=(2, 0)))


@given(
    st.lists(st.text(min_size=1).filter(str.strip), min_size=3, max_size=3, unique=True),
    st.lists(st.floats(-1e100, 1e100), min_size=2, max_size=2),
)
def test_any_names_and_numbers_reopen_exactly(names, place):
    classes = [{"name": name, "points": [place]} for name in names[:2]]
    loss = [place, [1, 0], [0.25, 0.5]]
    assert_reopens(written(classes=classes, further_actions=names[2:], loss=loss, reject=place))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format": 2}, "newer"),
        ({"kind": "cube"}, "cube"),
        ({"prior": [1, 1]}, "unknown key `prior`"),
        ({"model": {"kind": "gaussian", "shard": True}}, "model: unknown key `shard`"),
        ({"model": {"kind": "knn", "k": 0}}, "model.k"),
        ({"priors": [-0.1, 1.1]}, "negative"),
        ({"priors": [0, 0]}, "all be 0"),
        ({"priors": [1, 1, 1]}, "as many priors"),
        ({"loss": [[0, 1]]}, "2 x 2"),
        ({"further_actions": ["a"], "loss": [[0, 1]] * 3}, "two actions are named"),
        ({"reject": [1, 2, 3]}, "reject"),
        ({"classes": [{"name": "a"}, {"name": "a"}]}, "two classes are named"),
        ({"classes": [{"name": "a", "points": [["a", 1]]}]}, r"classes\[0\].points\[0\]"),
        ({"classes": [{"name": "a", "sample": [5]}]}, "no truth"),
        ({"classes": [{"name": "a", "truth": normal((0, 0), [[1, 2], [2, 1]])}]}, "definite"),
        ({"classes": [{"name": str(k)} for k in range(33)]}, "limit of 32"),
    ],
)
def test_a_bad_scene_is_refused_by_file_and_cause(fields, message, tmp_path):
    path = tmp_path / "bad.bayes"
    path.write_text(json.dumps({"format": 1, "classes": TWO} | fields))
    with pytest.raises(InputError, match=rf"bad\.bayes: .*{message}"):
        load_scene(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{\n"format": 1,\n}', "line 3"),
        (b"", "line 1"),
        (b"\xff\x00\x80", "JSON"),
        (b"[]", "object"),
    ],
)
def test_a_file_that_is_not_a_scene_says_where(data, message):
    with pytest.raises(InputError, match=message):
        decode_scene(data)


def test_a_byte_order_mark_changes_nothing():
    scene = drawn([[0, 1]], [[2, 3]])
    assert encode_scene(decode_scene(b"\xef\xbb\xbf" + encode_scene(scene))) == encode_scene(scene)
