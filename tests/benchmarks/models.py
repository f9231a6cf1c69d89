"""Times the engine's calls for every model beside scikit-learn's, in one run and with no window.

fit        a cold fit
posterior  of 10,000 fresh points
roc        of the training points, with their log-likelihoods
settled    a cold fit and the picture at rest; the peer's is a fit and `predict_proba` on each pixel
drag       the worker's part of a frame: a warm refit, the draft picture, training scores and ROC
error      on the fresh points

Times are the processor's, in milliseconds. A slow peer is timed on some points and scaled to all.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
os.environ.setdefault("OMP_NUM_THREADS", "1")
sys.path[:0] = [str(Path(__file__).resolve().parents[up]) for up in (0, 1, 2)]

import numpy as np
from msgspec.structs import replace
from peers import PEERS
from scenes import clouds, drawn
from sklearn.base import clone
from sklearn.metrics import roc_curve

from engine import Analysis
from engine.core.arrays import reuse_freed_memory
from engine.core.grid import nodes
from engine.core.memo import Memo
from engine.models.text import parse_model
from engine.plane.inputs import PlaneInputs
from engine.plane.picture import draw_plane
from engine.plane.settled import draw_settled
from engine.plane.viewport import Viewport
from engine.scene.edits import move_points
from engine.scene.extent import fitted_bounds

PLANE = 1150, 900
FRESH = 10_000
FRAMES = 15
BUDGET = 0.3  # seconds, after which a call is not repeated
KINDS = [kind for kind in PEERS if kind not in ("line", "truth")]  # those two learn nothing


def timed(work, most=5, prepare=tuple):
    """The median milliseconds of a few calls of `work(*prepare())`, and the last result."""
    times = []
    while len(times) < most and sum(times) < BUDGET:
        inputs = prepare()
        begin = time.process_time()
        result = work(*inputs)
        times.append(time.process_time() - begin)
    return 1000 * float(np.median(times)), result


def peer_time(fitted, points):
    """Of `predict_proba` on all the points."""
    few = timed(lambda: fitted.predict_proba(points[:: len(points) // 200 + 1]), 1)[0]
    some = points[:: int(few / 200 * len(points) / 1000 / BUDGET) + 1]
    return timed(lambda: fitted.predict_proba(some), 3)[0] * len(points) / len(some)


def problem(size, classes, seed):
    """Training clouds, and fresh points with their labels."""
    count = size // classes
    whole = np.array(clouds(seed, classes, count + FRESH // classes, 1 + classes / 5))
    fresh = whole[:, count:].reshape(-1, 2)
    return whole[:, :count], fresh, np.repeat(range(classes), FRESH // classes)


def drag_time(scene, viewport):
    """A point is carried a fifth of the way across the view, as the window would do it."""
    memo, stride = Memo(), np.array([viewport.right - viewport.left, 0]) / 5 / FRAMES
    scene = replace(scene, start=Analysis(scene, memo=memo).learnt.start)
    scenes = (move_points(scene, np.array([0]), -frame * stride) for frame in range(FRAMES + 1))

    def frame():
        analysis = Analysis(next(scenes), memo=memo)
        draw_plane(PlaneInputs.of(analysis), viewport, scene.model.draft_step)
        return analysis.scores(), analysis.roc()

    frame()
    return timed(frame, FRAMES)[0]


def ours(scene, viewport, fresh, answers):
    def fitted():
        """Anew each time, since a fit remembers the points that it was last asked about."""
        analysis = Analysis(scene)
        _ = analysis.learnt
        return (analysis,)

    return {
        "fit": timed(fitted)[0],
        "posterior": timed(lambda analysis: analysis.posterior(fresh), 3, fitted)[0],
        "roc": timed(lambda analysis: analysis.roc().auc, 3, fitted)[0],
        "settled": timed(lambda: draw_settled(PlaneInputs.of(Analysis(scene)), viewport))[0],
        "drag": drag_time(scene, viewport),
        "error": float(np.mean(Analysis(scene).decide(fresh) != answers)),
    }


def theirs(peer, scene, viewport, fresh, answers):
    points, labels = np.array(scene.points.values), scene.points.labels
    fit_time, fitted = timed(lambda: clone(peer).fit(points, labels))
    curve_time = timed(lambda: roc_curve(labels == 1, points[:, 0]))[0]
    posterior_time = peer_time(fitted, fresh)
    result = {
        "fit": fit_time,
        "posterior": posterior_time,
        "roc": peer_time(fitted, points) + curve_time,
        "settled": fit_time + peer_time(fitted, nodes(*viewport.grid(1))),
    }
    if posterior_time < 3000:
        result["error"] = float(np.mean(fitted.predict(fresh) != answers))
    return result


def cell(name, row):
    own, peer = row["ours"][name], row["peer"].get(name)
    if name == "error":
        return f"{own:.3f}" + ("" if peer is None else f" {own - peer:+.3f}")
    return f"{own:.1f}" + ("" if peer is None else f" {peer / own:5.1f}x")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--models", nargs="+", default=KINDS, help="KIND[,SETTING=VALUE]...")
    parser.add_argument("--sizes", nargs="+", type=int, default=[60, 600, 10_000, 100_000])
    parser.add_argument("--classes", nargs="+", type=int, default=[2, 3, 10])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--json", action="store_true", help="one object a line")
    options = parser.parse_args()
    reuse_freed_memory()  # as the app does

    names = "fit", "posterior", "roc", "settled", "drag", "error"
    if not options.json:
        print(f"{'model':14}{'points':>8}{'classes':>8}", *(f"{name:>15}" for name in names))
    for kind in options.models:
        settings, peer = PEERS.get(kind, (kind, None))
        for size in options.sizes:
            for classes in options.classes:
                training, *test = problem(size, classes, options.seed)
                scene = replace(drawn(*training), model=parse_model(settings))
                case = scene, Viewport.showing(fitted_bounds(scene), *PLANE, True), *test
                row = {"model": kind, "points": size, "classes": classes, "ours": ours(*case)}
                row["peer"] = {} if options.alone or peer is None else theirs(peer, *case)
                cells = (f"{cell(name, row):>15}" for name in names)
                line = " ".join([f"{kind:14}{size:8}{classes:8}", *cells])
                print(json.dumps(row) if options.json else line, flush=True)


if __name__ == "__main__":
    main()
