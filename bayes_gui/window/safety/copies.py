"""Recovery copies on disk: a folder for each unsaved document, locked by the window that has it."""

import json
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from bayes_gui.window.safety import data_folder
from engine.core.atomic import write_atomically
from engine.core.errors import about_file
from engine.core.saved import Saved
from engine.files.scene_file import save_scene


class Origin(msgspec.Struct, frozen=True):
    """Whose copy it is."""

    kind: str = "scene"
    title: str = "Untitled"
    path: str | None = None
    digest: str | None = None  # of that file, when the work was opened or last saved


class Copy:
    """A copy never changes its origin, so a kill cannot pair one file's work with another's path.

    The lock dies with its process. For one thread at a time.
    """

    def __init__(self, folder: Path, origin: Origin) -> None:
        self.folder, self.origin = folder, origin
        self.file = folder / "work.bayes"
        self._lock = QLockFile(f"{folder}.lock")

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, scene: Saved) -> None:
        if not self.file.exists():
            with about_file(self.folder.parent):
                self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.claim()  # first, or a window that starts now would clear the empty folder
                self.folder.mkdir(exist_ok=True)
                # Unlike msgspec, `json` takes a file name that is not valid Unicode.
                origin = json.dumps(msgspec.structs.asdict(self.origin))
                write_atomically(self.folder / "origin.json", origin.encode())
        save_scene(scene, self.file)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def set_aside(self) -> Path:
        """Out of the way of later offers, but still there to be mended by hand."""
        kept = data_folder() / f"damaged-{self.folder.name}.bayes"
        with about_file(self.file):
            self.file.replace(kept)
        self.delete()
        return kept


def new_copy(origin: Origin) -> Copy:
    return Copy(recovery_folder() / secrets.token_hex(6), origin)


def claim_abandoned() -> list[tuple[float, Copy]]:
    """The copies that no running window has, each with the time of its writing, newest first."""
    found = []
    for folder in recovery_folder().glob("*/"):
        copy = Copy(folder, _origin(folder))
        if copy.claim():
            try:
                found.append((copy.file.stat().st_mtime, copy))
            except FileNotFoundError:  # killed before its first write was complete
                copy.delete()
            except OSError:
                copy.release()
    return sorted(found, key=lambda pair: -pair[0])


def recovery_folder() -> Path:
    return data_folder() / "recovery"


def _origin(folder: Path) -> Origin:
    with suppress(OSError, ValueError, RecursionError):
        return msgspec.convert(json.loads((folder / "origin.json").read_bytes()), Origin)
    return Origin()
