"""Calling a function in a child process: the child's side."""

import gc
import os
import pickle
import sys
import traceback
from contextlib import suppress
from functools import cache
from pkgutil import resolve_name
from typing import BinaryIO

import cloudpickle

from bayes_gui.cli.main import use_one_blas_thread
from engine.core.errors import InputError


def serve() -> None:
    """Answer each call, until the caller closes the pipe or ends."""
    use_one_blas_thread()
    _answers()
    gc.disable()  # as in the window: it would slow the imports
    with suppress(EOFError, BrokenPipeError):
        while True:
            sys.path[1:], function, arguments = pickle.load(sys.stdin.buffer)
            answer(_outcome(function, arguments))
            _free_memory()


def answer(value: object) -> None:
    _answers().write(cloudpickle.dumps(value))
    _answers().flush()


@cache
def _answers() -> BinaryIO:
    """The pipe to the caller. Whatever an estimator prints goes to stderr from now on."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipe


def _outcome(function: str, arguments: bytes) -> object:
    try:
        return resolve_name(function)(*pickle.loads(arguments))
    except InputError as error:
        return error
    except Exception:  # as text, since not every exception can be pickled
        return RuntimeError(f"Bayes Explorer failed:\n{traceback.format_exc()}")


def _free_memory() -> None:
    """No event loop runs between calls, so nothing else would delete a figure's widgets."""
    from PySide6.QtCore import QCoreApplication, QEvent

    for _ in range(2):  # one deletion may ask for another
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
