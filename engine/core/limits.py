"""The sizes past which input is refused."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core.errors import InputError

CLASSES = 32
CATEGORIES = 100  # of one feature
ROWS = 2_000_000
COLUMNS = 1_024
CELLS = 50_000_000
COVARIANCE_CELLS = 8_000_000  # in all of a model's matrices; each costs some 150 bytes to fit
FILE_BYTES = 1_000_000_000
MAGNITUDE = 1e100  # products of two such numbers, summed over every row, stay finite


def refuse_past(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} is past the limit of {limit:,}")


def check_table_size(rows: int, columns: int) -> None:
    refuse_past(ROWS, rows, "rows")
    refuse_past(COLUMNS, columns, "columns")
    refuse_past(CELLS, rows * columns, "cells")


def check_covariances(matrices: int, features: int) -> None:
    """Refuse a model whose covariance matrices would exhaust the memory."""
    if matrices * features**2 > COVARIANCE_CELLS:
        raise InputError(
            f"covariances of {matrices:,} × {features:,} × {features:,} numbers are past the limit "
            f"of {COVARIANCE_CELLS:,}; use fewer features, a projection or another model"
        )


def check_magnitude(numbers: ArrayLike, what: str, *, gaps: bool = False) -> None:
    """Refuse numbers that are too large to compute with, and NaN unless it may mark a gap."""
    values = np.asarray(numbers, dtype=float)
    low, high = (extreme.reduce(values, None, initial=0) for extreme in (np.fmin, np.fmax))
    if max(-low, high) > MAGNITUDE or (not gaps and np.isnan(values).any()):
        raise InputError(f"{what} must lie between -{MAGNITUDE:g} and {MAGNITUDE:g}")
