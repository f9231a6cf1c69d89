"""Following a long job, and cancelling it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.arrays import Floats

BATCH = 8192  # points: few enough to stay in the processor's cache, and to cancel between

# Told the fraction of a long job that is done. It may raise `Cancelled` to stop the job.
Progress = Callable[[float], None]


def unwatched(fraction: float) -> None:
    """The `Progress` of a job that nobody follows."""


def part_of(progress: Progress, index: int, parts: int) -> Progress:
    """The progress of one of a job's equal parts."""
    return lambda done: progress(min(1, (index + done) / parts))


def in_batches(
    work: Callable[[Floats], NDArray[Any]], rows: Floats, progress: Progress, size: int = BATCH
) -> NDArray[Any]:
    """The results for successive batches of rows, joined along their last axis."""
    results = []
    for start in range(0, len(rows) or 1, size):
        progress(start / (len(rows) or 1))
        results.append(work(rows[start : start + size]))
    return np.concatenate(results, axis=-1) if len(results) > 1 else results[0]
