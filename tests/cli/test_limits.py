"""Each limit from both sides. The heavy sides are in benchmarks/limits.py."""

import gzip
import json
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest
from gui.conftest import drive, qapp  # noqa: F401
from random_user.checks import check_screen

from engine.core import limits
from engine.core.errors import Cancelled, InputError
from engine.files.network_file import read_network
from engine.files.opening import open_file
from engine.files.scene_file import load
from engine.networks.analysis import NetworkAnalysis
from engine.networks.beliefs import Beliefs
from engine.networks.edits import remove_node
from engine.networks.elimination_order import is_tractable
from engine.networks.network import Network
from engine.networks.node import Node

MOST_BYTES = 200_000_000  # that a refusal may allocate
GAUSSIAN = {"kind": "gaussian", "mean": [0, 0], "covariance": [[1, 0], [0, 1]]}


@contextmanager
def memory_cap():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < MOST_BYTES
    finally:
        tracemalloc.stop()


def assert_refused(read, *words):
    with memory_cap(), pytest.raises(InputError) as refusal:
        read()
    assert all(word in str(refusal.value) for word in words), refusal.value


def scene_file(folder, **fields):
    (path := folder / "scene.bayes").write_text(json.dumps({"format": 1, **fields}))
    return path


def table_file(folder, rows, columns, classes=2):
    """The last column is the class."""
    values = np.random.default_rng(0).normal(size=(rows, columns - 1)).round(3)
    lines = [",".join([*(f"x{k}" for k in range(columns - 1)), "class"])]
    lines += [",".join([*map(str, row), f"c{k % classes}"]) for k, row in enumerate(values)]
    (path := folder / "table.csv").write_text("\n".join(lines))
    return path


def classes(count):
    triangles = ([[k, 0], [k + 0.5, 1], [k - 0.2, k % 3 + 2]] for k in range(count))
    return [{"name": f"c{k}", "points": points} for k, points in enumerate(triangles)]


def chain(count):
    return [{"name": f"n{k}", "parents": [f"n{k - 1}"][:k]} for k in range(count)]


def clique(roots):
    """Each pair of roots has a child, so that one table must hold every root."""
    pairs = [(f"r{j}", f"r{k}") for k in range(roots) for j in range(k)]
    children = (Node("+".join(pair), parents=pair) for pair in pairs)
    return Network((*(Node(f"r{k}") for k in range(roots)), *children))


def opened(driver, path):
    driver.open(path)
    driver.settle()
    assert driver.document.shown
    check_screen(driver.window)
    return driver.scene


def test_32_classes_work_and_one_more_is_refused(drive, tmp_path):  # noqa: F811
    driver = drive()
    assert len(opened(driver, scene_file(tmp_path, classes=classes(32))).classes) == 32
    assert len(opened(driver, table_file(tmp_path, 320, 3, classes=32)).classes) == 32
    driver.command("Data", "Add class")
    assert "limit of 32" in driver.space.notice.text()
    assert len(driver.scene.classes) == 32
    assert_refused(lambda: load(scene_file(tmp_path, classes=classes(33))), "33 classes", "32")
    table = table_file(tmp_path, 330, 3, classes=33)
    assert_refused(lambda: open_file(table, label="class"), "33", "32")


def test_1024_columns_work_and_one_more_is_refused(drive, tmp_path):  # noqa: F811
    assert len(opened(drive(), table_file(tmp_path, 20, 1024)).points.features) == 1023
    table = table_file(tmp_path, 20, 1025)
    assert_refused(lambda: open_file(table), "1,025 columns", "1,024")
    points = {"features": [f"x{k}" for k in range(1025)], "values": [], "labels": []}
    scene = scene_file(tmp_path, classes=classes(2), points=points)
    assert_refused(lambda: load(scene), "1,025 columns", "1,024")


def test_500_nodes_work_and_one_more_is_refused(drive, tmp_path):  # noqa: F811
    driver = drive()
    assert len(opened(driver, scene_file(tmp_path, kind="network", nodes=chain(500))).nodes) == 500
    driver.document.add_node()
    assert "limit of 500" in driver.space.notice.text()
    scene = scene_file(tmp_path, kind="network", nodes=chain(501))
    assert_refused(lambda: load(scene), "501 nodes", "500")
    variables = (f"variable n{k} {{ type discrete [ 2 ] {{ a, b }}; }}" for k in range(501))
    (bif := tmp_path / "many.bif").write_text("network many {}\n" + "\n".join(variables))
    assert_refused(lambda: read_network(bif), "501 nodes", "500")


def test_an_inference_table_past_its_limit_is_never_made():
    assert is_tractable(clique(26))
    assert_refused(lambda: Beliefs(clique(27)), f"{2**26:,}")


def test_inference_at_its_limit_can_be_cancelled_and_is_not_needed_to_thin_the_network():
    def progress(fraction):
        if fraction > 0.4:  # the many small tables come first
            raise Cancelled

    network = clique(26)
    with memory_cap():
        with pytest.raises(Cancelled):
            NetworkAnalysis(network, progress=progress)
        assert len(remove_node(network, "r0").nodes) == len(network.nodes) - 1


def test_a_row_too_many_is_refused(tmp_path):
    (table := tmp_path / "long.csv").write_text("1,2,0\n" * 2_000_001)
    assert_refused(lambda: open_file(table), "2,000,001 rows", "2,000,000")


@pytest.mark.parametrize(
    ("sizes", "width", "words"),
    [
        ([2_000_001], 2, "2,000,001 rows"),
        ([1_999_999, 2], 2, "2,000,001 rows"),
        ([2**53], 2, "2,000,000"),
        ([50_000, 1], 1000, "50,001,000 cells"),
    ],
)
def test_a_sample_that_is_too_large_is_refused_before_any_is_drawn(tmp_path, sizes, width, words):
    listed = [{"name": f"c{k}", "truth": GAUSSIAN, "sample": [n]} for k, n in enumerate(sizes)]
    points = {"features": [f"x{k}" for k in range(width)], "values": [], "labels": []}
    assert_refused(lambda: load(scene_file(tmp_path, classes=listed, points=points)), words)


def test_the_steps_of_a_lesson_share_the_limit_on_cells(tmp_path):
    """Or a file of a few lines could ask for 200 samples of the largest size."""
    scene = {"classes": [{"name": "a", "truth": GAUSSIAN, "sample": [2_000_000]}]}
    steps = [{"scene": scene}, *({"changes": {"seed": k}} for k in range(1, 200))]
    lesson = scene_file(tmp_path, kind="lesson", title="Large", steps=steps)
    assert_refused(lambda: load(lesson), "cells", "50,000,000")


READERS = {"a.csv": open_file, "a.bayes": load, "a.bif": read_network}


@pytest.mark.parametrize("name", READERS)
def test_a_file_past_a_gigabyte_is_not_read(tmp_path, name):
    with (path := tmp_path / name).open("wb") as file:
        file.truncate(1_000_000_001)
    assert_refused(lambda: READERS[name](path), "1,000,000,001 bytes", "1,000,000,000")


@pytest.mark.parametrize("name", ["a.csv", "a.bif"])
def test_unpacking_stops_at_the_limit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000_000)
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(b" " * 1_000_000) * 200)
    assert_refused(lambda: READERS[name](path), "unpacked", "1,000,000")
