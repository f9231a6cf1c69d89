import csv
import io
import json

import pytest
from command_line import assert_refused, reported, run, saved
from msgspec.structs import replace
from scenes import clouds, drawn, fish

from engine.models import MODELS
from engine.scene import edits
from engine.scene.ready_scenes import READY


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.fixture
def handed_in(tmp_path):
    """Two good scenes, with a broken one between them."""
    (tmp_path / "b.bayes").write_text("{")
    two, three = drawn(*clouds(0, 2, 20)), drawn(*clouds(1, 3, 20))
    return (
        saved(two, tmp_path / "a.bayes"),
        tmp_path / "b.bayes",
        saved(three, tmp_path / "c.bayes"),
    )


def test_a_bad_file_is_named_and_the_others_are_reported(handed_in):
    status, out, err = run("report", *handed_in, "--json")
    assert status == 2
    assert [json.loads(line)["file"] for line in out.splitlines()] == [*map(str, handed_in[::2])]
    assert len(err.splitlines()) == 1
    assert err.startswith(f"{handed_in[1]}: line 1")


def test_csv_has_a_row_for_each_file_with_the_numbers_of_json(handed_in):
    status, out, _ = run("report", *handed_in, "--csv", "--at", "0,1")
    first, bad, last = rows = rows_of(out)
    assert status == 2
    assert [row["file"] for row in rows] == [*map(str, handed_in)]
    assert "not valid JSON" in bad["problem"]
    assert bad["training_error"] == first["problem"] == first["class_3"] == first["test_risk"] == ""
    numbers = reported(handed_in[2], "--at", "0,1")
    assert float(last["training_risk"]) == numbers["training"]["risk"]
    assert float(last["at1_posterior_3"]) == numbers["at"][0]["posterior"][2]
    assert (last["at1_action"], last["count_3"]) == (numbers["at"][0]["action"], "20")


def test_a_folder_stands_for_the_scenes_under_it(handed_in, tmp_path):
    (tmp_path / "late").mkdir()
    late = saved(fish(), tmp_path / "late" / "d.bayes")
    (tmp_path / "notes.txt").write_text("no scene")
    rows = rows_of(run("report", tmp_path, "--csv").out)
    assert [row["file"] for row in rows] == [*map(str, (*handed_in, late))]


@pytest.mark.parametrize("name", ["=1+1", "+SUM(A1)", "-2+3", "@x", "\t=1"])
def test_a_name_that_a_spreadsheet_would_compute_stays_text(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    saved(edits.change_class(drawn(*clouds(0, 2, 1)), 0, name=name), "=2+2.bayes")
    (row,) = rows_of(run("report", "=2+2.bayes", "--csv").out)
    assert (row["file"], row["class_1"]) == ("'=2+2.bayes", f"'{name}")
    assert not any(cell.startswith(tuple("=+-@\t")) for cell in row.values())


def test_a_written_table_keeps_any_name_and_tells_excel_its_encoding(tmp_path):
    name = '鮭, "wild"\nA&B'
    file = saved(edits.change_class(drawn(*clouds(0, 2, 9)), 1, name=name), tmp_path / "a.bayes")
    assert run("report", file, "--csv", "-o", tmp_path / "marks.csv") == (0, "", "")
    data = (tmp_path / "marks.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert rows_of(data.decode("utf-8-sig"))[0]["class_2"] == name


def test_the_output_never_replaces_an_input_or_a_scene(handed_in, tmp_path):
    (table := tmp_path / "points.csv").write_text("x,y,class\n0,0,a\n1,1,b\n")
    (link := tmp_path / "marks.csv").symlink_to(table)
    before = table.read_bytes(), handed_in[0].read_bytes()
    assert_refused(run("report", table, "--csv", "-o", link), "input")
    assert_refused(run("report", handed_in[2], "--test", table, "-o", table), "input")
    assert_refused(run("report", "-o", handed_in[0], handed_in[2]), "scene")
    assert (table.read_bytes(), handed_in[0].read_bytes()) == before


def test_a_scene_has_the_same_numbers_alone_and_in_any_batch(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.files.batch.MOST_THREADS", 1)  # so that each follows the one before
    first = READY["Fish"]()
    moved = edits.move_points(first, first.points.labels.argsort()[:3], (1, 1))
    scenes = [first, replace(moved, priors=(1, 4)), replace(moved, unobserved=(True, False))]
    scenes += [replace(s, model=MODELS[k]()) for k in ("mixture", "knn") for s in (first, moved)]
    files = [saved(scene, tmp_path / f"{k}.bayes") for k, scene in enumerate(scenes)]
    together = list(map(json.loads, run("report", *files, "--json").out.splitlines()))
    assert together == list(map(reported, files))
