"""The thread on which the engine runs. One request runs and one waits."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from engine.core.errors import Cancelled
from engine.core.memo import Memo
from engine.core.progress import Progress
from engine.core.saved import Saved
from engine.core.waiting import cancellable

PATIENCE = 0.25  # seconds; a live frame that has run longer gives way, and shows its progress

# Turns a scene into its analysis, having done whatever the window will read from it.
Analyse = Callable[[Any, Memo, Progress], Any]
Job = Callable[[Any], Any]  # from that analysis to what one view shows


class Phase(IntEnum):
    LIVE = 0  # for every edit: a draft picture and rough integrals
    SETTLED = 1  # once edits pause: every pixel, and precise integrals
    EXTRA = 2  # then the slow things, such as cross-validation


@dataclass(frozen=True, eq=False)
class Request:
    """Carries all that its jobs need, so the worker never reads a widget."""

    scene: Saved
    phase: Phase
    jobs: dict[Any, Job]


@dataclass(eq=False)
class Frame:
    request: Request
    analysis: Any = None
    results: dict[Any, Any] = field(default_factory=dict)
    error: Exception | None = None
    seconds: float = 0.0  # that it took


class Worker:
    """`deliver` and `report_progress` are called on the worker's thread."""

    def __init__(
        self, analyse: Analyse, deliver: Callable[[Frame], None], report_progress: Progress
    ) -> None:
        self._analyse = analyse
        self._deliver, self._report_progress = deliver, report_progress
        self._memo = Memo()
        self._waiting: Request | None = None
        self._stopping = False
        self._news = threading.Condition()
        self._thread = threading.Thread(target=self._serve, name="engine", daemon=True)
        self._thread.start()

    def submit(self, request: Request) -> None:
        """Takes the place of any request that is waiting."""
        with self._news:
            self._waiting = request
            self._news.notify()

    def stop(self) -> None:
        with self._news:
            self._stopping = True
            self._news.notify()
        self._thread.join()

    def _serve(self) -> None:
        while request := self._next():
            with suppress(Cancelled):
                self._deliver(self._run(request))

    def _next(self) -> Request | None:
        with self._news:
            self._news.wait_for(lambda: self._waiting or self._stopping)
            request, self._waiting = self._waiting, None
            return None if self._stopping else request

    def _run(self, request: Request) -> Frame:
        began = time.monotonic()
        report_at = began + PATIENCE
        yield_at = report_at if request.phase is Phase.LIVE else 0

        def progress(fraction: float) -> None:
            nonlocal report_at
            now, waiting = time.monotonic(), self._waiting
            # Giving way to a pan or a probe would only start the same fit again.
            is_outdated = waiting and (
                not yield_at or waiting.scene.fit_inputs != request.scene.fit_inputs
            )
            if self._stopping or (is_outdated and now > yield_at):
                raise Cancelled
            if now > report_at:
                report_at = now + 0.05
                self._report_progress(fraction)

        def compute(progress: Progress) -> None:
            frame.analysis = self._analyse(request.scene, self._memo, progress)
            frame.results = {view: job(frame.analysis) for view, job in request.jobs.items()}

        frame = Frame(request)
        try:
            cancellable(compute, progress)
        except Cancelled:
            raise
        except Exception as error:  # raised again on the GUI thread; this one must live on
            frame.error = error
        frame.seconds = time.monotonic() - began
        return frame
