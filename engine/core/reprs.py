"""What an object shows when it is printed: its chief attributes, rounded, on one line."""

from collections.abc import Mapping
from itertools import islice

import numpy as np

MOST_ITEMS = 6
DIGITS = 4


def summary(owner: object, *attributes: str, **others: object) -> str:
    """`Name(a=1, b=[2, 3])`, of these attributes and other values. None is left out."""
    parts = {name: getattr(owner, name) for name in attributes} | others
    shown = (f"{name}={brief(value)}" for name, value in parts.items() if value is not None)
    return f"{type(owner).__name__}({', '.join(shown)})"


def brief(value: object) -> str:
    """A value with its numbers rounded, and with only the first items of a long collection."""
    if isinstance(value, np.ndarray | np.generic):
        value = np.asarray(value)[: MOST_ITEMS + 1].tolist() if value.ndim else value.item()
    if isinstance(value, float):
        return f"{value + 0.0:.{DIGITS}g}"
    if isinstance(value, Mapping):
        items, ends = (f"{key!r}: {brief(each)}" for key, each in value.items()), "{}"
    elif type(value) in (list, tuple) and isinstance(value, list | tuple):  # not a NamedTuple
        items, ends = (brief(each) for each in value), "[]"
    else:
        return repr(value)
    more = ", …" * (len(value) > MOST_ITEMS)
    return f"{ends[0]}{', '.join(islice(items, MOST_ITEMS))}{more}{ends[1]}"
