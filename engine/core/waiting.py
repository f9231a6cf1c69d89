"""Cancelling a call that never reports its progress, such as a library's fit.

The call runs on a thread of its own. A cancelled job stops waiting, and leaves it to run out.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from typing import TypeVar

from engine.core.progress import Progress

Result = TypeVar("Result")

POLL = 0.02  # seconds
_threads = threading.BoundedSemaphore(3)  # so that a drag cannot pile up abandoned calls
_report_again: ContextVar[Callable[[], None] | None] = ContextVar("report again", default=None)


def cancellable(job: Callable[[Progress], Result], progress: Progress) -> Result:
    """`job(progress)`, during which each `waited_for` goes on reporting the latest fraction."""
    latest = 0.0

    def report(fraction: float) -> None:
        nonlocal latest
        progress(latest := fraction)

    token = _report_again.set(lambda: progress(latest))
    try:
        return job(report)
    finally:
        _report_again.reset(token)


def waited_for(call: Callable[[], Result]) -> Result:
    """`call()`. Outside a `cancellable` job it runs on this thread."""
    if not (report := _report_again.get()):
        return call()
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:  # raised again on the thread that waits
            outcome.set_exception(error)
        finally:
            _threads.release()

    report()
    while not _threads.acquire(timeout=POLL):
        report()
    threading.Thread(target=run, name="library call", daemon=True).start()
    while not wait([outcome], POLL).done:
        report()
    return outcome.result()
