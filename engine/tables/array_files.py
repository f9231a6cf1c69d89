"""The readers of NumPy and MATLAB files: a matrix, with the vectors that are as long as it."""

import io
import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from engine.core import limits
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.tables.array_variables import Array, arrays_in, texts, unread_objects
from engine.tables.cells import quoted
from engine.tables.column_builder import ColumnBuilder
from engine.tables.column_guessing import LABEL_NAMES
from engine.tables.joining import CLASSES, PLAIN, from_one_hot, joined, role_in
from engine.tables.sheets import read_sheets
from engine.tables.table import Column, Declared, Form, Table, unique_names
from engine.tables.text_layouts import TRANSPOSED, WIDE

Arrays = dict[str, Array]

SMALLEST_IMAGE = 5  # pixels a side; a 10 x 3 x 3 array is three classes

_LABEL = re.compile(
    rf"(?:^|[_.]|(?<=train)|(?<=test))(?:[yt](?=$|[_\d]|val|te|tr|ts)|gnd)|{'|'.join(LABEL_NAMES)}",
    re.I,
)
_NUMBER = re.compile(r"(?<!^arr_)\d+$")  # NumPy's own `arr_0` and `arr_1` belong together


def read_numpy(data: bytes, form: Form) -> Table:
    try:
        with warnings.catch_warnings(action="ignore"):
            content = np.load(io.BytesIO(data), allow_pickle=False)
            variables = {"": content} if isinstance(content, np.ndarray) else dict(content)
    except Exception as error:  # a damaged header raises whatever Python's own parser does
        if "allow_pickle" in str(error):
            cause = "it holds Python objects, which could run code; save plain arrays instead"
            raise InputError(cause) from error
        raise InputError("the NumPy file is damaged or cut short") from error
    return _read(variables, form, class_axes=(0, 2))


def read_matlab(data: bytes, form: Form, progress: Progress) -> Table:
    from scipy.io import loadmat

    try:
        with warnings.catch_warnings(action="ignore"):
            content = loadmat(io.BytesIO(data), simplify_cells=True)  # type: ignore[arg-type]
    except NotImplementedError as error:
        raise InputError("MAT files of version 7.3 are not read; save it with -v7") from error
    except Exception as error:  # SciPy has no error of its own for most damage
        raise InputError("the MAT file is damaged or cut short") from error
    variables = {name: value for name, value in content.items() if not name.startswith("__")}
    unread = list(unread_objects(variables))
    if unread and not any(_LABEL.search(name) for name, _ in arrays_in(variables)):
        raise InputError(unread[0])  # it may well hold the labels, or everything
    return _read(variables, form, class_axes=(2, 0)).doubting(*unread)


def _read(variables: Mapping[str, Any], form: Form, class_axes: tuple[int, int]) -> Table:
    """`class_axes` are the axes of a 3-D array that may count classes, the likelier first."""
    arrays = {name: _as_labels(name, array) for name, array in arrays_in(variables)}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    matrices = {name: array for name, array in arrays.items() if array.ndim > 1}
    if not matrices:
        return _vector_table(vectors, form)
    covariances = [name for name, m in matrices.items() if _is_symmetric(m)]
    if form.sheet is None and 0 < len(covariances) < len(matrices):
        table = _read({n: a for n, a in arrays.items() if n not in covariances}, form, class_axes)
        note = f"left out, as symmetric matrices: {', '.join(map(quoted, covariances))}"
        return replace(table, notes=(*table.notes, note))
    heights, widths = ({m.shape[axis] for m in matrices.values()} for axis in (0, -1))
    if form.transposed is None and len(heights) == 1 < len(widths) and min(widths) > max(heights):
        form = replace(form, transposed=not vectors or None)  # they share their features

    def read(name: str) -> Table:
        matrix, paired = matrices[name], _paired(name, vectors)
        if matrix.ndim == 2:
            return _matrix_table(name, matrix, paired, form.transposed)
        return _cube_table(name, matrix, paired, form, class_axes)

    if len(matrices) == 1 and form.sheet is None:
        table = read(*matrices)
        if form.joining in (None, PLAIN, table.form.joining):
            return table
        return joined({"": table}, form.joining, "matrix")
    names = list(matrices)
    if len({matrices[name].shape[1:] for name in names}) > 1 and not form.transposed:
        names.sort(key=lambda name: -matrices[name].size)
    return read_sheets(sorted(names, key=role_in), form, read, "matrix")


def _is_symmetric(matrix: Array) -> bool:
    return matrix.ndim == 2 and np.array_equal(matrix, matrix.T)


def _as_labels(name: str, array: Array) -> Array:
    """One-hot labels as class numbers from 1. Any other array is unchanged."""
    if array.ndim == 2 and array.dtype.kind in "biuf" and _LABEL.search(name):
        for matrix in array, array.T:
            if (labels := from_one_hot(matrix)) is not None:
                return labels
    return array


def _paired(name: str, vectors: Arrays) -> Arrays:
    """The vectors that go with a matrix: `yval` with `Xval`, and `y2` with `X2`."""

    def part(key: str) -> object:
        return role_in(key), _NUMBER.findall(key)

    names = {key: v for key, v in vectors.items() if _lists_names(key, v)}
    own = {key: v for key, v in vectors.items() if part(key) == part(name) and key not in names}
    return own | names if own else vectors


def _lists_names(key: str, vector: Array) -> bool:
    is_named_so = "name" in key.lower() or key.lower() in ("classes", "columns", "features")
    return is_named_so and vector.dtype.kind in "SUO" and len(set(texts(vector))) == len(vector)


