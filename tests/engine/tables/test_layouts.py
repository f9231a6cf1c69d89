import gzip
import struct
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import mat, npy, npz, xlsx

from engine import InputError, Role, open_file, with_test_file

pytestmark = pytest.mark.usefixtures("in_process")

CUBE = np.random.default_rng(1).normal(size=(3, 10, 2)).round(2) + 0.001  # class, point, feature
A, B, C = CUBE
POINTS, LABELS = CUBE.reshape(30, 2), np.repeat([0, 1, 2], 10)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data"):
        (path := tmp_path / name).write_bytes(content.encode() if type(content) is str else content)
        return path

    return save


def text(rows, top="", separator=","):
    return top + "".join(separator.join(map(str, row)) + "\n" for row in rows)


def sheet(rows):
    return [["u", "v"], *rows.tolist()]


def cells(*values):
    return np.fromiter(values, object)


def assert_holds(scene, values=POINTS, labels=LABELS):
    assert_allclose(scene.points.values[:, : scene.measured], values)
    assert scene.points.labels.tolist() == list(labels)


SIDE_BY_SIDE = np.hstack(CUBE).tolist()
NUMBERED = [[k, *row] for k, row in enumerate(SIDE_BY_SIDE, 1)]
SPACED = [[*row[:2], None, *row[2:4], None, *row[4:]] for row in SIDE_BY_SIDE]
ONE_CLASS_EACH = {
    "matrices": (mat(a=A, b=B, c=C), "abc"),
    "matrices with features in rows": (npz(a=A.T, b=B.T, c=C.T), "abc"),
    "cells": (mat(w=cells(A, B, C)), ("w{1}", "w{2}", "w{3}")),
    "sheets": (xlsx(a=sheet(A), b=sheet(B), c=sheet(C)), "abc"),
    "sheets in another order": (
        xlsx(a=sheet(A), b=[row[::-1] for row in sheet(B)], c=sheet(C)),
        "abc",
    ),
    "groups": (text(NUMBERED, ",a,,b,,c,\nsample,u,v,u,v,u,v\n"), "abc"),
    "untitled groups": (text(SIDE_BY_SIDE, "u,v,u,v,u,v\n"), ("class 1", "class 2", "class 3")),
    "groups on a sheet": (
        xlsx(s=[["a", None, None, "b", None, None, "c"], ["u", "v", None] * 3, *SPACED]),
        "abc",
    ),
    "MATLAB's cube": (mat(x=CUBE.transpose(1, 2, 0)), "123"),
    "cube with features in rows": (mat(x=CUBE.transpose(2, 1, 0)), "123"),
    "NumPy's cube": (npy(CUBE), "123"),
    "cube with names": (npz(x=CUBE, class_names=np.array(list("abc"))), "abc"),
}


@pytest.mark.parametrize("case", ONE_CLASS_EACH)
def test_each_part_is_a_class_and_that_can_be_declined(saved, case):
    content, names = ONE_CLASS_EACH[case]
    scene, notes, _ = open_file(saved(content))
    assert_holds(scene)
    assert scene.names == tuple(names)
    assert any("is a class" in note for note in notes)
    assert any("--layout plain" in note for note in notes)
    assert len(open_file(saved(content), layout="plain", label="").scene.points) <= 10


def test_classes_may_differ_in_size(saved):
    rows = [[*a, *(b if k < 4 else ["", ""])] for k, (a, b) in enumerate(zip(A, B, strict=True))]
    for content in text(rows, "u,v,u,v\n"), npz(a=A.T, b=B[:4].T), mat(a=A, b=B[:4]):
        assert_holds(open_file(saved(content)).scene, POINTS[:14], LABELS[:14])


def test_a_column_or_vector_for_each_class(saved):
    path = saved(text(CUBE[:, :, 0].T, "a,b,c\n"))
    assert open_file(path).scene.names == ("points",)
    assert_holds(open_file(path, layout="classes").scene, POINTS[:, :1])
    path = saved(npz(a=POINTS[:10, 0], b=POINTS[10:, 0]))
    assert_holds(open_file(path).scene, POINTS[:, :1], LABELS > 0)


def test_labelled_sheets_and_a_models_parameters_are_no_classes(saved):
    rows = [["u", "v", "kind"], *([*p, "pq"[k % 2]] for k, p in enumerate(A.tolist()))]
    assert open_file(saved(xlsx(monday=rows, friday=rows))).scene.names == ("p", "q")
    spread = np.cov(A.T)
    assert_holds(open_file(saved(mat(X=POINTS, y=LABELS, sigma=spread))).scene)
    assert_holds(open_file(saved(mat(a=A, b=B, c=C, sigma=spread))).scene)


