"""Classifying rows that have no label, and priors by name."""

import csv
import io

import numpy as np
import openpyxl
import pytest
from command_line import assert_refused, reported, run, saved
from sklearn.decomposition import PCA
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from engine import (
    DATASETS,
    Analysis,
    Role,
    open_file,
    parse_model,
    predict,
    project,
    with_test_file,
)
from engine.analysis.transforms import standardised
from engine.scene.edits import remove_points, set_model
from engine.scene.projection import refreshed

X = np.random.default_rng(0).normal(size=(40, 2)) * [1, 50] + np.repeat([[0, 0], [2, 60]], 20, 0)
Y = np.repeat(["fail", "pass"], 20)
TRAINING = "a,b,result\n" + "".join(f"{a},{b},{y}\n" for (a, b), y in zip(X, Y, strict=True))
ROWS = [[0.5, 3], [2.5, 80], [-1.5, 40]]
NAIVE = "--model=naive-bayes"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def training(write):
    return write("training.csv", TRAINING)


def posteriors(numbers):
    return np.array([each["posterior"] for each in numbers["predicted"]])


def cells(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    "rows",
    [
        "a,b\n0.5,3\n2.5,80\n-1.5,40\n",
        "id,B,a,result\n7,3,0.5,?\n8,80,2.5,other\n9,40,-1.5,fail\n",
        "0.5 3\n2.5 80\n-1.5 40\n",
        "0.5,3,fail\n2.5,80,fail\n-1.5,40,pass\n",
        "0.5,3,?\n2.5,80,?\n-1.5,40,?\n",
    ],
)
def test_the_answers_are_scikit_learns(training, write, rows):
    numbers = reported(training, NAIVE, "--predict", write("rows.txt", rows))
    reference = GaussianNB(var_smoothing=0).fit(X, Y)
    assert posteriors(numbers) == pytest.approx(reference.predict_proba(ROWS), abs=1e-5)
    assert [each["action"] for each in numbers["predicted"]] == list(reference.predict(ROWS))
    assert numbers["test"] is None


def test_a_gap_is_marginalised_and_no_row_is_lost(training, write):
    rows = write("rows.csv", "a,b\n0.5,\n?,?\n1,2\n")
    numbers = reported(training, NAIVE, "--priors=pass=3,fail=1", "--predict", rows)
    reference = GaussianNB(var_smoothing=0, priors=[0.25, 0.75]).fit(X[:, :1], Y)
    expected = np.array([*reference.predict_proba([[0.5]]), [0.25, 0.75]])
    assert posteriors(numbers)[:2] == pytest.approx(expected, abs=1e-5)
    assert [each["line"] for each in numbers["predicted"]] == [2, 3, 4]


def test_rows_go_through_the_transforms(training, write):
    scene, rows = open_file(training).scene, write("rows.csv", "a,b\n0.5,3\n1.5,\n")
    expected = predict(scene, rows).posterior  # a Gaussian's are the same in any units
    assert predict(standardised(scene), rows).posterior == pytest.approx(expected, abs=1e-5)


def test_rows_go_through_the_projection():
    scene = open_file(DATASETS["Iris"]).scene
    flat, labels = PCA(2).fit_transform(scene.points.values), scene.points.labels
    expected = GaussianNB(var_smoothing=0).fit(flat, labels).predict_proba(flat)
    analysis = Analysis(set_model(project(scene, "pca"), parse_model("naive-bayes")))
    assert predict(analysis, DATASETS["Iris"]).posterior == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("layout", ["pca", "standardised-pca", "fisher"])
def test_a_projection_whose_points_were_edited_answers_as_the_probe_does(layout):
    whole = project(open_file(DATASETS["Iris"]).scene, layout)
    edited = refreshed(whole, remove_points(whole, np.r_[:45, 100:130]))
    expected = Analysis(edited).posterior(whole.points.columns(whole.axes))
    assert predict(edited, DATASETS["Iris"]).posterior == pytest.approx(expected, abs=1e-8)


def test_blank_rows_are_remarked_and_the_summary_names_the_label(training, write):
    scene = open_file(training).scene
    answers = predict(scene, write("rows.csv", "a,b\n-1,0\n,\n0,1\n\n# so far\n3,90\n,\n\n"))
    assert answers.notes == ("3 blank rows skipped, the first on line 3",)
    assert answers.summary == "Predicted result: “fail” for 2 rows, “pass” for 1 row"
    assert not predict(scene, write("rows.csv", 'a,b,who\n1,2,"x\n\ny"\n3,4,z\n\n')).notes


