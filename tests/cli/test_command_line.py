import re
import subprocess
import sys

import numpy as np
import pytest
from command_line import ROOT, assert_refused, reported, run, run_apart, saved
from scenes import clouds, drawn, fish, known, normal
from scipy.special import expit
from scipy.stats import multivariate_normal, norm
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

from bayes_gui.cli.main import COMMANDS
from bayes_gui.workspaces import WORKSPACES, workspace_type
from engine.digits.scene import DigitsScene
from engine.lessons.lesson import Lesson, Step
from engine.models import MODELS
from engine.networks.examples import NETWORKS
from engine.scene.ready_scenes import READY
from resources import FOLDER

IRIS = FOLDER / "data" / "iris.csv"


@pytest.fixture
def file_of(tmp_path):
    return lambda scene: saved(scene, tmp_path / "scene.bayes")


@pytest.mark.parametrize(
    ("options", "error"), [((), 0.102), (("--model", "gaussian,shared=true"), 0.108)]
)
def test_ripleys_test_errors(corpus, options, error):
    numbers = reported(corpus / "synth.tr", "--test", corpus / "synth.te", *options)
    assert numbers["test"]["error"] == pytest.approx(error)
    assert numbers["true"] is numbers["bayes"] is None


def test_two_unit_gaussians_give_their_closed_forms(file_of):
    file = file_of(fish(loss=[[0, 5], [1, 0]]))
    numbers = reported(file, "--priors", "2,1", "--at", "-1,3")
    edge = 1 + np.log(2 / 5) / 2
    alarms, misses = 2 / 3 * norm.sf(edge), 1 / 3 * norm.cdf(edge - 2)
    assert numbers["file"] == str(file)
    assert (numbers["classes"], numbers["counts"]) == (["A", "B"], [0, 0])
    assert numbers["priors"] == pytest.approx([2 / 3, 1 / 3])
    assert numbers["training"] is numbers["test"] is None
    expected = {"error": alarms + misses, "risk": alarms + 5 * misses, "auc": norm.cdf(2**0.5)}
    assert numbers["true"] == pytest.approx(expected | {"rejected": 0}, abs=2e-4)
    assert numbers["bayes"]["risk"] == pytest.approx(expected["risk"], abs=1e-4)
    second = expit(-4 - np.log(2))
    assert numbers["at"][0]["risks"] == pytest.approx([5 * second, 1 - second])


@pytest.mark.parametrize("kind", MODELS)
def test_every_model_is_reported_in_both_forms(file_of, kind):
    first, second = np.random.default_rng(0).normal([[[-3, 0]], [[3, 0]]], size=(2, 25, 2))
    file = file_of(drawn(first, second))
    model = "line,weights=0:1:0" if kind == "line" else kind
    if kind == "truth":
        file = file_of(known(normal((-3, 0)), normal((3, 0))))
    options = file, "--model", model, "--at", "-3,0", "--at", "3,0", "--at", "3,?", "--parameters"
    numbers = reported(*options)
    assert numbers["model"]["kind"] == kind
    blind = "A" if kind == "line" else "B"  # it needs both features, so the priors tie
    assert [probe["action"] for probe in numbers["at"]] == ["A", "B", blind]
    is_refitted = any("refitted" in note for note in numbers["notes"])
    assert is_refitted == (not MODELS[kind].has_density and kind != "line")
    assert any("needs both features" in note for note in numbers["notes"]) == (kind == "line")
    assert list(numbers["parameters"]["classes"]) == ["A", "B"]
    # The model is printed in a form that the option takes.
    line = next(line for line in run("report", *options).out.splitlines() if "Model" in line)
    assert reported(file, "--model", line.split()[1])["model"] == numbers["model"]


def test_fitted_parameters_are_the_sample_moments(file_of):
    points = clouds(1, 2, 30)
    fitted = reported(file_of(drawn(*points)), "--parameters")["parameters"]
    for each, cloud in zip(fitted["classes"].values(), points, strict=True):
        np.testing.assert_allclose(each["mean"], cloud.mean(axis=0))
        np.testing.assert_allclose(each["covariance"], np.cov(cloud.T, bias=True))
    assert fitted["count"] == 10


