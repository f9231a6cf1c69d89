import datetime
import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import (
    ARFF,
    BODY,
    CSV,
    FORMATS,
    LABELS,
    NAMES,
    ROWS,
    VALUES,
    mat,
    npy,
    npz,
    xlsx,
    zipped,
)
from scipy.sparse import csc_array

from engine.core import limits
from engine.core.errors import Cancelled, InputError
from engine.core.points import Role
from engine.files.opening import open_file, with_test_file
from engine.tables import NO_LABEL, choose_columns, read_table, read_text

TABLE = [NAMES, *ROWS]


def is_the_sample(data):
    return (data.values.tolist(), data.labels.tolist()) == (VALUES.tolist(), LABELS.tolist())


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_told_by_its_content_and_reads_alike(load, name):
    data = load(FORMATS[name])
    assert is_the_sample(data)
    assert data.is_clear


def test_pasted_cells():
    cells = CSV.replace(",", "\t").replace("1.234", "1,234").replace(".", ",")
    assert is_the_sample(choose_columns(read_text(cells.replace("\n", "\r\n"))))


@pytest.mark.usefixtures("in_process")
class TestWorkbooks:
    @pytest.mark.parametrize(
        "rows",
        [
            [[], [None, "Fish"], [], *([None, *row] for row in TABLE)],
            [["# caught in May"], *TABLE, [], ["Source: the harbour"]],
            [*TABLE, [6.234, 12.375, "Total"]],
            [[str(cell) for cell in row] for row in TABLE],
            [[line] for line in CSV.split()],
            [["day", *NAMES], *([datetime.date(2020, 1, 1), *row] for row in ROWS)],
        ],
        ids=["offset", "remarks", "total", "numbers as text", "csv in one column", "dates"],
    )
    def test_the_layout_changes_nothing(self, load, rows):
        data = load(xlsx(fish=rows))
        assert data.features == ("x", "y")
        assert is_the_sample(data)

    def test_a_row_with_only_its_label_stays(self, load):
        data = load(xlsx(fish=[*TABLE[:2], [None, None, "b"], *TABLE[2:]]))
        assert_array_equal(data.values[:3], [VALUES[0], [np.nan, np.nan], VALUES[1]])

    def test_a_merged_label_serves_all_its_rows(self, load):
        data = load(xlsx(lambda book: book["fish"].merge_cells("C2:C4"), fish=TABLE))
        assert data.labels.tolist() == [0, 0, 0, 1]

    def test_a_name_may_start_like_a_comment(self, load):
        assert load(xlsx(fish=[["% fat", "# legs", "k"], *ROWS])).features == ("% fat", "# legs")

    def test_the_first_sheet_with_a_table_is_read_unless_one_is_named(self, table_of):
        book = xlsx(notes=[["About fish"]], fish=TABLE, More=[["p", "q"], [1.5, 2.5]])
        data = choose_columns(table_of(book))
        assert is_the_sample(data)
        assert not data.is_clear
        for sheet in "more", "3":
            assert choose_columns(table_of(book, sheet=sheet)).values.tolist() == [[1.5, 2.5]]
        with pytest.raises(InputError, match="no sheet 'cod'; there are 'notes', 'fish', 'More'"):
            table_of(book, sheet="cod")

    def test_an_error_gives_the_row(self, load):
        with pytest.raises(InputError, match="line 8: 'six' in column 'x'"):
            load(xlsx(fish=[[], [], *TABLE, ["six", 1, "a"]]))


def test_a_cell_in_the_far_corner_is_refused(load):
    with pytest.raises(InputError, match="past the limit of 50,000,000 cells"):
        load(xlsx(lambda book: book["fish"].cell(2**20, 2**14, "stray"), fish=TABLE))


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize("write", [mat, npz])
@pytest.mark.parametrize(
    "arrays",
    [
        {"X": VALUES.T, "y": LABELS},
        {"data": VALUES, "labels": np.array(list("abab"))},
        {"x": VALUES.T, "t": np.eye(2)[LABELS].T},
        {"x": VALUES[:, 0], "y": VALUES[:, 1], "group": LABELS},
        {"Xval": VALUES + 1, "X": VALUES, "y": LABELS, "yval": (1 - LABELS)[:3]},
        {"images": VALUES[:, :, None], "target": LABELS, "seed": np.array(7)},
    ],
    ids=["lying", "words", "one-hot", "vectors", "two sets", "images"],
)
def test_arrays_as_they_are_commonly_named(load, write, arrays):
    assert is_the_sample(load(write(**arrays)))


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize(
    "content",
    [
        mat(fish={"X": csc_array(VALUES), "y": np.array(list("abab"), object)}),
        npy(np.array(list(map(tuple, ROWS)), "f8,f8,U1")),
    ],
    ids=["structure, sparse and cells", "records"],
)
def test_arrays_inside_other_things(load, content):
    assert is_the_sample(load(content))


