"""A change of look makes Qt visit every widget that it believes to be alive."""

import os
import subprocess
import sys

from command_line import ROOT

PROGRAM = """
from PySide6.QtCore import QEvent
from bayes_gui.style import theme
from bayes_gui.window.app import application
from bayes_gui.window.main_window import MainWindow

app = application()
for name in "dark", "contrast":
    window = MainWindow()
    window.show()
    window.restyle()
    window.stop()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    theme.use(theme.Look(name))
    print(len(app.allWidgets()))
"""


def test_the_theme_can_change_after_a_window_is_deleted(tmp_path):
    """In a process of its own, where glibc spoils freed memory so that a dead pointer shows."""
    settings = {"MALLOC_PERTURB_": "165", "XDG_CONFIG_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=ROOT,
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stdout.split()) == (0, ["0", "0"]), done.stderr