def test_words_are_matched_by_spelling_and_a_new_one_is_a_gap(write):
    rng, words = np.random.default_rng(1), np.array(["dry", "icy", "wet"])
    codes, labels = rng.integers(3, size=(60, 2)), np.tile(["no", "yes"], 30)
    lines = (f"{a},{b},{y}\n" for (a, b), y in zip(words[codes], labels, strict=True))
    training = write("words.csv", "road,sky,class\n" + "".join(lines))
    rows = write("rows.csv", "sky,road\nwet,icy\nfoggy,wet\n")
    numbers = reported(training, "--predict", rows)
    both, road = CategoricalNB().fit(codes, labels), CategoricalNB().fit(codes[:, :1], labels)
    expected = np.vstack([both.predict_proba([[1, 2]]), road.predict_proba([[2]])])
    assert posteriors(numbers) == pytest.approx(expected)
    assert any("foggy" in note for note in numbers["notes"])
    for lone in "road,sky\nicy,wet\n", "icy wet\n", "day;sky;road\nnext week;wet;icy\n":
        answer = reported(training, "--predict", write("one.txt", lone))
        assert posteriors(answer) == pytest.approx(expected[:1])
    labelled = write("one.csv", "road,sky,class\nicy,wet,no\n")
    tested = with_test_file(open_file(training).scene, labelled).scene
    assert Analysis(tested).sample(Role.TEST).values.tolist() == [[1, 2]]
    assert_refused(run("report", labelled), "one row of words is too few to learn from")
    assert_refused(run("report", write("t.csv", TRAINING), "--predict", labelled), "no column 'a'")


@pytest.mark.parametrize("suffix", [".csv", ".npy"])
def test_a_few_wide_rows_stay_rows(tmp_path, suffix):
    scene = open_file(DATASETS["Digits"], x="20", y="44").scene
    rows, path = scene.points.values[:3], tmp_path / f"rows{suffix}"
    np.save(path, rows) if suffix == ".npy" else np.savetxt(path, rows, "%d", ",")
    expected = Analysis(scene).posterior(rows[:, scene.axes])
    assert predict(scene, path).posterior == pytest.approx(expected)


def test_the_csv_keeps_every_column_as_written_and_computes_nothing(training, write):
    own = [["id", "code", "=name", "b", "a"]]
    own += [[f"{k:05}", f"{10**19 + k}", f'Rö, "{k}"', "1.50", f"-{k}"] for k in range(1200)]
    own[1][2], own[2][2] = "=1+1", "NA"
    csv.writer(text := io.StringIO()).writerows(own)
    written = cells(
        run("report", training, "--csv", "--predict", write("r.csv", text.getvalue())).out
    )
    own[0][2], own[1][2] = "'=name", "'=1+1"
    assert [row[:5] for row in written] == own
    assert written[0][5:] == ["P(fail | x)", "P(pass | x)", "action"]


def test_a_workbooks_identifiers_are_kept(training, tmp_path):
    book = openpyxl.Workbook()
    for row in ["id", "a", "b"], ["007", 0.5, 3], ["008", 2.5, 80]:
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    written = cells(run("report", training, "--csv", "--predict", tmp_path / "rows.xlsx").out)
    assert [(row[0], row[-1]) for row in written[1:]] == [("007", "fail"), ("008", "pass")]


def test_text_names_each_row_and_several_scenes_share_one_csv(training, write, tmp_path):
    rows = write("rows.csv", "who,a,b\nfirst,-1,0\nsecond,3,90\n")
    lines = [
        line.split()[:3] for line in run("report", training, "--predict", rows).out.split("\n")
    ]
    assert ["2", "first", "fail"] in lines
    assert ["3", "second", "pass"] in lines
    wary = saved(open_file(training).scene.but(reject=0.0), tmp_path / "wary.bayes")
    written = cells(run("report", training, wary, "--csv", "--predict", rows).out)
    assert [row[3] for row in written] == ["file", *[str(training)] * 2, *[str(wary)] * 2]
    assert [row[-1] for row in written[1:]] == ["fail", "pass", "reject", "reject"]
    assert reported(wary, "--predict", rows)["predicted"][0]["action"] is None


def test_answers_replace_only_answers(training, write, tmp_path):
    rows = write("rows.csv", "a,b\n0.5,3\n")
    command = "report", training, "--csv", "--predict", rows, "-o"
    assert [run(*command, tmp_path / "out.csv").status for _ in range(2)] == [0, 0]
    assert_refused(run(*command, rows), "this is an input")
    assert_refused(run(*command, write("other.csv", TRAINING)), "left as it is")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("a,c\n1,2\n3,4\n", "no column 'b'"), ("a,b\n1,2\n3,4\n5,six\n", "line 4: 'six'")],
)
def test_bad_rows_are_named(training, write, rows, cause):
    assert_refused(run("report", training, "--predict", write("bad.csv", rows)), "bad.csv", cause)


def test_priors_by_name_take_any_order_and_any_name(write):
    table = write("t.csv", TRAINING.replace("fail", "<=50K").replace("pass", '"well, off"'))
    assert reported(table, "--priors", "Well, off=1/4, <=50K=75%")["priors"] == [0.75, 0.25]


@pytest.mark.parametrize(
    ("priors", "cause"),
    [
        ("fail=1,pas=2", "“pas=2” is not CLASS=WEIGHT; the classes are fail, pass"),
        ("fail=1", "no prior for “pass”"),
        ("fail=1,fail=2", "given twice"),
        ("fail=1,pass=much", "“much” is not a number"),
    ],
)
def test_bad_priors_by_name_are_refused(training, priors, cause):
    assert_refused(run("report", training, "--priors", priors), cause)
