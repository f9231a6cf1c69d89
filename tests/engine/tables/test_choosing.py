import numpy as np
import pytest

from engine.core.errors import InputError

FISH = "a,b,c,kind\n1.5,2,3,cod\n4.5,5,6,eel\n7.5,8,9,cod\n"


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Class,x,y,k\n5,1.5,2,a\n6,3.5,4,b", "Class"),
        ("true_label,x,y,k\n5,1.5,2,a\n6,3.5,4,b", "true_label"),
        ("j,x,y,k\nu,1.5,2,a\nv,3.5,4,b", "k"),
        ("j,x,y,k\nu,1.5,2,0\nv,3.5,4,1\nu,5,6,0", "k"),
        ("j,x,y,k\n1,1.5,2,0\n1,3.5,4,1\n2,5,6,0", "k"),
        ("j,x,y\n1,1.5,2\n1,3.5,4\n2,5,6", "j"),
        ("x,y,k,seen\n1.5,2,a,yes\n3.5,4,b,yes", "k"),
        ("x,y,k\n1.5,2,a\n3.5,4,a", "k"),
        ("dose,x,y\n5 mg,1.5,2\n5 mg,3.5,4\n9 mg,5,6\n9 mg,7,8", "dose"),
        ("x,y,z\n1.5,2,7\n3.5,4,8\n5,6,9", None),
        ("x,y\nFiat,1.5,2\nMazda,3.5,4", None),
    ],
)
def test_the_label_is_guessed(load, text, label):
    assert load(text).label_name == label


def test_a_guessed_label_with_one_value_is_remarked(load):
    assert "'seen' is taken as the label" in load("x,y,k,seen\n1,2,0,yes\n3,4,1,yes").notes[0]


def test_without_a_label_there_is_one_class(load):
    data = load("1.5,2\n3.5,4")
    assert (data.classes, data.labels.tolist()) == (("points",), [0, 0])


@pytest.mark.parametrize(
    ("cells", "classes", "labels"),
    [
        ("1.0 -1.0 +1", ("-1", "1"), [1, 0, 1]),
        ("42 7 42", ("7", "42"), [1, 0, 1]),
        ("-0.0 1e0 0", ("0", "1"), [0, 1, 0]),
        ("eel 2 cod eel", ("eel", "2", "cod"), [0, 1, 2, 0]),
        ("inf ok inf", ("inf", "ok"), [0, 1, 0]),
    ],
)
def test_numeric_classes_are_sorted_and_words_keep_their_order(load, cells, classes, labels):
    data = load("".join(f"1.5,2.5,{cell}\n" for cell in cells.split()))
    assert (data.classes, data.labels.tolist()) == (classes, labels)


def test_unlabelled_rows_and_labels_alike_are_remarked(load):
    data = load("1,2,i\n3,4,\n5,6,I\n7,8,NA")
    assert (data.classes, data.values.tolist()) == (("i", "I"), [[1, 2], [5, 6]])
    assert data.notes == (
        "2 rows without a label left out",
        "labels that differ only by case are kept apart: 'i' and 'I'",
    )


@pytest.mark.parametrize(
    ("choices", "axes"),
    [({}, (0, 1)), ({"x": "C", "y": "1"}, (2, 0)), ({"y": "a"}, (1, 0)), ({"x": "b"}, (1, 0))],
)
def test_axes_by_name_or_number(load, choices, axes):
    data = load(FISH, **choices)
    assert (data.features, data.axes) == (("a", "b", "c"), axes)


def test_an_exact_name_comes_first(load):
    assert load("a,A,b\n1.5,2.5,3.5", x="A").axes == (1, 0)


@pytest.mark.parametrize("text", ["1,5,a\n2,7,b\n3,4,a", "x,y,z\n1,5,0.5\n2,7,1.5\n3,4,2.5"])
def test_a_coordinate_that_counts_up_stays(load, text):
    assert load(text).values[:, 0].tolist() == [1, 2, 3]


def test_row_numbers_can_be_asked_for(load):
    assert load("id,a,b\n1,1.5,2.5\n2,3.5,4.5", x="id").features == ("id", "a", "b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FISH.replace("4.5", "4.5x"), "line 3: '4.5x' in column 'a'"),
        ("oops,2,3,a\n4.5,5,6,b\n7.5,8,9,a", "line 1: 'oops'"),
        ("1.5,2,0\n3.5,4,l\n5.5,6,1\n7.5,8,0", "line 2: 'l'.*choose this column as the label"),
        ("p,a,b,k\n$1.50,1,2,u\n$2.75,3,4,v", "line 2: '\\$1.50' in column 'p'"),
    ],
)
def test_a_stray_word_shifts_neither_axes_nor_label(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_stray_word_off_the_axes_is_missing_and_remarked(load):
    data = load(FISH.replace("6", "six"))
    assert np.isnan(data.values[1, 2])
    assert "line 3: 'six'" in data.notes[0]


def test_a_chosen_label_may_mix_numbers_and_words(load):
    assert load("1,2,1\n3,4,2\n5,6,3+", label="3").classes == ("1", "2", "3+")


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        (FISH, {"x": "d"}, "no column 'd'; there are 'a', 'b', 'c', 'kind'"),
        (FISH, {"x": "0"}, "no column '0'"),
        (FISH, {"x": "a", "y": "1"}, "'a' is chosen twice"),
        (FISH, {"x": "a", "label": "a"}, "'a' is chosen twice"),
        ("x,class\na,1\nb,2", {}, "no feature besides the label"),
        ("x,y,class\n1,2,\n3,4,", {"label": "class"}, "is empty"),
        ("".join(f"1,2,c{i}\n" for i in range(33)), {}, "limit of 32 classes"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_choices_that_cannot_be_met(load, text, choices, message):
    with pytest.raises(InputError, match=message):
        load(text, **choices)
