"""LIBSVM, Orange's short headers, ARFF's declared values, and formats that are not read."""

import bz2
import gzip
import pickle
import tarfile

import numpy as np
import pandas as pd
import pytest
from samples import CSV, written, zipped

from engine import Analysis, Points, Role, Scene, SceneClass, open_file, with_test_file
from engine.core import limits
from engine.core.errors import InputError
from engine.files.export import points_as_csv
from engine.scene.feature_set import fit_exactly
from engine.tables import libsvm, orange


def test_libsvm_leaves_out_zeros(load):
    data = load("# fish\n+1 1:0.5 3:1e1\n\n-1 2:7 # a remark\n+1\n-1 qid:4 1:2 2:3 3:4\n")
    assert data.values.tolist() == [[0.5, 0, 10], [0, 7, 0], [0, 0, 0], [2, 3, 4]]
    assert (data.classes, data.labels.tolist()) == (("-1", "1"), [1, 0, 1, 0])
    assert data.features == ("feature 1", "feature 2", "feature 3")


@pytest.mark.parametrize("first", [0, 1])
def test_libsvm_reads_the_same_in_blocks_of_different_widths(load, monkeypatch, first):
    monkeypatch.setattr(libsvm, "BLOCK_LETTERS", 60)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 5)) * (rng.random((30, 5)) < 0.5)
    pairs = (" ".join(f"{k}:{v}" for k, v in enumerate(row, first) if v) for row in values)
    data = load("".join(f"{k % 3} {text}\n" for k, text in enumerate(pairs)))
    assert np.array_equal(data.values, values)


def test_a_libsvm_test_file_has_zeros_for_features_that_it_never_lists(tmp_path):
    (tmp_path / "a").write_text("1 1:1 2:2 3:3\n2 1:4 2:5 3:7\n")
    (tmp_path / "a.t").write_text("2 1:9.5\n")
    points = with_test_file(open_file(tmp_path / "a").scene, tmp_path / "a.t").scene.points
    assert points.take(points.roles == Role.TEST).values.tolist() == [[9.5, 0, 0]]


@pytest.mark.parametrize("row", ["1 2:1 1:1", "1 1:x", "1 7", "1,2 1:1", "1 99999999999999:1"])
def test_a_bad_libsvm_row_is_named(load, row):
    with pytest.raises(InputError, match=r"^line 5: .* LIBSVM"):
        load("1 1:1 2:2\n-1 1:3 2:4\n" * 2 + f"{row}\n1 1:1 2:2\n")


def test_libsvm_keeps_to_the_limits(load, monkeypatch):
    assert len(load(f"1 1:1.5\n2 {limits.COLUMNS - 1}:1\n").features) == limits.COLUMNS - 1
    with pytest.raises(InputError, match="columns is past the limit"):
        load("1 1:1.5\n2 2000000000:1\n")
    monkeypatch.setattr(limits, "CELLS", 100)
    with pytest.raises(InputError, match="cells is past the limit"):
        load("1 1:1.5\n2 50:1\n")


def test_times_of_day_are_not_libsvm(table_of):
    assert not table_of("1 10:45\n2 11:05\n3 9:30\n").declared.is_sparse


@pytest.mark.parametrize(
    "header",
    [
        "cD#mark,mC#year,C#x,y,D#site,i#code",
        "mark,year,x,y,site,code\ncD,mC,C,,D,i",
        "mark,year,x,y,site,code\nd,c,c,c,d,c\nclass,meta,,,,ignore",
    ],
)
@pytest.mark.parametrize("delimiter", ",\t")
def test_each_of_oranges_headers_is_obeyed(load, header, delimiter):
    rows = "".join(f"{k % 3},{1990 + k},{k / 2},{k % 5}.5,{k % 2},{k * 7}\n" for k in range(12))
    data = load(f"{header}\n{rows}".replace(",", delimiter))
    assert (data.label_name, data.classes) == ("mark", ("0", "1", "2"))
    assert (data.features, data.categories) == (("x", "y", "site"), ((), (), ("0", "1")))
    assert len(data.labels) == 12


