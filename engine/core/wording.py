"""Numbers as people type them and read them."""

import math
import re
from functools import lru_cache

from engine.core import limits
from engine.core.errors import InputError

_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_TYPED = re.compile(rf"({_DECIMAL})\s*(?:/\s*({_DECIMAL})|(%))?")


def parse_number(text: str) -> float:
    """Read `0.25`, `0,25`, `1/4` or `25%`, the same in every locale."""
    match = _TYPED.fullmatch(text.strip().replace(",", ".").replace("−", "-"))
    if not match:
        raise InputError(f"“{text.strip()}” is not a number; try 0.25 or 1/4")
    divisor = 100 if match[3] else float(match[2] or 1)
    if divisor == 0:
        raise InputError(f"“{text.strip()}” divides by zero")
    value = float(match[1]) / divisor
    limits.check_magnitude(value, "a number")
    return value


def parse_whole(text: str) -> int:
    value = parse_number(text)
    if not value.is_integer() or value < 0:
        raise InputError(f"“{text.strip()}” is not a whole number from 0 up")
    return int(value)


def number(value: float, digits: int = 3) -> str:
    """A number as text, with so many significant digits and no trailing zeros."""
    if math.isinf(value):  # as a threshold or a logarithm may rightly be
        return "∞" if value > 0 else "−∞"
    text = (
        f"{value + 0.0:.0f}"
        if 10**digits <= abs(value) + 0.5 < 1e6
        else f"{value + 0.0:.{digits}g}"
    )
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text) if "e" in text else text


@lru_cache(256)
def fraction(value: float) -> str:
    """`2/3` where that is exact and a short decimal is not."""
    if 0 < abs(value) < 1000:
        for parts in range(1, 13):
            if math.isclose(count := round(value * parts), value * parts, rel_tol=1e-12):
                return f"{count}/{parts}" if 100 % parts else number(value)
    return number(value)


def fixed(value: float, decimals: int = 3) -> str:
    """A steady number of decimals, so that a column does not jitter, while that stays readable."""
    readable = value == 0 or 10**-decimals / 2 <= abs(value) < 1000
    return f"{value + 0.0:.{decimals}f}" if readable else number(value, 2)


def exponential(log_value: float) -> str:
    """e to a power, in a few letters, even where that is too small or too large for a float."""
    if log_value == -math.inf:
        return "0"
    tens = log_value / math.log(10)
    if -2 <= tens < 5:
        return number(math.exp(log_value))
    if -4 <= tens < -2:
        return f"{math.exp(log_value):.5f}"
    if abs(tens) >= 1e4:
        return "≈ 0" if tens < 0 else "∞"
    mantissa, _, carry = f"{10 ** (tens % 1):.{int(abs(tens) < 99)}e}".partition("e")
    return f"{mantissa}e{math.floor(tens) + int(carry)}"


def percent(value: float) -> str:
    return f"{100 * value:.2f}%" if 0 < value < 0.01 else f"{100 * value:.1f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
