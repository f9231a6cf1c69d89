"""Times real frames of the real window beside scikit-learn with matplotlib, in one run.

A frame runs from a mouse event to the repainted, flushed window that shows its effect. The
settled picture is a cold fit with the colour of every pixel and the boundary; its peer is a fit
with `predict_proba` on every pixel. The window has its default panels, the line view among them.
Without a display it starts Xvfb.
"""

import argparse
import gc
import json
import os
import sys
from collections import defaultdict
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (0, 1, 2)]

import numpy as np
from gestures import SIZE, bare_repaint, measured, opened, pan, point, prior, seconds
from peers import PEERS, PeerFigure
from scenes import clouds, drawn
from sklearn.base import clone
from threadpoolctl import threadpool_limits
from xvfb import on_a_display

from engine import Analysis, Role
from engine.core.arrays import reuse_freed_memory
from engine.core.grid import nodes
from engine.models.text import parse_model
from engine.plane.inputs import PlaneInputs
from engine.plane.settled import draw_settled
from engine.scene.truth_edits import adopt_fit

OUR_MODELS = [kind for kind in PEERS if kind not in ("tree", "forest", "svm", "perceptron")]
ROUNDS = 7  # the app and the peer take turns, since a machine's speed drifts
PEER_PIXELS = 60_000  # a slow peer is timed on so many, spread evenly, and scaled to all


def scene_for(kind, seed, count, classes=3):
    """With test points of the same clouds."""
    everything = clouds(seed, 2 if kind == "line" else classes, count + 2000)
    scene = drawn(*(cloud[:count] for cloud in everything))
    if kind == "truth":
        scene = adopt_fit(scene, Analysis(scene).fit)
    test = Analysis(drawn(*(cloud[count:] for cloud in everything))).sample(Role.TRAINING)
    return scene.but(model=parse_model(PEERS[kind][0])), test


def peer_frame_seconds(scene, repeats):
    figure, (points, labels, _) = PeerFigure(*SIZE), Analysis(scene).sample(Role.TRAINING)
    with threadpool_limits(os.cpu_count()):  # the peer runs at its defaults
        figure.draw(PEERS[scene.model.kind][1], points, labels)  # the first builds its caches
        return seconds(lambda: figure.draw(PEERS[scene.model.kind][1], points, labels), repeats)


def settled_seconds(scene, viewport, estimator, points, labels):
    ours = seconds(lambda: draw_settled(PlaneInputs.of(Analysis(scene)), viewport), 9)
    pixels = np.ascontiguousarray(nodes(*(axis[1:-1] for axis in viewport.grid(1))))
    with threadpool_limits(os.cpu_count()):  # the peer runs at its defaults
        fit = seconds(lambda: clone(estimator).fit(points, labels), 3)
        fitted = clone(estimator).fit(points, labels)
        some = pixels[:: len(pixels) // PEER_PIXELS]
        estimate = seconds(lambda: fitted.predict_proba(some), 1) * len(pixels) / len(some)
        return ours, fit + (
            estimate if estimate > 4 else seconds(lambda: fitted.predict_proba(pixels), 3)
        )


def measure(kind, seed, count):
    (scene, test), estimator = scene_for(kind, seed, count), PEERS[kind][1]
    points, labels = np.array(scene.points.values), scene.points.labels.astype(int)
    driver = opened(scene)
    viewport, times, peer_times = driver.space.plane.device_plane, defaultdict(list), []
    spreads = defaultdict(list)  # within each drag, since between drags they would show the drift
    for _ in range(ROUNDS):
        gc.collect()  # the window has turned the collector off, and the peer leaves much behind
        for name, frames in measured(driver, (point, prior, pan)).items():
            times[name] += frames
            spreads[name].append(np.percentile(frames, 95) / np.median(frames))
        peer_times.append(peer_frame_seconds(scene, 3))
    floor, peer_frame = bare_repaint(driver), np.median(peer_times)
    driver.close()

    ours, peer = settled_seconds(scene, viewport, estimator, points, labels)
    error = np.mean(Analysis(scene).decide(test.values) != test.labels)
    peer_error = 1 - clone(estimator).fit(points, labels).score(test.values, test.labels)

    medians = {name: np.median(each) for name, each in times.items()}
    spread = max(map(np.median, spreads.values()))
    frame_speedup = peer_frame / max(medians.values())
    print(
        f"{kind:13}" + "".join(f"{1e3 * t:7.1f}" for t in medians.values()),
        f"{spread:7.2f} {1e3 * floor:7.1f} {1e3 * peer_frame:7.0f} {frame_speedup:6.1f}x",
        f"{1e3 * ours:8.1f} {1e3 * peer:7.0f} {peer / ours:6.1f}x {error:7.3f} {peer_error:6.3f}",
        flush=True,
    )
    return round(frame_speedup, 2), round(peer / ours, 2)


def main():
    reuse_freed_memory()  # as the app does
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=OUR_MODELS, metavar="KIND")
    parser.add_argument("--json", action="store_true", help="end with the ratios as one JSON line")
    parser.add_argument("--seed", type=int, default=1, help="of the scene")
    parser.add_argument("--points", type=int, default=200, help="in each class")
    options = parser.parse_args()
    print("Milliseconds. The frame's speed-up is that of its slowest gesture.")
    print(
        "model          point  prior    pan p95/p50 repaint    peer   frame",
        " settled    peer settled   error   peer",
    )
    ratios = {kind: measure(kind, options.seed, options.points) for kind in options.kinds}
    if options.json:
        columns = enumerate(["frame_speedup", "settled_speedup"])
        print(json.dumps({name: {k: r[c] for k, r in ratios.items()} for c, name in columns}))


if __name__ == "__main__":
    on_a_display(main, *SIZE)
