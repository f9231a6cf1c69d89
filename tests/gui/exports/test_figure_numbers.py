"""A figure's numbers are whole, and they are text."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from figure_text import SVG, cut_numbers

from bayes_gui.exports.making import exported, finished
from bayes_gui.exports.request import ExportRequest
from bayes_gui.style.lettering import TextStyle
from bayes_gui.workspaces import WORKSPACES, workspace_type
from engine import DATASETS, Network, Node, Scene, open_file
from engine.core.errors import InputError
from engine.scene import edits
from engine.scene.ready_scenes import READY
from engine.scene.scene import SceneClass

pytestmark = pytest.mark.usefixtures("qapp")

CRAMPED = {"size": (280, 190), "text_scale": 3}


def islands(classes):
    """So far apart that every point is classified rightly. Class k has 101 + k points."""
    random = np.random.default_rng(4)
    scene = Scene(tuple(SceneClass(f"kind {k + 1}") for k in range(classes)))
    for k in range(classes):
        places = random.normal(size=(101 + k, 2)) + 30 * np.array(divmod(k, 6))
        scene = edits.add_points(scene, places, k)
    return scene


def with_parents(*sizes):
    parents = [Node(f"P{k}", tuple(f"s{i}" for i in range(n))) for k, n in enumerate(sizes)]
    table = ((0.0001234, 0.9998766),) * int(np.prod(sizes))
    child = Node("Child", ("a", "b"), tuple(each.name for each in parents), table)
    return Network((*parents, child)).viewed(selected="Child")


def figure(scene, views, suffix=".svg", **settings):
    return finished(exported(ExportRequest(scene, tuple(views.split(",")), **settings), suffix))


def texts(data):
    return [each.text for each in ElementTree.fromstring(data).iter(f"{SVG}text")]


@pytest.mark.parametrize(("classes", "settings"), [(10, {}), (10, CRAMPED), (32, {})])
def test_a_confusion_matrix_is_whole_under_the_plane(classes, settings):
    data = figure(islands(classes), "plane,confusion", **settings)
    assert cut_numbers(data) == []
    assert {str(101 + k) for k in range(classes)} <= set(texts(data))
    assert texts(data).count("0") >= classes * (classes - 1)


@pytest.mark.parametrize(
    ("kind", "view"),
    [(kind, view) for kind in WORKSPACES for view in workspace_type(kind).figures()],
)
def test_no_view_cuts_a_number_when_it_is_cramped(kind, view):
    scene = with_parents(2, 3) if kind == "network" else workspace_type(kind).first_scene()
    if table := {"counts": "Houseplants", "matrix": "Wine", "ranking": "Wine"}.get(view):
        scene = open_file(DATASETS[table]).scene
    assert cut_numbers(figure(scene, view, **CRAMPED)) == []


def test_the_side_views_of_many_classes_are_whole():
    data = figure(islands(32), "probe,scores,roc,card", **CRAMPED)
    assert cut_numbers(data) == []
    assert texts(data).count("covariance") == 32


def test_a_long_table_is_whole_and_an_endless_one_is_refused():
    data = figure(with_parents(11, 11), "table")
    assert (cut_numbers(data), texts(data).count("0.0001234")) == ([], 121)
    with pytest.raises(InputError, match="rows in a figure's table"):
        figure(with_parents(11, 10, 10), "table")


def test_a_shortened_text_keeps_or_drops_each_number_whole():
    text, numbers = "104 of 1,250 at -3.5e-08, or 12.5%", r"-?\d[\d.,e-]*\d%?|-?\d"
    shortened = {TextStyle().cut(text, room) for room in range(300)}
    found = {number for each in shortened for number in re.findall(numbers, each)}
    assert found == {"104", "1,250", "-3.5e-08", "12.5%"}
    assert {"104 of …", text} <= shortened


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_all_the_text_of_a_pdf_can_be_searched():
    scene = edits.change_class(READY["Fish"](), 0, name="(A-1) 2:3; 4x5 -> 6,789.0")
    views = "plane,roc,scores,probe,confusion"
    pdf = figure(scene, views, ".pdf")
    read = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True)
    found, wanted = "".join(read.stdout.decode().split()), texts(figure(scene, views))
    assert scene.names[0] in wanted
    assert [each for each in wanted if "".join(each.split()) not in found] == []
