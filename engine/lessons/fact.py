"""A fact, which is a number that a lesson can quote, and how it is printed."""

import math
import re
from collections.abc import Callable
from functools import reduce
from operator import attrgetter, getitem
from typing import NamedTuple, TypeVar

from engine.core.errors import InputError
from engine.core.wording import fraction, number

Known = TypeVar("Known")

UNKNOWN = "?"
MOST_DECIMALS = 9
_STYLE = re.compile(r"(?P<decimals>[0-9])?(?P<percent>%)?|(?P<fraction>/)")


class Integral(NamedTuple):
    """The result of a numerical integration, with the number of decimals that are accurate."""

    value: float
    decimals: int


Value = float | int | str | Integral | None


class Fact(NamedTuple):
    about: str
    # Takes the analysis, then for each placeholder in the fact's name an index from 0.
    value: Callable[..., Value]


def path(about: str, attributes: str) -> Fact:
    """A fact that follows a dotted path from the analysis, and is indexed by its placeholders."""
    return Fact(about, lambda analysis, *at: reduce(getitem, at, attrgetter(attributes)(analysis)))


def known(value: Known | None) -> Known:
    """The value, or an `InputError` if it is None."""
    if value is None:
        raise InputError("this scene has no such number")
    return value


def printed(value: Value, style: str) -> str:
    """The value as text. `style` is a number of decimals, `%` or `2%`, `/`, or nothing."""
    wanted = _STYLE.fullmatch(style.strip())
    if value is None or not wanted:
        return UNKNOWN
    if isinstance(value, str):
        return value
    if isinstance(value, int) and not wanted[0]:
        return f"{value:,}"
    amount, accurate = value if isinstance(value, Integral) else (float(value), None)
    if math.isnan(amount):
        return UNKNOWN
    if math.isinf(amount):
        return "∞" if amount > 0 else "−∞"
    if wanted["percent"]:
        decimals = min(int(wanted["decimals"] or 1), (accurate or MOST_DECIMALS) - 2)
        text = _to_decimals(100 * amount, decimals) + "%"
    elif wanted["decimals"]:
        text = _to_decimals(amount, min(int(wanted["decimals"]), accurate or MOST_DECIMALS))
    else:
        amount = amount if accurate is None else round(amount, accurate)
        text = fraction(amount) if wanted["fraction"] else number(amount)
    return text.replace("-", "−")


def _to_decimals(amount: float, decimals: int) -> str:
    return f"{round(amount, decimals) + 0.0:.{decimals}f}" if abs(amount) < 1e6 else number(amount)
