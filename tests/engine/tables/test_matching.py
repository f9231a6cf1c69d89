import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine.core.errors import InputError
from engine.tables import match_columns

NAMED = "a,b,c,k\n1.5,2,3,0\n4.5,5,6,1\n7.5,8,9,0\n"
UNNAMED = NAMED.split("\n", 1)[1]


@pytest.fixture
def match(load, table_of):
    def run(training, test):
        first = load(training)
        return match_columns(
            table_of(test), first.features, first.axes, first.classes, first.label_name
        )

    return run


@pytest.mark.parametrize(
    ("training", "test", "row"),
    [
        (NAMED, "K,c,extra,B,a\n1.0,3,9,2,1", [1, 2, 3]),
        (NAMED, "b,a,k\n2,1,1", [1, 2, np.nan]),
        (NAMED, "a,b,c,answer\n1,2,3,1", [1, 2, 3]),
        (NAMED, "1,2,3,1", [1, 2, 3]),
        (UNNAMED, "1,2,3,1", [1, 2, 3]),
        (UNNAMED, "p,q,r,s\n1,2,3,1", [1, 2, 3]),
        ("k,a,b\ncod,1,2\neel,3,4", "eel,5,6", [5, 6]),
        ("1,1.5,2,0\n2,3.5,4,1\n3,5.5,6,0", "4,7,8,1", [7, 8]),
    ],
)
def test_columns_match_by_name_or_position(match, training, test, row):
    data = match(training, test)
    assert_array_equal(data.values, [row])
    assert data.labels.tolist() == [1]


def test_a_column_of_gaps_keeps_its_position(match):
    data = match(UNNAMED, "1,,3,1\n4,,6,0")
    assert_array_equal(data.values, [[1, np.nan, 3], [4, np.nan, 6]])


def test_classes_that_were_typed_match_numbers(table_of):
    data = match_columns(table_of("x,y,k\n1,2,1\n3,4,2"), ("x", "y"), (0, 1), ("2.0", "1.0"))
    assert data.labels.tolist() == [1, 0]


def test_unlabelled_points_need_no_label(match):
    assert match("x,y\n1.5,2.5", "y,x\n1,2\n1,3").labels.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("a,b,k\n1,2,0\n3,4,7", "line 3: unknown class '7'"),
        ("a,c,k\n1,2,0", "no column 'b'"),
        ("a,b,c\n1,2,0", "no label column"),
        ("1,2,3,4,5,0", "cannot match 5 columns to 3 features"),
        ("a,b,k\n1,2,0\nx,4,1", "line 3: 'x' in column 'a'"),
    ],
)
def test_a_file_that_does_not_match(match, test, message):
    with pytest.raises(InputError, match=message):
        match(NAMED, test)
