"""`-o` replaces only what the same command could have written."""

import pytest
from command_line import assert_refused, run, saved
from scenes import clouds, drawn

from engine.files.file_kinds import XMLBIF, other_contents
from engine.networks.examples import NETWORKS
from engine.networks.xmlbif import format_xmlbif

TABLE = "file,weight,class\n1,2,a\n2,3,a\n3,1,b\n4,0,b\n"


@pytest.fixture
def scene(tmp_path):
    return saved(drawn(*clouds(0, 2, 9)), tmp_path / "a.bayes")


@pytest.mark.parametrize(
    ("command", "name", "contents"),
    [
        (["report", "--csv"], "first.csv", TABLE),
        (["report"], "notes.txt", "Features of the fish\n"),
        (["report", "--json"], "scene.json", '{"format": 1, "classes": []}'),
        (["report", "--json"], "settings.json", '{"features": []}'),
        (["render"], "slides.pdf", "%PDF-1.5\n/Creator (LaTeX)\n"),
        (["render"], "logo.svg", '<?xml version="1.0"?><svg/>'),
        (["render"], "table.png", TABLE),
    ],
)
def test_another_kind_of_file_is_left_as_it_is(scene, tmp_path, command, name, contents):
    (output := tmp_path / name).write_text(contents)
    assert_refused(run(*command, "-o", output, scene), name, "left as it is")
    assert output.read_text() == contents


@pytest.mark.parametrize("form", [["--json"], []])
def test_a_tables_report_which_names_its_label_is_replaced(tmp_path, form):
    (table := tmp_path / "table.csv").write_text(TABLE)
    command = "report", table, *form, "-o", tmp_path / "out"
    assert [run(*command).status for _ in range(2)] == [0, 0]


def test_a_report_of_any_form_replaces_a_report_or_an_empty_file(scene, tmp_path):
    (output := tmp_path / "out").touch()
    for form in ["--csv"], ["--json"], [], ["--csv"]:
        before = output.read_bytes()
        assert run("report", scene, scene, *form, "-o", output) == (0, "", "")
        assert output.read_bytes() != before


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_a_figure_replaces_a_figure_and_a_report_does_not(scene, tmp_path, name):
    for _ in range(2):
        assert run("render", scene, "-o", tmp_path / name, "--size", "400x300") == (0, "", "")
    assert_refused(run("report", scene, "-o", tmp_path / name), "holds a figure")


def test_an_exported_network_is_known_again(tmp_path):
    (path := tmp_path / "a.xml").write_bytes(format_xmlbif(next(iter(NETWORKS.values()))))
    assert other_contents(path, XMLBIF) == ""
    assert other_contents(path, "plane") == "a network in XMLBIF"
