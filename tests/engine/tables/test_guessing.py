"""Which column is what, on made-up tables in the shapes that courses use."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine import Analysis, Role
from engine.core.errors import InputError
from engine.core.progress import unwatched
from engine.files.opening import open_file, with_test_file
from engine.files.report import report
from engine.files.report_text import as_text
from engine.files.table_preview import Request, attempt, revised
from engine.tables import choose_columns

ROWS = 24
WIDTH, DEPTH = np.random.default_rng(1).normal(size=(2, ROWS)).round(2)
SIZES = {"width": WIDTH, "depth": DEPTH}
COUNT = range(1, ROWS + 1)
SERIALS = [5_003_001 + 7919 * k % 1000 for k in COUNT]
NAMES = [f"name {chr(96 + k)}" for k in COUNT]
WORDS = "sky,wind,sail\nclear,calm,no\nclear,brisk,yes\ngrey,brisk,yes\ngrey,calm,no\nfog,calm,no\n"


def text(columns, header=True):
    """Comma-separated columns. One given as a string of words repeats them in turn."""
    cells = [np.resize(c.split(), ROWS) if isinstance(c, str) else c for c in columns.values()]
    rows = [columns] * header + [map(str, row) for row in zip(*cells, strict=True)]
    return "".join(",".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("columns", "label", "rival"),
    [
        (SIZES | {"smoker": "yes no no", "recovered": "1 0"}, "recovered", None),
        ({"row.names": COUNT, **SIZES, "history": "Present Absent", "chd": "1 0 0"}, "chd", None),
        ({"Survived": "0 1", "Pclass": "1 2 3", **SIZES, "Embarked": "S C Q"}, "Survived", None),
        ({"survived": "0 1", "class": "First Third", **SIZES}, "survived", "class"),
        ({"default": "No Yes", "student": "No No Yes", **SIZES}, "default", None),
        ({"y": "no yes", **SIZES, "arm": "a b c"}, "y", None),
        ({"site": "u v w", **SIZES, "flag": "0 1"}, "flag", "site"),
        ({"r": "0 1", **SIZES, "acid": "0 0 1"}, "acid", "r"),
        ({"party": "red blue", "a": "y n", "b": "y n n", "c": "n y y"}, "party", "c"),
        ({"ones": "1", "k": "1 2 3", **SIZES}, "k", None),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_the_label_and_any_rival(load, columns, label, rival):
    data = load(text(columns))
    assert (data.label_name, data.is_clear) == (label, rival is None)
    if rival:
        assert data.notes[0] == f"'{label}' is taken as the label, but '{rival}' could be"


def test_a_label_after_the_row_numbers(load):
    data = load(text({"n": COUNT, "k": "1 2 3", **SIZES}, header=False))
    assert (data.label_name, np.bincount(data.labels).tolist()) == ("column 2", [8, 8, 8])
    assert data.left_out == {"column 1": "it numbers the rows"}


def test_last_names_that_seldom_repeat_are_no_label(load):
    rows = (f"{k}.5,{k % 7}.5,{k % 3},car {k % 50}x\n" for k in range(60))
    assert load("mpg,mass,origin,name\n" + "".join(rows)).label_name == "origin"


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Customer ID", SERIALS, "an identifier"),
        ("PassengerId", COUNT, "an identifier"),
        ("Serial No.", COUNT, "an identifier"),
        ("subject", [k // 2 for k in range(ROWS)], "an identifier"),
        ("voucher", [f"{'QZ ' * (n % 4 == 0)}{n}" for n in SERIALS], "an identifier"),
        ("who", NAMES, "too many different values"),
        ("country", "Peru", "one value throughout"),
        ("spare", [""] * ROWS, "no values"),
    ],
)
def test_a_column_that_is_left_out_is_named_with_the_reason(load, name, cells, reason):
    data = load(text({name: cells, **SIZES, "class": "p q"}))
    assert (data.features, data.left_out) == (("width", "depth"), {name: reason})
    assert_array_equal(data.values, np.c_[WIDTH, DEPTH])
    assert data.notes == (f"left out: '{name}' ({reason})",)


@pytest.mark.parametrize("name", ["acid", "paid", "number of rooms", "body mass index"])
def test_a_measurement_is_not_mistaken_for_an_identifier(load, name):
    assert name in load(text(SIZES | {name: SERIALS, "class": "p q"})).features


def test_unnamed_serial_numbers_are_no_feature(load):
    data = load(text({"n": SERIALS, "k": "M B", **SIZES}, header=False))
    assert (data.label_name, data.features) == ("column 2", ("column 3", "column 4"))


@pytest.mark.parametrize(
    ("name", "cells", "roles"),
    [
        ("set", "train valid test", [Role.TRAINING, Role.VALIDATION, Role.TEST]),
        ("train", "T T F", [Role.TRAINING, Role.TRAINING, Role.TEST]),
        ("is_test", "0 1 0", [Role.TRAINING, Role.TEST, Role.TRAINING]),
    ],
)
def test_a_split_flag_sets_the_roles_and_is_neither_label_nor_feature(load, name, cells, roles):
    table = text(SIZES | {"k": "1 2", name: cells})
    data = load(table)
    assert (data.label_name, data.features) == ("k", ("width", "depth"))
    assert data.roles.tolist() == roles * 8
    assert data.left_out == {name: "it marks the training and test rows"}
    assert not load(table, label=name).roles.any()


def test_the_result_of_a_test_is_no_split_flag(load):
    data = load(text(SIZES | {"test": "0 1"}))
    assert (data.label_name, data.roles.any()) == ("test", False)


def test_words_become_categories_and_numbers_get_the_axes(load):
    data = load(text({"hue": "red green NA", **SIZES, "doors": "4 10 more", "class": "p q"}))
    assert data.categories == (("green", "red"), (), (), ("4", "10", "more"))
    assert_array_equal(data.values[:3, [0, 3]], [[1, 0], [0, 1], [np.nan, 2]])
    assert (data.axes, data.notes) == ((1, 2), ())


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize("top", ["", "Sailing log for the month of May\n"])
def test_a_table_of_words_alone(load, delimiter, top):
    data = load(top + WORDS.replace(",", delimiter))
    assert (data.features, data.label_name) == (("sky", "wind"), "sail")
    assert data.values.tolist() == [[0, 1], [0, 0], [2, 0], [2, 1], [1, 1]]


def test_words_without_a_header_or_with_row_numbers(load):
    header, *rows = WORDS.splitlines()
    assert len(load("\n".join(rows)).labels) == 5
    numbered = [f",{header}", *(f"{k},{row}" for k, row in enumerate(rows))]
    assert load("\n".join(numbered)).features == ("sky", "wind")


@pytest.mark.parametrize(
    "rows", ["rain,wet yes,yes no,no", "rain yes no yes", "rain,wet yes, no,no ,yes no,no yes,yes"]
)
def test_a_few_words_have_a_header(table_of, rows):
    table = table_of(rows.replace(" ", "\n"))
    assert (table.columns[0].name, len(table.lines)) == ("rain", rows.count(" "))


def test_cells_in_apostrophes_lose_them(load):
    data = load(text({"age": "'20-29' '30-39' '?'", "side": "'left' 'right'", "k": "'-1' '1'"}))
    assert (data.categories, data.classes) == ((("20-29", "30-39"), ("left", "right")), ("-1", "1"))


def test_prose_is_no_table_of_words(load):
    with pytest.raises(InputError, match="no rows"):
        load("Dear all,\nthe boats are in, and so\nwe sail at noon, or at one.\nBring a coat,\nbye")


def test_a_column_can_be_made_categorical_or_numeric(table_of):
    table = table_of(text({"deck": "3 1 2", "doors": "2 4 more", "w": WIDTH, "class": "p q"}))
    data = choose_columns(table, categorical={"deck": True, "doors": False})
    assert (data.categories, data.axes) == ((("1", "2", "3"), (), ()), (1, 2))
    assert_array_equal(data.values[:3, :2], [[2, 2], [0, 4], [1, np.nan]])
    assert data.notes == ("the words in column 'doors' count as missing",)
    many = table_of("".join(f"{k}.5,1.5,p\n" for k in range(101)))
    with pytest.raises(InputError, match="too many different values to be categorical"):
        choose_columns(many, categorical={"1": True})


def test_a_lone_slip_of_case_joins_its_class_and_full_classes_stay_apart(load):
    data = load(text(SIZES | {"fish": ["PERCH", *["perch"] * 11, *["i", "I"] * 6]}))
    assert (data.classes, np.bincount(data.labels).tolist()) == (("perch", "i", "I"), [12, 6, 6])
    assert "'PERCH' in column 'fish' is read as 'perch'" in data.notes


def test_a_sign_in_a_cell_is_kept_and_a_comment_is_cut(load):
    bins = [f"Bin # {'XYZ'[k % 3]}" for k in COUNT]
    for columns in SIZES | {"class": bins}, {"class": bins} | SIZES:
        assert load(text(columns)).classes == ("Bin # Y", "Bin # Z", "Bin # X")
    assert load("1,2,cod # odd\n3,4,cod\n5,6,cod # odd\n7,8,eel").classes == ("cod", "eel")


@pytest.mark.parametrize("header", [True, False])
def test_a_first_line_may_declare_the_separator(load, header):
    data = load("sep=~\n" + text(SIZES | {"class": "a b c"}, header).replace(",", "~"))
    assert (data.classes, data.notes) == (("a", "b", "c"), ())
    assert_array_equal(data.values, np.c_[WIDTH, DEPTH])


@pytest.mark.parametrize("row", [0, 1, 3])
def test_a_note_beside_the_table_is_left_out(load, row):
    lines = [f"{line},,," for line in text(SIZES | {"k": "a b"}).splitlines()]
    lines[row] = lines[row][:-1] + "average,0.31"
    data = load("\n".join(lines))
    assert (data.label_name, data.features, len(data.labels)) == ("k", ("width", "depth"), ROWS)
    assert len(data.left_out) == 2


@pytest.mark.parametrize("header", [True, False])
def test_a_test_file_s_words_are_matched_and_an_unseen_one_is_missing(tmp_path, header):
    (tmp_path / "a.csv").write_text(text({"hue": "red green blue", **SIZES, "k": "p q"}, header))
    (tmp_path / "b.csv").write_text("hue,width,depth,k\n" * header + "Red,1,2,p\npink,3,4,Q\n")
    opened = with_test_file(open_file(tmp_path / "a.csv").scene, tmp_path / "b.csv")
    assert_array_equal(opened.scene.points.values[ROWS:], [[2, 1, 2], [np.nan, 3, 4]])
    assert opened.scene.points.labels[ROWS:].tolist() == [0, 1]
    assert "not seen in training, so missing in 1 row: 'pink'" in opened.notes[-1]


def test_a_report_names_the_label_and_the_features_that_are_not_fitted(tmp_path):
    (tmp_path / "a.csv").write_text(text({"hue": "red green blue", **SIZES, "k": "p q"}))
    numbers = report(Analysis(open_file(tmp_path / "a.csv").scene))
    assert (numbers["label"], numbers["not_fitted"]) == ("k", ["hue"])
    lines = [" ".join(line.split()) for line in as_text(numbers).splitlines()[:3]]
    assert lines == ["Label k", "Features width, depth", "Not fitted hue"]


def test_the_fitted_features_follow_their_names_when_a_column_is_left_out():
    table = text({"a": "u v", "b": "g h i", "c": "m m n", "d": "r s t t", "class": "p q"})
    whole = attempt(Request(table), None, unwatched).scene
    fewer = attempt(Request(table, features=("b", "c", "d")), None, unwatched).scene
    assert revised(whole, fewer).features == (0, 1, 2)
    assert revised(whole.but(features=(0, 1, 2)), fewer).features == ()
