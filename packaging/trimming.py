"""Fitting a build's libraries and files to what the app loads."""

import os
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]  # its place in the build, its source, and PyInstaller's type code

PT_LOAD, PAGE = 1, 4096  # of the ELF format

# Qt loads its plug-ins by name. The virtual keyboard, which is under the GPL alone, is not here.
PLUGINS = """
    iconengines/*svg* imageformats/*svg* platforminputcontexts/*compose*
    platforminputcontexts/*ibus* platformthemes/*xdgdesktopportal*
    platforms/*cocoa* platforms/*offscreen* platforms/*wayland* platforms/*windows* platforms/*xcb*
    wayland-decoration-client/* wayland-shell-integration/*xdg-shell*
""".split()  # noqa: SIM905

UNUSED_FILES = (
    "*/__pycache__/*",
    "*/translations/*",
    "*opengl32sw.dll",
    "pyqtgraph/icons/peegee/*",
    "sklearn/datasets/*/*",
    *(f"sklearn/*.{suffix}" for suffix in ("build", "c", "cpp", "h", "pxd", "pxi", "pyx", "tp")),
)


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Without unused files and plug-ins, nor the libraries that only those need."""
    sources = {_name(place): source for place, source, kind in binaries if kind != "SYMLINK"}
    unused = {_name(place) for place, _, _ in binaries if _is_unused(place)}
    doubtful = _with_needs(unused, sources)
    dropped = doubtful - _with_needs(sources.keys() - doubtful, sources)

    def is_kept(entry: Entry) -> bool:
        parts = {part.lower().removesuffix(".framework") for part in Path(entry[0]).parts}
        return not parts & dropped and not _is_unused(entry[0])

    return list(filter(is_kept, binaries)), list(filter(is_kept, datas))


def graphics_libraries(binaries: list[Entry]) -> list[Entry]:
    """Qt links to these on Linux, and a server lacks them.

    PyInstaller leaves them out lest they clash with the system's drivers, but the app loads none.
    """
    gui = [source for place, source, _ in binaries if place.endswith("/libQt6Gui.so.6")]
    return [
        (name, source, "BINARY")
        for name, source in sorted(get_imports(gui[0]) if gui else ())
        if name.startswith(("libEGL.", "libGL", "libOpenGL.", "libxcb."))
    ]


def without_symbols(binaries: list[Entry], folder: Path) -> list[Entry]:
    """Stripped copies on Linux. Qt stays unchanged, and so does a library that `strip` breaks."""

    def stripped(place: str, source: str, kind: str) -> Entry:
        if kind == "SYMLINK" or (
            place.startswith(("PySide6", "shiboken6")) and "libicu" not in place
        ):
            return place, source, kind
        (copy := folder / "stripped" / place).parent.mkdir(parents=True, exist_ok=True)
        command = ["strip", "--strip-unneeded", "-o", str(copy), source]
        subprocess.run(command, check=True, capture_output=True)
        return place, str(copy) if _is_aligned(copy) else source, kind

    return [stripped(*entry) for entry in binaries] if sys.platform == "linux" else binaries


def without_duplicates(binaries: list[Entry]) -> list[Entry]:
    """NumPy and SciPy carry some of the same libraries. On Linux a link stands for the second."""
    places: dict[tuple[str, int], str] = {}

    def linked(place: str, source: str, kind: str) -> Entry:
        if kind != "BINARY":
            return place, source, kind
        first = places.setdefault((_name(place), zlib.crc32(Path(source).read_bytes())), place)
        target = os.path.relpath(first, Path(place).parent)
        return (place, source, kind) if first == place else (place, target, "SYMLINK")

    return [linked(*entry) for entry in binaries] if sys.platform == "linux" else binaries


def _is_aligned(file: Path) -> bool:
    """Whether each segment of a 64-bit ELF file starts as far into a page as its address does.

    `strip` may spoil that in a library whose search path was rewritten for a wheel.
    """
    data = file.read_bytes()
    start, size, count = struct.unpack_from("<32xQ14xHH", data)
    headers = (struct.unpack_from("<I4xQQ", data, start + k * size) for k in range(count))
    return all((offset - at) % PAGE == 0 for kind, offset, at in headers if kind == PT_LOAD)


def _is_unused(place: str) -> bool:
    place = Path(place).as_posix()
    if place.startswith("PySide6/") and (plugin := place.partition("/plugins/")[2]):
        return not any(fnmatch(plugin, pattern) for pattern in PLUGINS)
    return any(fnmatch(place, pattern) for pattern in UNUSED_FILES)


def _with_needs(names: Iterable[str], sources: dict[str, str]) -> set[str]:
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) in sources and name not in found:
            found.add(name)
            waiting += (_name(needed) for needed, _ in get_imports(sources[name]))
    return found


def _name(path: str) -> str:
    return Path(path).name.lower()
