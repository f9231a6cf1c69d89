"""The heavy limits from both sides, each in a process with a cap on memory and time. Linux only.

    .venv/bin/python tests/benchmarks/limits.py [CASE...]

At a limit the real window opens the file, follows an edit, and saves what reopens. One past it,
the window refuses the file in words that name the limit.
"""

import os
import sys
from pathlib import Path

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "OPENBLAS_NUM_THREADS": "1"}
sys.path[:1] = str(Path(__file__).parents[2]), str(Path(__file__).parents[1])

import gzip
import resource
import subprocess
import time
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
from cli.test_limits import clique
from driver import Driver
from msgspec.structs import replace
from PySide6.QtCore import QTimer
from random_user.checks import check_screen, watching

from bayes_gui.window.app import application
from bayes_gui.window.main_window import MainWindow
from engine.files.scene_file import load, save_scene
from engine.networks.edits import observe

MOST_BYTES, MOST_SECONDS = 6 * 2**30, 300


def table(rows, columns, classes, folder):
    """The last column is the class."""
    labels = np.arange(1000) % classes
    values = np.random.default_rng(0).normal(labels[:, None], size=(1000, columns - 1)).round(2)
    lines = [",".join(map(str, [*row, f"c{k}\n"])) for row, k in zip(values, labels, strict=True)]
    with (path := folder / "table.csv").open("w") as file:
        file.write(",".join([*(f"x{k}" for k in range(columns - 1)), "class\n"]))
        file.writelines(lines[row % 1000] for row in range(rows))
    return path


def network(roots, folder):
    save_scene(clique(roots), path := folder / "network.bayes")
    return path


def bomb(name, folder):
    (path := folder / name).write_bytes(gzip.compress(b"1" * 10**7) * 2000)
    return path


# How to write the file, and the words of its refusal.
CASES = {
    "rows": (partial(table, 2_000_000, 3, 3), ""),
    "rows+": (partial(table, 2_000_001, 3, 3), "2,000,000"),
    "rows-and-classes": (partial(table, 2_000_000, 3, 32), ""),
    "cells": (partial(table, 48_828, 1_024, 3), ""),
    "cells+": (partial(table, 48_829, 1_024, 3), "50,000,000"),
    "entries": (partial(network, 26), ""),
    "entries+": (partial(network, 27), "67,108,864"),
    "table-bytes+": (partial(bomb, "table.csv.gz"), "1,000,000,000"),
    "network-bytes+": (partial(bomb, "network.bif.gz"), "1,000,000,000"),
}


def try_case(name, folder):
    write, refusal = CASES[name]
    path, faults, ticks = write(folder), [], []
    driver = Driver(window := MainWindow())
    heartbeat = QTimer(interval=10)
    heartbeat.timeout.connect(lambda: ticks.append(time.monotonic()))
    heartbeat.start()
    start = time.monotonic()
    with watching(faults.append):
        window.files.open(path)
        driver.until(lambda: not driver.is_busy, MOST_SECONDS)
        driver.until(lambda: driver.space.pipeline.is_settled, MOST_SECONDS)
        words = f"{'refused' if refusal else 'settled'} in {time.monotonic() - start:.1f} s"
        if refusal:
            assert refusal in driver.space.notice.text(), driver.space.notice.text()
        else:
            if window.kind == "plane":
                driver.document.edit("Reject", replace, reject=0.2)
            else:
                driver.document.edit("Observe", observe, "r0", "yes")
            driver.until(lambda: driver.space.pipeline.is_settled, MOST_SECONDS)
            assert driver.document.shown and driver.document.is_modified
            check_screen(window)
    stall = np.diff([start, *ticks, time.monotonic()]).max()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    window.stop()
    assert not faults, faults[0]
    if not refusal:
        save_scene(driver.scene, saved := folder / "saved.bayes")
        for pair in zip(load(saved).arrays, driver.scene.arrays, strict=True):
            assert np.array_equal(*pair)
    print(f"{name:17} {words}, longest stall {stall:.2f} s, peak {peak:.2f} GB")


def has_passed(name):
    with TemporaryDirectory() as folder:
        command = [sys.executable, __file__, "--within", folder, name]
        home = os.environ | {"XDG_CONFIG_HOME": folder}
        return subprocess.run(command, env=home, timeout=MOST_SECONDS).returncode == 0


if __name__ == "__main__":
    if sys.argv[1:2] == ["--within"]:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        application()
        try_case(sys.argv[3], Path(sys.argv[2]))
    else:
        failed = [name for name in sys.argv[1:] or CASES if not has_passed(name)]
        sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
