"""Calling code that is not ours: its errors become `InputError`, and its warnings stay silent."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

import numpy as np

from engine.core.errors import InputError
from engine.core.waiting import waited_for

Result = TypeVar("Result")

LONGEST_CAUSE = 300  # letters


class _Silence:
    """Python's warning filters belong to all threads, so only the last to leave restores them."""

    def __init__(self) -> None:
        self._lock, self._inside, self._filters = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._filters.enter_context(warnings.catch_warnings(action="ignore"))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._filters.close()


_SILENCE = _Silence()


@contextmanager
def calling(name: str, task: str) -> Iterator[None]:
    """An error inside reads "NAME could not TASK: CAUSE"."""
    try:
        with _SILENCE, np.errstate(all="ignore"):
            yield
    except Exception as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        cause = cause if len(cause) <= LONGEST_CAUSE else f"{cause[:LONGEST_CAUSE]}…"
        raise InputError(f"{name} could not {task}: {cause}") from error


def slow_call(name: str, task: str, call: Callable[[], Result]) -> Result:
    """`call()` under `calling`, where it may take so long that the user will want to cancel it."""
    return waited_for(calling(name, task)(call))
