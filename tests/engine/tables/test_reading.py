import numpy as np
import pytest
from numpy.testing import assert_array_equal

from engine.core import limits
from engine.core.errors import InputError
from engine.files.table_preview import cell_text
from engine.tables import read_table

ROWS = "1.5,2.25,a\n-0.5,3,b\n4,0.125,a\n"
CLEAN = "x,y,k\n" + ROWS
VALUES = [[1.5, 2.25], [-0.5, 3], [4, 0.125]]

SAVED_FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "runs of spaces": "  " + CLEAN.replace(",", "   "),
    "tabs that line columns up": "x\t\ty\tk\n1.5\t2.25\ta\n-0.5\t3\t\tb\n4\t\t0.125\ta\n",
    "spaces around commas": CLEAN.replace(",", " , "),
    "decimal commas, tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas, spaces": CLEAN.replace(",", " ").replace(".", ","),
    "decimal commas, quoted": 'x,y,k\n"1,5","2,25",a\n"-0,5",3,b\n4,"0,125",a\n',
    "padded quotes": '"x", "y", "k"\n"1.5" ,2.25, "a" \n-0.5,3,"b"\n4,0.125,a\n',
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n \n") + ",,\n",
    "last separator": CLEAN.replace("\n", ",\n"),
    "last separator on rows only": "x,y,k\n" + ROWS.replace("\n", ",\n"),
    "title": "Fish, by size\n\n" + CLEAN,
    "title as wide as the table": "Fish from Bergen\n" + CLEAN.replace(",", " "),
    "padded titles": "Fish,,\nRows,3,\n,,\n" + CLEAN,
    "separator hint": "sep=,\n" + CLEAN,
    "group names": "size,size,kind\n" + CLEAN,
    "units": "x,y,k\nmm,kg,text\n" + ROWS,
    "comments": "# it's \"fish\n" + CLEAN.replace("b\n", "b # odd one\n% more\n"),
    "header in a comment": "# " + CLEAN.replace(",", " "),
    "code fence": f"```csv\n{CLEAN}```\n",
    "typographic minus": CLEAN.replace("-", "−"),
    "unnamed row numbers": ",x,y,k\n0,1.5,2.25,a\n1,-0.5,3,b\n7,4,0.125,a\n",
    "named row numbers": "sample,x,y,k\n1,1.5,2.25,a\n2,-0.5,3,b\n3,4,0.125,a\n",
    "header one short": '"x" "y" "k"\n"1" 1.5 2.25 "a"\n"2" -0.5 3 "b"\n"3" 4 0.125 "a"\n',
    "accounts' negatives": CLEAN.replace("-0.5", "(0.5)"),
    "a total": CLEAN + "5,5.375,Total\n",
    "a padded footnote": CLEAN + "\nMeasured in May,,\n",
    "a footnote with a comma": CLEAN + "\nSource: the harbour, 2001\n",
    "a footnote among spaces": CLEAN.replace(",", " ") + "That is all of them\n",
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_the_way_a_table_is_saved_changes_nothing(load, form):
    data = load(SAVED_FORMS[form])
    assert (data.features, data.label_name, data.classes) == (("x", "y"), "k", ("a", "b"))
    assert data.values.tolist() == VALUES
    assert data.labels.tolist() == [0, 1, 0]


def test_semicolons_with_decimal_commas(load):
    assert load("x;y;k\n1,5;2,25;a\n-0,5;3,0;b").values.tolist() == [[1.5, 2.25], [-0.5, 3]]


@pytest.mark.parametrize("top", ["", "\ufeff", "Fish\n", "# fish\n", "Some fish I caught\n\n"])
def test_without_a_header_the_first_row_is_kept(load, top):
    data = load(top + "1,2,a\n3,4,b\n5,6,a")
    assert data.values.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert data.features == ("column 1", "column 2")


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,kind", "5,10,class"])
def test_numbers_can_name_columns(load, header):
    rows = ROWS.replace("4,", "4.5,") * 2
    data = load(f"{header}\n" + (rows if header[-1] != "2" else rows.translate({97: 48, 98: 49})))
    assert data.features == tuple(header.split(",")[:2])
    assert len(data.values) == 6


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
def test_labels_keep_their_text(load, delimiter):
    names = ("x<b", "A&B", "=1+1", "鲑鱼", "group 1", "a, b; c", "None", "-", "Na")
    data = load("".join(f'1.5{delimiter}2{delimiter}"{name}"\n' for name in names))
    assert data.classes == names