def test_a_pickle_is_never_loaded(load, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    for content in npy(np.array([Trap()] * 2)), npz(X=np.array([Trap()] * 2)):
        with pytest.raises(InputError, match="could run code"):
            load(content)
    assert not (tmp_path / "sprung").exists()


def test_arff_with_quotes_gaps_weights_and_sparse_rows(load):
    data = load(
        "@RELATION 'r'\n@ATTRIBUTE 'body mass' REAL\n@attribute site {1, 2}\n"
        "@attribute y integer\n@attribute kind {'sea, bass', 'o\\'cod', eel} % three\n@data\n"
        "1.5, 2, 3, eel % a remark\n?,1,4,'o\\'cod', {2}\n\n{0 7, 1 2}\n8 1 9 eel\n"
    )
    assert (data.features, data.categories) == (("body mass", "site", "y"), ((), ("1", "2"), ()))
    assert data.classes == ("sea, bass", "o'cod", "eel")
    assert_array_equal(data.values, [[1.5, 1, 3], [np.nan, 0, 4], [7, 1, 0], [8, 0, 9]])
    assert data.labels.tolist() == [2, 1, 0, 2]


@pytest.mark.parametrize(
    "header",
    [
        "@relation r\n@attribute k {0,1}\n@attribute w real\n@attribute x real\n"
        "@attribute class {u,v}\n@outputs k\n@data\n",
        "k\tw\tx\tclass\n0 1\tc\tc\td\nclass\t\t\tmeta\n",
    ],
    ids=["keel", "orange"],
)
def test_a_declared_label_comes_before_a_likely_name(load, header):
    data = load(header + "1\t1.5\t2\tu\n0\t2.5\t3\tv\n")
    assert (data.label_name, data.classes, data.labels.tolist()) == ("k", ("0", "1"), [1, 0])


def test_orange_meta_columns_are_no_features(load):
    assert load("n\tx\ty\nc\tc\tc\nmeta\t\t\n7.5\t1.5\t2.5\n").features == ("x", "y")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF + BODY + "1,2\n", "line 11: expected 3 cells, found 2"),
        (ARFF + "{9 1}\n", "line 7: '9' is no attribute"),
        (ARFF.replace("x real", "x"), "line 3: an attribute needs"),
        (ARFF, "no rows"),
        (FORMATS["xlsx"][:-40], "damaged"),
        (FORMATS["npy"][:-8], "cut short"),
        (b"MATLAB 7.3".ljust(124) + b"\0\2IM" + bytes(512), "save it with -v7"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "holds 2 files"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_broken_file_gets_its_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize("content", [gzip.compress(bytes(9000)), FORMATS["xlsx"]], ids=len)
def test_the_limit_holds_for_the_unpacked_size(load, monkeypatch, content):
    monkeypatch.setattr(limits, "FILE_BYTES", len(content) + 1)
    with pytest.raises(InputError, match=r"bytes.* is past the limit"):
        load(content)


def test_progress_rises_and_can_cancel(tmp_path):
    def cancel(fraction):
        raise Cancelled

    (path := tmp_path / "fish").write_text(CSV + BODY * 6000)
    read_table(path, progress=(told := []).append)
    assert 0 < told[0] < told[1] < told[-1] < 1
    for content in path.read_bytes(), FORMATS["xlsx"]:
        path.write_bytes(content)
        with pytest.raises(Cancelled):
            read_table(path, progress=cancel)


def test_each_guess_can_be_overruled(table_of):
    def read(content, label=None, features=None, **form):
        return choose_columns(table_of(content, **form), label=label, features=features)

    assert read("5,10,k\n" + BODY, header=1).features == ("5", "10")
    assert read("2019,2020,c\n" + BODY * 2, header=0).values[0].tolist() == [2019, 2020]
    assert read("p,q,r\nx,y,k\n" + BODY, header=1).features == ("p", "q")
    assert read("1,5\n2,5\n", delimiter=";").values.tolist() == [[1.5], [2.5]]
    assert read("1,234\t5\n", decimal_mark=",").values[0, 0] == 1.234
    assert read("1,234\t5\n", decimal_mark=".").values[0, 0] == 1234
    assert read("1,2,я".encode("koi8-r"), encoding="koi8-r").classes == ("я",)
    assert read(CSV, label=NO_LABEL).classes == ("points",)
    assert read(CSV, features=["y"]).features == ("y",)


@pytest.mark.parametrize(
    "text",
    [
        "sex,site,x,y\nf,u,1.5,2\nm,v,2.5,3.5\n",
        "2019,2020,kind\n" + BODY * 2,
        "x,y,z,k\n1.5,2,3,a\n2.5,3,six,b\n",
        "x,y,k\n1.5,two,a\n2.5,six,b\n",
    ],
)
def test_a_doubtful_guess_is_not_clear(load, text):
    data = load(text)
    assert data.notes
    assert not data.is_clear


def test_a_name_in_every_row_is_neither_label_nor_slow_to_keep(table_of):
    table = table_of("x,y,k,name\n" + "".join(f"{i}.5,2,{i % 2},n{i}\n" for i in range(20_000)))
    data = choose_columns(table)
    assert (data.label_name, data.values[-1, 0]) == ("k", 19_999.5)
    assert len(table.column("name").words) < 10_000


def test_one_feature_and_its_test_file(tmp_path):
    (first := tmp_path / "a").write_text("mass,kind\n1.5,u\n2.5,u\n7,v\n8,v\n")
    (second := tmp_path / "b").write_text("kind,mass\nv,9\nu,?\n")
    scene = with_test_file(open_file(first).scene, second).scene
    assert (scene.layout, scene.measured) == ("line", 1)
    test = scene.points.take(scene.points.roles == Role.TEST)
    assert_array_equal(test.values[:, 0], [9, np.nan])
    assert test.labels.tolist() == [1, 0]
    assert np.isfinite(scene.points.values[:, 1]).all()
