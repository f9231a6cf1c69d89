"""The log of unexpected errors. Any thread and any window may write to it."""

import faulthandler
import platform
import sys
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QCoreApplication, qVersion

from bayes_gui.window.safety import data_folder

MOST_BYTES = 1_000_000


def log_file() -> Path:
    return data_folder() / "log.txt"


def start_log() -> None:
    """A long log makes way for a new one. A crash of the interpreter is logged too."""
    file = log_file()
    with suppress(OSError):
        if file.stat().st_size > MOST_BYTES:
            file.replace(file.with_suffix(".old.txt"))
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        faulthandler.enable(file.open("ab"))


def log(text: str) -> bool:
    """Also to the terminal, if there is one. Says whether the file could be written."""
    entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')}  {versions()}\n{text}\n"
    with suppress(OSError):
        print(entry, end="", file=sys.stderr)
    with suppress(OSError):
        with log_file().open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(entry)
        return True
    return False


def versions() -> str:
    return (
        f"Bayes Explorer {QCoreApplication.applicationVersion()}, Python "
        f"{platform.python_version()}, Qt {qVersion()}, {platform.system()} {platform.machine()}"
    )
