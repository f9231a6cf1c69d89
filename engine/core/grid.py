"""Evaluating a function at every node of a 2-D grid, a band of rows at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.core.arrays import Floats

# Gives the values (..., rows, len(xs)) on a slice of a grid's rows. Bands keep the work in the
# processor's cache. A float64 band is exact. A float32 band is within about 0.001 of exact, or
# its own rounding if that is more: good enough for colour, and the plane settles close decisions
# again in float64.
Bands = Callable[[slice], Floats]

FLOAT32_REACH = 8000  # sums of terms this large still keep an error below 0.001


def nodes(xs: Floats, ys: Floats) -> Floats:
    """Every (x, y), row by row, as (len(ys) * len(xs), 2)."""
    result = np.empty((2, len(ys), len(xs)))
    result[0], result[1] = xs, ys[:, None]
    return result.reshape(2, -1).T


def pointwise(function: Callable[[Floats], Floats], xs: Floats, ys: Floats) -> Bands:
    """The plain path, for a function from points (n, 2) to values (..., n)."""

    def band(rows: slice) -> Floats:
        values = function(nodes(xs, ys[rows]))
        return values.reshape(*values.shape[:-1], len(ys[rows]), len(xs))

    return band


def stacked(fields: Sequence[Floats]) -> Floats:
    """Fields of one shape as one array, which is float64 only if all of them are exact."""
    if all(field.dtype == np.float64 for field in fields):
        return np.array(fields)
    with np.errstate(over="ignore"):  # beside a float32 field, such a value counts for nothing
        return np.array(fields, np.float32)


def product(by_row: Floats, by_column: Floats) -> Bands:
    """The field (..., len(ys), r) @ (r, len(xs)), in float32 where that is accurate enough."""
    in_rows, in_columns = np.abs(by_row), np.abs(by_column).max(axis=1)
    largest = max(in_rows.max(initial=0), in_columns.max())  # no class may be present
    if (in_rows @ in_columns).max(initial=0) < FLOAT32_REACH and largest < 1e30:
        by_row, by_column = by_row.astype(np.float32), by_column.astype(np.float32)
    return lambda rows: by_row[..., rows, :] @ by_column
