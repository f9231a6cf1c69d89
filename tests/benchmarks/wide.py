"""Every gesture, over a covering choice of models, sizes and windows, beside the peer's frame.

    wide.py [gestures] [sizes] [windows] [tables] [--4k]

Each case is a fresh random scene. `--4k` runs on a 3840 x 2160 screen at 200%.
"""

import os
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (0, 1, 2)]

import numpy as np
from frames import peer_frame_seconds, scene_for
from gestures import SIZE, handle, loss, measured, opened, pan, point, prior, roc, spray, zoom
from peers import PEERS
from xvfb import on_a_display

from engine import DATASETS, Analysis, open_file, parse_model
from engine.scene.truth_edits import adopt_fit, resample

LEARNERS = [kind for kind in PEERS if kind not in ("line", "truth")]
SEEDS = iter(range(100, 1000))


def report(title, scene, gestures, prepare=lambda driver: None):
    driver = opened(scene)
    prepare(driver)
    times = {name: frames for name, frames in measured(driver, gestures).items() if frames}
    driver.close()
    medians = {name: 1e3 * np.median(frames) for name, frames in times.items()}
    spread = max(np.percentile(frames, 95) / np.median(frames) for frames in times.values())
    stall = 1e3 * max(frames.stall for frames in times.values())
    is_small = len(scene.points) <= 10_000 or scene.model.kind == "gaussian"
    peer = 1e3 * peer_frame_seconds(scene, 3) if is_small else 0
    print(
        f"{title:34}p95/p50 {spread:4.2f}  stall {stall:3.0f}",
        f" peer {peer:5.0f} {peer / max(medians.values()):5.1f}x " if peer else " " * 19,
        *(f"{name} {median:.1f}" for name, median in medians.items()),
        flush=True,
    )


def gestures():
    for kind in PEERS:
        scene = scene_for(kind, next(SEEDS), 300, classes=2)[0]
        report(f"{kind}, 2 classes", scene, (point, spray, prior, loss, roc, pan, zoom))
        known = resample(adopt_fit(scene, Analysis(scene.but(model=parse_model("gaussian"))).fit))
        report(f"{kind}, with truths", known, (point, prior, handle))


def sizes():
    for points, classes in (60, 3), (600, 10), (10_000, 3), (100_000, 3):
        for kind in LEARNERS:
            scene = scene_for(kind, next(SEEDS), points // classes, classes)[0]
            report(f"{kind}, {points:,} in {classes}", scene, (point, prior, pan))


def windows():
    def open_all(driver):
        driver.space.stage.open_second("line")
        driver.document.look(contours=True, roc_hull=True, roc_against="all")

    for title, prepare in {
        "default panels": lambda driver: None,
        "all panels": open_all,
        "presenter mode": lambda driver: driver.window.appearance.toggle_presenting(),
    }.items():
        report(title, scene_for("gaussian", 100, 200)[0], (point, prior, pan), prepare)


def tables():
    for title, kind in zip(
        ("Iris", "Wine", "Penguins"), ("gaussian", "knn", "logistic"), strict=True
    ):
        scene = open_file(DATASETS[title]).scene.but(model=parse_model(PEERS[kind][0]))
        report(f"{title}, {kind}", scene, (point, prior, pan))


def main():
    parts = [gestures, sizes, windows, tables]
    print("Milliseconds. The speed-up is that of the slowest gesture.")
    for part in [each for each in parts if each.__name__ in sys.argv] or parts:
        part()


if __name__ == "__main__":
    scale = 2 if "--4k" in sys.argv else 1
    os.environ["QT_SCALE_FACTOR"] = str(scale)
    on_a_display(main, *(scale * side for side in SIZE))
