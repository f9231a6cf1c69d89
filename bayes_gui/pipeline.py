"""From each change of the document to a frame in every visible view. GUI thread only."""

import gc
from collections.abc import Callable
from typing import Any, Protocol

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal

from bayes_gui.document import Document
from bayes_gui.worker import Analyse, Frame, Job, Request, Stage, Worker
from engine.errors import InputError

SETTLE_AFTER_MS = 120
COLLECT_AFTER_MS = 3000


class LiveView(Protocol):
    """A widget that shows something which the engine computes."""

    def job(self, stage: Stage) -> Job | None:
        """What to compute for this view on the worker, if anything at this stage."""

    def show_result(self, result: Any) -> None:
        """The result is None if the model cannot be fitted."""

    def isVisible(self) -> bool: ...

    def installEventFilter(self, watcher: QObject, /) -> None: ...


class Pipeline(QObject):
    shown = Signal(object)  # a Frame, once its views have it
    progressed = Signal(float)
    _arrived = Signal(object)

    def __init__(self, document: Document[Any], analyse: Analyse) -> None:
        super().__init__()
        self.document = document
        self.is_settled = False
        self._views: list[LiveView] = []
        self._latest: Request | None = None
        self._worker = Worker(analyse, self._arrived.emit, self.progressed.emit)
        self._arrived.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._soon = self._timer(0, self.refresh)
        self._settling = self._timer(SETTLE_AFTER_MS, lambda: self._submit(Stage.SETTLED))
        # Left to itself the cycle collector could destroy a Qt object on the worker's thread.
        gc.disable()
        self._collecting = self._timer(COLLECT_AFTER_MS, gc.collect)
        document.changed.connect(self.refresh)

    def add(self, *views: LiveView) -> None:
        for view in views:
            self._views.append(view)
            view.installEventFilter(self)

    def refresh(self) -> None:
        self._soon.stop()
        self._settling.stop()
        self._submit(Stage.LIVE)

    def refresh_soon(self) -> None:
        self.is_settled, self._latest = False, None
        self._soon.start()

    def stop(self) -> None:
        self._views.clear()
        for timer in self._soon, self._settling:
            timer.stop()
        self._worker.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _NEEDS_A_FRAME:
            self.refresh_soon()
        return False

    def _submit(self, stage: Stage) -> None:
        wanted = ((view, view.job(stage)) for view in self._views if view.isVisible())
        self._latest = Request(self.document.scene, stage, {v: job for v, job in wanted if job})
        self.is_settled = False
        self._worker.submit(self._latest)

    def _show(self, frame: Frame) -> None:
        request = frame.request
        if not self._views or (request.stage is not Stage.LIVE and request is not self._latest):
            return
        self.document.shown = None if frame.error else frame.analysis
        for view in request.jobs:
            view.show_result(frame.results.get(view))
        if request is self._latest:
            self.is_settled = request.stage is Stage.EXTRA or frame.error is not None
            self._collecting.start()
            if request.stage is Stage.LIVE and not frame.error:
                self._settling.start()
            elif not self.is_settled:
                self._submit(Stage.EXTRA)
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
