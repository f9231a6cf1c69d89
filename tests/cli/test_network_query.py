import json
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import assert_refused, run_apart
from PIL import Image
from pytest import approx

from bayes_gui.cli.main import main
from engine.files.scene_file import save_scene
from engine.networks.examples import NETWORKS
from engine.networks.network import Network
from engine.networks.node import Node

MAIN = Path(__file__).parents[2] / "main.py"
SURE = Network((Node("a=b", (">=7.5", "<7.5"), table=(1, 0)),))


@pytest.fixture
def saved(tmp_path):
    def save(network):
        save_scene(network, tmp_path / "net.bayes")
        return str(tmp_path / "net.bayes")

    return save


def test_given_adds_to_the_saved_evidence(saved, capsys):
    file = saved(NETWORKS["Burglar alarm"].given({"John calls": "yes", "Mary calls": "no"}))
    assert main(["query", file, "--given", "Mary calls=yes", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["beliefs"]["Burglary"] == approx({"yes": 0.284172, "no": 0.715828}, abs=1e-6)
    assert answer["beliefs"]["Mary calls"] == {"yes": 1, "no": 0}
    assert answer["evidence_probability"] == approx(0.0020841)
    assert main(["query", file, "--given", "Mary calls=yes"]) == 0
    assert "Burglary    yes 0.284172   no 0.715828" in capsys.readouterr().out


def test_names_may_hold_equals_signs(saved, capsys):
    assert main(["query", saved(SURE), "--given", "a=b=>=7.5"]) == 0
    assert ">=7.5 (observed)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("observations", "cause"),
    [
        (["a=b=<7.5"], "this evidence is impossible"),
        (["a=b=<7.5", "a=b=>=7.5"], "this evidence is impossible"),
        (["a=b=8"], "no state “8”; it has >=7.5, <7.5"),
        (["c=1"], "no node “c”"),
        (["c"], "NODE=STATE"),
    ],
)
def test_bad_evidence_is_one_line_and_status_2(saved, capsys, observations, cause):
    assert main(["query", saved(SURE), "--json", *(f"--given={o}" for o in observations)]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error
    assert "net.bayes" in error


def test_query_imports_no_qt(saved):
    command = [sys.executable, "-X", "importtime", MAIN, "query", saved(SURE)]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "engine.networks.beliefs" in imports
    assert "PySide6" not in imports


def test_render_draws_the_observed_state_in_its_colour(saved, tmp_path):
    file = saved(NETWORKS["Dentist"].given({"Catch": "no"}))
    subprocess.run([sys.executable, MAIN, "render", file, "-o", tmp_path / "n.png"], check=True)
    with Image.open(tmp_path / "n.png") as image:
        counts = {colour: n for n, colour in image.convert("RGB").getcolors(10**6)}
    assert counts[0xD5, 0x5E, 0x00] > 3 * counts[0x00, 0x72, 0xB2] > 0


def test_render_refuses_a_nodes_view_with_no_node_selected(saved, tmp_path):
    ran = run_apart("render", saved(SURE), "-o", tmp_path / "n.svg", "--view", "network,belief")
    assert_refused(ran, "net.bayes", "none is selected")
