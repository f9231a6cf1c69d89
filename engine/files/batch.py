"""Many scenes at once, side by side and past any bad one."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.files.report import Report
from engine.files.scene_file import SUFFIX

MOST_THREADS = 4  # each may hold a large table

Outcome = Report | InputError


def expanded(names: Iterable[str]) -> list[str]:
    """With each folder replaced by the scenes in it and under it, if it has any."""
    return [file for name in names for file in _scenes_under(name) or [name]]


def _scenes_under(name: str) -> list[str]:
    try:
        return sorted(map(str, Path(name).rglob(f"[!.]*{SUFFIX}"))) if name else []
    except OSError:  # opening it as a file will give the cause
        return []


def outcomes(files: list[str], numbers_of: Callable[[str, Memo], Report]) -> Iterator[Outcome]:
    """In the files' order. A class's scenes mostly share their truths, and so a thread's memo
    lays the nodes of their integrals only once."""
    local = threading.local()

    def outcome(file: str) -> Outcome:
        try:
            return numbers_of(file, vars(local).setdefault("memo", Memo()))
        except InputError as error:
            return error

    if len(files) == 1:  # on this thread, Ctrl+C stops a long fit at once
        yield outcome(files[0])
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
        yield from pool.map(outcome, files)
