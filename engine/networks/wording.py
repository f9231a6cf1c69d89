"""A network's numbers as people read them."""

import math
from decimal import Decimal

from engine.core.wording import number


def probability(value: float) -> str:
    """Three significant digits, or more next to 1: only certainty reads as 1."""
    if 0.9995 <= value < 1 - 1e-12:
        return number(value, 5) if value < 0.999995 else "≈ 1"
    return number(value)


def brief_probability(value: float) -> str:
    """Two decimals, which never round to an impossibility or a certainty."""
    if 0.995 <= value < 1 - 1e-12:
        return ">.99"
    return "<.01" if 0 < value < 0.005 else f"{value:.2f}"


def probability_of_log(log_value: float) -> str:
    """A probability as text, from its logarithm, even if it is too small for a float."""
    if -math.inf < log_value < -700:
        return f"{Decimal(log_value).exp():.2e}"
    return probability(math.exp(log_value))


def whole(count: int) -> str:
    """A count as text, even if it is too large for a float."""
    return f"{count:,}" if count < 10**9 else f"{Decimal(count):.1e}".replace("+", "")