@pytest.mark.parametrize(
    "content",
    [
        text([*POINTS.T, LABELS]),
        text([LABELS, *POINTS.T], separator=" "),
        text([["u", *POINTS[:, 0]], ["v", *POINTS[:, 1]], ["kind", *np.array([*"abc"])[LABELS]]]),
        xlsx(s=[*POINTS.T.tolist(), LABELS.tolist()]),
        npy(np.vstack([POINTS.T, LABELS])),
    ],
    ids=["text", "labels first", "names", "sheet", "array"],
)
def test_features_in_rows(saved, content):
    scene, notes, _ = open_file(saved(content))
    assert_holds(scene)
    assert any("each column is read as a point" in note for note in notes)


def test_transposing_can_be_declined_or_asked_for(saved):
    assert len(open_file(saved(text([*POINTS.T, LABELS])), transposed=False).scene.points) == 3
    assert len(open_file(saved(text(A)), transposed=True).scene.points) == 2
    long = np.tile(np.vstack([POINTS.T, LABELS]), 50)  # more columns than a table may have
    assert len(open_file(saved(text(long))).scene.points) == 1500
    few_wide_rows = [[*row, k] for k, row in enumerate(POINTS.T)]
    assert len(open_file(saved(text(few_wide_rows))).scene.points) == 2


@pytest.mark.parametrize("axis", [0, -1])
def test_a_stack_of_images(saved, axis):
    images = np.random.default_rng(2).random((30, 8, 8))
    stack = np.moveaxis(images, 0, axis)
    assert_holds(open_file(saved(mat(images=stack, labels=LABELS))).scene, images.reshape(30, 64))
    assert len(open_file(saved(npy(stack))).scene.points) == 30


@pytest.mark.parametrize(
    "content",
    [
        npz(X_test=C, y_test=np.arange(10) % 2, X_train=POINTS[:20], y_train=LABELS[:20]),
        mat(Xte=C, yte=np.arange(10) % 2, Xtr=POINTS[:20].T, ytr=LABELS[:20]),
        mat(trainX=POINTS[:20], trainY=LABELS[:20], testX=C, testY=np.arange(10) % 2),
        mat(train0=A, train1=B, test0=C[::2], test1=C[1::2]),
        xlsx(
            Test=[[*p, k % 2] for k, p in enumerate(C.tolist())],
            Training=np.column_stack([POINTS, LABELS])[:20].tolist(),
        ),
    ],
    ids=["underscores", "short", "role first", "for each class", "sheets"],
)
def test_training_and_test_sets_in_one_file(saved, content):
    scene, notes, _ = open_file(path := saved(content))
    assert_allclose(scene.points.values[:20], POINTS[:20])
    assert scene.points.roles.tolist() == [Role.TRAINING] * 20 + [Role.TEST] * 10
    assert np.bincount(scene.points.labels).tolist() == [15, 15]
    assert any("test rows from" in note for note in notes)
    assert not any("'role'" in note for note in notes)
    assert len(with_test_file(scene, path).scene.points) == 30  # no training row is tested on
    assert not open_file(path, layout="plain").scene.points.roles.any()


def test_a_validation_set(saved):
    scene = open_file(saved(mat(Xval=A, yval=LABELS[::3], X=POINTS, y=LABELS))).scene
    assert np.bincount(scene.points.roles).tolist() == [30, 10]


def test_labels_in_cells_and_in_an_array_of_structures(saved):
    assert_holds(open_file(saved(mat(X=POINTS, y=cells(*LABELS.astype(np.uint8))))).scene)
    records = np.array([(*p, k) for p, k in zip(POINTS, LABELS, strict=True)], "O,O,O")
    assert_holds(open_file(saved(mat(fish=records))).scene)


@pytest.mark.parametrize("first", [0, 1])
def test_lists_of_names_go_to_classes_and_to_features(saved, first):
    names = {"target_names": np.array(["sick", "well"]), "feature_names": np.array(["f", "g"])}
    scene = open_file(saved(npz(**names, data=POINTS, target=first + (LABELS < 1)))).scene
    assert (scene.names, scene.axis_names) == (("sick", "well"), ("f", "g"))
    assert_holds(scene, labels=LABELS < 1)


def matlab_object(name, kind):
    """A variable of one of MATLAB's own classes, which SciPy cannot write."""

    def element(code, data):
        return struct.pack("<II", code, len(data)) + data + bytes(-len(data) % 8)

    names = b"".join(element(1, word.encode()) for word in (name, "MCOS", kind))
    reference = mat(r=np.arange(6, dtype=np.uint32))[128:]
    return element(14, element(6, struct.pack("<II", 17, 0)) + names + reference)


def test_matlabs_tables_and_strings_are_refused_by_name(saved):
    with pytest.raises(InputError, match=r"'T' is a MATLAB table.*writetable\(T, "):
        open_file(saved(mat() + matlab_object("T", "table")))
    with pytest.raises(InputError, match=r"'y' is a MATLAB string.*cellstr\(y\)"):
        open_file(saved(mat(X=POINTS) + matlab_object("y", "string")))
    opened = open_file(saved(mat(X=POINTS, y=LABELS) + matlab_object("author", "string")))
    assert_holds(opened.scene)
    assert "'author' is a MATLAB string" in opened.notes[0]


