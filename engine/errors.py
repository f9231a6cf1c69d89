"""The two ways in which the engine declines to finish."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(ValueError):
    """Something a user supplied cannot be used. The message is one line that names the cause."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the job that called it."""


@contextmanager
def about_file(path: str | Path) -> Iterator[None]:
    """Put the file's name before the cause of any input or system error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