def test_a_missing_feature_is_marginalised_and_set_beside_the_mean_filled_in(file_of):
    truths = ((0, 0), [[1, 0.9], [0.9, 1]]), ((2, 3), [[1, 0], [0, 4]])
    scene = known(*(normal(*truth) for truth in truths))
    probe, blank = reported(file_of(scene), "--at", "0.9,?", "--at", "?,?")["at"]
    assert probe["point"] == [0.9, None]
    assert probe["posterior"][1] == pytest.approx(expit(2 * 0.9 - 2))
    first, second = (multivariate_normal(*truth).pdf((0.9, 1.5)) for truth in truths)
    assert probe["filled_in"]["posterior"][1] == pytest.approx(second / (first + second))
    assert (blank["posterior"], blank["action"], blank["tie"]) == ([0.5, 0.5], "A", True)


def test_an_unobserved_feature_changes_the_scores(file_of):
    file = file_of(known(normal((0, 0)), normal((2, 2)), unobserved=[False, True]))
    numbers = reported(file, "--at", "0,9")
    assert numbers["unobserved"] == numbers["features"][1:]
    assert numbers["true"]["error"] == pytest.approx(norm.cdf(-1), abs=2e-4)
    assert numbers["filled_in"]["values"] == [None, 1]
    assert numbers["at"][0]["posterior"][1] == pytest.approx(expit(-2))
    assert "with the mean filled in" in run("report", file).out


def test_a_threshold_rule_is_reported_with_what_it_reaches(file_of):
    file = file_of(fish(rule={"kind": "neyman-pearson", "false_alarms": 0.05}))
    numbers, edge = reported(file), norm.isf(0.05)
    assert (numbers["rule"]["kind"], numbers["positive"]) == ("neyman-pearson", "B")
    assert numbers["threshold"]["log_ratio"] == pytest.approx(2 * edge - 2, abs=5e-3)
    assert numbers["threshold"]["hits"] == pytest.approx(norm.sf(edge - 2), abs=1e-3)
    assert "false alarms 0.0500" in run("report", file).out


def test_further_actions_are_named_and_reject_is_null(file_of):
    scene = fish(further_actions=["ask"], loss=[[0, 1], [1, 0], [0.05, 0.6]], reject=0.25)
    numbers = reported(file_of(scene), "--at", "-2,0", "--at", "0.3,0", "--at", "1,0")
    assert numbers["actions"] == ["A", "B", "ask", "reject"]
    assert [probe["action"] for probe in numbers["at"]] == ["A", "ask", None]
    assert numbers["at"][2]["risks"] == pytest.approx([0.5, 0.5, 0.325, 0.25])


def test_an_empty_class_keeps_its_place(file_of):
    first, second = clouds(2, 2, 10)
    numbers = reported(file_of(drawn(first, np.empty((0, 2)), second)), "--at", "0,0")
    assert (numbers["counts"], numbers["priors"]) == ([10, 0, 10], [0.5, 0, 0.5])
    assert numbers["at"][0]["posterior"][1] == 0
    assert numbers["notes"] == ["B: no training points, left out"]


def test_a_table_of_one_feature_takes_one_coordinate(tmp_path):
    (file := tmp_path / "lengths.csv").write_text("length,class\n-1,a\n1,a\n1,b\n3,b\n")
    numbers = reported(file, "--at", "1.75", "--at", "?")
    assert numbers["features"] == ["length"]
    assert [p["posterior"][1] for p in numbers["at"]] == pytest.approx([expit(1.5), 0.5])
    assert_refused(run("report", file, "--at", "1,75"), file, "1 coordinate")


@pytest.mark.parametrize(
    ("options", "columns"),
    [(("--x", "3", "--y", "1"), [2, 0]), (("--all-features",), [0, 1, 2, 3])],
)
def test_the_chosen_features_are_fitted(options, columns):
    values, labels = load_iris(return_X_y=True)
    values = values[:, columns]
    peer, point = GaussianNB(var_smoothing=0).fit(values, labels), values[70]
    at = ",".join(map(str, point))
    numbers = reported(IRIS, "--model", "naive-bayes", "--at", at, *options)
    assert numbers["training"]["error"] == pytest.approx(1 - peer.score(values, labels))
    assert numbers["at"][0]["posterior"] == pytest.approx(peer.predict_proba([point])[0])


