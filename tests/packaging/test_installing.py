"""The wheel, and pip's own build from Git, each used outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from bayes_gui.version import VERSION

ROOT = Path(__file__).parents[2]
pytestmark = [
    pytest.mark.packaging,
    pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no Git checkout"),
]


def tracked(*folders):
    command = ["git", "ls-files", "-z", *folders]
    names = subprocess.check_output(command, cwd=ROOT, encoding="utf-8").split("\0")
    return {name for name in names if (ROOT / name).is_file()}


def installed(source, folder):
    """The command, in a new environment that borrows the libraries of this one."""
    venv.create(folder, symlinks=os.name == "posix")
    places = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    python = shutil.which("python", path=places["scripts"])
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, source], check=True, cwd=folder)
    Path(places["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("bayes-explorer", path=places["scripts"])


def test_the_wheel_holds_the_app_alone_and_passes_the_self_test(tmp_path):
    for name in tracked():  # a build leaves files in its source
        (copy := tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy)
    subprocess.run(
        [sys.executable, "-m", "build", "-w", "-o", ".", "source"], cwd=tmp_path, check=True
    )
    wheel = tmp_path / f"bayes_explorer-{VERSION}-py3-none-any.whl"
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == tracked("engine", "bayes_gui", "resources")
    subprocess.run([installed(wheel, tmp_path / "venv"), "self-test"], cwd=tmp_path, check=True)


def test_pip_installs_from_git(tmp_path):
    program = installed(f"git+{ROOT.as_uri()}", tmp_path / "venv")
    (tmp_path / "fish.csv").write_text("x,y,class\n0,0,a\n1,1,a\n0,1,a\n5,5,b\n6,7,b\n7,5,b\n")
    subprocess.run([program, "render", "fish.csv", "-o", "fish.png"], cwd=tmp_path, check=True)
    assert (tmp_path / "fish.png").read_bytes().startswith(b"\x89PNG")
