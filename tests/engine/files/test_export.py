import csv
import io

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from engine import Analysis, Points, Role, Scene, SceneClass
from engine.files.export import points_as_csv
from engine.files.opening import open_file, with_test_file
from engine.models.text import parse_model
from engine.scene import edits
from engine.scene.datasets import DATASETS
from engine.scene.projection import project, set_axes

NAMES = (
    "=1+1",
    "+x",
    "-a",
    "@b",
    "'c",
    "#d",
    "NA",
    "?",
    "none",
    "1.0",
    "-1",
    "inf",
    'e,"f"',
    "鲑鱼",
)


def rows_of(scene):
    return list(csv.reader(io.StringIO(points_as_csv(Analysis(scene)).decode("utf-8-sig"))))


@pytest.fixture
def exported(tmp_path):
    def write(scene):
        (path := tmp_path / "points.csv").write_bytes(points_as_csv(Analysis(scene)))
        return path

    return write


def assert_same_points(first, second):
    assert (first.names, first.points.features) == (second.names, second.points.features)
    assert (first.axes, first.layout) == (second.axes, second.layout)
    for ours, theirs in zip(first.arrays, second.arrays, strict=True):
        assert_array_equal(ours, theirs)


def named(features, classes):
    """The last class is empty, and the others first appear in reverse order."""
    labels = np.arange(len(classes) - 1)[::-1].repeat(4)
    values = np.random.default_rng(0).normal(size=(len(labels), len(features)))
    values[:, 0] = np.arange(len(labels))
    points = Points(features, values, labels, np.zeros_like(labels))
    return Scene(tuple(map(SceneClass, classes)), points)


def test_posteriors_and_decisions_are_the_models():
    scene = edits.set_model(open_file(DATASETS["Iris"]).scene, parse_model("gaussian,shared=true"))
    header, *rows = rows_of(replace(scene, reject=0.2))
    assert header[4:7] == ["class", "role", "P(setosa | x)"]
    places = scene.points.values[:, :2]
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(places, scene.points.labels)
    posteriors = peer.predict_proba(places)
    assert_allclose(np.array([row[6:9] for row in rows], float), posteriors, atol=1e-9)
    decisions = [scene.names[p.argmax()] if p.max() > 0.8 else "reject" for p in posteriors]
    assert [row[9] for row in rows] == decisions


@pytest.mark.parametrize(
    "arrange",
    [
        lambda scene: set_axes(scene, 3, 1),
        lambda scene: set_axes(scene, 2, None),
        lambda scene: project(scene, "pca"),
        lambda scene: project(scene, "fisher"),
    ],
    ids=["features", "line", "pca", "fisher"],
)
def test_it_reads_back_with_its_gaps_roles_and_plane(exported, arrange):
    scene = open_file(DATASETS["Penguins"]).scene
    scene = arrange(edits.set_role(scene, np.arange(344), np.arange(344) % 3))
    assert_same_points(open_file(exported(scene)).scene, scene)


@pytest.mark.parametrize(
    ("features", "classes"),
    [
        (NAMES, NAMES),
        (("id", "class", "role"), ("2", "1", "0")),
        (("0", "1"), ("none", "7", "$5")),
        (("a and b", "c"), ("points", "other")),
    ],
)
def test_any_names_read_back(exported, features, classes):
    scene = named(features, classes)
    assert_same_points(open_file(exported(scene)).scene, scene)
    tested = with_test_file(scene, exported(scene)).scene.points
    assert_array_equal(tested.values[tested.roles == Role.TEST], scene.points.values)
    assert_array_equal(tested.labels[tested.roles == Role.TEST], scene.points.labels)


def test_no_cell_is_a_formula():
    cells = {cell for row in rows_of(named(NAMES, NAMES)) for cell in row}
    assert "'=1+1" in cells
    for cell in cells:
        if cell.startswith(tuple("=+-@")):
            assert float(cell) < 0
