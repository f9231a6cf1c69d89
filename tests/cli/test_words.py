"""Categorical features at the command line."""

import json

import pytest
from command_line import assert_refused, reported, run
from pytest import approx

TOAST = """crust,smell,verdict
dark,smoky,burnt
dark,smoky,burnt
dark,sweet,burnt
golden,smoky,burnt
golden,sweet,fine
pale,sweet,fine
pale,sweet,fine
"""
COUNTING = "--model", "naive-bayes", "--all-features"


@pytest.fixture
def toast(tmp_path):
    (tmp_path / "toast.csv").write_text(TOAST)
    return tmp_path / "toast.csv"


def scene_file(tmp_path, values, **fields):
    points = {"features": ["sky", "wind"], "values": values, "labels": [0, 0, 1, 1], **fields}
    scene = {"format": 1, "classes": [{"name": "in"}, {"name": "out"}], "points": points}
    (path := tmp_path / "days.bayes").write_text(json.dumps(scene))
    return path


def test_a_table_of_words_is_worked_by_word(toast):
    numbers = reported(toast, *COUNTING, "--at", "dark, Smoky", "--at", "?,sweet")
    burnt, fine = 4 / 7 * 4 / 7 * 4 / 6, 3 / 7 * 1 / 6 * 1 / 5
    whole, half = numbers["at"]
    assert numbers["categories"]["crust"] == ["dark", "golden", "pale"]
    assert (whole["point"], half["point"]) == (["dark", "smoky"], [None, "sweet"])
    assert whole["posterior"][0] == approx(burnt / (burnt + fine))
    assert half["posterior"][0] == approx(4 * 2 / 6 / (4 * 2 / 6 + 3 * 4 / 5))
    text = run("report", toast, *COUNTING, "--at", "dark,?", "--parameters").out
    assert "At (dark, ?)" in text
    assert "burnt: P(crust = dark)" in text


@pytest.mark.parametrize("model", ["naive-bayes", "gaussian", "logistic", "knn"])
def test_a_word_beside_numbers_is_not_dropped(model, tmp_path):
    rows = [f"{n},{n % 3},{pair}" for pair in ("oak,tree", "ivy,vine") for n in range(6)]
    (path := tmp_path / "plants.csv").write_text("\n".join(["height,age,leaf,class", *rows]))
    numbers = reported(path, "--all-features", "--model", model + ",k=1" * (model == "knn"))
    assert set(numbers["features"]) == {"height", "age", "leaf"}
    assert numbers["training"]["error"] == 0


def test_an_unseen_word_is_missing_with_a_remark(toast, tmp_path):
    numbers = reported(toast, *COUNTING, "--at", "blue,sweet", "--at", "?,sweet")
    assert numbers["at"][0]["posterior"] == numbers["at"][1]["posterior"]
    assert "crust: “blue” not seen in training, so treated as missing" in numbers["notes"]
    days = [["rain", 3], ["fog", 2], ["sun", 1], ["sun", 2]]
    path = scene_file(tmp_path, days, roles=["training", "test", "training", "training"])
    assert "sky: “fog” not seen in training, so treated as missing" in reported(path)["notes"]


def test_one_categorical_feature_has_an_action_for_each_word(toast):
    numbers = reported(toast, "--model", "naive-bayes", "--features", "smell", "--parameters")
    actions = {each["value"]: each["action"] for each in numbers["regions"]}
    assert actions == {"smoky": "burnt", "sweet": "fine"}
    assert numbers["parameters"]["equation"] is None


def test_a_scene_file_may_give_words_and_their_order(tmp_path):
    days = [["sun", 9], ["rain, heavy", 2], ["sun", 1], ["?", 2]]
    numbers = reported(scene_file(tmp_path, days), "--at", '"rain, heavy",2.5')
    assert numbers["categories"] == {"sky": ["rain, heavy", "sun"]}
    assert numbers["at"][0]["point"] == ["rain, heavy", 2.5]
    ordered = scene_file(tmp_path, days, categories=[["sun", "rain, heavy"], []])
    assert reported(ordered)["categories"] == {"sky": ["sun", "rain, heavy"]}
    assert_refused(run("report", ordered, "--at", "2.5,sun"), "wind", "“sun” is not a number")


@pytest.mark.parametrize(
    ("first", "fields", "cause"),
    [
        (1, {}, "both numbers and words"),
        ("fog", {"categories": [["sun"], []]}, "“fog” is not among"),
        (3, {"categories": [["sun"], []]}, "not 3"),
        ("sun", {"categories": [["sun"]]}, "2 lists"),
        (" ", {}, "a name of its own"),
    ],
)
def test_faulty_words_in_a_scene_file_are_refused(first, fields, cause, tmp_path):
    path = scene_file(tmp_path, [[first, 1], *[["sun", 2]] * 3], **fields)
    assert_refused(run("report", path), path, cause)


def test_the_credit_defaults_of_james_and_others(corpus):
    table = corpus / "Default.csv", "--label", "default", "--features"
    shared = reported(*table, "balance,student", "--model", "gaussian,shared=true")
    assert shared["training"]["confusion"] == [[9644, 252], [23, 81]]
    fit = reported(*table, "balance,student,income", "--model=logistic,penalty=0", "--parameters")
    weights = fit["parameters"]["classes"]["Yes"]
    assert weights["bias"] == approx(-10.8690, abs=5e-5)
    assert weights["weight of balance"] == approx(0.0057365, abs=5e-8)
    assert weights["weight of student = Yes"] == approx(-0.6468, abs=5e-5)


def test_the_south_african_heart_study(corpus):
    options = "--label=chd", "--features=sbp,tobacco,ldl,famhist,obesity,alcohol,age"
    fit = reported(corpus / "SAheart.txt", *options, "--model=logistic,penalty=0", "--parameters")
    weights = fit["parameters"]["classes"]["1"]
    assert weights["bias"] == approx(-4.130, abs=5e-4)
    assert weights["weight of famhist = Present"] == approx(0.939, abs=5e-4)


def test_quinlans_weather(corpus):
    options = "--all-features", "--model=naive-bayes,smoothing=0", "--at=sunny,cool,high,TRUE"
    numbers = reported(corpus / "weather.nominal.arff", *options)
    assert numbers["at"][0]["posterior"][numbers["classes"].index("no")] == approx(0.7954, abs=5e-5)
