"""Slow work, done off the GUI thread, and the bar that follows it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from bayes_gui.style.theme import em
from bayes_gui.widgets.controls import button, described, label, styled
from bayes_gui.widgets.layout import row
from engine.core.errors import Cancelled, InputError
from engine.core.progress import Progress
from engine.core.waiting import cancellable

POLL_MS = 15
PATIENT_POLLS = 20  # quicker work shows no bar


class _Meter:
    """All that the two threads share."""

    fraction = 0.0
    is_cancelled = False

    def tell(self, fraction: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.fraction = fraction


class Task(QObject):
    """One job at a time: a new one cancels the last. Its thread never touches Qt."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, must_wait: Callable[[], bool]) -> None:
        """A result is held back for as long as `must_wait` says."""
        super().__init__(parent)
        self._must_wait = must_wait
        self.title = ""
        self.meter = _Meter()
        self._polls = 0
        self._running: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    @property
    def is_slow(self) -> bool:
        return self.is_busy and self._polls > PATIENT_POLLS

    def start(
        self, title: str, work: Callable[[Progress], Any], finish: Callable[[Any], object]
    ) -> None:
        """`finish` gets the result, on the GUI thread."""
        self.cancel()
        self.title, self.meter, self._polls = title, _Meter(), 0
        pool = ThreadPoolExecutor(1, "task")
        self._running = pool.submit(cancellable, work, self.meter.tell), finish
        pool.shutdown(wait=False)
        self._timer.start()

    def cancel(self) -> None:
        self.meter.is_cancelled = True
        self._end()

    def end_with_application(self) -> None:
        """Otherwise the program waits for the job before it exits."""
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.cancel)

    def _end(self) -> None:
        self._running = None
        self._timer.stop()
        self.changed.emit()

    def _poll(self) -> None:
        self._polls += 1
        if not self._running or not self._running[0].done() or self._must_wait():
            self.changed.emit()
            return
        future, finish = self._running
        self._end()
        try:
            result = future.result()
        except InputError as error:
            self.failed.emit(str(error))
        except MemoryError:
            self.failed.emit(f"{self.title}: there is not enough memory")
        else:
            finish(result)


class TaskBar(QFrame):
    """Floats over the foot of another widget, `level` bars up, and blocks nothing."""

    def __init__(self, task: Task, over: QWidget, level: int) -> None:
        super().__init__(over)
        styled(self, "floating").hide()
        self._task, self._over, self._level = task, over, level
        self._title = label()
        self.bar = described(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedWidth(em(9))
        self.cancel = button("Cancel", "Stop, and leave everything as it is.", task.cancel)
        self.setLayout(line := row(self._title, self.bar, self.cancel, spacing=0.7))
        line.setContentsMargins(em(0.8), em(0.4), em(0.4), em(0.4))
        task.changed.connect(self._show)

    def _show(self) -> None:
        task, over = self._task, self._over
        self.setVisible(task.is_slow)
        if task.is_slow:
            title = self.fontMetrics().elidedText(task.title, Qt.TextElideMode.ElideMiddle, em(16))
            self._title.setText(title)
            self.bar.setMaximum(100 if task.meter.fraction else 0)  # 0: busy, with no measure yet
            self.bar.setValue(round(100 * task.meter.fraction))
            self.adjustSize()
            rise = em(4) + (self._level + 1) * (self.height() + em(0.3))
            self.move((over.width() - self.width()) // 2, over.height() - rise)
            self.raise_()
