"""The archive as a user gets it: unpacked in an awkward place, on a machine with no Python."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pytest
from first_picture import wait_for_picture
from running_app import wait_for
from xvfb import virtual_display

from bayes_gui.version import VERSION

pytestmark = pytest.mark.packaging
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's desktop")

ROOT = Path(__file__).parents[2]
# Nothing is read-only to root.
AS_A_USER = {"user": 65534, "group": 65534} if os.name == "posix" and os.geteuid() == 0 else {}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """BAYES_EXPLORER_DIST names a dist/ folder that has been built already."""
    if not (dist := os.environ.get("BAYES_EXPLORER_DIST")):
        dist = tmp_path_factory.mktemp("built") / "dist"
        command = [sys.executable, ROOT / "packaging" / "build_app.py", "--into", dist.parent]
        subprocess.run(command, check=True)
    [file] = Path(dist).glob(f"bayes-explorer-{VERSION}-*")
    return file


@pytest.fixture(scope="module")
def folder(archive):
    with tempfile.TemporaryDirectory() as place:
        (unpacked := Path(place, "Cours d'été, 2e année")).mkdir()
        if sys.platform == "darwin":  # Python's zipfile would lose the links
            subprocess.run(["ditto", "-x", "-k", archive, unpacked], check=True)
        elif sys.platform == "linux":
            subprocess.run(["tar", "-xf", archive, "-C", unpacked], check=True)
        else:
            shutil.unpack_archive(archive, unpacked)
        for each in Path(place), unpacked, *unpacked.rglob("*"):
            if not each.is_symlink():
                each.chmod(each.stat().st_mode & 0o555 | (0o555 if each.is_dir() else 0o444))
        yield next(unpacked.iterdir())


@pytest.fixture
def program(folder):
    place = folder / "Contents" / "MacOS" if sys.platform == "darwin" else folder
    return shutil.which("bayes-explorer", path=place)


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory() as place:
        Path(place).chmod(0o777)
        yield Path(place)


def bare(home, **more):
    """An environment with nothing on the path."""
    windows = {key: os.environ[key] for key in ("SYSTEMROOT", "USERPROFILE") if key in os.environ}
    places = dict.fromkeys(("PATH", "HOME", "TMPDIR", "TEMP"), str(home))
    return {"env": windows | places | {"LANG": "C.UTF-8"} | more, "cwd": home, **AS_A_USER}


def test_it_is_at_most_240_megabytes(folder):
    assert sum(each.lstat().st_size for each in folder.rglob("*") if not each.is_dir()) <= 240e6


def test_it_passes_its_self_test_and_leaves_nothing_behind(program, home):
    run = subprocess.run([program, "self-test"], capture_output=True, text=True, **bare(home))
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.endswith(" passed, 0 failed\n")
    assert not [each for each in home.rglob("*") if "bayes" in each.name.lower()]


def test_it_reports_numbers_and_bad_input(program, home):
    (home / "poissons é.csv").write_text("x,y,class\n0,0,a\n1,1,a\n0,1,a\n5,5,b\n6,7,b\n")
    command = [program, "report", "poissons é.csv", "absent.csv", "--json"]
    run = subprocess.run(command, capture_output=True, text=True, **bare(home))
    assert json.loads(run.stdout)["priors"] == pytest.approx([0.6, 0.4])
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)


def test_it_holds_the_licences_and_nothing_under_the_gpl_alone(folder):
    text = next(folder.rglob("bundled.txt")).read_text(encoding="utf-8")
    owners = "Python", "numpy", "scipy", "scikit-learn", "joblib", "pyqtgraph", "pillow"
    assert all(f"\n{name}" in text for name in owners)
    assert next(folder.rglob("LGPL-3.0.txt"))
    assert not [each for each in folder.rglob("*") if "virtualkeyboard" in each.name.lower()]


@on_linux
def test_a_real_window_shows_a_picture_and_quits(program, home):
    with (
        virtual_display(1280, 720) as display,
        subprocess.Popen([program], **bare(home, DISPLAY=display)) as process,
    ):
        xdotool = partial(subprocess.run, env=os.environ | {"DISPLAY": display}, check=True)
        try:
            wait_for_picture(process, display)
            find = "search", "--onlyvisible", "--name", "Bayes Explorer"
            xdotool(["xdotool", *find, "windowfocus", "--sync"])
            wait_for(lambda: xdotool(["xdotool", "key", "ctrl+q"]) and process.poll() is not None)
        finally:
            process.kill()
    assert process.returncode == 0
    assert next(home.rglob("log.txt")).read_text() == ""


@on_linux
def test_it_can_be_added_to_the_desktop_and_removed(folder, program, home):
    script, options = folder / "add-to-desktop.sh", bare(home, PATH=os.defpath)
    subprocess.run([script], check=True, **options)
    entry = (home / ".local/share/applications/bayes-explorer.desktop").read_text()
    keys = dict(line.split("=", 1) for line in entry.splitlines()[1:])
    assert shlex.split(keys["Exec"]) == [program, "%f"]
    file_type = (home / ".local/share/mime/packages/bayes-explorer.xml").read_text()
    assert f'type="{keys["MimeType"].rstrip(";")}"' in file_type
    assert next(home.rglob(f"{keys['Icon']}.svg"))
    subprocess.run([script, "--remove"], check=True, **options)
    assert not list(home.rglob("bayes-explorer.*"))
