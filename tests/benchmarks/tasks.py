"""All that is not a drag: starting, memory, lessons, the gallery, large files, exports, reports.

Where there is something to hold a task against, it is timed in the same run.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests" / "benchmarks"), str(ROOT / "tests"), str(ROOT)]

import numpy as np
from gestures import SIZE, measured, opened, pan, point, prior, seconds
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtTest import QTest
from scenes import clouds, drawn
from xvfb import on_a_display

from engine import READY, Points, Scene, SceneClass, load, save_scene
from engine.lessons.library import shipped_lessons
from engine.scene import edits

PEER_WINDOW = "import pyqtgraph as pg; app = pg.mkQApp(); w = pg.plot(); w.resize(1920, 1080)"
PEER_REPORT = """
import numpy, sys
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as Model
rows = numpy.loadtxt(sys.argv[1], delimiter=",")
print(Model().fit(rows[:, :2], rows[:, 2]).score(rows[:, :2], rows[:, 2]))
"""
PEAK = "import re; print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"


def show(task, ours, peer=None, against="", unit="ms"):
    scale = 1e3 if unit == "ms" else 1
    ratio = f"{scale * peer:9.0f} {unit}, {against}: {ours / peer:.2f} of it" if peer else ""
    print(f"{task:44}{scale * ours:8.0f} {unit}{ratio}", flush=True)


def python(*arguments):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path[:3])}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, env=environment, check=True, capture_output=True, text=True
    ).stdout


def large_scene(rows):
    values = np.concatenate(clouds(0, 2, rows // 2))
    points = Points(("x", "y"), values, np.arange(rows) * 2 // rows, np.zeros(rows, int))
    return Scene((SceneClass("a"), SceneClass("b")), points)


def work_on(scene):
    driver = opened(scene)
    measured(driver, (point, prior, pan))
    driver.settle()
    driver.close()


def memory():
    peer = int(python("-c", f"{PEER_WINDOW}; app.processEvents(); {PEAK}")) / 1024
    for title, scene in (
        ("standard scene", "drawn(*clouds(1))"),
        ("million points", "large_scene(10**6)"),
    ):
        code = f"from tasks import *; work_on({scene}); {PEAK}"
        show(f"Peak memory, {title}", int(python("-c", code)) / 1024, peer, "bare pyqtgraph", "MB")


def in_the_window(folder):
    driver = opened(drawn(*clouds(1)))

    def until_shown(act):
        began, frames = time.perf_counter(), []
        act()
        driver.space.pipeline.shown.connect(keep := lambda frame: frames.append(frame))
        driver.until(lambda: frames and frames[-1].request.scene is driver.scene)
        driver.space.pipeline.shown.disconnect(keep)
        return time.perf_counter() - began

    QTest.qWait(4000)
    before = sum(resource.getrusage(resource.RUSAGE_SELF)[:2])
    QTimer.singleShot(3000, (loop := QEventLoop()).quit)
    loop.exec()
    show(
        "Processor time in 3 s at rest", sum(resource.getrusage(resource.RUSAGE_SELF)[:2]) - before
    )
    show("The gallery, all models", seconds(lambda: driver.open_tab("Models"), 1))
    driver.open_tab("Plane")

    steps = []
    for path in shipped_lessons():
        driver.window.files.take(lesson := load(path))
        for _ in lesson.steps[1:]:
            driver.settle()
            steps.append(until_shown(lambda: driver.window.session.turn(1)))
    show(f"Next lesson step, median of {len(steps)}", np.median(steps))
    show("Next lesson step, slowest", max(steps))

    driver.window.files.take(scene := large_scene(10**6))
    driver.settle()
    driver.document.edit("Move", edits.move_points, np.arange(5), np.ones(2))
    driver.settle()
    show("Undo, a million points", until_shown(driver.document.undo))
    peer = seconds(lambda: np.savetxt(folder / "large.csv", scene.points.values), 1)
    show(
        "Save or autosave, a million points",
        seconds(lambda: save_scene(scene, folder / "a.bayes"), 3),
        peer,
        "savetxt",
    )
    driver.close()


def on_the_command_line(folder):
    scene, table, program = READY["Fish"](), folder / "fish.csv", ROOT / "main.py"
    np.savetxt(table, np.c_[scene.points.values, scene.points.labels], delimiter=",")
    peer = seconds(lambda: python("-c", PEER_REPORT, table), 3)
    show(
        "report, one table",
        seconds(lambda: python(program, "report", table), 3),
        peer,
        "scikit-learn",
    )
    files = [folder / f"{number}.bayes" for number in range(200)]
    for seed, file in enumerate(files):
        save_scene(drawn(*clouds(seed, 2)), file)
    show("report, 200 scenes", seconds(lambda: python(program, "report", "--json", *files), 1))
    for suffix in "png", "svg", "pdf", "gif":
        render = program, "render", files[0], "-o", folder / f"figure.{suffix}"
        show(f"render, {suffix}", seconds(lambda render=render: python(*render), 1))


def main():
    with tempfile.TemporaryDirectory() as folder:
        memory()
        on_the_command_line(Path(folder))
        in_the_window(Path(folder))


if __name__ == "__main__":
    on_a_display(main, *SIZE)
