"""The wheel, and pip's own build from Git, each used outside the checkout."""

import base64
import io
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest
from homework import homework_cells
from jupyter_client import KernelManager
from PIL import Image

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


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for name in tracked():  # a build leaves files in its source
        (copy := folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy)
    subprocess.run(
        [sys.executable, "-m", "build", "-w", "-o", ".", "source"], cwd=folder, check=True
    )
    return folder / f"bayes_explorer-{VERSION}-py3-none-any.whl"


@pytest.fixture(scope="module")
def program(wheel):
    return installed(wheel, wheel.parent / "venv")


@pytest.fixture
def run_cell(program, tmp_path, monkeypatch):
    """Runs code in a Jupyter kernel beside that program, with no display. Gives its outputs."""
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "PYTHONPATH":
        monkeypatch.delenv(name, raising=False)
    for name in "IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR":
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))
    python = shutil.which("python", path=Path(program).parent)
    manager = KernelManager(connection_file=str(tmp_path / "kernel.json"))
    manager.kernel_spec.argv[0] = python
    manager.start_kernel(cwd=tmp_path)
    client = manager.client()

    def run(code):
        messages = []
        client.execute_interactive(code, output_hook=messages.append, timeout=120)
        kinds = "stream", "execute_result", "error"
        return [each["content"] for each in messages if each["msg_type"] in kinds]

    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def test_the_wheel_holds_the_app_alone_and_passes_the_self_test(wheel, program, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == tracked("engine", "bayes_gui", "resources")
    subprocess.run([program, "self-test"], cwd=tmp_path, check=True)


def test_the_homework_runs_in_a_jupyter_kernel_with_its_figures(run_cell, wheel, tmp_path):
    (place,) = run_cell("import bayes_gui, engine; print(bayes_gui.__file__, engine.__file__)")
    assert place["text"].count(str(wheel.parent / "venv")) == 2
    pictures = []
    for code, printed in homework_cells():
        if "show(" in code:
            if sys.platform == "linux":  # elsewhere there is always a display
                assert "needs a display" in run_cell(code)[-1]["evalue"]
            continue
        outputs = run_cell(code)
        assert [each["traceback"] for each in outputs if "traceback" in each] == []
        assert "".join(each.get("text", "") for each in outputs) == printed
        pictures += [each["data"]["image/png"] for each in outputs if "data" in each]
    assert len(set(pictures)) == 3
    for picture in pictures:
        pixels = np.array(Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB"))
        assert (np.ptp(pixels, axis=2) > 20).mean() > 0.03  # in the classes' colours
    assert (tmp_path / "svm.pdf").read_bytes().startswith(b"%PDF")


def test_pip_installs_from_git(tmp_path):
    program = installed(f"git+{ROOT.as_uri()}", tmp_path / "venv")
    (tmp_path / "fish.csv").write_text("x,y,class\n0,0,a\n1,1,a\n0,1,a\n5,5,b\n6,7,b\n7,5,b\n")
    subprocess.run([program, "render", "fish.csv", "-o", "fish.png"], cwd=tmp_path, check=True)
    assert (tmp_path / "fish.png").read_bytes().startswith(b"\x89PNG")
