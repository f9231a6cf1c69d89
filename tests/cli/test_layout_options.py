import json

import numpy as np
import pytest

from bayes_gui.cli.main import main

COD, EEL = np.random.default_rng(0).normal(size=(2, 8, 2))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("cod.txt", COD)
    np.savetxt("eel.txt", EEL[:5])
    np.savez("fish.npz", cod=COD, eel=EEL)
    (tmp_path / "age.txt").write_text("young\nold\n" * 4)


@pytest.fixture
def report(capsys):
    def run(arguments):
        assert main(["report", "--json", *arguments.split()]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_report_joins_and_declines(report):
    numbers = report("cod.txt eel.txt --one-class-each")
    assert (numbers["classes"], numbers["priors"]) == (["cod", "eel"], [8 / 13, 5 / 13])
    assert report("cod.txt --labels age.txt")["classes"] == ["young", "old"]
    numbers = report("cod.txt --labels age.txt --test cod.txt --test-labels age.txt")
    assert numbers["test"]["error"] == numbers["training"]["error"]
    assert report("fish.npz")["classes"] == ["cod", "eel"]
    assert report("fish.npz --layout plain")["classes"] == ["points"]
    assert len(report("cod.txt --points-in columns --all-features")["features"]) == 8


def test_render_joins_files(tmp_path):
    assert main(["render", "cod.txt", "eel.txt", "--one-class-each", "-o", "fish.svg"]) == 0
    assert ">eel<" in (tmp_path / "fish.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report cod.txt --one-class-each", "needs a file for each class"),
        ("render cod.txt eel.txt -o a.png", "one FILE is drawn"),
        ("report cod.txt --test-labels age.txt", "needs --test"),
        ("report eel.txt --labels age.txt", "'age.txt' has 8 labels for 5 rows"),
        ("report cod.txt --labels absent.txt", "absent.txt: "),
        ("report cod.txt --labels age.txt -o age.txt", "this is an input"),
        ("report cod.txt eel.txt --one-class-each -o eel.txt", "this is an input"),
    ],
)
def test_a_fault_is_one_line(capsys, arguments, cause):
    try:
        status = main(arguments.split())
    except SystemExit as exit_:
        status = exit_.code
    (line,) = capsys.readouterr().err.splitlines()
    assert status == 2
    assert cause in line
