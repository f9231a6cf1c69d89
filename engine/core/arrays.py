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

# Arithmetic near underflow is many times slower, so exponents are raised to at least these.
LOWEST_EXPONENT: dict[type, float] = {np.float32: -60.0, np.float64: -350.0}


def reuse_freed_memory() -> None:
    """Make glibc keep freed arrays for reuse. A program calls this once, as it starts.

    glibc does so only for blocks smaller than one that it has seen freed. Otherwise it maps each
    temporary array afresh, and the page faults double the time of a frame.
    """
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


def relative_exp(log_terms: Floats, axis: int = 0) -> tuple[Floats, Floats]:
    """exp(term - largest) along an axis, written over the terms, and the largest.

    No result is below exp(LOWEST_EXPONENT), so none is 0.
    """
    largest, finite = log_terms.max(axis, keepdims=True), np.finfo(log_terms.dtype)
    log_terms -= largest.clip(finite.min, finite.max)  # inf - inf would be NaN
    log_terms.clip(LOWEST_EXPONENT[log_terms.dtype.type], 0, out=log_terms)
    return np.exp(log_terms, out=log_terms), largest.squeeze(axis)


def log_sum_exp(log_terms: Floats, axis: int = 0, overwrite: bool = False) -> Floats:
    """ln sum exp along an axis. SciPy's costs 0.1 ms a call and 0.2 s to import."""
    terms, largest = relative_exp(log_terms if overwrite else log_terms.copy("K"), axis)
    return largest + np.log(terms.sum(axis))


def softmax(log_terms: Floats, axis: int = 0) -> tuple[Floats, Floats]:
    """exp(term) / sum exp along an axis, written over the terms and never 0, and ln sum exp."""
    terms, largest = relative_exp(log_terms, axis)
    total = terms.sum(axis, keepdims=True)
    terms /= total
    return terms, largest + np.log(total.squeeze(axis))
