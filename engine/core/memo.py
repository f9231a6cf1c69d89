"""Caching of pipeline stages on their inputs."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields
from functools import cached_property
from operator import is_
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

Result = TypeVar("Result")
Inputs = ParamSpec("Inputs")


class Memo:
    """Remembers the last call of each stage, for one thread.

    A stage is a plain function, so that its positional arguments are all that it can read. Its
    keyword arguments are not compared: they are for `progress` and `memo`, which change no result.
    """

    def __init__(self) -> None:
        self._last: dict[Hashable, tuple[tuple[Any, ...], Any]] = {}
        self._parts: dict[Hashable, Any] = {}

    def __call__(
        self,
        key: Hashable,
        stage: Callable[Inputs, Result],
        /,
        *inputs: Inputs.args,
        **context: Inputs.kwargs,
    ) -> Result:
        """`stage(*inputs)`, unless the last call under this key had the same inputs."""
        last = self._last.get(key)
        result = last[1] if last and same(last[0], inputs) else stage(*inputs, **context)
        self._last[key] = inputs, result
        return result

    def has(self, key: Hashable, /, *inputs: object) -> bool:
        """Whether a call with these inputs would answer at once."""
        return key in self._last and same(self._last[key][0], inputs)

    def child(self, name: Hashable) -> "Memo":
        """A memo for another scene, whose stages must not displace this one's."""
        return self.incremental(("child", name), Memo)

    def incremental(self, name: Hashable, make: Callable[[], Result]) -> Result:
        """An accelerator that amends its last answer, and so compares its own inputs."""
        if name not in self._parts:
            self._parts[name] = make()
        return self._parts[name]

    def forget(self) -> None:
        """Free the results now. Their inputs may hold this memo, and that cycle keeps them."""
        self._last.clear()
        self._parts.clear()

    def rough_or_fine(
        self,
        key: Hashable,
        stage: Callable[Concatenate[bool, Inputs], Result],
        fine: bool,
        /,
        *inputs: Inputs.args,
        **context: Inputs.kwargs,
    ) -> Result:
        """`stage(fine, *inputs)`. A fine result for the same inputs serves a rough request too."""
        fine = fine or self.has((key, True), True, *inputs)
        return self((key, fine), stage, fine, *inputs, **context)


@dataclass(frozen=True, eq=False)
class StageInputs:
    """Inputs of a cached stage, compared by every field that is not marked `compare=False`."""

    @cached_property
    def _key(self) -> tuple[object, ...]:
        return tuple(getattr(self, each.name) for each in fields(self) if each.compare)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StageInputs) and same(self._key, other._key)


def same(first: Any, second: Any) -> bool:
    """Equality that looks inside tuples and arrays. Identity settles nearly every case at once."""
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, tuple):
        is_as_long = len(first) == len(second)
        return is_as_long and (all(map(is_, first, second)) or all(map(same, first, second)))
    if isinstance(first, np.ndarray):
        return first.shape == second.shape and not np.count_nonzero(first != second)
    return bool(first == second)