def _vector_table(vectors: Arrays, form: Form) -> Table:
    """Vectors of one length are columns. Unlabelled ones of all different lengths are classes."""
    lengths = [len(vector) for vector in vectors.values()]
    are_samples = all(v.dtype.kind == "f" and len(v) >= WIDE for v in vectors.values())
    is_ragged = are_samples and len(set(lengths)) == len(lengths) > 1
    joining = form.joining or (CLASSES if is_ragged else PLAIN)
    if joining != PLAIN:
        parts = {name: _table([("value", vector)]) for name, vector in vectors.items()}
        return joined(parts, joining, "vector")
    return _table([(name, v) for name, v in vectors.items() if len(v) == max(lengths)])


def _cube_table(
    name: str, cube: Array, vectors: Arrays, form: Form, class_axes: tuple[int, int]
) -> Table:
    """An array of three or more axes: a stack of images, or a matrix for each class."""
    shape, size = cube.shape, " x ".join(map(str, cube.shape))
    lengths = {len(v) for key, v in vectors.items() if not _lists_names(key, v)}
    labelled = [axis for axis in (0, cube.ndim - 1) if shape[axis] in lengths]
    is_last = shape[0] == shape[1] != shape[-1] and shape[0] >= SMALLEST_IMAGE
    is_square = is_last or shape[1] == shape[2] >= SMALLEST_IMAGE
    axes = [a for a in class_axes if a != np.argmax(shape) and shape[a] <= limits.CLASSES]
    is_images = labelled or is_square or form.joining == PLAIN
    if cube.ndim == 3 and axes and (form.joining == CLASSES or not is_images):
        slices = np.moveaxis(cube, axes[0], 0)
        is_wide = slices.shape[2] > slices.shape[1] if form.transposed is None else form.transposed
        listed = {key: v for key, v in vectors.items() if _lists_names(key, v)}
        classes = _class_names(listed, len(slices)) or map(str, range(1, len(slices) + 1))
        parts = {
            label: replace(_matrix_table(name, matrix, listed, is_wide), notes=())
            for label, matrix in zip(classes, slices, strict=True)
        }
        return joined(parts, CLASSES, f"slice of the {size} array")
    images = np.moveaxis(cube, labelled[0] if labelled else -is_last, 0)
    table = _matrix_table(name, images.reshape(len(images), -1), vectors, False)
    note = f"{len(images):,} images of {' x '.join(map(str, images.shape[1:]))} are flattened"
    return replace(table, notes=(note,), form=replace(table.form, transposed=None))


def _matrix_table(name: str, matrix: Array, vectors: Arrays, transposed: bool | None) -> Table:
    """A matrix and the vectors that are as long as it, with any names that the file lists."""
    listed = {key: v for key, v in vectors.items() if _lists_names(key, v)}
    lengths = {len(v) for key, v in vectors.items() if key not in listed}
    rows, width = matrix.shape
    if transposed is None:
        is_wide = width in lengths or width > WIDE * rows or (rows <= 3 and width > 2 * rows)
        transposed = rows not in lengths and width > rows and is_wide
    if transposed:
        matrix, rows, width = matrix.T, width, rows
    limits.check_table_size(rows, width)
    beside = {key: v for key, v in vectors.items() if len(v) == rows and key not in listed}
    lists = (texts(v) for key, v in listed.items() if len(v) == width and not _LABEL.search(key))
    own = [f"{name} {k + 1}" if name and not name.startswith("arr_") else "" for k in range(width)]
    names = next(lists, own)
    label = next((key for key in beside if _LABEL.search(key)), None)
    table = _table([*zip(names, matrix.T, strict=True), *beside.items()], label)
    table = replace(
        _with_class_names(table, listed),
        has_header=names is not own,
        form=replace(table.form, transposed=transposed),
    )
    return replace(table, notes=(TRANSPOSED,)) if transposed else table


def _class_names(listed: Arrays, count: int) -> list[str]:
    lists = (texts(v) for key, v in listed.items() if _LABEL.search(key) and len(v) == count)
    return next(lists, [])


def _with_class_names(table: Table, listed: Arrays) -> Table:
    """Labels that count from 0 or 1, as the names in a list such as `target_names`."""
    names = next((texts(v) for key, v in listed.items() if _LABEL.search(key)), [])
    if not names or not table.declared.label:
        return table
    label = table.column(table.declared.label)
    for first in 0, 1:
        if np.isin(label.numbers, np.arange(len(names)) + first).all():
            named = _column(label.name, np.array(names)[label.numbers.astype(int) - first])
            columns = tuple(named if column is label else column for column in table.columns)
            return replace(table, columns=columns, declared=Declared(label.name, tuple(names)))
    return table


def _table(columns: list[tuple[str, Array]], label: str | None = None) -> Table:
    if not columns:
        raise InputError("no vector or matrix of numbers was found")
    header, rows = [name for name, _ in columns], len(columns[0][1])
    limits.check_table_size(rows, len(columns))
    built = tuple(map(_column, unique_names(header), (cells for _, cells in columns)))
    table = Table(built, np.arange(1, rows + 1), any(header), form=Form(joining=PLAIN))
    if label and table.column(label).value_count > limits.CLASSES:
        return table.doubting(f"{quoted(label)} has too many values to be the label")
    return replace(table, declared=Declared(label))


def _column(name: str, cells: Array) -> Column:
    builder = ColumnBuilder(".")
    if cells.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            builder.blocks.append(cells.astype(float))
    else:
        builder.add_cells(texts(cells))
    return builder.build(name)
