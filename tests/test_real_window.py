"""The program itself, on an X server, under a real pointer."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from first_picture import wait_for_picture
from PIL import ImageGrab
from scenes import clouds, drawn
from xvfb import virtual_display

from engine import load_scene, save_scene

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

BLUE = 0, 114, 178
PANELS = {
    "plane": np.s_[100:400, 350:920],
    "roc": np.s_[130:320, 990:1270],
    "numbers": np.s_[380:680, 960:1270],
}


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_prior_drag_redraws_every_panel_then_saves_and_quits(tmp_path):
    path = tmp_path / "scene.bayes"
    save_scene(drawn(*clouds(0, 2, spread=0.8), priors=[1, 1]), path)
    with virtual_display(1280, 720) as display:
        folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
        environment = os.environ | folders | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

        def xdotool(*words):
            subprocess.run(["xdotool", *map(str, words)], env=environment, check=True)

        def screen():
            return np.array(ImageGrab.grab(xdisplay=display))

        def is_open():
            search = ["xdotool", "search", "--name", "scene.bayes"]
            return subprocess.run(search, env=environment, capture_output=True).returncode == 0

        def is_still():
            before = screen()
            time.sleep(0.7)
            return (screen() == before).all()

        command = [sys.executable, Path(__file__).parents[1] / "main.py", path]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as program:
            try:
                wait_for_picture(program, display)
                eventually(is_open)
                eventually(is_still)
                before = screen()
                track = (before[:, 60:100] == BLUE).all(axis=(1, 2))  # the first prior's slider
                xdotool("mousemove", 115, (y := np.flatnonzero(track)[1]), "mousedown", 1)
                xdotool("mousemove", 140, y, "mousemove", 160, y)
                eventually(
                    lambda: all((screen() != before)[part].any() for part in PANELS.values())
                )
                xdotool("mouseup", 1, "search", "--name", "scene.bayes", "windowfocus", "--sync")
                xdotool("key", "ctrl+s")
                eventually(lambda: load_scene(path).priors != (1, 1))
                xdotool("key", "ctrl+q")
                errors = program.communicate(timeout=30)[1]
            finally:
                program.kill()
    assert (program.returncode, b"Traceback" in errors) == (0, False)
    assert 0.8 < load_scene(path).priors[0] < 1
