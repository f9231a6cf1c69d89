"""An export as a task, whose thread does the slow work and hands each step to the GUI thread."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from bayes_gui.exports.making import SlowWork, Steps
from bayes_gui.state.pipeline import COLLECT_AFTER_MS
from bayes_gui.style import theme
from bayes_gui.widgets.task import Task
from engine.core.errors import InputError
from engine.core.progress import Progress

WAKE_AFTER = 0.05  # seconds; a thread that waits for a step looks whether it is cancelled


class ExportTask(Task):
    """It deletes itself once it is over, however it ends."""

    _step_wanted = Signal(object, object)
    _stopped = Signal()

    def __init__(
        self, parent: QObject, title: str, steps: Steps[Any], finish: Callable[[Any], object]
    ) -> None:
        super().__init__(parent, must_wait=lambda: False)
        self._steps, self._outcome, self._has_stopped = steps, None, False
        self._look = theme.look
        self._step_wanted.connect(self._step, Qt.ConnectionType.QueuedConnection)
        self._stopped.connect(self._note_stop, Qt.ConnectionType.QueuedConnection)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._abandon)
        self.start(title, self._work, lambda _: finish(self._outcome))
        self.changed.connect(self._leave_if_over)

    def _work(self, progress: Progress) -> None:
        """On the task's thread."""
        result = None
        try:
            while True:
                step: Future[SlowWork | None] = Future()
                self._step_wanted.emit(step, [result])
                while not wait([step], WAKE_AFTER).done:
                    progress(self.meter.fraction)
                if not (work := step.result()):
                    return
                progress(self.meter.fraction)
                result = work(progress)
        finally:
            self._stopped.emit()

    def _step(self, step: Future[SlowWork | None], result: list[Any]) -> None:
        try:
            if theme.look != self._look:
                raise InputError("the theme or the size of the text changed meanwhile")
            step.set_result(self._steps.send(*result))
        except StopIteration as end:
            self._outcome = end.value
            step.set_result(None)
        except Exception as error:  # the task reports it
            step.set_exception(error)

    def _note_stop(self) -> None:
        self._has_stopped = True
        self._steps.close()
        self._leave_if_over()

    def _leave_if_over(self) -> None:
        if self._has_stopped and not self.is_busy:
            self.deleteLater()
            QTimer.singleShot(COLLECT_AFTER_MS, gc.collect)  # the automatic collector is off

    def _abandon(self) -> None:
        self.cancel()
        self._steps.close()
