import csv
import json

import numpy as np
import pytest

from bayes_gui.cli.main import main
from engine import DATASETS, READY, open_file, save_scene, sweep

IRIS = open_file(DATASETS["Iris"]).scene
FISH = READY["Two fish"]().but(model="logistic", loss=((0, 3), (1, 0)))


@pytest.fixture
def run(tmp_path, capsys):
    def run(scene, *options):
        save_scene(scene, path := tmp_path / "scene.bayes")
        status = main(["report", str(path), *options])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("scene", "name", "values"),
    [
        (FISH, "penalty", [0.1, 1000]),
        (FISH, "features", [1, 6]),
        (FISH, "points", [20, 400]),
        (FISH, "prior", [0.1]),
        (IRIS.but(model="knn"), "k", [1, 9, 99]),
        (IRIS.but(model="knn"), "points", [15, 150]),
    ],
)
def test_the_reports_have_the_numbers_of_the_sweep(run, scene, name, values):
    _, out, _ = run(scene, "--json", "--vary", f"{name}={','.join(map(str, values))}")
    reports = list(map(json.loads, out.splitlines()))
    result = sweep(scene, name, values, bands=False, excess=False)
    assert [each["varied"] for each in reports] == [{name: value} for value in values]
    assert [each["best"] for each in reports] == [value == result.best for value in values]
    for measure in "error", "risk":
        for source in result.sources:
            found = [each[source][measure] for each in reports]
            assert found == pytest.approx(result.curve(source, measure))
        floors = [each["bayes"][measure] if each["bayes"] else np.nan for each in reports]
        assert floors == pytest.approx(result.floor(measure), nan_ok=True)


def test_text_and_csv_have_a_row_for_each_value(run):
    iris = IRIS
    errors = sweep(iris, "covariance", bands=False).curve("cross_validated")
    rows = list(csv.DictReader(run(iris, "--csv", "--vary", "covariance")[1].splitlines()))
    assert [row["varied_covariance"] for row in rows] == ["spherical", "diagonal", "full"]
    assert [float(row["cross_validated_error"]) for row in rows] == pytest.approx(errors)
    assert [row["best"] for row in rows].index("1") == errors.argmin()
    text = run(iris, "--vary", "covariance")[1]
    assert "scene.bayes, covariance=diagonal\n" in text
    for line, error in zip(text.strip().splitlines()[-3:], errors, strict=True):
        assert line.split()[2] == f"{error:.1%}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("k=1", "these can: covariance"),
        ("shrinkage=0,2", "shrinkage"),
        ("shrinkage=", "such as k=1,5,15"),
        ("points=10,151", "at points=151: there are only 150"),
        ("points=2.5", "whole number"),
        ("features=5000", "past the limit"),
        ("prior=2", "between 0 and 1"),
        ("prior=half", "not a number"),
    ],
)
def test_bad_values_name_their_cause(run, text, cause):
    status, out, error = run(IRIS, "--vary", text)
    assert (status, out) == (2, "")
    assert cause in error
