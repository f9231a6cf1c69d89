"""Finding the column that tells training rows from test rows."""

import numpy as np

from engine.core.arrays import Integers
from engine.core.points import Role
from engine.tables.categories import categories_of
from engine.tables.column_guessing import words_of
from engine.tables.label_guessing import is_named_as_label
from engine.tables.table import Column, Table

_ROLES = {
    **dict.fromkeys(("train", "training", "learn"), Role.TRAINING),
    **dict.fromkeys(("val", "valid", "validation", "dev"), Role.VALIDATION),
    **dict.fromkeys(("test", "testing", "testid", "holdout"), Role.TEST),
}
_YES, _NO = {"1", "true", "t", "yes", "y"}, {"0", "false", "f", "no", "n"}
_FILLERS = {"is", "in", "set", "flag", "id"}  # as in "is_train" and "test set"


def is_split_flag(table: Table, column: Column) -> bool:
    """Whether it holds words such as `train` and `test`, or is named so and holds yes or no."""
    flagged = _flagged_role(column)
    if not (flagged is not None or column.is_text) or not 2 <= column.value_count <= len(Role):
        return False
    values = {word.casefold() for word in categories_of(column)[0]}
    if values <= _ROLES.keys():
        return Role.TRAINING in map(_ROLES.get, values)
    if column.name.casefold() == "test" and not any(map(is_named_as_label, table.columns)):
        return False  # it may be the result of a medical test
    return flagged is not None and values <= _YES | _NO


def roles_of(column: Column) -> Integers:
    """Each row's role. A row that the column says nothing about is for training."""
    words, codes = categories_of(column)
    known = dict(_ROLES)
    if (flagged := _flagged_role(column)) is not None:
        known |= dict.fromkeys(_YES, flagged)
        known |= dict.fromkeys(_NO, Role.TEST if flagged == Role.TRAINING else Role.TRAINING)
    roles = [known.get(word.casefold(), Role.TRAINING) for word in words]
    return np.array([*roles, Role.TRAINING], np.int8)[codes]


def _flagged_role(column: Column) -> Role | None:
    return _ROLES.get(" ".join(word for word in words_of(column.name) if word not in _FILLERS))
