"""Times real frames of the real window beside scikit-learn with matplotlib, in one run.

A frame runs from a mouse event to the repainted, flushed window that shows its effect. The
settled picture is a cold fit with the colour of every pixel and the boundary; its peer is a fit
with `predict_proba` on every pixel. Without a display it starts Xvfb.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (0, 1, 2)]

import numpy as np
from driver import Driver
from msgspec.structs import replace
from peers import PEERS, PeerFigure
from PySide6.QtCore import QEventLoop, QPoint, Qt
from scenes import clouds, drawn
from sklearn.base import clone
from threadpoolctl import threadpool_limits
from xvfb import virtual_display

from bayes_gui.app import application
from bayes_gui.window import MainWindow
from bayes_gui.worker import Stage
from engine import Analysis, Role
from engine.grid import nodes
from engine.opening import parse_model
from engine.plane.picture import draw_settled
from engine.truth_edits import adopt_fit

SIZE = 1920, 1080
FRAMES = 60
PEER_PIXELS = 60_000  # a slow peer is timed on so many, spread evenly, and scaled to all


def seconds(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def frame_times(driver, widget, start, button=Qt.MouseButton.LeftButton, reach=40):
    """Drag in a circle. A frame ends when the window shows the scene that its event made."""
    app, window, shown = application(), driver.window, []
    pipeline = window.workspace.pipeline
    pipeline.shown.connect(keep := lambda frame: shown.append(frame.request))
    driver.press(widget, start, button)
    times = []
    for turn in np.linspace(0.3, 2 * np.pi, FRAMES + 5):
        to = start + QPoint(round(reach * np.sin(turn)), round(reach * (1 - np.cos(turn)) / 8))
        before, began = window.document.scene, time.perf_counter()
        driver.move(widget, to)
        if window.document.scene is before:
            continue
        while not (
            shown and shown[-1].scene is window.document.scene and shown[-1].stage is Stage.LIVE
        ):
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        app.processEvents()  # the repaint
        app.sync()  # until the X server has it
        times.append(time.perf_counter() - began)
    driver.release(widget, to, button)
    pipeline.shown.disconnect(keep)
    driver.settle()
    return np.array(times[5:])


def gestures(driver):
    space = driver.window.workspace
    plane, slider = space.plane.viewport(), space.decision.priors.sliders[0]
    point = driver.pixel(driver.window.document.scene.points.values[0])
    return {
        "point": frame_times(driver, plane, point),
        "prior": frame_times(driver, slider, slider.rect().center()),
        "pan": frame_times(driver, plane, plane.rect().center(), Qt.MouseButton.RightButton),
    }


def settled_seconds(scene, viewport, estimator, points, labels):
    ours = seconds(lambda: draw_settled(Analysis(scene), viewport), 9)
    pixels = np.ascontiguousarray(nodes(*(axis[1:-1] for axis in viewport.grid(1))))
    with threadpool_limits(os.cpu_count()):  # the peer runs at its defaults
        fit, fitted = (
            seconds(lambda: clone(estimator).fit(points, labels), 3),
            clone(estimator).fit(points, labels),
        )
        some = pixels[:: len(pixels) // PEER_PIXELS]
        estimate = seconds(lambda: fitted.predict_proba(some), 1) * len(pixels) / len(some)
        return ours, fit + (
            estimate if estimate > 4 else seconds(lambda: fitted.predict_proba(pixels), 3)
        )


def measure(kind, seed, count):
    settings, estimator = PEERS[kind]
    everything = clouds(seed, 2 if kind == "line" else 3, count + 2000)
    scene = drawn(*(cloud[:count] for cloud in everything))
    if kind == "truth":
        scene = adopt_fit(scene, Analysis(scene).fit)
    scene = replace(scene, model=parse_model(settings))
    points, labels = np.array(scene.points.values), scene.points.labels.astype(int)

    window = MainWindow(scene)
    window.resize(*SIZE)
    driver = Driver(window)
    viewport, times = window.workspace.plane.device_plane, gestures(driver)
    driver.close()

    figure = PeerFigure(*SIZE)
    with threadpool_limits(os.cpu_count()):
        peer_frame = seconds(lambda: figure.draw(estimator, points, labels), 7)
    ours, peer = settled_seconds(scene, viewport, estimator, points, labels)
    tested = drawn(*(c[:count] for c in everything), test=[c[count:] for c in everything])
    test = Analysis(tested).sample(Role.TEST)
    error = np.mean(Analysis(scene).decide(test.values) != test.labels)
    peer_error = 1 - clone(estimator).fit(points, labels).score(test.values, test.labels)

    medians = {name: np.median(each) for name, each in times.items()}
    spread = max(np.percentile(each, 95) / np.median(each) for each in times.values())
    frame_speedup = peer_frame / max(medians.values())
    print(
        f"{kind:13}" + "".join(f"{1e3 * t:7.1f}" for t in medians.values()),
        f"{spread:7.2f} {1e3 * peer_frame:7.0f} {frame_speedup:6.1f}x",
        f"{1e3 * ours:8.1f} {1e3 * peer:7.0f} {peer / ours:6.1f}x {error:7.3f} {peer_error:6.3f}",
        flush=True,
    )
    return round(frame_speedup, 2), round(peer / ours, 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(PEERS), metavar="KIND")
    parser.add_argument("--json", action="store_true", help="end with the ratios as one JSON line")
    parser.add_argument("--seed", type=int, default=1, help="of the scene")
    parser.add_argument("--points", type=int, default=200, help="in each class")
    options = parser.parse_args()
    application()
    print("Milliseconds. The frame's speed-up is that of its slowest gesture.")
    print(
        "model          point  prior    pan p95/p50    peer   frame",
        " settled    peer settled   error   peer",
    )
    ratios = {kind: measure(kind, options.seed, options.points) for kind in options.kinds}
    if options.json:
        columns = enumerate(["frame_speedup", "settled_speedup"])
        print(json.dumps({name: {k: r[c] for k, r in ratios.items()} for c, name in columns}))


if __name__ == "__main__":
    if os.environ.get("DISPLAY") or sys.platform != "linux":
        main()
    else:
        with virtual_display(*SIZE) as display:
            environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
            sys.exit(subprocess.call([sys.executable, *sys.argv], env=environment))
