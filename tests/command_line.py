"""Running the command line, in this process or in one of its own."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from bayes_gui.cli.main import main
from engine import save_scene

ROOT = Path(__file__).parents[1]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
    return Ran(status, out.getvalue(), err.getvalue())


def run_apart(*arguments, flags=()):
    """With no display, and nothing that names a Qt platform."""
    hidden = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, *flags, ROOT / "main.py", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)
    return Ran(done.returncode, done.stdout, done.stderr)


def reported(*arguments):
    """The numbers of one file, which must be strict JSON."""
    status, out, err = run("report", *arguments, "--json")
    assert (status, err) == (0, "")

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(out, parse_constant=refuse)


def saved(scene, path):
    save_scene(scene, path)
    return path


def assert_refused(ran, *words):
    assert (ran.status, ran.out) == (2, "")
    assert len(ran.err.splitlines()) == 1
    for word in words:
        assert str(word) in ran.err
