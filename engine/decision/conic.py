"""A curve of the second degree: its name and its equation."""

import math
from typing import Literal, NamedTuple

from engine.core.wording import number

ConicName = Literal["line", "pair of lines", "circle", "ellipse", "parabola", "hyperbola", "none"]

DIGITS = 4
FAR = 30  # units from 0, past which expanding about 0 would cancel away the printed digits


class Equation(NamedTuple):
    """A conic's equation, as the signed terms of its two sides."""

    left: list[str]
    right: list[str]
    keeps_sign: bool  # whether left > right where the conic's own expression is positive

    def __str__(self) -> str:
        return " ".join([*self.left, "=", *self.right])


class Conic(NamedTuple):
    """a u² + 2b uv + c v² + 2d u + 2e v + f = 0, where (u, v) = (point - origin) / unit.

    The origin lies in the data and the units suit it, so one margin tells what counts as 0.
    """

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float
    origin: tuple[float, float]
    unit: tuple[float, float]

    @property
    def margin(self) -> float:
        """The size under which a coefficient counts as 0. It grows with the distance from 0."""
        (x, y), (across, up) = self.origin, self.unit
        return 1e-9 + 1e-14 * (abs(x) / across + abs(y) / up)

    @property
    def name(self) -> ConicName:
        """The kind of curve. One across which the sign does not change is "none"."""
        a, b, c, d, e, f, _, (across, up) = self
        margin = self.margin
        if not self._total(max(abs(a), abs(b), abs(c))):
            return "line" if self._total(max(abs(d), abs(e))) else "none"

        # Turn the axes until the cross term is gone, with the stronger square first.
        middle = (a + c) / 2
        sign = math.copysign(1, middle)
        half_gap = sign * math.hypot((a - c) / 2, b)
        strong, weak = middle + half_gap, middle - half_gap
        angle = math.atan2(sign * 2 * b, sign * (a - c)) / 2
        cos, sin = math.cos(angle), math.sin(angle)
        d, e = cos * d + sin * e, cos * e - sin * d
        is_flat = abs(weak) <= margin
        if is_flat and abs(e) > margin * (1 + abs(d / strong)):
            return "parabola"

        # Completing the squares leaves strong u² + weak v² = level.
        level = self._total(d * d / strong, 0 if is_flat else e * e / weak, -f)
        if not is_flat and strong * weak < 0:
            return "hyperbola" if level else "pair of lines"
        if sign * level <= 0:
            return "none"
        if is_flat:
            return "pair of lines"
        is_round = math.isclose(a * up / across, c * across / up, rel_tol=margin / abs(weak))
        return "circle" if is_round and abs(b) <= margin else "ellipse"

    def equation(self, names: tuple[str, ...]) -> Equation:
        """The equation in the data's units, solved for one feature where that takes no root."""
        shift = list(map(_shift, self.origin, self.unit))
        x, y = map(_variable, names, shift)
        xx, xy, yy, x1, y1, constant = self._expanded_about(*shift)
        terms = {f"{x}²": xx, f"{x}·{y}": xy, f"{y}²": yy, x: x1, y: y1, "": constant}
        for subject, square in (y, yy), (x, xx):
            if terms[subject] and not square and not xy:
                divisor = -terms.pop(subject)
                right = {term: k / divisor for term, k in terms.items()}
                return Equation([subject], _sum(right), divisor < 0)
        leading = xx or xy or yy  # made 1, so that a circle shows its radius
        left = {term: k / leading for term, k in terms.items() if term}
        return Equation(_sum(left), _sum({"": -constant / leading}), leading > 0)

    def _total(self, *terms: float) -> float:
        """Their sum, or 0 if that is mere rounding."""
        return sum(terms) if abs(sum(terms)) > self.margin * (1 + sum(map(abs, terms))) else 0

    def _expanded_about(self, x: float, y: float) -> list[float]:
        """The coefficients of X², XY, Y², X, Y and 1, where (X, Y) = point - (x, y)."""
        total = self._total
        a, b, c, d, e, f = map(total, self[:6])
        across, up = self.unit
        u, v = (x - self.origin[0]) / across, (y - self.origin[1]) / up
        return [
            a / across / across,
            2 * b / across / up,
            c / up / up,
            2 * total(a * u, b * v, d) / across,
            2 * total(b * u, c * v, e) / up,
            total(a * u * u, 2 * b * u * v, c * v * v, 2 * d * u, 2 * e * v, f),
        ]


def _shift(origin: float, unit: float) -> float:
    """A round number near the data, to measure a feature from."""
    return round(origin, -math.floor(math.log10(unit)) - 1) if abs(origin) > FAR * unit else 0


def _variable(name: str, shift: float) -> str:
    if shift:
        return f"({name} {'−' if shift > 0 else '+'} {number(abs(shift), 15)})"
    return name if name.isalnum() else f"({name})"


def _sum(terms: dict[str, float]) -> list[str]:
    """`−x²`, `+ 2 x`, `− 3`, from each term's coefficient."""
    texts: list[str] = []
    for term, coefficient in terms.items():
        if coefficient:
            size = number(abs(coefficient), DIGITS)
            sign = (("+ ", "− ") if texts else ("", "−"))[coefficient < 0]
            texts.append(sign + (term if term and size == "1" else f"{size} {term}".strip()))
    return texts or ["0"]
