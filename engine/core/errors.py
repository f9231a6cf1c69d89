"""The engine's two exceptions: bad input, and a cancelled job."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(ValueError):
    """Something a user supplied cannot be used. The message is one line that names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))  # it may quote a user's text


class Cancelled(Exception):
    """Raised by a progress callback to abandon the job that called it."""


def plain(error: Exception) -> str:
    """A message of msgspec's in plainer words, with the key that is at fault first."""
    cause, _, place = str(error).partition(" - at `$")
    cause = cause.replace("Object contains unknown field", "unknown key")
    cause = cause.replace("Object missing required field", "missing key")
    for term, word in {
        "float": "a number",
        "int": "a whole number",
        "enum value": "choice",
    }.items():
        cause = cause.replace(f"`{term}`" if " " not in term else term, word)
    cause = cause[:1].lower() + cause[1:]
    return f"{place.strip('.`')}: {cause}" if place.strip(".`") else cause


@contextmanager
def about_file(path: str | Path) -> Iterator[None]:
    """Put the file's name before the cause of any input or system error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