def test_grades_and_languages_are_not_oranges_letters():
    assert not orange.is_orange(["maths,art", "C,D", "A,B", "C,C", "B,A"])
    assert not orange.is_orange(["Java mark,C# mark,C#", "1,2,3", "4,5,6"])


@pytest.mark.parametrize("copies", [2, 3000])  # the second goes past the block read cell by cell
@pytest.mark.parametrize("values", [("1.1", "1.10"), ("01", "1"), ("NA", "none"), ("a", "A")])
def test_arffs_declared_values_are_text(load, values, copies):
    listed = ",".join(values)
    header = f"@relation r\n@attribute x real\n@attribute f {{{listed}}}\n@attribute k {{{listed}}}"
    rows = "".join(f"1.5,{value},{value}\n" for value in values) * copies
    data = load(f"{header}\n@data\n{rows}2,?,{values[0]}\n")
    assert (data.classes, np.bincount(data.labels).tolist()) == (values, [copies + 1, copies])
    assert data.categories == ((), tuple(sorted(values)))
    assert [data.categories[1][int(code)] for code in data.values[:2, 1]] == list(values)
    assert np.isnan(data.values[-1, 1])


@pytest.mark.parametrize("fitted", [(0, 1), (2, 0, 1), (0, 1, 2, 3)])
def test_exported_categories_reopen_the_same(tmp_path, fitted):
    categories = (), ("01", "1", "1.5"), ("=A1", "NA", "none"), ("5 mg", "No", "no")
    values = np.random.default_rng(0).integers(3, size=(30, 4)) + np.array([0.5, 0, 0, 0])
    values[3, 2] = np.nan
    points = Points(tuple("wxyz"), values, np.arange(30) % 2, np.zeros(30, int), categories)
    scene = fit_exactly(Scene((SceneClass("a"), SceneClass("b")), points), fitted)
    (path := tmp_path / "points.csv").write_bytes(points_as_csv(Analysis(scene)))
    again = open_file(path).scene
    assert (again.points.categories, again.fitted) == (categories, fitted)
    assert np.array_equal(again.points.values, values, equal_nan=True)
    assert b'"=' not in path.read_bytes()


FRAME = pd.DataFrame({"x": [1.5, 2.5], "y": [1, 2]})


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a", gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data file.*write.csv"),
        ("a.rda", bz2.compress(b"RDX2\nX\n\0\0\0\2"), "R data file.*load"),
        ("a", gzip.compress(b"X\n\0\0\0\3\0\4"), "R object.*readRDS"),
        ("a", b"PAR1\x15\4\x15", "Parquet.*read_parquet"),
        ("a", pickle.dumps(FRAME), "pickle.*run any code"),
        ("a", pickle.dumps([1, 2], 2), "pickle"),
        ("a", b"$FL2@(#) SPSS DATA FILE", "SPSS.*CSV"),
        ("a.dta", written(FRAME.to_stata), "Stata.*read_stata"),
        ("a", written(lambda file: FRAME.to_stata(file, version=118)), "Stata"),
        ("a", b"HEADER RECORD*******LIBRARY HEADER", "SAS.*read_sas"),
        ("a", b"\x89HDF\r\n\x1a\n\0", "HDF5.*h5py"),
        ("a.numbers", zipped({"Index/Document.iwa": "", "preview.jpg": ""}), "Numbers.*Export"),
        ("a.csv", b"%PDF-1.4\n1 0 obj\n", "PDF.*CSV"),
        ("a.csv", b"\n<!DOCTYPE html>\n<html>1,2\n", "web page.*raw file"),
        ("a", gzip.compress(tarfile.TarInfo("a.csv").tobuf()), "archive.*unpack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named_with_a_remedy(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=words):
        open_file(tmp_path / name)


def test_text_is_read_whatever_its_suffix(tmp_path):
    (tmp_path / "a.dta").write_text(CSV.replace("x", "PAR1"))
    assert len(open_file(tmp_path / "a.dta").scene.points) == 4
