"""`bayes_gui.show`, from IPython, on an X server and under a real keyboard."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from command_line import ROOT
from first_picture import is_in_colour, wait_for_picture
from running_app import wait_for
from xvfb import virtual_display

from bayes_gui import show
from engine import READY, load_scene

needs_x = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

SCRIPT = """
import gc, signal, sys
from PySide6.QtWidgets import QApplication
from bayes_gui import show
from engine import READY

def host():
    app = QApplication.instance()
    return gc.isenabled(), signal.getsignal(signal.SIGINT), sys.excepthook, app, app.styleSheet()

app = QApplication([])  # as %gui qt makes one
signal.signal(signal.SIGINT, signal.default_int_handler)
before, scene = host(), READY["Fish"]()
left = show(scene)
print("points", len(scene.points), len(left.points), left.points.values.flags.writeable, flush=True)
try:
    show(scene)
except KeyboardInterrupt:
    print("interrupted", host() == before)
"""


@needs_x
def test_it_returns_the_edit_and_an_interruption_loses_nothing(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    with virtual_display(1280, 720) as display:
        folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
        screen = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "QT_API": "pyside6"}
        environment = os.environ | folders | screen | {"PYTHONPATH": str(ROOT)}

        def xdotool(*words):
            subprocess.run(["xdotool", *words], env=environment, check=True)

        def delete_the_training_points():
            wait_for_picture(host, display)
            xdotool("search", "--name", "From Python", "windowfocus", "--sync")
            xdotool("key", "ctrl+a", "Delete")

        command = [sys.executable, "-m", "IPython", script]
        how = {"env": environment, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **how) as host:
            try:
                delete_the_training_points()
                xdotool("key", "ctrl+q")
                wait_for(lambda: not is_in_colour(display))
                wait_for(lambda: list(tmp_path.rglob("returned/*.bayes")))
                wait_for(lambda: not list(tmp_path.rglob("work.bayes")))
                delete_the_training_points()
                wait_for(lambda: list(tmp_path.rglob("work.bayes")))
                host.send_signal(signal.SIGINT)
                printed = host.communicate(timeout=60)[0]
            finally:
                host.kill()
    assert "points 800 600 False\ninterrupted True" in printed
    for pattern in "returned/*.bayes", "recovery/*/work.bayes":
        (copy,) = tmp_path.rglob(pattern)
        assert len(load_scene(copy).points) == 600  # the test points


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
@pytest.mark.parametrize("platform", ["xcb", "offscreen"])
def test_no_display_is_an_error(platform, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    with pytest.raises(RuntimeError, match=f"(?s)needs a display.*{platform}"):
        show(READY["Fish"]())
