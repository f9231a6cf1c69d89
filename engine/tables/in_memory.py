"""Features and labels from arrays, lists and DataFrames, read without importing pandas."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core import limits
from engine.core.arrays import Floats, Integers
from engine.core.categories import UNKNOWN, Categories, Words, coordinate
from engine.core.errors import InputError
from engine.tables.cells import quoted, write_number

GAP = -1
NUMERIC = "fiu"  # NumPy's kinds of type, which pandas uses too
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Columns = dict[str, Any]  # by name: an array or a pandas Series


class Features(NamedTuple):
    names: tuple[str, ...]
    values: Floats  # (n, d), with NaN for a gap and a code for a word
    categories: Categories


def has_names(table: Any) -> bool:
    is_sparse = hasattr(table, "toarray")  # one kind of which is a dict
    return (isinstance(table, Mapping) and not is_sparse) or hasattr(table, "columns")


def as_array(given: Any, what: str) -> NDArray[Any]:
    """An array in which numbers stay numbers, even beside words."""
    if hasattr(given, "toarray"):
        raise InputError(f"{what} is sparse; pass {what}.toarray()")
    if np.ma.isMaskedArray(given):
        return np.where(np.ma.getmaskarray(given), np.array(None), given.data)
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"the rows of {what} differ in length") from None
    return np.array(given, object) if array.dtype.kind == "U" and array is not given else array


def columns_of(table: Any) -> Columns:
    """The columns of a DataFrame, of a dict or of rows. A flat list is one column."""
    if has_names(table):
        columns = (
            table.items() if hasattr(table, "items") else ((k, table[k]) for k in table.columns)
        )
        pairs = [(str(key), as_column(each, f"column {quoted(str(key))}")) for key, each in columns]
        if len(set(names := [name for name, _ in pairs])) < len(names):
            raise InputError(f"two columns of X are named {quoted(max(names, key=names.count))}")
        return dict(pairs)
    if hasattr(table, "factorize"):  # a Series
        return {str(getattr(table, "name", None) or "x"): table}
    rows = as_array(table, "X")
    if rows.dtype.names:
        return columns_of({name: rows[name] for name in rows.dtype.names})
    if rows.ndim not in (1, 2):
        raise InputError(f"X needs a row for each point, but its shape is {rows.shape}")
    if rows.ndim == 1:
        return {"x": rows}
    limits.check_table_size(*rows.shape)
    return dict(zip(_numbered(rows.shape[1]), rows.T, strict=True))


def as_column(given: Any, what: str) -> Any:
    if hasattr(given, "factorize"):
        return given
    if hasattr(given, "columns") and len(given.columns) == 1:
        return given[given.columns[0]]
    column = as_array(given, what)
    if column.shape[1:] not in ((), (1,)) or not column.ndim:
        raise InputError(f"{what} needs one value for each point, but its shape is {column.shape}")
    return column.ravel()


def column_named(columns: Columns, name: str) -> Any:
    if name not in columns:
        names = ", ".join(map(quoted, list(columns)[:12])) + ", …" * (len(columns) > 12)
        raise InputError(f"X has no column {quoted(name)}; it has {names}")
    return columns[name]


def features_of(table: Any, known: Categories | None = None) -> Features:
    """A table's features. Later rows are read by the `known` words, and any other is a gap."""
    is_matrix = type(table) is np.ndarray and table.ndim == 2 and table.dtype.kind in NUMERIC
    if is_matrix and table.size and not any(known or ()):  # far quicker than by columns
        limits.check_table_size(*table.shape)
        width = table.shape[1]
        features = Features(_numbered(width), np.array(table, float), ((),) * width)
    else:
        features = _by_columns(columns_of(table), known)
    _refuse_huge(features.values, features.names)
    features.values.flags.writeable = False  # so that a scene can share them
    return features


def points_by_name(table: Any, names: Sequence[str], known: Categories) -> Floats:
    """These features of a DataFrame or a dict, whatever its order and its other columns."""
    columns = columns_of(table)
    return features_of({name: column_named(columns, name) for name in names}, known).values


def classes_of(labels: Any) -> tuple[list[Any], Integers]:
    """The classes, sorted or in a Categorical's own order, and each row's index among them."""
    column = as_column(labels, "y")
    classes, codes = _distinct(column, "y")
    if (codes == GAP).any():
        raise InputError(f"y has no label in row {codes.argmin()}; leave such rows out")
    if len(classes) > limits.CLASSES:
        raise InputError(
            f"y has {len(classes):,} different values, past the limit of {limits.CLASSES} "
            "classes; a continuous target must be put into bins first"
        )
    if np.inf in classes or -np.inf in classes:
        raise InputError("y holds an infinite number, which is no class")
    return classes, codes


