"""The axis of a sweep, which may be linear, logarithmic or a row of choices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayes_gui.style.theme import em
from bayes_gui.widgets.plot import TICKS, Axis
from engine.analysis.sweep import Sweep
from engine.core.arrays import Floats
from engine.core.wording import number


class Scale:
    """Places the swept values from 0 to 1."""

    def __init__(self, values: Sequence[Any], is_log: bool = False) -> None:
        self.values = tuple(values)
        self.has_choices = any(isinstance(each, str | bool) for each in values)
        if self.has_choices or len(values) < 2:
            self.places: Floats = (np.arange(len(values)) + 0.5) / len(values)
            return
        self._is_log = is_log
        self._least = min(each for each in values if each > 0) if self._is_log else 0
        stretched = self._stretched(np.array(values, float))
        self._ends = stretched.min(), stretched.max()
        self.places = np.interp(stretched, self._ends, (0, 1))

    @classmethod
    def of(cls, sweep: Sweep) -> "Scale":
        return cls(sweep.values, is_log=sweep.variable.scale == "log")

    def place_of(self, value: Any) -> float | None:
        """None for a value that the axis does not have, such as "auto". Others stop at its ends."""
        if value in self.values:
            return float(self.places[self.values.index(value)])
        if value is None or self.has_choices or len(self.values) < 2:
            return None
        return float(np.interp(self._stretched(np.array(value, float)), self._ends, (0, 1)))

    def nearest(self, place: float) -> int:
        return int(abs(self.places - place).argmin())

    def index_of(self, value: Any) -> int | None:
        """Of the nearest swept value. None for one that the axis does not have."""
        place = self.place_of(value)
        return None if place is None else self.nearest(place)

    def next_value(self, value: Any, way: int) -> Any:
        """The nearest swept value to the right (way 1) or the left (-1), or else the last."""
        place = self.place_of(value)
        beyond = np.flatnonzero(way * (self.places - (0.5 if place is None else place)) > 1e-9)
        return self.values[beyond[::way][0] if len(beyond) else -(way > 0)]

    def _stretched(self, values: Floats) -> Floats:
        """A logarithmic axis has 0 a little before its least positive value."""
        return np.log(np.maximum(values, self._least / 4)) if self._is_log else values


class SweptAxis(Axis):
    """Its ticks are at swept values: the roundest that have room for their numbers."""

    _scale: Scale | None = None

    def __init__(self) -> None:
        super().__init__("bottom")

    def show_scale(self, scale: Scale, title: str, words: tuple[str, ...]) -> None:
        self._scale = scale
        self.show_range(-0.5, len(scale.values) - 0.5, title, words if scale.has_choices else ())

    def _ticks(self) -> list[tuple[float, int]]:
        if not (scale := self._scale) or scale.has_choices:
            return super()._ticks() if scale else []
        texts = [number(value, 6) for value in scale.values]
        room = max(map(TICKS.width, texts)) + em(1.6)
        ticks: list[tuple[float, int]] = []
        by_roundness = sorted(range(len(texts)), key=lambda k: len(texts[k].strip("0.")))
        for index in 0, -1, *by_roundness:
            pixel = round(scale.places[index] * self.width())
            if all(abs(pixel - other) >= room for _, other in ticks):
                ticks.append((scale.values[index], pixel))
        return ticks
