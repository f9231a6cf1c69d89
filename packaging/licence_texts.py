"""The licence texts of all that a build holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path

HERE = Path(__file__).resolve().parent


def licence_texts(libraries: Iterable[str]) -> str:
    files = [
        ("Bayes Explorer", HERE.parent / "LICENSE"),
        *_of_python(),
        *_of_packages(),
        *_of_system(libraries),
    ]
    return f"\n{'=' * 80}\n\n".join(
        f"{owner}\n\n{file.read_text(encoding='utf-8', errors='replace')}" for owner, file in files
    )


def _of_python() -> Iterator[tuple[str, Path]]:
    for folder in sysconfig.get_path("stdlib"), sys.base_prefix:
        yield from (("Python", file) for file in Path(folder).glob("LICENSE.txt"))


def _of_packages() -> Iterator[tuple[str, Path]]:
    pins = (HERE / "requirements.txt").read_text(encoding="utf-8")
    for package in map(distribution, [*re.findall(r"^([\w.-]+)==", pins, re.M), "pyinstaller"]):
        for file in package.files or ():
            if ".dist-info" in file.parts[0] and re.match("licen|copying", file.name, re.I):
                yield f"{package.name} {package.version}", Path(file.locate())


def _of_system(libraries: Iterable[str]) -> Iterator[tuple[str, Path]]:
    """Only Debian and its kin say where each library's licence is."""
    names = [f"*/{Path(each).name}" for each in libraries if re.match("/(usr/)?lib", each)]
    if names and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "-S", *names], capture_output=True, text=True).stdout
        for owner in sorted(set(re.findall(r"^([^:\s]+):", owners, re.M))):
            yield from ((owner, file) for file in Path("/usr/share/doc", owner).glob("copyright"))