def word_for(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return write_number(float(value)) if isinstance(value, float | np.floating) else str(value)


@lru_cache(8)
def _numbered(width: int) -> tuple[str, ...]:
    return tuple(f"x{k + 1}".translate(SUBSCRIPTS) for k in range(width))


def _by_columns(columns: Columns, known: Categories | None) -> Features:
    lengths = sorted({len(column) for column in columns.values()})
    if len(lengths) != 1:
        differ = f"the columns of X differ in length: {', '.join(map(str, lengths))}"
        raise InputError(differ if lengths else "X has no features")
    limits.check_table_size(lengths[0], len(columns))
    values, categories = np.empty((lengths[0], len(columns)), order="F"), []
    for k, (name, column) in enumerate(columns.items()):
        values[:, k], words = _feature(name, column, None if known is None else known[k])
        categories.append(words)
    return Features(tuple(columns), values, tuple(categories))


def _feature(name: str, column: Any, known: Words | None) -> tuple[Any, Words]:
    what = f"column {quoted(name)}"
    if column.dtype.kind in NUMERIC and not known:
        return (column if isinstance(column, np.ndarray) else column.to_numpy(float)), ()
    if column.dtype.kind in "cmM":
        raise InputError(f"{what} holds {column.dtype} values; convert them to real numbers")
    distinct, codes = _distinct(column, what)
    is_words = column.dtype.name == "category" or not any(map(_is_number, distinct))
    if known or (known is None and is_words):
        spelt = tuple(map(word_for, distinct))
        words = known or spelt
        limits.refuse_past(limits.CATEGORIES, len(words), f"different words in {what}")
        return np.array([*(coordinate(word, words) for word in spelt), np.nan])[codes], words
    for each in distinct:
        if not (_is_number(each) or isinstance(each, bool | np.bool_)):
            raise InputError(f"{quoted(str(each))} in {what} is not a number")
    return np.array([*distinct, np.nan], float)[codes], ()


def _distinct(column: Any, what: str) -> tuple[list[Any], Integers]:
    """The values that occur, in order, and each row's index among them or GAP."""
    is_ordered = column.dtype.name == "category"
    try:
        if hasattr(column, "factorize"):
            codes, found = column.factorize(sort=is_ordered)
        elif column.dtype.kind == "O":
            cells = column.tolist()
            found = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
            codes = np.fromiter(map(found.__getitem__, cells), int, len(cells))
        elif _holds_small_counts(column):  # they need no sorting
            is_found = np.bincount(column) > 0
            codes, found = (is_found.cumsum() - 1)[column], is_found.nonzero()[0].tolist()
        else:
            found = np.unique(column)
            codes, found = found.searchsorted(column), found.tolist()
    except TypeError as error:
        raise InputError(f"each cell of {what} must be a number or a word: {error}") from None
    found = list(found)
    kept = [code for code, each in enumerate(found) if not _is_gap(each)]
    if not is_ordered:
        kept.sort(key=lambda code: _sort_key(found[code]))
    places = np.full(len(found) + 1, GAP)
    places[kept] = range(len(kept))
    return [found[code] for code in kept], places[codes]


def _holds_small_counts(column: Any) -> bool:
    return column.dtype.kind == "i" and 0 <= column.min(initial=0) <= column.max(initial=0) < 1000


def _sort_key(value: Any) -> tuple[bool, Any]:
    return (False, value) if _is_number(value) else (True, word_for(value))


def _is_number(value: Any) -> bool:
    return hasattr(value, "__float__") and not isinstance(value, bool | np.bool_ | str | bytes)


def _is_gap(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip() in ("", UNKNOWN)
    return value is None or str(value) in ("nan", "<NA>", "NaT")


def _refuse_huge(values: Floats, names: Sequence[str]) -> None:
    try:
        limits.check_magnitude(values, "numbers", gaps=True)
    except InputError as error:
        row, column = np.argwhere(abs(values) > limits.MAGNITUDE)[0]
        raise InputError(
            f"row {row} of column {quoted(names[column])} is {values[row, column]:g}; {error}, "
            "and NaN marks a gap"
        ) from None
