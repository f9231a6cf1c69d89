"""Bayes' rule, risks and thresholds written out, so that each step can be checked by hand."""

import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from engine.core import rounding
from engine.core.rounding import Factor, from_log, trimmed, written

MOST_TERMS = 6  # of a risk that is written out
MOST_LOG_EVIDENCE = 230  # past 1e-100, or 1e100, Bayes' rule reads better in logarithms


class Products(NamedTuple):
    """For each class, likelihood × prior = joint; and each joint ÷ the total is its posterior."""

    likelihoods: list[str]
    priors: list[str]
    joints: list[str]
    total: str


def products(
    likelihoods: Sequence[Decimal],
    priors: Sequence[Decimal],
    posterior: Sequence[Decimal],
    divisors: Sequence[int] = (),
) -> Products:
    """The working that leads to a rounded posterior. Each likelihood is divided by any divisor."""
    rows = list(zip(likelihoods, priors, divisors or [1] * len(priors), strict=True))
    joints, total = rounding.parts([a / n * prior or Decimal(0) for a, prior, n in rows], posterior)
    pairs = [
        rounding.factors(likelihood, prior, joint, divisor)
        for (likelihood, prior, divisor), joint in zip(rows, joints, strict=True)
    ]
    first, second = map(list, zip(*pairs, strict=True))
    return Products(first, second, list(map(written, joints)), written(total))


def counted_products(
    likelihoods: Sequence[Decimal],
    priors: Sequence[Decimal],
    posterior: Sequence[Decimal],
    sizes: Sequence[int] = (),
) -> Products:
    """`products` under factors that are counts. Every likelihood is a decimal, so that they can
    be compared. Every prior is too, or else is a class's size over the sum of the `sizes`.
    """
    exact = [a * prior or Decimal(0) for a, prior in zip(likelihoods, priors, strict=True)]
    joints, total = rounding.parts(exact, posterior)

    def pair(label: int) -> tuple[str, str]:
        for more in rounding.MORE:
            one = Factor.decimal(likelihoods[label], rounding.DIGITS + (more + 1) // 2)
            other = Factor.decimal(priors[label], rounding.DIGITS + more // 2)
            other = Factor(f"{sizes[label]}/{sum(sizes)}", priors[label]) if sizes else other
            if rounding.agrees(one.value * other.value, joints[label]):
                break
        return one.text, other.text

    first, second = map(list, zip(*map(pair, range(len(priors))), strict=True))
    return Products(first, second, list(map(written, joints)), written(total))


def multiplied(
    factors_with: Callable[[int], list[Factor]], product: Decimal, shown: str
) -> list[str]:
    """Factors, with the fewest digits by which they multiply to a product that is `shown` so."""
    shown_digits = len(re.sub(r"e.*|\D", "", shown).lstrip("0")) if "/" not in shown else 0
    rounded = rounding.significant(product, max(rounding.DIGITS, shown_digits))
    for more in rounding.MORE:
        factors = factors_with(rounding.DIGITS + more)
        if rounding.agrees(math.prod((each.value for each in factors), start=Decimal(1)), rounded):
            break
    return [each.text for each in factors]


def risk_terms(
    costs: Sequence[float], posterior: Sequence[Decimal], risk: float
) -> tuple[list[str], str]:
    """The terms of Σ loss × posterior, each with its sign, and the risk that they come to.

    There are no terms where the loss is the same for every class, or where they would be too many.
    """
    losses = [Factor.of(Decimal(cost)) for cost in costs]
    if len(set(costs)) == 1:
        return [], losses[0].text
    pairs = [(loss, share) for loss, share in zip(losses, posterior, strict=True) if loss.value]
    if len(costs) > 3 and sorted(costs) == [0, *[1] * (len(costs) - 1)]:
        right = posterior[list(costs).index(0)]
        return ["1", f"− {written(right)}"], written(rounding.to_place(1 - right, -3))
    by_hand = sum((loss.value * share for loss, share in pairs), Decimal(0))
    terms = [
        f"{'−' if loss.value < 0 else '+'} {loss.text.removeprefix('−')} × {written(share)}"
        for loss, share in pairs
    ]
    if len(terms) > 1:
        terms = [term.replace(" 1 × ", " ") for term in terms]
    terms[0] = terms[0].removeprefix("+ ").replace("− ", "−")
    total = written(rounding.result(Decimal(risk), by_hand))
    return terms if len(terms) <= MOST_TERMS else [], total


def threshold_text(log_ratio: float) -> str:
    """A threshold on the likelihood ratio, as every card shows it."""
    return trimmed(_threshold(log_ratio))


def threshold_factors(log_ratio: float, log_loss_factor: float) -> tuple[str, str]:
    """The losses' factor and the priors', whose product is the minimum-risk threshold."""
    losses, priors = from_log(log_loss_factor), from_log(log_ratio - log_loss_factor)
    return rounding.factors(losses, priors, _threshold(log_ratio))


def log_threshold_text(log_ratio: float) -> str:
    """A threshold on both of its scales: `ln 0.4 = −0.916`."""
    ratio, exact = _threshold(log_ratio), Decimal(log_ratio)
    if not rounding.NEGLIGIBLE < ratio < 1 / rounding.NEGLIGIBLE:
        return f"ln ratio = {written(rounding.significant(exact))}"
    return f"ln {trimmed(ratio)} = {trimmed(rounding.result(exact, ratio.ln()))}"


def _threshold(log_ratio: float) -> Decimal:
    return rounding.readable(from_log(log_ratio))
