"""A report's scores read as in a textbook: the plain share first, with its count."""

import csv
import io
import re

import numpy as np
import pytest
from command_line import assert_refused, reported, run, saved
from scenes import drawn, fish
from scipy.stats import norm

from engine import Analysis, DigitsAnalysis, DigitsScene, scores_on

LEFT, RIGHT = [(-50, 0)], [(50, 0)]
COSTLY_MISS = [[0, 5], [1, 0]]


def counted_scene(test=(LEFT * 81 + RIGHT * 9, LEFT * 4 + RIGHT * 6), **fields):
    """Trained on one point of each class. Of the test points, 9 of 90 and 4 of 10 are wrong."""
    return drawn(LEFT, RIGHT, test=test, model={"kind": "line", "weights": [0, 1, 0]}, **fields)


def score_rows(*arguments):
    """The cells of the text report's table of scores, by the first of each row."""
    status, out, _ = run("report", *arguments)
    assert status == 0
    block = next(each for each in out.split("\n\n") if "Error" in each)
    heading, *rows = (re.split(r"\s{2,}", line.strip()) for line in block.splitlines())
    return {"": heading} | {row[0]: row[1:] for row in rows}


def test_under_counted_priors_the_error_is_the_plain_share_on_any_set(tmp_path):
    file = saved(counted_scene(), tmp_path / "a.bayes")
    rows = score_rows(file)
    assert list(rows) == ["", "Training", "Test"]  # nothing unknown
    assert rows[""] == ["Wrong", "Error", "95% interval", "AUC"]  # the risk is the error
    assert rows["Test"][:3] == ["13 of 100", "13.0%", "7.8% – 21.0%"]
    assert reported(file)["test"]["error"] == pytest.approx(0.13)
    costly = Analysis(counted_scene(loss=COSTLY_MISS))
    assert scores_on(costly, "test").risk == pytest.approx((9 + 4 * 5) / 100)


def test_other_priors_add_a_labelled_figure_after_the_plain_one(tmp_path):
    file = saved(counted_scene(priors="equal", loss=COSTLY_MISS), tmp_path / "a.bayes")
    rows = score_rows(file)
    test = dict(zip(rows[""], rows["Test"], strict=True))
    assert rows[""][:2] == ["Wrong", "Error"]
    assert (test["Error"], test["At these priors"], test["Risk"]) == ("13.0%", "25.0%", "1.050")
    numbers = reported(file)["test"]
    keys = "error", "risk", "plain_error", "plain_risk"
    assert [numbers[key] for key in keys] == pytest.approx([0.25, 1.05, 0.13, 0.29])


def test_priors_that_match_the_points_add_nothing(tmp_path):
    file = saved(counted_scene(), tmp_path / "a.bayes")
    assert "At these priors" not in score_rows(file, "--priors", "9,1")[""]


def test_the_count_is_given_where_the_weighted_error_is_undefined(tmp_path):
    file = saved(counted_scene(test=[LEFT * 7 + RIGHT], priors="equal"), tmp_path / "a.bayes")
    test = reported(file)["test"]
    assert (test["error"], test["wrong"], test["count"], test["plain_error"]) == (None, 1, 8, 0.125)
    row = score_rows(file)["Test"]
    assert (row[:2], row[3]) == (["1 of 8", "12.5%"], "undefined")


def test_the_csv_counts_the_mistakes_that_a_zero_prior_hides(tmp_path):
    file = saved(counted_scene(), tmp_path / "a.bayes")
    (row,) = csv.DictReader(io.StringIO(run("report", file, "--priors", "1,0", "--csv").out))
    cells = [row[f"test_{key}"] for key in ("wrong", "count", "plain_error", "error")]
    assert cells == ["10", "100", "0.1", "0.0"]


def test_the_bayes_row_describes_one_rule_and_the_least_error_has_its_own(tmp_path):
    file = saved(fish(priors=[2, 1], loss=COSTLY_MISS), tmp_path / "a.bayes")
    rows = score_rows(file)
    cut = 1 + np.log(0.4) / 2
    error = 2 / 3 * norm.sf(cut) + norm.cdf(cut - 2) / 3
    assert rows["Bayes rule"] == rows["True"][:2] == [f"{error:.1%}", "0.317"]
    assert rows["Least true error"] == ["14.5%"]
    bayes = reported(file)["bayes"]
    assert (bayes["rule_error"], bayes["error"]) == pytest.approx((error, 0.144953), abs=2e-4)


def test_only_held_out_points_have_an_interval(tmp_path):
    scene = drawn(LEFT * 5, RIGHT * 5, test=[LEFT, RIGHT])
    numbers = reported(saved(scene, tmp_path / "a.bayes"), "--all-scores")
    assert numbers["training"]["interval"] is numbers["training"]["plain_interval"] is None
    assert numbers["test"]["interval"] and numbers["cross_validated"]["interval"]
    assert scores_on(Analysis(scene), "training").interval is None


def test_the_digits_are_counted_plainly_under_any_priors():
    scores = DigitsAnalysis(DigitsScene(priors=(50.0,) + (1.0,) * 9)).trial().evaluation.scores
    assert scores.plain.error == pytest.approx(scores.wrong / 1797)
    assert scores.error < scores.plain.error / 2  # zeros are easy


@pytest.mark.parametrize("model", ["gaussian", "gaussian,shared=true", "naive-bayes", "mixture"])
def test_covariances_too_large_for_memory_are_refused_with_the_cause(tmp_path, model):
    values = np.random.default_rng(0).integers(0, 999, (96, 600)) / 10
    lines = [",".join([*map(str, row), f"c{k % 32}"]) for k, row in enumerate(values)]
    file = tmp_path / "wide.csv"
    file.write_text("\n".join([",".join([*(f"f{k}" for k in range(600)), "class"]), *lines]))
    ran = run("report", file, "--all-features", "--all-scores", "--model", model)
    assert_refused(ran, "600 × 600", "fewer features")


@pytest.mark.parametrize(
    ("model", "wrong", "error"),
    [
        ("gaussian,shared=true", 111, "44.0%"),
        ("gaussian", 101, "40.1%"),
        ("knn,k=1", 126, "50.0%"),
        ("knn,k=3", 118, "46.8%"),
    ],
)
def test_the_stock_market_of_james_witten_hastie_and_tibshirani(
    corpus, tmp_path, model, wrong, error
):
    heading, *lines = (corpus / "Smarket.csv").read_text().splitlines()
    # One day has two third neighbours, whose votes tie. Down comes first, and so wins it.
    lines.sort(key=lambda line: line.split(",")[-1])
    before, during = tmp_path / "before.csv", tmp_path / "2005.csv"
    for file in before, during:
        rows = [line for line in lines if (line.split(",")[1] == "2005") == (file is during)]
        file.write_text("\n".join([heading, *rows]))
    options = before, "--test", during, "--x", "Lag1", "--y", "Lag2", "--model", model
    assert score_rows(*options)["Test"][:2] == [f"{wrong} of 252", error]
    assert reported(*options)["test"]["error"] == pytest.approx(wrong / 252)
