"""A sweep as it is drawn and read: its curves, the height of its axis, and its caption."""

import math
from typing import NamedTuple

import numpy as np

from bayes_gui.widgets.plot import tick_step
from engine.analysis.scoreboard import risk_text
from engine.analysis.sources import TITLES
from engine.analysis.sweep import Measure, Sweep
from engine.analysis.sweep_scenes import Value
from engine.core.arrays import Floats
from engine.core.wording import percent
from engine.scene.sweep_view import SweepView

INKS = {"training": "muted", "test": "warning", "true": "bayes"}  # the held-out curve is in ink
TALLEST = 2  # times a height that most of every curve stays under; past that it leaves the plot


class Curve(NamedTuple):
    name: str
    ink: str
    heights: Floats
    band: tuple[Floats, Floats] | None = None
    dashes: tuple[float, ...] = ()


def measure_of(sweep: Sweep) -> Measure:
    return "risk" if sweep.has_risk else "error"


def curves_of(sweep: Sweep, view: SweepView) -> list[Curve]:
    """Those that have a known height so far: the solid ones, then the dashed from below."""
    measure = measure_of(sweep)
    floor = sweep.floor(measure)
    curves = [
        Curve(
            TITLES[source].lower(),
            INKS.get(source, "ink"),
            sweep.curve(source, measure),
            sweep.band(source, measure),
        )
        for source in sweep.sources
        if source != "test" or view.test
    ]
    limit = floor + sweep.excess(measure).approximation
    curves.append(Curve(f"Bayes {measure}", "bayes", floor, dashes=(4, 3)))
    curves.append(Curve("with much\nmore data", "bayes", limit, dashes=(1, 2)))
    return [each for each in curves if np.isfinite(each.heights).any()]


def axis_ends(curves: list[Curve]) -> tuple[float, float]:
    """Round ends that hold the curves, but for a steep rise that would flatten the rest."""
    known = [each.heights[np.isfinite(each.heights)] for each in curves] or [np.zeros(1)]
    heights = np.concatenate([[0], *known])
    low, high = float(heights.min()), float(heights.max())
    usual = max(float(np.percentile(each, 80)) for each in known)
    high = min(1.1 * high, TALLEST * usual) if usual > 0 else 1.1 * high
    step = tick_step(high - low or 0.1, 10)
    return step * math.floor(low / step), step * max(1, math.ceil(high / step))


def reading(sweep: Sweep, view: SweepView, index: int, present: Value, is_precise: bool) -> str:
    """The curves' heights at one of the swept values, and the split of the excess there."""
    value, measure = sweep.values[index], measure_of(sweep)
    text = risk_text if sweep.has_risk else percent
    at = f"{sweep.variable.title} = {sweep.variable.text(value)}"
    if sweep.variable.text(value) != sweep.variable.text(present):
        at += " (the best tried)" if present is None else " (the nearest tried)"
    if why_not := sweep.problems[index]:
        return f"{at}: {why_not}."
    rough = None if is_precise else TITLES["true"].lower()
    heights = [
        f"{each.name} {'≈ ' * (each.name == rough)}{text(each.heights[index])}"
        for each in curves_of(sweep, view)
        if not each.dashes and np.isfinite(each.heights[index])
    ]
    words = f"{at}: {', '.join(heights)}." if heights else ""
    estimation, approximation = (part[index] for part in sweep.excess(measure))
    if np.isfinite(approximation):
        words += (
            f" Above the Bayes {measure}, more data would remove {text(estimation)}"
            f" and leave {text(approximation)}."
        )
    return words


def about_bands(sweep: Sweep) -> str:
    count = len(sweep.repeats)
    return f"Bands: mean ± 1 standard deviation of {count} {sweep.repeated_on}." * bool(count)
