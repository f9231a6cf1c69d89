"""From each change of the document to a frame in every visible view. GUI thread only."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal

from bayes_gui.state.document import Document
from bayes_gui.state.memory import release_memory
from bayes_gui.state.worker import Analyse, Frame, Job, Phase, Request, Worker
from engine.core.errors import InputError

QUICK = 0.012  # seconds
SETTLE_AFTER_MS = 120
COLLECT_AFTER_MS = 3000


class LiveView(Protocol):
    """A widget that shows something which the engine computes.

    One whose last phase takes seconds sets `comes_last`, and the others then do not wait for it.
    """

    def job(self, phase: Phase) -> Job | None:
        """What to compute for this view on the worker, if anything at this phase."""

    def show_result(self, result: Any) -> None:
        """The result is None if the model cannot be fitted."""

    def isVisible(self) -> bool: ...

    def installEventFilter(self, watcher: QObject, /) -> None: ...


class Pipeline(QObject):
    shown = Signal(object)  # a Frame, once its views have it
    progressed = Signal(float)
    _posted = Signal()

    def __init__(self, document: Document[Any], analyse: Analyse) -> None:
        super().__init__()
        self.document = document
        self.is_settled = False
        self._views: list[LiveView] = []
        self._latest: Request | None = None
        self._put_off: dict[LiveView, Job] = {}  # until the latest request has been shown
        self._alone: LiveView | None = None
        self._is_behind = True  # whether some view still waits for a live frame
        self._arrivals: SimpleQueue[Frame] = SimpleQueue()
        self._is_quick = self._is_awaited = False
        self._worker = Worker(analyse, self._deliver, self.progressed.emit)
        self._posted.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        self._soon = self._timer(0, self.refresh)
        self._settling = self._timer(SETTLE_AFTER_MS, lambda: self._submit(Phase.SETTLED))
        # The application turns the cycle collector off, since it could destroy a Qt object on the
        # worker's thread. It is run here instead, at a pause.
        self._collecting = self._timer(COLLECT_AFTER_MS, release_memory)
        document.changed.connect(self.refresh)

    def add(self, *views: LiveView) -> None:
        for view in views:
            self._views.append(view)
            view.installEventFilter(self)

    def refresh(self) -> None:
        self._soon.stop()
        self._settling.stop()
        self._submit(Phase.LIVE)
        if self._is_quick:
            self._is_awaited = True
            self._posted.emit()  # Qt handles this before it repaints

    def refresh_soon(self) -> None:
        self.is_settled, self._latest, self._is_behind = False, None, True
        self._soon.start()

    @contextmanager
    def only_for(self, view: LiveView) -> Iterator[None]:
        """For a change that no other view shows, so that their live frames need not be redone."""
        self._alone = None if self._is_behind else view
        try:
            yield
        finally:
            self._alone = None

    def stop(self) -> None:
        self._views.clear()
        for timer in self._soon, self._settling:
            timer.stop()
        self._worker.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _NEEDS_A_FRAME:
            self.refresh_soon()
        return False

    def _submit(self, phase: Phase) -> None:
        self._is_behind |= phase is Phase.LIVE and not self._alone
        views = [self._alone] if self._alone else self._views
        wanted = ((view, view.job(phase)) for view in views if view.isVisible())
        jobs = {view: job for view, job in wanted if job}
        last = [v for v in jobs if phase is Phase.EXTRA and getattr(v, "comes_last", False)]
        self._put_off = {view: jobs.pop(view) for view in last}
        self._request(phase, jobs)

    def _request(self, phase: Phase, jobs: dict[LiveView, Job]) -> None:
        self._latest, self.is_settled = Request(self.document.scene, phase, jobs), False
        self._worker.submit(self._latest)

    def _deliver(self, frame: Frame) -> None:
        """On the worker's thread."""
        self._arrivals.put(frame)
        self._posted.emit()

    def _collect(self) -> None:
        """While frames are quick, wait for this one: its control is then painted with it, once."""
        deadline = time.monotonic() + QUICK * self._is_awaited
        self._is_awaited = False
        with suppress(Empty):
            while True:
                frame = self._arrivals.get(timeout=max(0, deadline - time.monotonic()))
                if frame.request.phase is Phase.LIVE:
                    self._is_quick = frame.seconds < QUICK
                deadline = 0 if frame.request is self._latest else deadline
                self._show(frame)

    def _show(self, frame: Frame) -> None:
        request = frame.request
        if not self._views or (request.phase is not Phase.LIVE and request is not self._latest):
            return
        self.document.shown = None if frame.error else frame.analysis
        for view in request.jobs:
            view.show_result(frame.results.get(view))
        if request is self._latest:
            self.is_settled = request.phase is Phase.EXTRA or frame.error is not None
            self._is_behind = False
            self._collecting.start()
            if request.phase is Phase.LIVE and not frame.error:
                self._settling.start()
            elif not self.is_settled:
                self._submit(Phase.EXTRA)
            elif self._put_off and not frame.error:
                jobs, self._put_off = self._put_off, {}
                self._request(Phase.EXTRA, jobs)
        self.shown.emit(frame)
        if isinstance(frame.error, InputError):
            self.document.refused.emit(str(frame.error))
        elif frame.error:
            raise frame.error

    def _timer(self, milliseconds: int, slot: Callable[[], object]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(lambda: slot())
        return timer


_NEEDS_A_FRAME = frozenset(
    {QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange}
)
