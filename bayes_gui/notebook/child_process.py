"""Calling a function in a child process: the caller's side.

Arguments and answers are pickled, but pass only through the two processes' own pipes. cloudpickle
also carries an estimator whose class was defined in a script or a notebook's cell.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import cloudpickle

from engine.core.errors import InputError

_SERVE = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from bayes_gui.notebook.serving import serve; serve()"
)
SECONDS_TO_END = 10  # in which a window writes its recovery copies


class ChildProcess:
    def __init__(self) -> None:
        self._started, self._caller = time.time(), _caller()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, Path(__file__).parents[2]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl+C is for the caller, which then ends the child
        )
        assert self._process.stdin and self._process.stdout
        self._calls, self._answers = self._process.stdin, self._process.stdout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end(SECONDS_TO_END)

    def call(self, function: str, *arguments: object) -> Any:
        """The result of `module:function`. Its exception is raised here."""
        try:
            pickled = cloudpickle.dumps(arguments)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"the scene's estimator cannot be copied: {error}") from error
        try:
            pickle.dump((sys.path, function, pickled), self._calls)
            self._calls.flush()
            answer = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self._process.wait()
            raise RuntimeError(
                f"Bayes Explorer stopped unexpectedly, with status {status}. "
                "If a window had unsaved work, the next one offers it back."
            ) from None
        except BaseException:  # an interruption: the late answer must not meet the next call
            self._close_pipes()
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    @property
    def is_usable(self) -> bool:
        """Whether it waits for a call, and would run the same code as the caller does now."""
        if self._calls.closed or self._caller != _caller() or self._process.poll() is not None:
            return False
        modules = (each for each in sys.modules.copy().values() if type(each) is type(sys))
        files = filter(None, (vars(each).get("__file__") for each in modules))
        return not any(self._started < _modified(file) <= time.time() for file in files)

    def end(self, seconds: float = 0) -> None:
        self._close_pipes()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self._process.kill()  # after a fork this does nothing, as it is another's child
        self._process.wait()

    def _close_pipes(self) -> None:
        for pipe in self._calls, self._answers:
            with suppress(OSError):
                pipe.close()


_shared: list[ChildProcess] = []
_one_at_a_time = threading.Lock()


def call_in_shared_process(function: str, *arguments: object) -> Any:
    """The child is kept for the next call, since its start takes longer than most figures do."""
    with _one_at_a_time:
        if not (_shared and _shared[0].is_usable):
            _end_shared()
            _shared.append(ChildProcess())
        try:
            return _shared[0].call(function, *arguments)
        except KeyboardInterrupt:
            _end_shared()
            raise


@atexit.register
def _end_shared() -> None:
    if _shared:
        _shared.pop().end()


def _caller() -> tuple[int, Path]:
    return os.getpid(), Path.cwd()


def _modified(file: str) -> float:
    try:
        return Path(file).stat().st_mtime
    except OSError:
        return 0
