"""The readers of NumPy and MATLAB files: a matrix, with the vectors that are as long as it."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core import limits
from engine.core.errors import InputError
from engine.core.progress import Progress
from engine.tables.cells import quoted, tidy
from engine.tables.column_builder import ColumnBuilder
from engine.tables.column_guessing import LABEL_NAMES
from engine.tables.sheets import read_sheet
from engine.tables.table import Column, Declared, Form, Table, unique_names

Arrays = dict[str, NDArray[Any]]

_LABEL = re.compile(rf"(?:^|[_.])(?:[yt](?=$|[_\d]|val|test|tr)|gnd)|{'|'.join(LABEL_NAMES)}", re.I)
_PART = re.compile(r"train|val|test|\d+$", re.I)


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
    return _read(variables, form)


def read_matlab(data: bytes, form: Form, progress: Progress) -> Table:
    from scipy.io import loadmat

    try:
        variables = loadmat(io.BytesIO(data), simplify_cells=True)  # type: ignore[arg-type]
    except NotImplementedError as error:
        raise InputError("MAT files of version 7.3 are not read; save it with -v7") from error
    except Exception as error:  # SciPy has no error of its own for most damage
        raise InputError("the MAT file is damaged or cut short") from error
    return _read({name: v for name, v in variables.items() if not name.startswith("__")}, form)


def _read(variables: Mapping[str, Any], form: Form) -> Table:
    arrays = dict(_arrays(variables))
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    matrices = {name: array for name, array in arrays.items() if array.ndim == 2}
    if not matrices:
        rows = max(map(len, vectors.values()), default=0)
        return _table([(name, v) for name, v in vectors.items() if len(v) == rows], None)
    if len(matrices) == 1 and form.sheet is None:
        return _matrix_table(*matrices.popitem(), vectors)
    names = sorted(
        matrices, key=lambda name: (_split_name(name) in ("test", "val"), -arrays[name].size)
    )
    return read_sheet(names, form.sheet, lambda name: _matrix_table(name, matrices[name], vectors))


def _arrays(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """Vectors and matrices of numbers or text, from inside any structures."""
    for key, value in variables.items():
        name = tidy(prefix + key)
        if hasattr(value, "toarray"):  # sparse
            limits.refuse_past(limits.CELLS, math.prod(value.shape), "cells")
            value = value.toarray()
        if isinstance(value, dict):
            yield from _arrays(value, f"{name}.")
        elif not isinstance(value, np.ndarray) or value.size < 2:
            continue
        elif fields := value.dtype.names:
            yield from _arrays({field: value[field] for field in fields})
        elif value.dtype.kind in "biufSU" or all(isinstance(v, str | float) for v in value.flat):
            limits.refuse_past(limits.CELLS, value.size, "cells")
            array = value.squeeze()
            array = array.reshape(len(array), -1) if array.ndim > 2 else array  # images
            yield name, _from_one_hot(array) if _LABEL.search(name) else array


def _from_one_hot(array: NDArray[Any]) -> NDArray[Any]:
    """One-hot labels as class numbers from 1. Any other array is unchanged."""
    if array.ndim == 2 and array.dtype.kind in "biuf" and np.isin(array, (0, 1)).all():
        for axis in 1, 0:
            if (array.sum(axis=axis) == 1).all():
                return array.argmax(axis=axis) + 1
    return array


def _matrix_table(name: str, matrix: NDArray[Any], vectors: Arrays) -> Table:
    """A matrix and its vectors as a table. `Xval` goes with `yval`, and not with `y`."""
    listed = [v for key, v in vectors.items() if "name" in key.lower() and v.dtype.kind in "SUO"]
    part = _split_name(name)
    paired = {key: v for key, v in vectors.items() if _split_name(key) == part} or vectors
    lengths = {len(v) for v in paired.values() if not any(v is each for each in listed)}
    rows, width = matrix.shape
    is_transposed = rows not in lengths and width > rows and (width in lengths or width > 10 * rows)
    if is_transposed:
        matrix, rows, width = matrix.T, width, rows
    limits.check_table_size(rows, width)
    beside = {key: v for key, v in paired.items() if len(v) == rows}
    own = [f"{name} {k + 1}" if name and not name.startswith("arr_") else "" for k in range(width)]
    names = next((_texts(each) for each in listed if len(each) == width), own)
    label = next((key for key in beside if _LABEL.search(key)), None)
    table = _table([*zip(names, matrix.T, strict=True), *beside.items()], label)
    if is_transposed and not beside:
        return table.doubting(f"the {width} x {rows} matrix is read with a point in each column")
    return table


def _table(columns: list[tuple[str, NDArray[Any]]], label: str | None) -> Table:
    if not columns:
        raise InputError("no vector or matrix of numbers was found")
    header, rows = [name for name, _ in columns], len(columns[0][1])
    limits.check_table_size(rows, len(columns))
    built = tuple(map(_column, unique_names(header), (cells for _, cells in columns)))
    table = Table(built, np.arange(1, rows + 1), any(header), declared=Declared(label))
    if label and table.column(label).value_count > limits.CLASSES:
        doubt = f"{quoted(label)} has too many values to be the label"
        return Table(built, table.lines, table.has_header).doubting(doubt)
    return table


def _column(name: str, cells: NDArray[Any]) -> Column:
    builder = ColumnBuilder(".")
    if cells.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            builder.blocks.append(cells.astype(float))
    else:
        builder.add_cells(_texts(cells))
    return builder.build(name)


def _texts(cells: NDArray[Any]) -> list[str]:
    texts = (c if isinstance(c, bytes) else str(c).encode(errors="replace") for c in cells.tolist())
    return [tidy(text.decode(errors="replace")) for text in texts]


def _split_name(name: str) -> str:
    """The `test` of `X_test`. NumPy's own `arr_0` and `arr_1` belong together."""
    found = None if name.startswith("arr_") else _PART.search(name)
    return found[0].lower() if found else ""
