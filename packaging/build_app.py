"""Build the standalone program into dist/bayes-explorer/, and archive it."""

import argparse
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
NAME = "bayes-explorer"
SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--onefile", action="store_true", help="build one file, into dist/onefile/, instead")
    add("--into", type=Path, default=ROOT, metavar="FOLDER", help="put dist/ and build/ there")
    options = parser.parse_args()
    dist, work = options.into.resolve() / "dist", options.into.resolve() / "build"
    if options.onefile:
        freeze(dist / "onefile", work, "--", "--onefile")
        print(f"Built {dist / 'onefile'}")
    else:
        freeze(dist, work)
        furnish(dist / NAME, work / NAME / "bundled.txt")
        print(f"Built {dist / NAME} and {archive(dist)}")


def freeze(dist: Path, work: Path, *more: str) -> None:
    spec, places = str(HERE / f"{NAME}.spec"), (f"--distpath={dist}", f"--workpath={work}")
    PyInstaller.__main__.run([spec, "--noconfirm", "--log-level=WARN", *places, *more])


def furnish(folder: Path, bundled_licences: Path) -> None:
    """Put the licences, and whatever introduces the program to the desktop, beside it."""
    shutil.copytree(ROOT / "resources" / "licences", folder / "licences")
    shutil.copy(bundled_licences, folder / "licences")
    shutil.copy(ROOT / "resources" / "fonts" / "LICENSE.txt", folder / "licences" / "OFL-1.1.txt")
    for file in (HERE / SYSTEM).glob("*"):
        shutil.copy(file, folder)
    if SYSTEM == "linux":
        shutil.copy(ROOT / "resources" / "icon.svg", folder / f"{NAME}.svg")


def archive(dist: Path) -> str:
    """In the form that keeps the system's links and permissions."""
    version = runpy.run_path(str(ROOT / "bayes_gui" / "version.py"))["VERSION"]
    stem = str(dist / f"{NAME}-{version}-{SYSTEM}-{platform.machine().lower()}")
    if SYSTEM == "macos":
        command = ["ditto", "-c", "-k", "--keepParent", "Bayes Explorer.app", f"{stem}.zip"]
        subprocess.run(command, cwd=dist, check=True)
        return f"{stem}.zip"
    return shutil.make_archive(stem, "zip" if SYSTEM == "windows" else "gztar", dist, NAME)


if __name__ == "__main__":
    main()
