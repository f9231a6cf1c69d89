import numpy as np
import pytest

from engine.files.opening import open_file
from engine.tables import choose_columns, match_columns, read_table


@pytest.mark.parametrize(
    ("name", "label", "features", "counts"),
    [
        ("synth.tr", "yc", 2, [125, 125]),
        ("synth.te", "yc", 2, [500, 500]),
        ("synth.tr.csv", "yc", 2, [125, 125]),
        ("iris.data", "column 5", 4, [50, 50, 50]),
        ("iris.arff", "class", 4, [50, 50, 50]),
        ("iris.tab", "iris", 4, [50, 50, 50]),
        ("iris_R_rownames.csv", "Species", 4, [50, 50, 50]),
        ("iris-excel-xlsx.xlsx", "Species", 4, [50, 50, 50]),
        ("ex6data2.mat", "y", 2, [383, 480]),
        ("penguins.csv", "species", 7, [151, 123, 68]),
        ("SAheart.txt", "chd", 9, [302, 160]),
        ("Default.csv", "default", 3, [9667, 333]),
        ("faithful.csv", None, 2, [272]),
        ("prml_classification.txt", "column 3", 2, [103, 97]),
        ("banana.dat", "Class", 2, [2924, 2376]),
        ("pima-indians-diabetes.csv", "column 9", 8, [500, 268]),
        ("winequality-red.csv", "quality", 11, [10, 53, 681, 638, 199, 18]),
        ("ex2data1.txt", "column 3", 2, [40, 60]),
        ("optdigits.tes", "column 65", 64, [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]),
        ("esl_mixture_train.csv", "y", 2, [100, 100]),
        ("esl_mixture_means.csv", "y", 2, [10, 10]),
    ],
)
def test_a_public_table_opens_without_choices(corpus, name, label, features, counts):
    data = choose_columns(read_table(corpus / name))
    drawn = ~np.isnan(data.values[:, data.axes]).any(axis=1)
    assert (data.label_name, len(data.features)) == (label, features)
    assert np.bincount(data.labels[drawn]).tolist() == counts
    assert data.is_clear, data.notes


def test_vowels_that_differ_by_case_stay_apart(corpus):
    data = choose_columns(read_table(corpus / "pb52.csv"), "f1", "f2", "vowel")
    assert np.bincount(data.labels).tolist() == [152] * 10
    assert data.values[0, data.axes].tolist() == [240, 2280]


def test_a_test_set_matches_its_training_set(corpus):
    first = choose_columns(read_table(corpus / "synth.tr.csv"))
    table = read_table(corpus / "synth.te")
    test = match_columns(table, first.features, first.axes, first.classes, first.label_name)
    rows = np.column_stack([test.values, test.labels])
    assert np.array_equal(rows, np.loadtxt(corpus / "synth.te", skiprows=1))


def test_a_sheet_with_one_feature_is_a_one_dimensional_problem(corpus):
    assert len(read_table(corpus / "datasets.xlsx").sheets) == 3
    scene = open_file(corpus / "datasets.xlsx", sheet="chickwts").scene
    assert (scene.layout, scene.measured, len(scene.classes)) == ("line", 1, 6)
    assert len(scene.points) == 71
