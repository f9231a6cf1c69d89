"""Array types, and the few array idioms that the whole engine shares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# The same numbers as they are held in frozen records: comparable, hashable and fit for JSON.
Vector = tuple[float, ...]
Matrix = tuple[Vector, ...]

CACHED = 50_000  # values in a temporary array that stays in the processor's cache

# Once glibc has seen a block this large freed, it keeps smaller ones for reuse. Until then each
# temporary array is mapped afresh, and the page faults double the time of a frame.
np.empty(30 << 20, np.uint8)


def as_vector(values: ArrayLike) -> Vector:
    return tuple(np.asarray(values, dtype=float).tolist())


def as_matrix(values: ArrayLike) -> Matrix:
    return tuple(map(tuple, np.asarray(values, dtype=float).tolist()))


def read_only(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """The values as an array that scenes can share. A writable array is copied first."""
    array = np.asarray(values, dtype=dtype)
    if array.flags.writeable:
        array = array.copy() if array is values else array
        array.flags.writeable = False
    return array


def log(values: ArrayLike) -> Floats:
    """The natural logarithm, with ln 0 = -inf and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_sum_exp(log_terms: Floats) -> Floats:
    """ln sum exp over the first axis. SciPy's costs 0.1 ms a call and 0.2 s to import."""
    top = log_terms.max(axis=0)
    top = np.where(np.isfinite(top), top, 0)
    return top + log(np.exp(log_terms - top).sum(axis=0))
