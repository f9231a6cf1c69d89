"""Reports on many scenes, made in parallel. A bad file does not stop the others."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from engine.core.errors import InputError
from engine.core.memo import Memo
from engine.files.report import Report
from engine.files.scene_file import SUFFIX

MOST_THREADS = 4  # each may hold a large table

Outcome = Report | InputError


def expanded(names: Iterable[str]) -> list[str]:
    """The names, with each folder replaced by the scenes under it, if it has any."""
    return [file for name in names for file in _scenes_under(name) or [name]]


def _scenes_under(name: str) -> list[str]:
    try:
        return sorted(map(str, Path(name).rglob(f"[!.]*{SUFFIX}"))) if name else []
    except OSError:  # opening it as a file will give the cause
        return []


def outcomes(
    files: list[str], reports_on: Callable[[str, Memo], Sequence[Report]]
) -> Iterator[Sequence[Outcome]]:
    """Each file's reports, or its one error, in order."""
    local = threading.local()  # a memo for each thread, since scenes often share their integrals

    def outcome(file: str) -> Sequence[Outcome]:
        try:
            return reports_on(file, vars(local).setdefault("memo", Memo()))
        except InputError as error:
            return [error]

    if len(files) == 1:  # on this thread, Ctrl+C stops a long fit at once
        yield outcome(files[0])
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
        yield from pool.map(outcome, files)