def test_a_windows_code_page(load):
    data = load("Länge;Größe;Art\n1,5;2;Möwe\n3;4;Bär\n".encode("cp1252"))
    assert (data.features, data.classes) == (("Länge", "Größe"), ("Möwe", "Bär"))


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a", "NaN", "#N/A", "#DIV/0!", "-", "null"])
@pytest.mark.parametrize("header", ["", "x,y,k\n"])
def test_missing_values_are_nan_and_their_rows_stay(load, gap, header):
    data = load(f"{header}{gap},{gap},a\n{gap},1,b\n{ROWS}")
    assert_array_equal(data.values, [[np.nan, np.nan], [np.nan, 1], *VALUES])


@pytest.mark.parametrize("cell", ["1,234.5", "1.234,5", "1\u00a0234,5", "1'234.5", "1.2345E3"])
def test_thousands_separators_that_leave_no_doubt(load, cell):
    assert load(f"x;y\n{cell};2\n3;4\n").values[0, 0] == 1234.5


def test_thousands_are_settled_by_the_other_columns(load):
    data = load('x,y\n"1,234",2.5\n950,3.5\n')
    assert data.values[:, 0].tolist() == [1234, 950]
    assert data.notes == ("'1,234' in column 'x' is read as thousands",)


def test_a_class_named_like_a_total_keeps_its_last_row(load):
    assert load("1,2,average\n3,4,good\n5,6,average").labels.tolist() == [0, 1, 0]


def test_repeated_names_become_unique(load):
    assert load("x,x,,x (2)\n1.5,2,3,4.5\n").features == ("x", "x (3)", "column 3", "x (2)")


def test_a_row_that_may_not_be_a_comment_is_remarked(load):
    assert "line 3" in load("k,x,y\na,1,2\n#1,3,4\nb,5,6\n").notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of numbers"),
        ("x,y,k\n", "no rows of numbers"),
        (b"PK\x03\x04" + bytes(range(256)), "damaged"),
        (b"\x89PNG" + bytes(range(256)), "not a text file"),
        (CLEAN + "\n1,2\n", "line 6: expected 3 cells, found 2"),
        (CLEAN + "1,5,2,a\n", "line 5: expected 3 cells, found 4"),
        ("x,y,k\n1,2\n" + ROWS, "line 2: expected 3 cells, found 2"),
        ("1,2\n" + ROWS, "line 1 has 2 cells, but line 2 has 3"),
        ("x,y,k\n1,5,2,25,a\n3,5,4,5,b\n", "line 1 has 3 cells, but line 2 has 5"),
        (CLEAN + '1,2,"a\n3,4,b\n', "line 5: a quote"),
        ("x,y,k\nsix,two,a\n" + ROWS, "line 2: 'six' in column 'x'"),
        (CLEAN + CLEAN, "line 5: 'x' in column 'x' is not a number"),
        (CLEAN + "inf,1,a\n", "line 5: a number in column 'x'"),
        (CLEAN + "1,-1e101,a\n", "line 5: -1e\\+101 in column 'y'"),
        ("x;y\n1,5;2\n1.234;3\n", "line 3: '1.234' in column 'x' may be a decimal or thousands"),
        ('x,y,z\n"1,234",2,3\n"2,345",3,4\n', "line 2: '1,234' in column 'x' may be"),
        ("1," * 2000 + "1\n", "2,001 columns is past the limit"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_broken_file_gets_the_line_and_the_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("limit", "what"), [("ROWS", "rows"), ("CELLS", "cells"), ("FILE_BYTES", "bytes")]
)
def test_limits_are_named(load, monkeypatch, limit, what):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"{what} is past the limit of 2"):
        load(CLEAN)


def test_system_errors_pass_through(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("late", "row", "name"),
    [
        ("7;NA;b", [7, np.nan], "b"),
        ("7,5;8;1.5 kg, or so", [7.5, 8], "1.5 kg, or so"),
        ('7;8; "b"', [7, 8], "b"),
        ('7;8;"two\nlines"', [7, 8], "two lines"),
        ("\n;;\n# c;1;2\n7;8;b", [7, 8], "b"),
    ],
)
@pytest.mark.parametrize("usual", ["1.5;2;a\n", "1,5;2;a\n", "1.5;2;a;\n"])
def test_something_new_far_down_a_long_file(load, usual, late, row, name):
    data = load(usual * 400 + late + "\n" + usual * 10)
    assert data.values.shape == (411, 2)
    assert_array_equal(data.values[399:402], [[1.5, 2], row, [1.5, 2]])
    assert data.classes == ("a", name)


def test_line_numbers_hold_in_a_long_file(load):
    with pytest.raises(InputError, match="line 12001: a number"):
        load("1.5,2,a\n\n" * 6000 + "inf,2,a\n")


def test_the_preview_writes_an_infinite_cell_as_a_sign(table_of):
    column = table_of("x,k\n1,a\n1e999,b\n").columns[0]
    assert [cell_text(column, row) for row in (0, 1)] == ["1", "∞"]