WORDS = np.array(["sea bass", "cod", "eel"])[LABELS]


@pytest.mark.parametrize(
    "labels",
    [
        "\n".join(WORDS),
        "\n".join(["kind", *WORDS]),
        ",".join(WORDS),
        text(LABELS[:, None] * 1.0),
        text([LABELS], separator=" "),
        text(np.eye(3, dtype=int)[LABELS]),
        text(enumerate(WORDS), "id,kind\n"),
        npy(LABELS),
        gzip.compress(text(LABELS[:, None]).encode()),
    ],
    ids=["words", "named", "row", "numbers", "spaces", "one-hot", "keyed", "array", "gzip"],
)
def test_labels_in_a_file_of_their_own(saved, labels):
    x, y = saved(text(POINTS, separator=" "), "x.dat"), saved(labels, "y.dat")
    scene, notes, _ = open_file(x, labels=y)
    assert_holds(scene)
    assert "the labels are from 'y.dat'" in notes
    assert_holds(open_file([y, x]).scene)


def test_labels_that_do_not_fit_are_refused(saved):
    x = saved(text(([k, *p] for k, p in enumerate(POINTS)), "id,u,v\n"))
    with pytest.raises(InputError, match="'y' has 29 labels for 30 rows"):
        open_file(x, labels=saved("\n".join(WORDS[1:]), "y"))
    with pytest.raises(InputError, match="'id' differs in 'y'"):
        open_file(x, labels=saved(text(list(enumerate(WORDS))[::-1], "id,kind\n"), "y"))


def test_a_file_for_each_class(saved):
    """Neither a row number nor a column that repeats the class is a feature."""
    rows = [[[k, *p, code] for k, p in enumerate(part, 1)] for code, part in enumerate(CUBE)]
    paths = [saved(text(r, "n,u,v,w\n"), f"{n}.csv") for n, r in zip("abc", rows, strict=True)]
    scene = open_file(paths).scene
    assert scene.names == ("a", "b", "c")
    assert_holds(scene)
    with pytest.raises(InputError, match="file 'd' has the columns 'u', 'v', but 'a' has 'n'"):
        open_file([*paths, saved(text(A, "u,v\n"), "d.csv")], layout="classes")
    slip = saved(text([*rows[0], [11, "1.5x", 2, 0]], "n,u,v,w\n"), "d.csv")
    with pytest.raises(InputError, match=r"file 'd', line 12: '1\.5x'"):
        open_file([*paths, slip], layout="classes")


def test_four_files_of_features_and_labels_for_training_and_test(saved):
    files = {"y_test": LABELS[::3, None], "X_train": POINTS, "X_test": A}
    files["y_train"] = LABELS[:, None]
    scene = open_file([saved(text(rows), f"{name}.txt") for name, rows in files.items()]).scene
    assert_holds(scene, np.vstack([POINTS, A]), [*LABELS, *LABELS[::3]])
    assert np.bincount(scene.points.roles).tolist() == [30, 0, 10]


def test_a_layout_that_does_not_apply_is_refused(saved):
    with pytest.raises(InputError, match="needs more than one matrix"):
        open_file(saved(npy(POINTS)), layout="classes")
    with pytest.raises(InputError, match="no layout 'rows'; there are plain, classes"):
        open_file(saved(npy(POINTS)), layout="rows")


def test_the_other_file_tells_which_way_round_a_table_is(saved):
    x = saved(text(POINTS[:12].T), "x")
    assert_holds(open_file(x, labels=saved(text([LABELS[:12]]))).scene, POINTS[:12], LABELS[:12])
    scene = open_file(saved(text(np.tile(POINTS.T, (20, 1))), "wide")).scene
    assert len(with_test_file(scene, saved(text(POINTS.T))).scene.points) == 42


def test_any_mixture_of_arrays_or_cells_gives_a_scene_or_one_line(saved):
    random = np.random.default_rng(3)
    names = "X", "y", "X_test", "y_test", "a", "b_test", "class_names", "names", "labels", "train"

    def array(most_axes):
        shape = random.choice([1, 2, 3, 6, 12], random.integers(1, most_axes + 1))
        kinds = random.normal(size=shape), random.integers(0, 2, shape)
        return [*kinds, random.choice(["u", "v", "w", "", "1.5"], shape)][random.integers(3)]

    opened = 0
    for _ in range(150):
        arrays = {name: array(4) for name in random.choice(names, random.integers(1, 5))}
        rows = [*np.atleast_2d(array(2)), *np.atleast_2d(array(2))]
        contents = npz(**arrays), mat(**arrays), text(rows), text(np.atleast_2d(array(2)))
        paths = [saved(contents[k], f"{k}.dat") for k in random.permutation(4)]
        layout = random.choice([None, None, "plain", "classes", "train-test", "labels"])
        transposed = random.choice([None, None, False, True])
        with suppress(InputError):
            open_file(paths[: random.choice([1, 1, 2, 4])], layout=layout, transposed=transposed)
            opened += 1
    assert opened > 10