def test_a_workbooks_sheet_is_chosen(corpus):
    assert reported(corpus / "datasets.xlsx", "--sheet", "mtcars")["features"] == ["mpg", "cyl"]


def test_a_lesson_reports_a_step(file_of):
    file = file_of(Lesson("Two", (Step(fish()), Step(fish(priors=[3, 1])))))
    assert reported(file)["priors"] == [0.5, 0.5]
    assert reported(file, "--step", "2")["priors"] == [0.75, 0.25]
    assert_refused(run("report", file, "--step", "3"), file, "between 1 and 2")


def test_the_digits_report_their_reading_and_cross_validation(file_of):
    file = file_of(DigitsScene(example=3))
    numbers = reported(file)
    assert numbers["digit"]["action"] == "3"
    assert numbers["training"]["error"] < numbers["cross_validated"]["error"] < 0.02
    assert "The digit" in run("report", file).out
    assert_refused(run("report", file, "--model", "knn"), file, "--model")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--model", "jungle"), "jungle"),
        (("--model", "knn,k=0"), "k"),
        (("--model", "knn,depth=2"), "depth"),
        (("--priors", "1,2"), "3 classes"),
        (("--priors", "-1,1,1"), "negative"),
        (("--at", "1"), "2 coordinates"),
        (("--at", "1,nan"), "nan"),
        (("--x", "weight"), "weight"),
        (("--label", "99"), "99"),
        (("--test", "absent.csv"), "absent.csv"),
        (("--step", "1"), "lesson"),
    ],
)
def test_a_bad_option_gives_one_line_that_names_the_file(options, cause):
    assert_refused(run("report", IRIS, *options), IRIS, cause)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.bayes", '{"format": 1,\n"classes": [', "line 2"),
        ("odd.bayes", '{"format": 1, "classes": [{"name": "a"}], "prior": 1}', "prior"),
        ("new.bayes", '{"format": 2}', "newer"),
        ("empty.csv", "", "empty.csv"),
        pytest.param("long" * 99, None, "long", id="overlong name"),
        ("absent.bayes", None, "No such file"),
    ],
)
def test_a_bad_file_gives_one_line(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_text(content)
    assert_refused(run("report", tmp_path / name), name, cause)


@pytest.mark.parametrize(
    "arguments",
    [("report",), ("render", IRIS), ("query",), ("report", IRIS, "--json", "--csv"), ("--what",)],
)
def test_wrong_usage_gives_one_line(arguments):
    assert_refused(run(*arguments), "bayes-explorer")


@pytest.mark.parametrize(
    ("command", "word"), [((), "self-test"), (("report",), "--csv"), (("render",), "--view")]
)
def test_each_command_has_help(command, word):
    status, out, _ = run(*command, "--help")
    assert (status, word in out) == (0, True)


def test_every_option_and_view_is_in_the_manual():
    manual = "".join(
        (ROOT / "docs" / f"{n}.md").read_text("utf-8") for n in ("command-line", "figures")
    )
    usage = "".join(run(*command, "--help").out for command in ((), *zip(COMMANDS)))
    assert {*re.findall(r"--[a-z-]+\b", usage)} <= {*re.findall(r"--[a-z-]+", manual)}
    assert all(
        f"`{name}`" in manual for kind in WORKSPACES for name in workspace_type(kind).figures()
    )


def test_a_network_is_sent_to_query(file_of):
    assert_refused(run("report", file_of(NETWORKS["Dentist"])), "query")


def test_report_imports_no_qt(file_of):
    arguments = "report", file_of(READY["Fish"]()), IRIS, "--parameters", "--csv"
    status, out, imports = run_apart(*arguments, flags=("-X", "importtime"))
    assert (status, len(out.splitlines())) == (0, 3)
    assert "numpy" in imports
    assert not any(name in imports for name in ("PySide6", "shiboken6", "pyqtgraph", "scipy"))


def test_a_reader_that_leaves_early_causes_no_traceback():
    command = [sys.executable, ROOT / "main.py", "report", IRIS, IRIS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("arguments", [("reprot", "fish.csv"), ("fish.csv", "--json")])
def test_a_forgotten_or_mistyped_command_lists_the_commands(arguments):
    assert_refused(run(*arguments), arguments[1], "report, render, query")
