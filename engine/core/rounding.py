"""Rounding that lets a reader redo a sum from the digits shown.

Every number is its true value, correctly rounded. A sum redone from such numbers must come within
one unit of its result's last digit, so the terms get more digits, or the result fewer, until it
does. A `Decimal` knows its last digit, and holds products that are too small for a float.
"""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from engine.core.wording import fraction

DIGITS = 3  # significant ones, where no more are needed
MORE = range(12)  # the further digits to try
UNDER_ONE = Decimal("0.999999")
NEGLIGIBLE = Decimal("1e-999")


def from_log(log_value: float) -> Decimal:
    """e to a power. Beyond even a `Decimal`'s range, a number at the edge of that range."""
    if abs(log_value) < 700 or math.isinf(log_value):
        return Decimal(math.exp(log_value))
    return Decimal(max(-1e5, min(log_value, 1e5))).exp()


def to_place(value: Decimal, place: int) -> Decimal:
    """The nearest multiple of 10^place."""
    return value.quantize(Decimal(1).scaleb(place)) if value.is_finite() else value


def significant(value: Decimal, digits: int = DIGITS) -> Decimal:
    """The value with so many significant digits."""
    if not value or not value.is_finite():
        return value
    first = Decimal(f"{value:.{digits - 1}e}").adjusted()  # rounding may carry: 9.999 to 10.0
    return to_place(value, first - digits + 1)


def readable(value: Decimal, digits: int = DIGITS) -> Decimal:
    """The value with so many significant digits, or below a million all those before the point."""
    return significant(value, max(digits, value.adjusted() + 1) if abs(value) < 10**6 else digits)


def probability(value: float) -> Decimal:
    """Three decimals; or under 0.01 two significant digits, since a large loss may multiply it."""
    exact = Decimal(value)
    return significant(exact, 2) if 1e-99 < value < 0.00995 else to_place(exact, -3)


def written(value: Decimal) -> str:
    """Every digit that a rounded value has, trailing zeros too."""
    if not value:
        return f"{0:.{min(max(-_last_place(value), 0), DIGITS)}f}"
    if not NEGLIGIBLE < abs(value) < 1 / NEGLIGIBLE:
        return "≈ 0" if abs(value) < 1 else "∞" if value > 0 else "−∞"
    is_plain = value.adjusted() >= -4 and _last_place(value) <= 0
    text = f"{abs(value):f}" if is_plain else f"{abs(value):e}".replace("+", "")
    return f"−{text}" if value < 0 else text


def trimmed(value: Decimal) -> str:
    """A rounded value without zeros at the end of its decimals."""
    digits, e, power = written(value).partition("e")
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits) + e + power


def agrees(by_hand: Decimal, shown: Decimal, units: Decimal = UNDER_ONE) -> bool:
    """Whether they differ by less than so many units of the last digit shown."""
    if not (shown.is_finite() and by_hand.is_finite()):
        return by_hand == shown
    return abs(by_hand - shown) < units.scaleb(_last_place(shown))


def result(value: Decimal, by_hand: Decimal, digits: int = DIGITS) -> Decimal:
    """The value, with as many of these digits as the sum by hand bears out."""
    for fewer in range(digits, 1, -1):
        shown = significant(value, fewer)
        if shown == by_hand or (shown and agrees(by_hand, shown, Decimal("0.500001"))):
            return shown
    place = (value or by_hand).adjusted() - digits + 1
    while not agrees(by_hand, shown := to_place(value, place)):
        place += 1
    return shown


def addends(values: Sequence[Decimal], total: Decimal) -> list[Decimal]:
    """The values, with the fewest digits by which they add up to a rounded total."""
    if not total.is_finite():
        return [significant(value) for value in values]
    for more in MORE:
        terms = [to_place(value, _last_place(total) - more) for value in values]
        if agrees(_sum(terms), total):
            break
    return terms


class Factor(NamedTuple):
    text: str
    value: Decimal  # as the text gives it

    @classmethod
    def of(cls, value: Decimal, digits: int = DIGITS) -> "Factor":
        """As `2/3` where that is exact."""
        if "/" in (text := fraction(float(value))):
            return cls(text.replace("-", "−"), value)
        return cls.decimal(value, digits)

    @classmethod
    def decimal(cls, value: Decimal, digits: int = DIGITS) -> "Factor":
        shown = readable(value, digits)
        return cls(trimmed(shown), shown)


def factors(first: Decimal, second: Decimal, product: Decimal, divisor: int = 1) -> tuple[str, str]:
    """Both, with the fewest digits by which first ÷ divisor × second is a rounded product."""
    for more in MORE:
        one, other = (
            Factor.of(first, DIGITS + (more + 1) // 2),
            Factor.of(second, DIGITS + more // 2),
        )
        if agrees(one.value / divisor * other.value, product):
            break
    return one.text, other.text


def parts(values: Sequence[Decimal], shares: Sequence[Decimal]) -> tuple[list[Decimal], Decimal]:
    """The values and their sum, with the fewest digits by which each ÷ the sum is its share."""
    whole = _sum(values)
    if not whole:
        return list(values), whole
    for more in MORE:
        total = significant(whole, DIGITS + more // 2)
        place = _last_place(total) - more % 2
        terms = [significant(value, max(DIGITS, value.adjusted() - place + 1)) for value in values]
        pairs = zip(terms, shares, strict=True)
        if agrees(_sum(terms), total) and all(agrees(a / total, share) for a, share in pairs):
            break
    return terms, total


def logarithms(values: Sequence[float], shares: Sequence[Decimal]) -> list[Decimal]:
    """The values g, with the fewest digits by which each e^g ÷ the sum of them is its share."""
    exact = list(map(Decimal, values))
    for more in MORE:
        logs = [to_place(value, max(value.adjusted(), 0) - DIGITS - more) for value in exact]
        if (top := max(logs)).is_infinite():
            break
        powers = [from_log(float(each - top)) for each in logs]
        total = _sum(powers)
        if all(agrees(a / total, share) for a, share in zip(powers, shares, strict=True)):
            break
    return logs


def _sum(values: Iterable[Decimal]) -> Decimal:
    return sum(values, Decimal(0))


def _last_place(value: Decimal) -> int:
    return int(value.as_tuple().exponent)
