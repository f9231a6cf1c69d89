"""One discrete variable, with its table."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, cast

import numpy as np
from msgspec import Meta
from msgspec.structs import force_setattr

from engine.core import limits
from engine.core.arrays import Floats, Matrix, Vector, as_matrix, log
from engine.core.errors import InputError
from engine.core.record import Record

MOST_STATES = 1_024
FARTHEST = 1e6
ROUNDING = 1.001e-3  # a row may miss 1 by this much, as 0.333 three times does

Position = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Node(Record, frozen=True, dict=True):
    """The table has a row for each setting of the parents, the last parent changing fastest.

    A lone row needs no brackets of its own, and a row may leave out its last number.
    """

    name: str
    states: tuple[str, ...] = ("yes", "no")
    parents: tuple[str, ...] = ()
    table: tuple[Vector | float, ...] = ()  # uniform if empty
    at: tuple[Position, Position] | None = None  # the middle of its top edge, in ems
    loss: Matrix = ()  # loss[state named][true state]; 0-1 if empty
    reject: float | Vector | None = None  # the cost of declining, or one for each true state
    identifier: str = ""  # in the Hugin or GeNIe file whose label for the node became its name

    def __post_init__(self) -> None:
        check_names([self.name], "nodes")
        try:
            if not self.states:
                raise InputError("it needs at least one state")
            limits.refuse_past(MOST_STATES, len(self.states), "states")
            check_names(self.states, "states")
            check_names(self.parents, "parents")
            self._complete_rows()
            self._check_loss()
        except InputError as error:
            raise InputError(f"node “{self.name}”: {error}") from None

    @property
    def rows(self) -> Matrix:
        return cast(Matrix, self.table)

    @cached_property
    def probabilities(self) -> Floats:
        """The table as (rows, states), with each row normalised to sum to 1."""
        table = np.array(self.rows, float)
        return table / table.sum(axis=1, keepdims=True)

    @cached_property
    def log_probabilities(self) -> Floats:
        return log(self.probabilities)

    @cached_property
    def fault(self) -> tuple[int, str] | None:
        """The first row that is no distribution, and why."""
        for index, row in enumerate(self.rows):
            if len(row) != len(self.states):
                return index, f"it has {len(row)} numbers for {len(self.states)} states"
            if not (min(row) >= 0 and max(row) <= 1 + ROUNDING and sum(row) >= 0):  # or NaN
                return index, "a probability must lie between 0 and 1"
            if abs(sum(row) - 1) > ROUNDING:
                return index, f"it sums to {sum(row):.6g}, not to 1"
        return None

    @property
    def actions(self) -> tuple[str, ...]:
        naming = tuple(f"say {state}" for state in self.states)
        return naming if self.reject is None else (*naming, "reject")

    @cached_property
    def loss_rows(self) -> Matrix:
        """A row for each action."""
        count = len(self.states)
        rows = self.loss or as_matrix(1 - np.eye(count))
        if self.reject is None:
            return rows
        return (*rows, self.reject if isinstance(self.reject, tuple) else (self.reject,) * count)

    def state_index(self, state: str) -> int:
        if state not in self.states:
            raise InputError(f"“{self.name}” has no state “{state}”; it has {listed(self.states)}")
        return self.states.index(state)

    def _complete_rows(self) -> None:
        is_row = [isinstance(row, tuple | list) for row in self.table]
        if any(is_row) and not all(is_row):
            raise InputError("its table must be one row of numbers, or a list of rows")
        rows = cast(Matrix, self.table if all(is_row) else (self.table,))
        short = len(self.states) - 1
        if any(len(row) == short or isinstance(row, list) for row in rows):
            rows = tuple(
                (*row, max(0.0, round(1 - sum(row), 15))) if len(row) == short else tuple(row)
                for row in rows
            )
        force_setattr(self, "table", tuple(rows))

    def _check_loss(self) -> None:
        count = len(self.states)
        if self.loss or self.reject is not None:
            if {len(self.loss) or count, *map(len, self.loss_rows)} != {count}:
                raise InputError(f"its loss needs {count} rows, and each cost {count} numbers")
            limits.check_magnitude(self.loss_rows, "a loss")


def check_names(names: Sequence[str], what: str) -> None:
    for name in names:
        if not name.strip():
            raise InputError(f"{what} must have names")
        if name != name.strip() or UNWRITABLE.search(name):
            raise InputError(f"the name {name!r} has a control character, or a space at one end")
    if len(set(names)) < len(names):
        raise InputError(f"two {what} are named “{Counter(names).most_common(1)[0][0]}”")


def one_line(text: str) -> str:
    """The text as a name may hold it."""
    return " ".join(UNWRITABLE.sub(" ", text).split())


def listed(names: Sequence[str], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more or "none"
